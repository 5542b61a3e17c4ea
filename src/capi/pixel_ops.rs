//! Resizing bitmaps, and operations on their pixels.

use std::mem::MaybeUninit;

use bytemuck::CheckedBitPattern;

use super::args::{Extensible, array, known, read_struct};
use super::bitmap::WrBitmap;
use super::handle::{Mut, read, write};
use super::status::{Result, WrStatus, call};
use super::workspace::{WrWorkspace, run};
use crate::bitmap::{Op, ResizeOptions};

/// What an operation makes of a pixel. `c` is each of red, green and blue, and `v` is its values.
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
#[repr(u32)]
pub enum WrOpKind {
    /// `c + v[0]`.
    Add = 0,
    /// `c - v[0]`.
    Subtract = 1,
    /// `c * v[0]`.
    Multiply = 2,
    /// `pow(c, 1 / v[0])`. Zero acts as one.
    Gamma = 3,
    /// `1 - c`.
    Invert = 4,
    /// `v[0] * red + v[1] * green + v[2] * blue`. The usual weights are 0.30, 0.59 and 0.11.
    Monochrome = 5,
    /// Raises red, green, blue and alpha to at least `v`. NaN becomes the limit.
    Threshold = 6,
    /// Alpha becomes `1 - alpha`.
    MatteInvert = 7,
    /// Alpha becomes `1 - blue + max(red, green)` where blue is above `v[0]`, and 1 elsewhere. Then
    /// blue becomes `min(green, blue)`.
    MatteColorDiff = 8,
    /// Decodes `c` from sRGB to linear light.
    ToLinear = 9,
    /// Encodes `c` from linear light to sRGB.
    ToSrgb = 10,
}

/// An operation on each pixel.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct WrOp {
    kind: MaybeUninit<WrOpKind>,
    values: [f32; 4],
}

impl WrOp {
    fn checked(&self) -> Result<Op> {
        let [first, second, third, _] = self.values;
        Ok(match known(self.kind)? {
            WrOpKind::Add => Op::Add(first),
            WrOpKind::Subtract => Op::Subtract(first),
            WrOpKind::Multiply => Op::Multiply(first),
            WrOpKind::Gamma => Op::Gamma(first),
            WrOpKind::Invert => Op::Invert,
            WrOpKind::Monochrome => Op::Monochrome([first, second, third]),
            WrOpKind::Threshold => Op::Threshold(self.values),
            WrOpKind::MatteInvert => Op::MatteInvert,
            WrOpKind::MatteColorDiff => Op::MatteColorDiff(first),
            WrOpKind::ToLinear => Op::ToLinear,
            WrOpKind::ToSrgb => Op::ToSrgb,
        })
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct WrResizeOptions {
    struct_size: usize,
    /// Averages each channel by itself, where straight colour is otherwise weighted by alpha.
    independent_channels: bool,
    /// Decodes colour from sRGB, averages it in linear light and encodes it again.
    linear_light: bool,
}

// SAFETY: Zero is false.
unsafe impl Extensible for WrResizeOptions {}

/// Fills `target` with `source` at the target's size. Each pixel is the average of the area that it
/// covers. The two must have the same format.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_bitmap_resize(
    workspace: Mut<'_, WrWorkspace>,
    source: Option<&WrBitmap>,
    target: Mut<'_, WrBitmap>,
    options: *const WrResizeOptions,
) -> WrStatus {
    call(|| {
        // SAFETY: The caller lends a struct of the size that it states.
        let options = unsafe { read_struct(options) }?;
        let options = ResizeOptions::new()
            .with_alpha_weighting(!options.independent_channels)
            .with_linear_light(options.linear_light);
        run(workspace, |tools| {
            tools.processor.resize(&*read(source)?, &mut *write(target)?, &options)?;
            tools.elapsed = tools.processor.elapsed();
            Ok(())
        })
    })
}

/// Applies up to 256 operations in order and in place, in one pass over memory. They compute in
/// `float` and round once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_bitmap_apply(
    workspace: Mut<'_, WrWorkspace>,
    bitmap: Mut<'_, WrBitmap>,
    ops: *const WrOp,
    count: usize,
) -> WrStatus {
    call(|| {
        // SAFETY: The caller lends `count` operations.
        let ops = unsafe { array(ops, count, "operations") }?;
        let ops = ops.iter().map(WrOp::checked).collect::<Result<Vec<_>>>()?;
        run(workspace, |tools| {
            tools.processor.apply(&mut *write(bitmap)?, &ops)?;
            tools.elapsed = tools.processor.elapsed();
            Ok(())
        })
    })
}
