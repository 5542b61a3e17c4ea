//! The CPU form of `shaders/raster/common/mix.wgsl`: blend modes and Porter-Duff operators.

use std::array::from_fn;

use peniko::{BlendMode, Compose, Mix};

/// Red, green, blue and alpha.
pub type Rgba = [f32; 4];
type Rgb = [f32; 3];

pub const fn pack_mode(mode: BlendMode) -> u32 {
    mode.mix as u32 | (mode.compose as u32) << 8
}

#[inline(always)]
pub fn unpremultiply([red, green, blue, alpha]: Rgba) -> Rgba {
    let [red, green, blue] =
        [red, green, blue].map(|channel| (channel / alpha.max(1e-9)).clamp(0.0, 1.0));
    [red, green, blue, alpha]
}

#[inline(always)]
pub fn premultiply([red, green, blue, alpha]: Rgba) -> Rgba {
    [red * alpha, green * alpha, blue * alpha, alpha]
}

/// A premultiplied colour in 16 bits a channel, none of which exceeds its alpha.
#[inline(always)]
pub fn to_texel(color: Rgba) -> [u16; 4] {
    let alpha = color[3].clamp(0.0, 1.0);
    color.map(|channel| to_level(channel.max(0.0).min(alpha) * 65535.0))
}

/// Rounds a value that is in range. The addition leaves the whole part in the low bits, which
/// runs in vectors where `as` does not.
#[inline(always)]
pub fn to_level(value: f32) -> u16 {
    (value + 8_388_608.0).to_bits() as u16
}

#[inline(always)]
pub fn from_texel(texel: [u16; 4]) -> Rgba {
    texel.map(|level| f32::from(level) / 65535.0)
}

/// All three colours are premultiplied.
#[inline(always)]
pub fn composite(mut source: Rgba, backdrop: Rgba, mode: u32) -> Rgba {
    let [mix, compose, ..] = mode.to_le_bytes();
    let (source_alpha, backdrop_alpha) = (source[3], backdrop[3]);
    if mix != Mix::Normal as u8 {
        let [[above @ .., _], [below @ .., _]] = [source, backdrop].map(unpremultiply);
        let mixed = mix_colors(below, above, bytemuck::checked::cast(mix));
        let [red, green, blue] =
            from_fn(|channel| above[channel] + (mixed[channel] - above[channel]) * backdrop_alpha);
        source = premultiply([red, green, blue, source_alpha]);
    }
    let (of_source, of_backdrop) =
        kept_shares(source_alpha, backdrop_alpha, bytemuck::checked::cast(compose));
    from_fn(|channel| {
        (source[channel] * of_source + backdrop[channel] * of_backdrop).clamp(0.0, 1.0)
    })
}

fn mix_colors(below: Rgb, above: Rgb, mix: Mix) -> Rgb {
    let each = |mix: fn(f32, f32) -> f32| from_fn(|channel| mix(below[channel], above[channel]));
    match mix {
        Mix::Normal => above,
        Mix::Multiply => each(|below, above| below * above),
        Mix::Screen => each(|below, above| below + above - below * above),
        Mix::Overlay => each(|below, above| hard_light(above, below)),
        Mix::Darken => each(f32::min),
        Mix::Lighten => each(f32::max),
        Mix::ColorDodge => each(dodge),
        Mix::ColorBurn => each(|below, above| 1.0 - dodge(1.0 - below, 1.0 - above)),
        Mix::HardLight => each(hard_light),
        Mix::SoftLight => each(soft_light),
        Mix::Difference => each(|below, above| (below - above).abs()),
        Mix::Exclusion => each(|below, above| below + above - 2.0 * below * above),
        Mix::Hue => with_luminosity(with_saturation(above, saturation(below)), luminosity(below)),
        Mix::Saturation => {
            with_luminosity(with_saturation(below, saturation(above)), luminosity(below))
        }
        Mix::Color => with_luminosity(above, luminosity(below)),
        Mix::Luminosity => with_luminosity(below, luminosity(above)),
    }
}

/// How much of the source and of the backdrop an operator keeps, given their alphas.
#[inline(always)]
pub fn kept_shares(source: f32, backdrop: f32, compose: Compose) -> (f32, f32) {
    match compose {
        Compose::Clear => (0.0, 0.0),
        Compose::Copy => (1.0, 0.0),
        Compose::Dest => (0.0, 1.0),
        Compose::SrcOver => (1.0, 1.0 - source),
        Compose::DestOver => (1.0 - backdrop, 1.0),
        Compose::SrcIn => (backdrop, 0.0),
        Compose::DestIn => (0.0, source),
        Compose::SrcOut => (1.0 - backdrop, 0.0),
        Compose::DestOut => (0.0, 1.0 - source),
        Compose::SrcAtop => (backdrop, 1.0 - source),
        Compose::DestAtop => (1.0 - backdrop, source),
        Compose::Xor => (1.0 - backdrop, 1.0 - source),
        Compose::Plus | Compose::PlusLighter => (1.0, 1.0),
    }
}

fn hard_light(below: f32, above: f32) -> f32 {
    if above <= 0.5 { 2.0 * below * above } else { 1.0 - 2.0 * (1.0 - below) * (1.0 - above) }
}

fn dodge(below: f32, above: f32) -> f32 {
    if below < 1e-5 { 0.0 } else { (below / (1.0 - above).max(1e-9)).min(1.0) }
}

fn soft_light(below: f32, above: f32) -> f32 {
    let lightest =
        if below <= 0.25 { ((16.0 * below - 12.0) * below + 4.0) * below } else { below.sqrt() };
    below
        + (2.0 * above - 1.0) * if above <= 0.5 { below * (1.0 - below) } else { lightest - below }
}

fn luminosity([red, green, blue]: Rgb) -> f32 {
    0.3 * red + 0.59 * green + 0.11 * blue
}

fn extremes([red, green, blue]: Rgb) -> (f32, f32) {
    (red.min(green).min(blue), red.max(green).max(blue))
}

fn saturation(color: Rgb) -> f32 {
    let (least, most) = extremes(color);
    most - least
}

fn with_saturation(color: Rgb, wanted: f32) -> Rgb {
    let scale = if saturation(color) > 1e-5 { wanted / saturation(color) } else { 0.0 };
    color.map(|channel| (channel - extremes(color).0) * scale)
}

/// Where the result would leave the colour cube, it is drawn towards grey.
fn with_luminosity(color: Rgb, wanted: f32) -> Rgb {
    let chroma = color.map(|channel| channel - luminosity(color));
    let (least, most) = extremes(chroma);
    let room = (wanted / (-least).max(1e-9)).min((1.0 - wanted) / most.max(1e-9)).min(1.0);
    chroma.map(|channel| wanted + channel * room)
}
