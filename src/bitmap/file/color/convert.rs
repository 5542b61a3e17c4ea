//! Converting pixels to sRGB.

use std::sync::Arc;

use moxcms::{
    ColorProfile, DataColorSpace, Layout, ToneCurveEvaluator, TransferCharacteristics,
    Transform16BitExecutor,
};

use super::{loss, unusable};
use crate::bitmap::{Channels, Depth, Format, Image, srgb};
use crate::{Alpha, Result, loops};

/// The pixels of one task.
const BLOCK: usize = 1 << 14;

type Curves = [Box<dyn ToneCurveEvaluator + Send + Sync>; 3];

pub enum Conversion {
    /// Of 16-bit samples, from these channels to RGBA. It clips.
    Tables(Arc<Transform16BitExecutor>, Channels),
    /// Of floats: decodes by the curves if there are any, mixes, and then encodes as sRGB if it
    /// decoded.
    Matrix([[f64; 3]; 3], Option<Curves>),
}

impl Conversion {
    pub fn of(profile: &ColorProfile, format: Format) -> Result<Self> {
        use TransferCharacteristics::{Hlg, Smpte2084};
        if profile.cicp.is_some_and(|it| matches!(it.transfer_characteristics, Hlg | Smpte2084)) {
            return Err(unusable("it is HDR, which needs tone mapping"));
        }
        let (channels, layout) = match profile.color_space {
            DataColorSpace::Rgb => (Channels::Rgba, Layout::Rgba),
            DataColorSpace::Gray if !format.channels.has_color() => {
                (Channels::GrayAlpha, Layout::GrayAlpha)
            }
            _ => return Err(unusable("it is for other channels")),
        };
        if format.depth.is_float()
            && profile.lut_a_to_b_perceptual.is_none()
            && let Some((matrix, curves)) = matrix(profile).zip(curves(profile))
        {
            return Ok(Self::Matrix(matrix, Some(curves)));
        }
        Ok(Self::Tables(tables(profile, layout, Layout::Rgba)?, channels))
    }

    /// For samples that are linear, whatever the profile's curves say.
    pub fn of_primaries(profile: &ColorProfile) -> Result<Self> {
        Ok(Self::Matrix(matrix(profile).ok_or_else(|| unusable("it has no primaries"))?, None))
    }

    /// The result has the format of `image`.
    pub fn apply(&self, image: &Image) -> Result<Image> {
        let converted = match self {
            Self::Tables(tables, channels) => {
                let source = image.convert(Format::new(*channels, Depth::U16))?;
                look_up(&**tables, &source, Channels::Rgba)?
            }
            Self::Matrix(matrix, curves) => {
                // Mixing alone is linear, so premultiplied colour can stay so.
                let alpha = if curves.is_none() { image.format().alpha } else { Alpha::Straight };
                let mut floats =
                    image.convert(Format::new(Channels::Rgba, Depth::F32).with_alpha(alpha))?;
                loops::update(floats.samples_mut().as_chunks_mut().0, |_, pixel| {
                    mix(pixel, matrix, curves.as_ref());
                });
                floats
            }
        };
        converted.convert(image.format())
    }
}

fn tables(profile: &ColorProfile, from: Layout, to: Layout) -> Result<Arc<Transform16BitExecutor>> {
    let srgb = ColorProfile::new_srgb();
    profile.create_transform_16bit(from, &srgb, to, Default::default()).map_err(unusable)
}

fn look_up(tables: &Transform16BitExecutor, source: &Image, to: Channels) -> Result<Image> {
    let (from, samples) = (source.format().channels, bytemuck::cast_slice(source.bytes()));
    let mut image = Image::blank(source.width(), source.height(), Format::new(to, Depth::U16))?;
    loops::chunks_mut(image.samples_mut::<u16>(), BLOCK * to.count(), |block, pixels| {
        let len = pixels.len() / to.count() * from.count();
        let samples = &samples[block * BLOCK * from.count()..][..len];
        tables.transform(samples, pixels).expect("both have as many pixels");
    });
    Ok(image)
}

fn mix(pixel: &mut [f32; 4], matrix: &[[f64; 3]; 3], curves: Option<&Curves>) {
    let light = [0, 1, 2].map(|at| match curves {
        Some(curves) => curves[at].evaluate_value(pixel[at].abs()).copysign(pixel[at]),
        None => pixel[at],
    });
    for (sample, row) in pixel.iter_mut().zip(matrix) {
        let mixed = row.iter().zip(light).map(|(weight, light)| weight * f64::from(light)).sum();
        *sample = if curves.is_some() { srgb::from_linear(mixed) } else { mixed } as f32;
    }
}

/// From its linear samples to those of sRGB, with white staying white.
fn matrix(profile: &ColorProfile) -> Option<[[f64; 3]; 3]> {
    let matrix = match profile.color_space {
        DataColorSpace::Gray => return Some([[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]),
        DataColorSpace::Rgb => profile.transform_matrix(&ColorProfile::new_srgb()).v,
        _ => return None,
    };
    // A profile rounds its primaries, which would tint grey in the fourth digit.
    let sums = matrix.map(|row| row.iter().sum::<f64>());
    let is_sound = sums.iter().all(|sum| (sum - 1.0).abs() < 0.05);
    is_sound.then(|| [0, 1, 2].map(|row| matrix[row].map(|weight| weight / sums[row])))
}

fn curves(profile: &ColorProfile) -> Option<Curves> {
    let [red, green, blue] = [&profile.red_trc, &profile.green_trc, &profile.blue_trc]
        .map(|own| own.as_ref().or(profile.gray_trc.as_ref())?.make_linear_evaluator().ok());
    Some([red?, green?, blue?])
}

pub fn is_linear(profile: &[u8]) -> bool {
    let curves = ColorProfile::new_from_slice(profile).ok().as_ref().and_then(curves);
    curves
        .is_some_and(|all| all.iter().all(|curve| (curve.evaluate_value(0.5) - 0.5).abs() < 0.002))
}

impl Image {
    /// Takes its four channels as amounts of cyan, magenta, yellow and black ink, and gives RGB of
    /// the same depth. Without a profile each ink takes away its share of the light.
    pub(in crate::bitmap::file) fn inks_to_srgb(&self, profile: Option<&[u8]>) -> Result<Self> {
        let tables = profile.map(|profile| {
            let profile = ColorProfile::new_from_slice(profile).map_err(unusable)?;
            if profile.color_space != DataColorSpace::Cmyk {
                return Err(unusable("it is for other channels"));
            }
            tables(&profile, Layout::Rgba, Layout::Rgb)
        });
        let inks = self.convert(Format::new(Channels::Rgba, Depth::U16))?;
        let colors = match &tables {
            Some(Ok(tables)) => look_up(&**tables, &inks, Channels::Rgb)?,
            _ => {
                let format = Format::new(Channels::Rgb, Depth::U16);
                let mut colors = Self::blank(self.width(), self.height(), format)?;
                let inks: &[[u16; 4]] = bytemuck::cast_slice(inks.bytes());
                loops::update(
                    colors.samples_mut().as_chunks_mut().0,
                    |at, color: &mut [u16; 3]| {
                        let [cyan, magenta, yellow, black] = inks[at].map(|ink| u32::from(!ink));
                        *color = [cyan, magenta, yellow].map(|left| (left * black / 65_535) as u16);
                    },
                );
                colors
            }
        };
        let mut image = colors.convert(Format::new(Channels::Rgb, self.format().depth))?;
        image.omissions.extend(tables.and_then(Result::err).as_ref().map(loss));
        Ok(image)
    }
}
