//! Operations that take one pixel at a time.

pub(super) mod cpu;
pub(super) mod gpu;

use super::{BitmapError, Channels, srgb};
use crate::{Error, Result};

/// An operation on each pixel. Below, `c` is each of red, green and blue.
///
/// It works on the stored values in `f32`, whatever their alpha convention, and leaves other
/// channels untouched. A chain is rounded once, at its end, and only integer formats clamp.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Op {
    /// `c + v`.
    Add(f32),
    /// `c - v`.
    Subtract(f32),
    /// `c * v`.
    Multiply(f32),
    /// `c` to the power of `1 / v`, as C's `pow`. Zero acts as one.
    Gamma(f32),
    /// `1 - c`.
    Invert,
    /// Each `c` becomes the sum of red, green and blue with these weights.
    Monochrome([f32; 3]),
    /// Raises red, green, blue and alpha to at least these limits. NaN becomes the limit.
    Threshold([f32; 4]),
    /// Alpha becomes `1 - alpha`.
    MatteInvert,
    /// Keys out a blue screen. Alpha becomes `1 - blue + max(red, green)` where blue is above
    /// `v`, and 1 elsewhere. Then blue becomes `min(green, blue)`.
    MatteColorDiff(f32),
    /// Decodes `c` from sRGB to linear light. This alone and its inverse heed the alpha
    /// convention: they divide premultiplied colour by alpha first, and multiply it again after.
    ToLinear,
    /// Encodes `c` from linear light to sRGB.
    ToSrgb,
}

impl Op {
    /// [`Monochrome`](Self::Monochrome) with the usual weights.
    pub const MONOCHROME: Self = Self::Monochrome([0.30, 0.59, 0.11]);

    /// The fewest channels that hold the result of this operation on a bitmap of `channels`.
    pub fn channels_needed(self, channels: Channels) -> Channels {
        match self {
            Self::Threshold([red, green, blue, _]) if red != green || red != blue => {
                Channels::new(true, channels.has_alpha())
            }
            Self::MatteInvert | Self::MatteColorDiff(_) => {
                Channels::new(channels.has_color(), true)
            }
            _ => channels,
        }
    }

    pub(super) fn check(self, found: Channels) -> Result<()> {
        let needed = self.channels_needed(found);
        if needed != found {
            let operation = match self {
                Self::Threshold(_) => "a threshold with unequal colour limits",
                _ => "a matte operation",
            };
            return Err(BitmapError::MissingChannels { operation, needed, found }.into());
        }
        let is_valid = match self {
            Self::Add(value) | Self::Subtract(value) | Self::Multiply(value) => value.is_finite(),
            Self::MatteColorDiff(limit) => limit.is_finite(),
            Self::Gamma(gamma) => gamma.is_finite() && exponent(gamma).is_finite(),
            Self::Monochrome(weights) => weights.iter().all(|weight| weight.is_finite()),
            Self::Threshold(limits) => limits.iter().all(|limit| limit.is_finite()),
            Self::Invert | Self::MatteInvert | Self::ToLinear | Self::ToSrgb => true,
        };
        if is_valid { Ok(()) } else { Err(Error::NotFinite("operand of a bitmap operation")) }
    }

    pub(super) fn does_nothing(self) -> bool {
        matches!(self, Self::Gamma(gamma) if exponent(gamma) == 1.0)
    }

    /// The definition, which `shaders/bitmap/apply.wgsl` follows.
    #[inline(always)]
    pub(super) fn on(
        self,
        [red, green, blue, alpha]: [f32; 4],
        is_premultiplied: bool,
    ) -> [f32; 4] {
        macro_rules! colors {
            (|$color:ident| $result:expr) => {{
                let [red, green, blue] = [red, green, blue].map(|$color| $result);
                [red, green, blue, alpha]
            }};
        }
        let scale = srgb::color_scale(is_premultiplied.then_some(alpha));
        match self {
            Self::Add(value) => colors!(|color| color + value),
            Self::Subtract(value) => colors!(|color| color - value),
            Self::Multiply(value) => colors!(|color| color * value),
            Self::Gamma(gamma) => colors!(|color| color.powf(exponent(gamma))),
            Self::Invert => colors!(|color| 1.0 - color),
            Self::Monochrome(weights) => {
                let grey = weights[0] * red + weights[1] * green + weights[2] * blue;
                [grey, grey, grey, alpha]
            }
            Self::Threshold(limits) => {
                std::array::from_fn(|lane| larger([red, green, blue, alpha][lane], limits[lane]))
            }
            Self::MatteInvert => [red, green, blue, 1.0 - alpha],
            Self::MatteColorDiff(limit) => {
                let matte = if blue > limit { 1.0 - blue + larger(red, green) } else { 1.0 };
                [red, green, -larger(-blue, -green), matte]
            }
            Self::ToLinear => {
                colors!(|color| (srgb::to_linear(f64::from(color) / scale) * scale) as f32)
            }
            Self::ToSrgb => {
                colors!(|color| (srgb::from_linear(f64::from(color) / scale) * scale) as f32)
            }
        }
    }
}

fn exponent(gamma: f32) -> f32 {
    if gamma == 0.0 { 1.0 } else { gamma.recip() }
}

/// As `f32::max`, but settled for zeros of both signs: `a` wins a tie.
#[inline(always)]
fn larger(a: f32, b: f32) -> f32 {
    if a < b || a.is_nan() { b } else { a }
}
