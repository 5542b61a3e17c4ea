//! Prefix sums, area resize and bitmap operations, on data that is already on the device.
//!
//! Each figure is the median of 25 runs. On a GPU it is the time between timestamps before the
//! first launch and after the last. An argument keeps only the cases whose names contain it.
//! Run one group at a time: late in a long run, an H200 has given figures several times worse.

use std::time::{Duration, Instant};

use windrule::bitmap::{Bitmap, Channels, Op, Processor, ResizeOptions, Sample, f16};
use windrule::scan::{Element, Scanner};
use windrule::{Buffer, Device, Result};

const RUNS: usize = 25;
const WARM_UP: Duration = Duration::from_millis(20);

struct Bench {
    device: Device,
    filter: String,
    /// Divides every size, so that `cargo test --benches` only shows that each case runs.
    shrink: u32,
}

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let bench = Bench {
        device: Device::auto()?,
        filter: arguments.iter().find(|word| !word.starts_with('-')).cloned().unwrap_or_default(),
        shrink: if arguments.iter().any(|word| word == "--bench") { 1 } else { 64 },
    };
    println!("{} ({})", bench.device.info().name, bench.device.info().driver);

    bench.scans("u32", |bits| bits)?;
    bench.scans("f32", unit)?;

    let independent = ResizeOptions::new().with_alpha_weighting(false);
    let half = |bits| f16::from_f32(unit(bits));
    bench.resizes("RGBA8 independent", Channels::Rgba, byte, independent)?;
    bench.resizes("RGBA8 weighted", Channels::Rgba, byte, ResizeOptions::new())?;
    bench.resizes("RGB8", Channels::Rgb, byte, independent)?;
    bench.resizes("RGB8 linear", Channels::Rgb, byte, independent.with_linear_light(true))?;
    bench.resizes("RGBA half", Channels::Rgba, half, independent)?;

    // Both keep the values in range however often they run.
    let arithmetic =
        [Op::Add(0.25), Op::Multiply(0.5), Op::Invert, Op::Subtract(0.125), Op::Multiply(1.25)];
    let mixed = [Op::Multiply(0.75), Op::Add(0.125), Op::Gamma(2.2), Op::Invert, Op::MONOCHROME];
    bench.chain("RGBA half, arithmetic", half, &arithmetic)?;
    bench.chain("RGBA half, with gamma", half, &mixed)?;
    bench.chain("RGBA8, arithmetic", byte, &arithmetic)?;
    bench.chain("RGBA f32, arithmetic", unit, &arithmetic)
}

fn unit(bits: u32) -> f32 {
    bits as f32 / u32::MAX as f32
}

fn byte(bits: u32) -> u8 {
    (bits >> 24) as u8
}

impl Bench {
    fn wants(&self, name: &str) -> bool {
        name.contains(&self.filter)
    }

    fn noise<T: bytemuck::Pod>(&self, len: u32, value: impl Fn(u32) -> T) -> Result<Buffer<T>> {
        let values: Vec<_> =
            (0..len).map(|index| value(index.wrapping_mul(2_654_435_761))).collect();
        Buffer::from_slice(&self.device, &values)
    }

    fn bitmap<T: Sample>(&self, channels: Channels, value: impl Fn(u32) -> T) -> Result<Bitmap> {
        let side = 8192 / self.shrink;
        let samples = self.noise(side * side * channels.count() as u32, value)?;
        Bitmap::from_buffer(side, side, channels, &samples)
    }

    fn scans<T: Element>(&self, element: &str, value: fn(u32) -> T) -> Result<()> {
        let name = format!("scan {element}");
        let mut scanner = Scanner::new(&self.device).with_timing(true);
        for power in [25, 28].into_iter().filter(|_| self.wants(&name)) {
            let input = self.noise((1 << power) / self.shrink.pow(2), value)?;
            let output = Buffer::zeroed(&self.device, input.len())?;
            let total = Buffer::zeroed(&self.device, 1)?;
            measure(&format!("{name} 2^{power}"), 8 * input.len(), || {
                scanner.inclusive(&input, &output).map(|()| scanner.elapsed())
            })?;
            measure(&format!("{name} 2^{power}, total only"), 4 * input.len(), || {
                scanner.reduce(&input, &total).map(|()| scanner.elapsed())
            })?;
        }
        Ok(())
    }

    fn resizes<T: Sample>(
        &self,
        kind: &str,
        channels: Channels,
        value: impl Fn(u32) -> T,
        options: ResizeOptions,
    ) -> Result<()> {
        let name = format!("resize {kind}");
        if !self.wants(&name) {
            return Ok(());
        }
        let source = self.bitmap(channels, value)?;
        let mut processor = Processor::new(&self.device).with_timing(true);
        for side in [4096, 2731, 1000, 256, 16_u32].map(|side| side.div_ceil(self.shrink)) {
            let mut target = Bitmap::new(&self.device, side, side, source.format())?;
            measure(&format!("{name} to {side}"), bytes(&source) + bytes(&target), || {
                processor.resize(&source, &mut target, &options).map(|()| processor.elapsed())
            })?;
        }
        Ok(())
    }

    fn chain<T: Sample>(&self, kind: &str, value: impl Fn(u32) -> T, ops: &[Op]) -> Result<()> {
        let name = format!("chain {kind}");
        if !self.wants(&name) {
            return Ok(());
        }
        let mut bitmap = self.bitmap(Channels::Rgba, value)?;
        let mut processor = Processor::new(&self.device).with_timing(true);
        measure(&name, 2 * bytes(&bitmap), || {
            processor.apply(&mut bitmap, ops).map(|()| processor.elapsed())
        })
    }
}

fn bytes(bitmap: &Bitmap) -> usize {
    bitmap.width() as usize * bitmap.height() as usize * bitmap.format().pixel_bytes()
}

/// `bytes` counts the input and the output once each.
fn measure(
    name: &str,
    bytes: usize,
    mut run: impl FnMut() -> Result<Option<Duration>>,
) -> Result<()> {
    run()?;
    let start = Instant::now();
    while start.elapsed() < WARM_UP {
        run()?;
    }
    let times: Option<Vec<_>> = (0..RUNS).map(|_| run()).collect::<Result<_>>()?;
    let mut times = times.expect("this GPU has no timestamps");
    times.sort();
    let seconds = times[RUNS / 2].as_secs_f64();
    println!("{name:<36}{:>9.3} ms{:>8.0} GB/s", seconds * 1e3, bytes as f64 / seconds * 1e-9);
    Ok(())
}
