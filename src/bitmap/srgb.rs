//! The sRGB transfer function. Its straight part runs on below zero, and its curve above one.

pub fn to_linear(value: f64) -> f64 {
    if value > 0.04045 { ((value + 0.055) / 1.055).powf(2.4) } else { value / 12.92 }
}

pub fn from_linear(light: f64) -> f64 {
    // This limit is where `to_linear` switches, so that the two are exact inverses.
    if light > 0.04045 / 12.92 { 1.055 * light.powf(1.0 / 2.4) - 0.055 } else { light * 12.92 }
}

/// What the colours of a pixel have been multiplied by, given its alpha if it is premultiplied.
pub fn color_scale(alpha: Option<impl Into<f64>>) -> f64 {
    alpha.map(Into::into).filter(|&alpha| alpha != 0.0).unwrap_or(1.0)
}
