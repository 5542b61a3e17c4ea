//! From a picture on a device to the texels that brushes read: premultiplied, 16 bits a channel,
//! and averaged by area down to near the size that the picture shows at.
//!
//! A pass shrinks each side by up to [`MAX_RATIO`], so nearly every picture takes one launch.
//! Beyond that, one launch would leave a few threads with millions of pixels each. The sizes in
//! between are multiples of the last, so the passes together are still one average by area.

mod cpu;
mod gpu;
#[cfg(test)]
mod tests;

use crate::bitmap::{Channels, Depth, Format};

pub use cpu::on_host;
pub use gpu::Importer;

const MAX_RATIO: u32 = 16;
/// What a pass writes.
const TEXELS: Format = Format::new(Channels::Rgba, Depth::U16);

/// The size that the next pass gives, on the way from one size to another that is no larger.
fn next_size(from: [u32; 2], to: [u32; 2]) -> [u32; 2] {
    [0, 1].map(|axis| to[axis] * from[axis].div_ceil(to[axis] * MAX_RATIO))
}

/// The pixels to a texel along each axis, as a whole number and what the true one falls short of
/// it. Texel `i` begins at pixel `i·whole − i·shortfall`, which keeps the float part small.
fn ratios(from: [u32; 2], to: [u32; 2]) -> ([u32; 2], [f32; 2]) {
    let whole = [0, 1].map(|axis| from[axis].div_ceil(to[axis]));
    (whole, [0, 1].map(|axis| (whole[axis] * to[axis] - from[axis]) as f32 / to[axis] as f32))
}
