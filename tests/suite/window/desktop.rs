//! A private X server, and programs with a window on it.

use std::fmt::Debug;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

use crate::support::{Picture, announce};

/// Long enough for a software driver to compile every shader on a busy machine.
const TIMEOUT: Duration = Duration::from_secs(120);
const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// A child that does not outlive its test.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        // Unlike `Child::kill`, this lets Xvfb remove its socket.
        if self.0.try_wait().unwrap().is_none() {
            Command::new("sh").arg("-c").arg(format!("kill {}", self.0.id())).status().unwrap();
            self.0.wait().unwrap();
        }
    }
}

pub struct Desktop {
    _server: Process,
    display: String,
    pub folder: TempDir,
}

impl Desktop {
    /// `None`, with an announcement, if the tools are missing.
    pub fn start() -> Option<Self> {
        for tool in ["Xvfb", "xdotool"] {
            if let Err(error) = Command::new(tool).arg("-help").output() {
                skip(&format!("{tool}: {error}"));
                return None;
            }
        }
        let folder = TempDir::new().unwrap();
        let mut server = Command::new("Xvfb")
            .args("-displayfd 1 -screen 0 1000x900x24 -nolisten tcp -noreset -nocursor".split(' '))
            .arg("-fbdir")
            .arg(folder.path())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .map(Process)
            .unwrap();
        // It prints the number of a free display once it is ready.
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next();
        let display = format!(":{}", number.expect("Xvfb should start").unwrap());
        Some(Self { _server: server, display, folder })
    }

    /// Runs `command` and waits until its title has a frame time.
    pub fn open(&self, command: &mut Command, scale_factor: u32) -> Window<'_> {
        self.open_titled(command, scale_factor, "ms")
    }

    /// Runs `command` and waits until its title holds `word`.
    pub fn open_titled(&self, command: &mut Command, scale_factor: u32, word: &str) -> Window<'_> {
        let program = command
            .current_dir(self.folder.path())
            .env("DISPLAY", &self.display)
            .env("WINIT_X11_SCALE_FACTOR", scale_factor.to_string())
            .env_remove("WAYLAND_DISPLAY")
            .spawn()
            .map(Process)
            .unwrap();
        let mut window = Window { desktop: self, program, id: String::new() };
        let search = format!("search --all --pid {} --name {word}", window.program.0.id());
        window.id = wait_for("a first frame", || {
            assert_eq!(window.program.0.try_wait().unwrap(), None, "the program ended");
            self.xdotool(&search)
        });
        // There is no window manager to do this.
        window.act("windowmove ID 0 0 windowfocus --sync ID");
        window
    }

    fn xdotool(&self, script: &str) -> Result<String, String> {
        let mut xdotool = Command::new("xdotool");
        let output =
            xdotool.env("DISPLAY", &self.display).args(script.split(' ')).output().unwrap();
        let text = |bytes| String::from_utf8_lossy(bytes).trim().into();
        if output.status.success() { Ok(text(&output.stdout)) } else { Err(text(&output.stderr)) }
    }
}

pub struct Window<'a> {
    desktop: &'a Desktop,
    program: Process,
    id: String,
}

impl Window<'_> {
    /// Runs xdotool commands, in which `ID` is this window.
    pub fn act(&self, script: &str) -> String {
        self.desktop.xdotool(&script.replace("ID", &self.id)).expect(script)
    }

    pub fn title(&self) -> String {
        self.act("getwindowname ID")
    }

    pub fn screenshot(&self) -> Picture {
        let geometry = self.act("getwindowgeometry ID");
        let size = geometry.rsplit(' ').next().unwrap().split_once('x').unwrap();
        let [width, height] = [size.0, size.1].map(|side| side.parse::<u32>().unwrap());

        // The screen is an XWD file: a header, a colour map, and rows of blue, green, red and padding.
        let file = std::fs::read(self.desktop.folder.path().join("Xvfb_screen0")).unwrap();
        let field = |index: usize| u32::from_be_bytes(file.as_chunks().0[index]) as usize;
        let (header_bytes, row_bytes, colors) = (field(0), field(12), field(19));
        let rows = file[header_bytes + 12 * colors..].chunks(row_bytes).take(height as usize);
        let pixels = rows.flat_map(|row| &row.as_chunks().0[..width as usize]);
        let pixels = pixels.map(|&[blue, green, red, _]| [red, green, blue, 255]).collect();
        Picture { width, height, pixels }
    }

    pub fn quit_with(mut self, key: &str) -> ExitStatus {
        self.act(&format!("key {key}"));
        wait_for("the program to end", || self.program.0.try_wait().unwrap().ok_or("running"))
    }
}

/// Announces that this test does not run, or fails it if `WINDRULE_REQUIRE` names `window`.
pub fn skip(reason: &str) {
    let required = std::env::var("WINDRULE_REQUIRE").unwrap_or_default();
    assert!(!required.split(',').any(|name| name == "window"), "it must run, but {reason}");
    announce(&format!("SKIPPED {}: {reason}", std::thread::current().name().unwrap_or("a test")));
}

#[track_caller]
pub fn wait_for<T, E: Debug>(what: &str, mut check: impl FnMut() -> Result<T, E>) -> T {
    let start = Instant::now();
    loop {
        match check() {
            Ok(value) => return value,
            Err(state) => assert!(start.elapsed() < TIMEOUT, "waited for {what}: {state:?}"),
        }
        std::thread::sleep(POLL_INTERVAL);
    }
}
