//! Compiling kernels with NVRTC, which needs no driver.
//!
//! It is loaded here and not by cudarc, which takes the first library that it finds, and on Windows
//! knows the name of one version only.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::fmt;
use std::path::{Path, PathBuf};
use std::ptr::{null, null_mut};
use std::sync::OnceLock;

use libloading::Library;
use parking_lot::Mutex;

use super::unavailable;
use crate::device::native::source::Source;
use crate::{Error, Result};

const OLDEST_MAJOR_VERSION: i32 = 12;

/// Each library's name, newest first, with its major version where the name tells.
const LIBRARIES: &[(&str, Option<i32>)] = cfg_select! {
    windows => &[("nvrtc64_130_0.dll", Some(13)), ("nvrtc64_120_0.dll", Some(12))],
    _ => &[("libnvrtc.so.13", Some(13)), ("libnvrtc.so.12", Some(12)), ("libnvrtc.so", None)],
};

pub const OPTIONS: [&CStr; 3] = [c"-std=c++17", c"-default-device", c"-fmad=false"];

/// Each is loaded when it is first found, and stays.
static COMPILERS: [OnceLock<Compiler>; LIBRARIES.len()] = [const { OnceLock::new() }; _];
static FOLDERS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Has CUDA devices that open from now on look for NVRTC in `folder`, after the folders that were
/// added earlier and before the library path. The folder need not exist.
pub fn add_nvrtc_folder(folder: impl Into<PathBuf>) {
    FOLDERS.lock().push(folder.into());
}

type Status = c_int;
type Program = *mut c_void;
type Strings = *const *const c_char;

/// One of the things that compiling leaves: its size, and then its bytes.
struct Output {
    size: unsafe extern "C" fn(Program, *mut usize) -> Status,
    bytes: unsafe extern "C" fn(Program, *mut u8) -> Status,
}

pub struct Compiler {
    abilities: Abilities,
    create: unsafe extern "C" fn(
        *mut Program,
        *const c_char,
        *const c_char,
        c_int,
        Strings,
        Strings,
    ) -> Status,
    compile: unsafe extern "C" fn(Program, c_int, Strings) -> Status,
    destroy: unsafe extern "C" fn(*mut Program) -> Status,
    describe: unsafe extern "C" fn(Status) -> *const c_char,
    log: Output,
    cubin: Output,
    ptx: Output,
    _library: Library,
    _builtins: Option<Library>,
}

#[derive(Clone, Debug, PartialEq)]
struct Abilities {
    major: i32,
    minor: i32,
    /// The compute capabilities that it knows, in ascending order.
    architectures: Vec<i32>,
}

impl Abilities {
    /// The newest compute capability whose code runs on `architecture`.
    fn nearest(&self, architecture: i32) -> Option<i32> {
        self.architectures.iter().copied().rfind(|&known| known <= architecture)
    }
}

/// The best compiler for a device of this compute capability, whose driver has this major version.
pub fn find(driver_major: i32, architecture: i32) -> Result<&'static Compiler> {
    // One that is too new is loaded only to be named in the error.
    let (suitable, too_new): (Vec<_>, Vec<_>) = (LIBRARIES.iter().zip(&COMPILERS))
        .partition(|((_, major), _)| major.is_none_or(|major| major <= driver_major));
    let installed = suitable.into_iter().chain(too_new).filter_map(|((name, _), compiler)| {
        let compiler = compiler.get().or_else(|| {
            let found = search(&FOLDERS.lock(), name)?;
            Some(compiler.get_or_init(|| found))
        })?;
        Some((&compiler.abilities, compiler))
    });
    choose(installed, driver_major, architecture).map_err(unavailable)
}

/// The first library called `name` in `folders`, or else on the library path.
fn search(folders: &[PathBuf], name: &str) -> Option<Compiler> {
    let mut paths = folders.iter().map(|folder| folder.join(name)).chain([name.into()]);
    // SAFETY: A library of this name is NVRTC, whose initialisers are sound to run at any time.
    paths.find_map(|path| unsafe { Compiler::load(&path) })
}

/// The name of the library that NVRTC loads when it first compiles. It looks on the library path
/// only, where a wheel's folder is not, but takes one that is loaded already.
fn builtins_name(major: i32, minor: i32) -> String {
    match cfg!(windows) {
        true => format!("nvrtc-builtins64_{major}{minor}.dll"),
        false => format!("libnvrtc-builtins.so.{major}.{minor}"),
    }
}

/// A driver runs what any compiler of its own or an earlier major version makes. Of those, the
/// first that knows the device wins: NVRTC 13 has dropped devices that CUDA 13's driver still runs.
fn choose<'a, T>(
    installed: impl Iterator<Item = (&'a Abilities, T)>,
    driver_major: i32,
    architecture: i32,
) -> Result<T, String> {
    let (mut fallback, mut refusal) = (None, None);
    for (abilities, compiler) in installed {
        let Abilities { major, minor, .. } = *abilities;
        let reason = match abilities.nearest(architecture) {
            _ if major < OLDEST_MAJOR_VERSION => format!("is older than {OLDEST_MAJOR_VERSION}"),
            _ if major > driver_major => {
                format!("is too new for a CUDA {driver_major} driver; install NVRTC {driver_major}")
            }
            None => format!("cannot compile for sm_{architecture}"),
            Some(nearest) if nearest == architecture => return Ok(compiler),
            Some(_) => {
                fallback.get_or_insert(compiler);
                continue;
            }
        };
        refusal.get_or_insert(format!("NVRTC {major}.{minor} {reason}"));
    }
    let missing = "NVRTC was not found; install the wheel nvidia-cuda-nvrtc, or put the CUDA toolkit's libnvrtc on the library path";
    fallback.ok_or_else(|| refusal.unwrap_or(missing.into()))
}

impl Compiler {
    /// # Safety
    /// If there is a library at `path`, it must be NVRTC.
    unsafe fn load(path: &Path) -> Option<Self> {
        type GetVersion = unsafe extern "C" fn(*mut c_int, *mut c_int) -> Status;
        type GetIntegers = unsafe extern "C" fn(*mut c_int) -> Status;

        // SAFETY: The signatures are those of nvrtc.h, and the functions are kept with their
        // library. Each call has room for the integers that it writes.
        unsafe {
            let library = Library::new(path).ok()?;
            let (mut major, mut minor, mut count) = (0, 0, 0);
            library.get::<GetVersion>("nvrtcVersion").ok()?(&raw mut major, &raw mut minor);
            library.get::<GetIntegers>("nvrtcGetNumSupportedArchs").ok()?(&raw mut count);
            let mut architectures = vec![0; count as usize];
            library.get::<GetIntegers>("nvrtcGetSupportedArchs").ok()?(architectures.as_mut_ptr());
            let output = |name: &str| {
                let size = *library.get(format!("nvrtcGet{name}Size").as_str()).ok()?;
                Some(Output { size, bytes: *library.get(format!("nvrtcGet{name}").as_str()).ok()? })
            };
            Some(Self {
                abilities: Abilities { major, minor, architectures },
                create: *library.get("nvrtcCreateProgram").ok()?,
                compile: *library.get("nvrtcCompileProgram").ok()?,
                destroy: *library.get("nvrtcDestroyProgram").ok()?,
                describe: *library.get("nvrtcGetErrorString").ok()?,
                log: output("ProgramLog")?,
                cubin: output("CUBIN")?,
                ptx: output("PTX")?,
                _library: library,
                _builtins: Library::new(path.with_file_name(builtins_name(major, minor))).ok(),
            })
        }
    }

    /// Machine code for the compute capability that it was found for. For a device that is newer
    /// than the compiler it is PTX, which the driver finishes.
    pub fn compile(&self, source: &Source, architecture: i32) -> Result<Vec<u8>> {
        let nearest = self.abilities.nearest(architecture).expect("it was chosen for the device");
        let (kind, output) =
            if nearest == architecture { ("sm", &self.cubin) } else { ("compute", &self.ptx) };
        let target = CString::new(format!("-arch={kind}_{nearest}")).expect("it has no NUL");
        let options = Vec::from_iter(OPTIONS.into_iter().chain([&*target]).map(CStr::as_ptr));
        let text = CString::new(source.text.as_str()).expect("kernels have no NUL");

        let mut program = null_mut();
        // SAFETY: The strings outlive the calls, and the program is used only until it is destroyed.
        unsafe {
            self.check((self.create)(&raw mut program, text.as_ptr(), null(), 0, null(), null()))?;
            let status = (self.compile)(program, options.len() as c_int, options.as_ptr());
            let read = self.read(program, if status == 0 { output } else { &self.log });
            (self.destroy)(&raw mut program);
            if status == 0 {
                return read;
            }
            let log = String::from_utf8_lossy(&read?).trim_end_matches('\0').to_owned();
            Err(Error::Driver(format!("{}: {log}", self.name_of(status))))
        }
    }

    /// # Safety
    /// `program` must be a live one of this compiler's.
    unsafe fn read(&self, program: Program, output: &Output) -> Result<Vec<u8>> {
        let mut size = 0;
        // SAFETY: The caller answers for the program.
        self.check(unsafe { (output.size)(program, &raw mut size) })?;
        let mut bytes = vec![0; size];
        // SAFETY: There are as many bytes as NVRTC asked for.
        self.check(unsafe { (output.bytes)(program, bytes.as_mut_ptr()) }).map(|()| bytes)
    }

    fn check(&self, status: Status) -> Result<()> {
        if status == 0 { Ok(()) } else { Err(Error::Driver(self.name_of(status))) }
    }

    fn name_of(&self, status: Status) -> String {
        // SAFETY: NVRTC has a static string for every number.
        unsafe { CStr::from_ptr((self.describe)(status)) }.to_string_lossy().into()
    }
}

impl fmt::Display for Compiler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "NVRTC {}.{}", self.abilities.major, self.abilities.minor)
    }
}

#[test]
fn the_compiler_suits_both_the_driver_and_the_device() {
    let compiler = |major, architectures: &[i32]| Abilities {
        major,
        minor: 0,
        architectures: architectures.to_vec(),
    };
    let all = [compiler(13, &[75, 90, 120]), compiler(12, &[70, 75, 90]), compiler(11, &[70])];
    let chosen = |installed: &[Abilities], driver, architecture| {
        choose(installed.iter().map(|it| (it, it.major)), driver, architecture)
    };
    assert_eq!(chosen(&all, 13, 90), Ok(13));
    assert_eq!(chosen(&all, 12, 90), Ok(12));
    assert_eq!(chosen(&all, 13, 70), Ok(12));
    assert_eq!(chosen(&all, 13, 130), Ok(13));
    for (installed, driver, architecture, reason) in [
        (&all[..1], 12, 90, "NVRTC 13.0 is too new for a CUDA 12 driver; install NVRTC 12"),
        (&all[..1], 13, 70, "NVRTC 13.0 cannot compile for sm_70"),
        (&all[2..], 12, 70, "NVRTC 11.0 is older than 12"),
    ] {
        assert_eq!(chosen(installed, driver, architecture), Err(reason.into()));
    }
    assert!(chosen(&[], 12, 90).unwrap_err().contains("not found"));
}
