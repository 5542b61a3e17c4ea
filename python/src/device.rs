//! The devices that a process shares, and choosing one for a call.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, LazyLock, OnceLock};

use parking_lot::Mutex;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{IntoPyDict, PyDict, PyString, PyType};
use windrule::interop::{Producer, Route};
use windrule::tensor::Tensor;
use windrule::{Backend, Device, Workload};

use crate::array::Array;
use crate::error::{Error, Result};
use crate::runtime::work;

static CPU: LazyLock<Device> = LazyLock::new(Device::cpu);
/// They are never closed, since other libraries may hold their memory until the process ends.
static GPUS: Mutex<Vec<(Name, Device)>> = Mutex::new(Vec::new());
/// The process that first started a GPU's driver, or zero. Drivers do not survive `fork`.
static DRIVER_PROCESS: AtomicU32 = AtomicU32::new(0);

/// A back end, and the number of an adapter. For CUDA that is its ordinal.
type Name = (Backend, usize);

/// Whether the GPUs belong to a process that this one was forked from.
pub fn are_gpus_inherited() -> bool {
    ![0, std::process::id()].contains(&DRIVER_PROCESS.load(Ordering::Relaxed))
}

/// Passes if this process can use `device`.
pub fn check_usable(device: &Device) -> Result<()> {
    if device.info().backend == Backend::Cpu { Ok(()) } else { claim_drivers() }
}

fn claim_drivers() -> Result<()> {
    if are_gpus_inherited() {
        let reason =
            "a GPU cannot be used after fork, as the parent process had started its driver";
        return Err(Error::runtime(format_args!("{reason}; use the spawn start method")));
    }
    DRIVER_PROCESS.store(std::process::id(), Ordering::Relaxed);
    Ok(())
}

/// Tells the library where wheels keep NVRTC.
fn find_nvrtc(py: Python<'_>) -> PyResult<()> {
    static FOUND: PyOnceLock<()> = PyOnceLock::new();
    let find = || {
        let folders = py.import("windrule._arrays")?.call_method0("nvrtc_folders")?;
        folders
            .extract::<Vec<PathBuf>>()?
            .into_iter()
            .for_each(windrule::interop::add_nvrtc_folder);
        Ok(())
    };
    FOUND.get_or_try_init(py, find).copied()
}

pub fn open(py: Python<'_>, name @ (backend, index): Name) -> Result<Device> {
    if name == (Backend::Cpu, 0) {
        return Ok(CPU.clone());
    }
    claim_drivers()?;
    let find = || Some(GPUS.lock().iter().find(|it| it.0 == name)?.1.clone());
    if let Some(device) = find() {
        return Ok(device);
    }
    find_nvrtc(py)?;
    work(py, || {
        static OPENING: Mutex<()> = Mutex::new(());
        let _alone = OPENING.lock();
        if let Some(device) = find() {
            return Ok(device);
        }
        let device = match backend {
            Backend::Cuda => Device::open_cuda(index),
            _ => Device::open_adapter(backend, index),
        }?;
        GPUS.lock().push((name, device.clone()));
        Ok(device)
    })
}

pub fn cpu() -> &'static Device {
    &CPU
}

/// A hardware GPU through wgpu, or else through CUDA, which is all that many containers have, or
/// else the CPU.
fn best(py: Python<'_>) -> Result<Device> {
    static BEST: OnceLock<Device> = OnceLock::new();
    if claim_drivers().is_err() {
        return Ok(CPU.clone());
    }
    if let Some(device) = BEST.get() {
        return Ok(device.clone());
    }
    let has_wgpu =
        work(py, || Ok(Backend::Wgpu.adapters().is_ok_and(|all| all[0].is_hardware_gpu)))?;
    let mut backends = has_wgpu.then_some(Backend::Wgpu).into_iter().chain([Backend::Cuda]);
    let found = backends.find_map(|backend| open(py, (backend, 0)).ok());
    Ok(BEST.get_or_init(|| found.unwrap_or_else(|| CPU.clone())).clone())
}

/// The device that a `device` argument names, unless it leaves the choice open. A bare "cuda" is
/// the GPU of `arrays`.
fn named(argument: Option<&Bound<'_, PyAny>>, arrays: Option<&Device>) -> Result<Option<Device>> {
    let Some(argument) = argument.filter(|argument| !argument.is_none()) else { return Ok(None) };
    if let Ok(device) = argument.cast::<PyDevice>() {
        return check_usable(&device.get().0).map(|()| Some(device.get().0.clone()));
    }
    let fault = || {
        format!(
            "`device` must be a Device, 'auto', or a name such as 'cpu', 'cuda:0', 'wgpu' or 'opencl', not {argument:?}"
        )
    };
    // PyTorch's devices print as such names.
    if !argument.is_instance_of::<PyString>() && argument.get_type().name()? != "device" {
        return Err(Error::of_type(fault()));
    }
    let name = argument.str()?.to_string();
    match (name.as_str(), arrays) {
        ("auto", _) => return Ok(None),
        ("cuda", Some(device)) => return Ok(Some(device.clone())),
        _ => {}
    }
    let (backend, index) = name.split_once(':').unwrap_or((&name, "0"));
    let backend = Backend::ALL.iter().copied().find(|known| known.name() == backend);
    open(argument.py(), backend.zip(index.parse().ok()).ok_or_else(|| Error::value(fault()))?)
        .map(Some)
}

/// The device that a `device` argument names, if it names one.
pub fn given(argument: Option<&Bound<'_, PyAny>>) -> Result<Option<Device>> {
    named(argument, None)
}

/// Such as "cpu" or "cuda:0".
pub fn name_of(device: &Device) -> String {
    let index = GPUS.lock().iter().find(|it| it.1.is_same(device)).map(|((_, index), _)| *index);
    match (device.info().backend, index) {
        (backend, Some(index)) => format!("{backend}:{index}"),
        (backend, None) => backend.to_string(),
    }
}

/// The first of the arrays that are on a GPU, if all of those are on the same.
fn on_gpu<'a>(arrays: &[(&'a str, &'a Tensor)]) -> Result<Option<(&'a str, &'a Device)>> {
    let on_gpu = arrays.iter().filter(|(_, tensor)| !tensor.is_on_host());
    let mut devices = on_gpu.map(|&(name, tensor)| (name, tensor.device()));
    let Some((first, device)) = devices.next() else { return Ok(None) };
    check_usable(device)?;
    match devices.find(|(_, other)| !other.is_same(device)) {
        Some((name, other)) => Err(Error::value(format_args!(
            "`{name}` is on {}, but `{first}` is on {}",
            name_of(other),
            name_of(device)
        ))),
        None => Ok(Some((first, device))),
    }
}

/// Whether `device` is a wgpu one to which arrays on `source` can go within the GPU.
fn shares_memory(source: &Device, device: &Device) -> bool {
    static KNOWN: Mutex<Vec<([Device; 2], bool)>> = Mutex::new(Vec::new());
    let mut known = KNOWN.lock();
    let found = known.iter().find(|([from, to], _)| from.is_same(source) && to.is_same(device));
    found.map(|known| known.1).unwrap_or_else(|| {
        let is_direct = |producer: Producer| {
            *producer.route() == Route::Direct && producer.cuda_ordinal() == source.cuda_ordinal()
        };
        let shares = device.as_wgpu().is_some()
            && Producer::open(device, Backend::Cuda).is_ok_and(is_direct);
        known.push(([source.clone(), device.clone()], shares));
        shares
    })
}

/// A worker for each device, which lasts from call to call.
pub struct PerDevice<T>(Mutex<Vec<(Device, Arc<Mutex<T>>)>>);

impl<T> PerDevice<T> {
    pub const fn new() -> Self {
        Self(Mutex::new(Vec::new()))
    }

    /// Runs `job` once no other thread has the worker. The GIL must be released.
    pub fn with<R>(
        &self,
        device: &Device,
        make: impl FnOnce(&Device) -> T,
        job: impl FnOnce(&mut T) -> R,
    ) -> R {
        let worker = {
            let mut all = self.0.lock();
            let known = all.iter().find(|(own, _)| own.is_same(device)).map(|it| Arc::clone(&it.1));
            known.unwrap_or_else(|| {
                Arc::clone(&all.push_mut((device.clone(), Arc::new(make(device).into()))).1)
            })
        };
        job(&mut worker.lock())
    }
}

/// Where a call works, and where its result goes.
#[derive(Clone)]
pub struct Placement {
    pub device: Device,
    keeps_results: bool,
}

impl Placement {
    /// For a device that was asked for, or that has the data.
    pub fn on(device: Device) -> Self {
        Self { keeps_results: device.cuda_ordinal().is_some(), device }
    }

    /// Waits for the device, so that the caller may do anything with the arrays that it read.
    pub fn finish(&self, result: Tensor) -> windrule::Result<Array> {
        let result = if self.keeps_results { result } else { result.to_device(cpu())? };
        result.device().synchronize().map(|()| Array::new(result))
    }
}

/// `device` if it names one, or else the GPU that has any of `arrays`, or else what suits `workload`.
pub fn choose(
    device: Option<&Bound<'_, PyAny>>,
    arrays: &[(&str, &Tensor)],
    workload: Workload,
) -> Result<Placement> {
    let source = on_gpu(arrays)?;
    Python::attach(|py| match (named(device, source.map(|it| it.1))?, source) {
        (Some(device), Some((name, source))) if !device.is_same(source) => {
            if !work(py, || Ok(shares_memory(source, &device)))? {
                let (from, to) = (name_of(source), name_of(&device));
                return Err(Error::value(format_args!(
                    "`{name}` is on {from}, and could reach {to} only through the host; move it yourself"
                )));
            }
            Ok(Placement::on(device))
        }
        (Some(device), _) => Ok(Placement::on(device)),
        (None, Some((_, source))) => Ok(Placement::on(source.clone())),
        (None, None) => {
            let device =
                if work(py, || Ok(workload.repays_gpu()))? { best(py)? } else { CPU.clone() };
            Ok(Placement { device, keeps_results: false })
        }
    })
}

/// As [`choose`], but a window takes a GPU at any size, and wgpu where it can, which presents directly.
pub fn for_window(device: Option<&Bound<'_, PyAny>>, arrays: &[(&str, &Tensor)]) -> Result<Device> {
    let source = on_gpu(arrays)?.map(|it| it.1);
    if named(device, source)?.is_some() {
        return Ok(choose(device, arrays, Workload::default())?.device);
    }
    Python::attach(|py| {
        let best = best(py)?;
        let stays =
            |source: &&Device| !work(py, || Ok(shares_memory(source, &best))).unwrap_or(false);
        Ok(source.filter(stays).cloned().unwrap_or_else(|| best.clone()))
    })
}

/// A GPU or the CPU, by a name such as "cpu", "cuda", "cuda:1", "wgpu" or "opencl".
///
/// "auto" is the best GPU, or the CPU if there is none. Devices of one name are the same device.
#[pyclass(name = "Device", module = "windrule", frozen)]
pub struct PyDevice(Device);

impl From<Device> for PyDevice {
    fn from(device: Device) -> Self {
        Self(device)
    }
}

#[pymethods]
impl PyDevice {
    #[new]
    #[pyo3(signature = (name = None))]
    fn new(py: Python<'_>, name: Option<&Bound<'_, PyAny>>) -> Result<Self> {
        given(name)?.map_or_else(|| best(py), Ok).map(Self)
    }

    /// "cpu", "cuda", "wgpu" or "opencl".
    #[getter]
    fn backend(&self) -> &'static str {
        self.0.info().backend.name()
    }

    /// The product's name.
    #[getter]
    fn name(&self) -> &str {
        &self.0.info().name
    }

    /// The interface and the driver that reach it.
    #[getter]
    fn driver(&self) -> &str {
        &self.0.info().driver
    }

    /// The bytes that windrule has uploaded to it and downloaded from it so far.
    fn traffic<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let traffic = self.0.traffic();
        py.import("windrule._arrays")?
            .call_method1("Traffic", (traffic.uploaded, traffic.downloaded))
    }

    /// The bytes of its memory that windrule's arrays hold, and those that are kept for reuse.
    fn memory_use<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let bytes = self.0.memory_use();
        py.import("windrule._arrays")?.call_method1("MemoryUse", (bytes.in_use, bytes.cached))
    }

    /// Gives the memory that is kept for reuse back to the driver.
    fn trim(&self, py: Python<'_>) -> Result<()> {
        check_usable(&self.0)?;
        work(py, || Ok(self.0.trim()?))
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.0.is_same(&other.0)
    }

    fn __hash__(&self) -> u64 {
        self.0.info().backend as u64
    }

    fn __str__(&self) -> String {
        name_of(&self.0)
    }

    fn __repr__(&self) -> String {
        format!("Device('{}')", name_of(&self.0))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (String,)) {
        (py.get_type::<Self>(), (name_of(&self.0),))
    }
}

/// The name that opens each device of this machine, with its product's name.
#[pyfunction]
fn devices(py: Python<'_>) -> Result<Bound<'_, PyDict>> {
    claim_drivers()?;
    find_nvrtc(py)?;
    let list = |backend: &Backend| backend.adapters().unwrap_or_default().into_iter().enumerate();
    let all = work(py, || Ok(Vec::from_iter(Backend::ALL.iter().flat_map(list))))?;
    let named = all.into_iter().map(|(index, adapter)| match adapter.backend {
        Backend::Cpu => ("cpu".into(), adapter.name),
        backend => (format!("{backend}:{index}"), adapter.name),
    });
    Ok(named.into_py_dict(py)?)
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<PyDevice>()?;
    module.add_function(wrap_pyfunction!(devices, module)?)
}
