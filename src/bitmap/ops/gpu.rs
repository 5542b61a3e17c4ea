//! The launches of a chain of operations.

use bytemuck::{Pod, Zeroable};

use super::{Op, exponent};
use crate::Result;
use crate::bitmap::format::Layout;
use crate::bitmap::{Depth, Format};
use crate::device::gpu::{Kernel, MAX_GROUPS, Memory, Recorder, Resource};

const THREADS: u64 = 256;

mod code {
    pub const AFFINE: u32 = 0;
    pub const POWER: u32 = 1;
    pub const MONOCHROME: u32 = 2;
    pub const THRESHOLD: u32 = 3;
    pub const MATTE_INVERT: u32 = 4;
    pub const MATTE_COLOR_DIFF: u32 = 5;
    pub const TO_LINEAR: u32 = 6;
    pub const TO_SRGB: u32 = 7;
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Params {
    runs: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Instruction {
    operands: [f32; 4],
    code: u32,
    padding: [u32; 3],
}

impl Instruction {
    fn of(op: Op, is_premultiplied: bool) -> Self {
        // A factor of ±1 or a term of -0 is exact, so fusing the two changes no result.
        let affine = |factor, term| (code::AFFINE, [factor, term, 0.0, 0.0]);
        let (code, operands) = match op {
            Op::Add(value) => affine(1.0, value),
            Op::Subtract(value) => affine(1.0, -value),
            Op::Multiply(value) => affine(value, -0.0),
            Op::Invert => affine(-1.0, 1.0),
            Op::Gamma(gamma) => {
                let power = exponent(gamma);
                let (is_whole, is_odd) = (power.fract() == 0.0, power.abs() % 2.0 == 1.0);
                (code::POWER, [power, is_whole.into(), is_odd.into(), 0.0])
            }
            Op::Monochrome([red, green, blue]) => (code::MONOCHROME, [red, green, blue, 0.0]),
            Op::Threshold(limits) => (code::THRESHOLD, limits),
            Op::MatteInvert => (code::MATTE_INVERT, [0.0; 4]),
            Op::MatteColorDiff(limit) => (code::MATTE_COLOR_DIFF, [limit; 4]),
            Op::ToLinear => (code::TO_LINEAR, [is_premultiplied.into(); 4]),
            Op::ToSrgb => (code::TO_SRGB, [is_premultiplied.into(); 4]),
        };
        Self { operands, code, padding: [0; 3] }
    }
}

/// The bytes in a run, which is the fewest quads that hold whole pixels, and the runs of a thread.
fn runs(format: Format) -> (u64, u64) {
    let run_bytes = if format.channels.count() == 3 { 48 } else { 16 };
    let run_pixels = run_bytes / format.pixel_bytes() as u64;
    // Enough to keep memory busy, and few enough for registers.
    let pixels_per_thread = if format.depth == Depth::F16 { 8 } else { 4 };
    (run_bytes, (pixels_per_thread / run_pixels).max(1))
}

fn kernel(format: Format, program: &[Instruction], has_exact_halves: bool) -> Kernel {
    let used_codes = program.iter().fold(0, |codes, instruction| codes | 1 << instruction.code);
    format
        .specialise(Kernel::new("bitmap/apply"), has_exact_halves)
        .with("RUNS", runs(format).1 as u32)
        .with("USED_CODES", used_codes)
        .with("INSTRUCTIONS", program.len() as u32)
}

/// `ops` must not be empty.
pub fn record(
    recorder: &mut Recorder<'_>,
    (memory, layout): (&Memory, Layout),
    ops: &[Op],
) -> Result<()> {
    let gpu = recorder.gpu();
    let instructions: Vec<_> =
        ops.iter().map(|&op| Instruction::of(op, layout.format.is_premultiplied())).collect();
    let program = recorder.array_of("a chain of operations", &instructions)?;

    let (run_bytes, runs_per_thread) = runs(layout.format);
    let kernel = kernel(layout.format, &instructions, gpu.has_exact_halves());

    let group_bytes = THREADS * runs_per_thread * run_bytes;
    let part_bytes =
        group_bytes * (gpu.limits().binding_bytes / group_bytes).min(MAX_GROUPS.into());
    for start in (0..memory.bytes).step_by(part_bytes as usize) {
        let bytes = part_bytes.min(memory.bytes - start);
        let resources = [
            ("quads", Resource::Memory(memory, start..start + bytes)),
            ("program", program.whole()),
        ];
        let params = Params { runs: (bytes / run_bytes) as u32 };
        recorder.run(&kernel, &resources, &params, bytes.div_ceil(group_bytes) as u32)?;
    }
    Ok(())
}

#[test]
fn host_and_shader_agree() {
    use crate::device::shader_checks::{assert_layout, constants};

    assert_layout!("bitmap/apply", Params { runs });
    assert_layout!("bitmap/apply", Instruction { operands, code });
    let constants = constants("bitmap/apply");
    let expected = [
        ("THREADS", THREADS as u32),
        ("AFFINE", code::AFFINE),
        ("POWER", code::POWER),
        ("MONOCHROME", code::MONOCHROME),
        ("THRESHOLD", code::THRESHOLD),
        ("MATTE_INVERT", code::MATTE_INVERT),
        ("MATTE_COLOR_DIFF", code::MATTE_COLOR_DIFF),
        ("TO_LINEAR", code::TO_LINEAR),
        ("TO_SRGB", code::TO_SRGB),
    ];
    for (name, value) in expected {
        assert_eq!(constants[name], f64::from(value), "{name}");
    }
}

/// A chain may have any length. These are each operation alone, and all of them together.
#[test]
fn every_form_is_portable() {
    let codes = code::AFFINE..=code::TO_SRGB;
    let all: Vec<_> = codes.map(|code| Instruction { code, ..Instruction::zeroed() }).collect();
    let programs: Vec<_> = all.chunks(1).chain([&all[..]]).collect();
    let forms = itertools::iproduct!(Format::all(), programs, [false, true])
        .map(|(format, program, is_exact)| kernel(format, program, is_exact));
    crate::device::shader_checks::assert_all_portable(forms);
}
