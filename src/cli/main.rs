//! The `windrule` command.

mod backend;
mod batch;
mod bench;
mod completions;
mod devices;
mod encoding;
mod files;
mod image;
mod interrupt;
mod load;
mod mesh;
mod originals;
mod plot;
mod query;
mod render;
mod typed_order;
#[cfg(feature = "window")]
mod view;

use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use self::backend::BackendChoice;

/// Vector graphics, charts, images and meshes on any GPU.
#[derive(Parser)]
#[command(name = "windrule", version)]
#[command(after_help = "Examples:
  windrule render map.svg -o map.png --width 2048
  windrule image photo.jpg -o small.webp --resize 800x
  windrule mesh cow.obj --catmull-clark 2 -o smooth.ply
  windrule plot weather.csv --x date --y rain -o rain.png

Each verb's --help has more. The exit status is 1 for a failed job and 2 for bad usage.")]
struct Cli {
    #[command(flatten)]
    backend: BackendChoice,

    #[command(subcommand)]
    verb: Verb,
}

#[derive(Subcommand)]
enum Verb {
    /// List the devices of each back end, or why it has none, or check that they work
    Devices(devices::Args),
    /// Draw SVG or SVGZ files as PNG, JPEG, WebP, TIFF, TGA or EXR
    Render(render::Args),
    /// Show an SVG or SVGZ file in a window, with pan and zoom
    #[cfg(feature = "window")]
    View(view::Args),
    /// Time the drawing of an SVG or SVGZ file
    Bench(bench::Args),
    /// Resize, adjust and convert image files
    Image(image::Args),
    /// Inspect, subdivide, transform and convert polygon meshes
    Mesh(mesh::Args),
    /// Draw a CSV table as a chart, in a file or a window
    Plot(Box<plot::Args>),
    /// Print a script that lets a shell complete verbs and flags
    Completions(completions::Args),
}

fn main() -> ExitCode {
    silence_wayland();
    let Cli { backend, verb } = Cli::parse();
    interrupt::watch();
    let outcome = match verb {
        Verb::Devices(args) => devices::run(&args, backend),
        #[cfg(feature = "window")]
        Verb::View(args) => view::run(&args, backend),
        Verb::Render(args) => render::run(&args, backend),
        Verb::Bench(args) => bench::run(&args, backend),
        Verb::Image(args) => image::run(&args, backend),
        Verb::Mesh(args) => mesh::run(&args, backend),
        Verb::Plot(args) => plot::run(&args, backend),
        Verb::Completions(args) => completions::run(&args),
    };
    match outcome {
        Ok(()) => return ExitCode::SUCCESS,
        Err(error) if error.is::<files::StdoutClosed>() => {}
        Err(error) => report(format_args!("error: {error:#}")),
    }
    ExitCode::FAILURE
}

/// Mesa's layer for choosing a device asks Wayland, whose library prints an error if
/// `XDG_RUNTIME_DIR` is not an absolute path. Below `/dev/null` it finds no socket, and says nothing.
fn silence_wayland() {
    const NAME: &str = "XDG_RUNTIME_DIR";
    let is_set = std::env::var_os(NAME).is_some_and(|path| Path::new(&path).is_absolute());
    if cfg!(target_os = "linux") && !is_set {
        // SAFETY: `main` calls this first, when there is no other thread.
        unsafe { std::env::set_var(NAME, "/dev/null") };
    }
}

/// Unlike `eprintln!`, this does not panic when standard error is closed.
fn report(message: std::fmt::Arguments<'_>) {
    let _ = writeln!(std::io::stderr(), "{message}");
}

/// Ends the program as clap does for arguments that it rejects itself.
fn usage_error(message: String) -> ! {
    clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, message + "\n").exit()
}
