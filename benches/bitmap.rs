//! Prefix sums, area resize and bitmap operations, on data that is already on the device.
//!
//! On a GPU each figure is the time between timestamps before the first launch and after the last.
//! Run one group at a time: late in a long run, an H200 has given figures several times worse.

mod support;

use std::time::Duration;

use rayon::prelude::*;
use windrule::bitmap::{Bitmap, Channels, Op, Processor, ResizeOptions, Sample, f16};
use windrule::scan::{Element, Scanner};
use windrule::{Buffer, Result};

use self::support::Bench;

fn main() -> Result<()> {
    support::compare(cases)
}

fn cases(bench: &mut Bench) -> Result<()> {
    bench.scans("u32", |bits| bits)?;
    bench.scans("f32", unit)?;

    let independent = ResizeOptions::new().with_alpha_weighting(false);
    let half = |bits| f16::from_f32(unit(bits));
    bench.resizes("RGBA8 independent", Channels::Rgba, byte, independent)?;
    bench.resizes("RGBA8 weighted", Channels::Rgba, byte, ResizeOptions::new())?;
    bench.resizes("RGB8", Channels::Rgb, byte, independent)?;
    bench.resizes("RGB8 linear", Channels::Rgb, byte, independent.with_linear_light(true))?;
    bench.resizes("RGBA half", Channels::Rgba, half, independent)?;
    bench.awkward_resizes()?;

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

fn timed(elapsed: Option<Duration>) -> Duration {
    elapsed.expect("this GPU has no timestamps")
}

impl Bench {
    /// Divides every length.
    fn shrink(&self) -> u32 {
        if self.is_full { 1 } else { 64 }
    }

    fn noise<T: bytemuck::Pod + Send>(&self, len: u32, value: fn(u32) -> T) -> Result<Buffer<T>> {
        let values = (0..len).into_par_iter().map(|index| value(index.wrapping_mul(2_654_435_761)));
        Buffer::from_slice(&self.device, &values.collect::<Vec<_>>())
    }

    fn bitmap<T: Sample>(&self, channels: Channels, value: fn(u32) -> T) -> Result<Bitmap> {
        let side = 8192 / self.shrink();
        let samples = self.noise(side * side * channels.count() as u32, value)?;
        Bitmap::from_buffer(side, side, channels, &samples)
    }

    fn scans<T: Element>(&mut self, element: &str, value: fn(u32) -> T) -> Result<()> {
        let name = format!("scan {element}");
        if !self.wants(&name) {
            return Ok(());
        }
        let mut scanner = Scanner::new(&self.device).with_timing(true);
        for power in [25, 28] {
            let input = self.noise((1 << power) / self.shrink().pow(2), value)?;
            let output = Buffer::zeroed(&self.device, input.len())?;
            let total = Buffer::zeroed(&self.device, 1)?;
            self.measure(&format!("{name} 2^{power}"), || {
                scanner.inclusive(&input, &output).map(|()| timed(scanner.elapsed()))
            })?;
            self.measure(&format!("{name} 2^{power}, total only"), || {
                scanner.reduce(&input, &total).map(|()| timed(scanner.elapsed()))
            })?;
        }
        Ok(())
    }

    fn resizes<T: Sample>(
        &mut self,
        kind: &str,
        channels: Channels,
        value: fn(u32) -> T,
        options: ResizeOptions,
    ) -> Result<()> {
        let name = format!("resize {kind}");
        if !self.wants(&name) {
            return Ok(());
        }
        let (source, shrink) = (self.bitmap(channels, value)?, self.shrink());
        let mut processor = Processor::new(&self.device).with_timing(true);
        for side in [4096, 2731, 1000, 256, 16_u32].map(|side| side.div_ceil(shrink)) {
            let mut target = Bitmap::new(&self.device, side, side, source.format())?;
            self.measure(&format!("{name} to {side}"), || {
                processor
                    .resize(&source, &mut target, &options)
                    .map(|()| timed(processor.elapsed()))
            })?;
        }
        Ok(())
    }

    /// Thin sources and results, and extreme ratios, with the default options.
    fn awkward_resizes(&mut self) -> Result<()> {
        let mut processor = Processor::new(&self.device).with_timing(true);
        for sizes in [
            [1 << 20, 64, 1000, 64],
            [64, 1 << 20, 64, 1000],
            [8192, 8192, 8191, 8191],
            [8192, 8192, 1000, 8192],
            [8192, 8192, 8192, 1],
            [8192, 8192, 1, 8192],
            [8192, 8192, 1, 1],
            [16, 16, 8192, 8192_u32],
        ] {
            let [width, height, to_width, to_height] = sizes.map(|it| it.div_ceil(self.shrink()));
            let name = format!("awkward resize {width}×{height} to {to_width}×{to_height}");
            if !self.wants(&name) {
                continue;
            }
            let samples = self.noise(4 * width * height, byte)?;
            let source = Bitmap::from_buffer(width, height, Channels::Rgba, &samples)?;
            let mut target = Bitmap::new(&self.device, to_width, to_height, source.format())?;
            self.measure(&name, || {
                processor.resize(&source, &mut target, &ResizeOptions::new())?;
                Ok(timed(processor.elapsed()))
            })?;
        }
        Ok(())
    }

    fn chain<T: Sample>(&mut self, kind: &str, value: fn(u32) -> T, ops: &[Op]) -> Result<()> {
        let name = format!("chain {kind}");
        if !self.wants(&name) {
            return Ok(());
        }
        let mut bitmap = self.bitmap(Channels::Rgba, value)?;
        let mut processor = Processor::new(&self.device).with_timing(true);
        self.measure(&name, || {
            processor.apply(&mut bitmap, ops).map(|()| timed(processor.elapsed()))
        })
    }
}
