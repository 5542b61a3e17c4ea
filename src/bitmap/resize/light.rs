//! Linear light in fixed point, so that integer images stay exact and alike on every back end.

use std::sync::LazyLock;

use crate::bitmap::srgb;

/// Fractional bits. The darkest 16-bit level is 317 units, so rounding costs under 0.002 of one.
pub const BITS: u32 = 28;

/// The light at each half step of a 16-bit sRGB level: a level's own is at twice the level, and
/// the entries between are where rounding turns.
pub static TABLE: LazyLock<Vec<u32>> = LazyLock::new(|| {
    let steps = 2 * u32::from(u16::MAX);
    let light = |step| srgb::to_linear(f64::from(step) / f64::from(steps));
    (0..=steps).map(|step| (light(step) * f64::from(1 << BITS)).round() as u32).collect()
});

/// The light of `level`, where `white` is the brightest level.
#[inline]
pub fn from_level(table: &[u32], level: u32, white: u32) -> u32 {
    let white = white.max(1);
    table[2 * ((level.min(white) * 0xffff + white / 2) / white) as usize]
}

/// The level nearest to `light`, which has been rounded down to a whole unit.
pub fn to_level(table: &[u32], light: u32, white: u32) -> u32 {
    let half_steps = table.partition_point(|&step| step <= light) as u32;
    (half_steps / 2 * white + 0x7fff) / 0xffff
}
