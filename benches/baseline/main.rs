//! The method of 2018, which launches two kernels for each path, beside windrule's one batch.
//!
//! ```sh
//! cargo bench --features cuda,opencl --bench baseline -- SCENE.svg...
//! ```
//!
//! The baseline gets polygons that are already flattened and on the device, while windrule draws
//! the file itself under a new view each time. Every picture of the baseline is first checked
//! against windrule's of the same polygons. Under `cargo test` it does that for a made-up drawing.

mod cuda;
mod opencl;
mod paths;

use std::io::Read;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use windrule::interop::Producer;
use windrule::kurbo::Vec2;
use windrule::peniko::Color;
use windrule::svg::Drawing;
use windrule::{Backend, Device, RenderOptions, Renderer, Target};

use self::paths::{Path, Polygons};

const THREADS: u32 = 64;
/// The two cut edges into pixels with different roundings, which can tip a value over a step.
const LEVELS: f32 = 1.0;

/// Edges in all directions, holes by either rule, and shapes that leave the frame on every side.
const MADE_UP: &str = r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">
  <path d="M-30 -20L130 10L115 140L-9 90Z" fill="#fc3"/>
  <path d="M50 5L78 92L4 38H96L22 92Z" fill="#036" fill-rule="evenodd"/>
  <path d="M60 -15L88 72L14 18H106L32 72Z" fill="#c00" fill-opacity="0.5"/>
  <circle cx="12" cy="85" r="25" fill="#fff" stroke="#000" stroke-dasharray="6 2"/>
  <path d="M0 0H25V12.5H0Z M70 70h0.1v29h-0.1Z M3 60l90 0.3v0.2Z"/>
</svg>"##;

trait Baseline {
    /// Draws the paths over white, and waits.
    fn draw(&mut self, paths: &[Path]) -> Result<()>;

    fn read(&self) -> Result<Vec<f32>>;
}

fn source(prelude: &str) -> String {
    format!("#define THREADS {THREADS}\n{prelude}{}", include_str!("kernels.c"))
}

fn main() -> Result<()> {
    let mut devices = Vec::new();
    for backend in [Backend::Wgpu, Backend::Cuda, Backend::OpenCl] {
        match Device::open(backend) {
            Ok(device) => {
                println!("{backend}: {} ({})", device.info().name, device.info().driver);
                devices.push(device);
            }
            Err(error) => println!("SKIPPED: {error}"),
        }
    }
    let (flags, files): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|word| word.starts_with('-'));
    if !flags.iter().any(|flag| flag == "--bench") {
        let polygons = Polygons::of(MADE_UP.as_bytes(), 256)?;
        return devices.iter().try_for_each(|device| checked_baseline(device, &polygons).map(drop));
    }
    if files.is_empty() {
        compare(&devices, "a made-up drawing", MADE_UP.as_bytes())?;
    }
    for file in &files {
        read_svg(file).and_then(|svg| compare(&devices, file, &svg)).context(file.clone())?;
    }
    Ok(())
}

fn read_svg(file: &str) -> Result<Vec<u8>> {
    if !file.ends_with(".svgz") {
        return Ok(std::fs::read(file)?);
    }
    let mut svg = Vec::new();
    flate2::read::MultiGzDecoder::new(std::fs::File::open(file)?).read_to_end(&mut svg)?;
    Ok(svg)
}

fn compare(devices: &[Device], name: &str, svg: &[u8]) -> Result<()> {
    const SIDE: u32 = 2048;
    let (drawing, polygons) = (Drawing::parse(svg)?, Polygons::of(svg, SIDE)?);
    let view = drawing.fit(Some(SIDE), Some(SIDE))?.view;
    println!("\n{name}: {} paths at {SIDE}x{SIDE}", polygons.paths.len());
    let mut wgsl_ms = None;
    for device in devices {
        let backend = device.info().backend;
        let (mut renderer, mut target) = (Renderer::new(device), Target::new(device, SIDE, SIDE)?);
        let batched_ms = median_ms(|run| {
            let options = over_white().with_view(view.then_translate(Vec2::from_angle(run as f64)));
            Ok(renderer.render(drawing.scene(), &mut target, &options).map(drop)?)
        })?;
        println!("  {backend:<7}windrule {batched_ms:>10.3} ms");
        wgsl_ms = wgsl_ms.or((backend == Backend::Wgpu).then_some(batched_ms));
        if let Some(mut baseline) = checked_baseline(device, &polygons)? {
            let ms = median_ms(|_| baseline.draw(&polygons.paths))?;
            let ratio = wgsl_ms.map(|wgsl_ms| format!(", {:.0} times wgpu's", ms / wgsl_ms));
            println!("  {backend:<7}2018     {ms:>10.3} ms{}", ratio.unwrap_or_default());
        }
    }
    Ok(())
}

/// The baseline on a CUDA or OpenCL device, once it has drawn what windrule draws there.
fn checked_baseline(device: &Device, polygons: &Polygons) -> Result<Option<Box<dyn Baseline>>> {
    let backend = device.info().backend;
    let mut baseline: Box<dyn Baseline> = match backend {
        Backend::Cuda => {
            let ordinal = Producer::open(device, backend)?.cuda_ordinal();
            Box::new(cuda::Cuda::new(ordinal.context("CUDA has no device")?, polygons)?)
        }
        Backend::OpenCl => Box::new(opencl::OpenCl::new(&device.info().name, polygons)?),
        _ => return Ok(None),
    };
    let mut target = Target::new(device, polygons.side, polygons.side)?;
    Renderer::new(device).render(&polygons.scene, &mut target, &over_white())?;
    let ours = target.read()?;
    ensure!(ours.iter().any(|&level| level != u8::MAX), "the picture is blank");
    // A second frame shows any marks that the first left behind.
    baseline.draw(&polygons.paths)?;
    baseline.draw(&polygons.paths)?;
    for (index, (ours, theirs)) in (0..).zip(ours.into_iter().zip(baseline.read()?)) {
        let theirs = (255.0 * theirs).round();
        if theirs.is_nan() || (f32::from(ours) - theirs).abs() > LEVELS {
            let (x, y) = (index / 4 % polygons.side, index / 4 / polygons.side);
            bail!("on {backend} the baseline has {theirs} at ({x}, {y}), and windrule {ours}");
        }
    }
    println!("  {backend:<7}both agree within {LEVELS} level");
    Ok(Some(baseline))
}

fn over_white() -> RenderOptions {
    RenderOptions::new().with_background(Color::WHITE)
}

/// The median of at least five runs, and of as many as fit in a quarter of a second.
fn median_ms(mut work: impl FnMut(usize) -> Result<()>) -> Result<f64> {
    work(0)?;
    let (began, mut times) = (Instant::now(), Vec::new());
    while times.len() < 5 || began.elapsed() < Duration::from_millis(250) {
        let now = Instant::now();
        work(times.len() + 1)?;
        times.push(now.elapsed());
    }
    times.sort();
    Ok(times[times.len() / 2].as_secs_f64() * 1e3)
}
