//! Colour spaces, as ICC profiles and as PNG's own chunks describe them.

use std::borrow::Cow;

use moxcms::{Chromaticity, CicpProfile, ColorPrimaries, ColorProfile, Layout, MatrixCoefficients};

use super::FileFormat;
use crate::bitmap::{BitmapError, Channels, Depth, Format, Image};
use crate::{Result, loops};

/// PNG's fixed point.
const PNG_ONE: f32 = 100_000.0;
/// The white, red, green and blue of sRGB.
const SRGB_CHROMATICITIES: [f32; 8] = [0.3127, 0.329, 0.64, 0.33, 0.3, 0.6, 0.15, 0.06];

/// A PNG's chunks about colour other than `iCCP`, each with its type.
#[derive(Clone, Default)]
pub struct PngColor(pub(super) Vec<([u8; 4], Vec<u8>)>);

impl PngColor {
    pub(super) const TYPES: [&[u8; 4]; 6] = [b"cICP", b"sRGB", b"gAMA", b"cHRM", b"mDCV", b"cLLI"];

    fn chunk(&self, kind: &[u8; 4]) -> Option<&[u8]> {
        self.0.iter().find(|(found, _)| found == kind).map(|(_, data)| &data[..])
    }

    fn numbers<const N: usize>(&self, kind: &[u8; 4]) -> Option<[f32; N]> {
        let words: &[[u8; 4]; N] = self.chunk(kind)?.as_chunks().0.try_into().ok()?;
        let numbers = words.map(|word| u32::from_be_bytes(word) as f32 / PNG_ONE);
        numbers.iter().all(|&number| number > 0.0).then_some(numbers)
    }

    fn cicp_profile(&self) -> Option<ColorProfile> {
        let &[primaries, transfer, _, is_full_range] = self.chunk(b"cICP")? else { return None };
        let cicp = CicpProfile {
            color_primaries: primaries.try_into().ok()?,
            transfer_characteristics: transfer.try_into().ok()?,
            matrix_coefficients: MatrixCoefficients::Identity,
            full_range: is_full_range == 1,
        };
        let is_srgb = (primaries, transfer) == (1, 13);
        Some(ColorProfile::new_from_cicp(cicp)).filter(|it| !is_srgb && it.red_trc.is_some())
    }

    /// That of `gAMA` and `cHRM`, unless they stand for sRGB.
    fn gamma_profile(&self, has_color: bool) -> Option<ColorProfile> {
        if self.chunk(b"sRGB").or(self.chunk(b"cICP")).is_some() {
            return None;
        }
        let gamma = self.numbers(b"gAMA").map(|[inverse]| inverse.recip());
        let gamma = gamma.filter(|gamma| (gamma - 2.2).abs() > 0.05);
        if !has_color {
            return gamma.map(ColorProfile::new_gray_with_gamma);
        }
        let differs = |all: &[f32; 8]| {
            all.iter().zip(SRGB_CHROMATICITIES).any(|(own, srgb)| (own - srgb).abs() > 0.002)
        };
        let chromaticities = self.numbers(b"cHRM").filter(differs);
        let mut profile = ColorProfile::new_srgb();
        (profile.cicp, profile.description) = (None, None);
        if let Some(curve) = gamma.map(moxcms::curve_from_gamma) {
            [profile.red_trc, profile.green_trc, profile.blue_trc] =
                std::array::from_fn(|_| Some(curve.clone()));
        }
        if let Some(all) = chromaticities {
            let [white, red, green, blue] =
                [0, 2, 4, 6].map(|at| Chromaticity::new(all[at], all[at + 1]));
            profile.update_rgb_colorimetry(white.to_xyyb(), ColorPrimaries { red, green, blue });
        }
        (gamma.is_some() || chromaticities.is_some()).then_some(profile)
    }
}

impl Image {
    /// Its colour space as an ICC profile, by PNG's order of precedence. `None` stands for sRGB.
    fn color_space(&self) -> Option<Cow<'_, [u8]>> {
        let (chunks, has_color) = (&self.metadata.png_color, self.format().channels.has_color());
        let encoded = |profile: ColorProfile| profile.encode().ok().map(Cow::Owned);
        (chunks.cicp_profile().and_then(encoded))
            .or(self.icc_profile().map(Cow::Borrowed))
            .or_else(|| chunks.gamma_profile(has_color).and_then(encoded))
    }

    /// The profile to write into a `file`, unless it describes other channels, as a grey image's
    /// does once that is RGB.
    pub(super) fn profile_for(&self, file: FileFormat) -> Option<Cow<'_, [u8]>> {
        let has_color = file.stored_format(self.format()).channels.has_color();
        let profile = match file {
            FileFormat::Png => self.icc_profile().map(Cow::Borrowed),
            _ => self.color_space().filter(|_| file.holds_icc_profile()),
        };
        profile.filter(|profile| match profile.get(16..20) {
            Some(b"CMYK") => false,
            Some(b"GRAY") => !has_color,
            Some(b"RGB ") => has_color,
            _ => true,
        })
    }

    /// Whether a `file` of it would show the same colours. If not, see [`to_srgb`](Self::to_srgb).
    pub fn color_space_fits(&self, file: FileFormat) -> bool {
        let has_chunks = file == FileFormat::Png && self.icc_profile.is_none();
        has_chunks || self.color_space().is_none() || self.profile_for(file).is_some()
    }

    /// As [`to_rgba8`](Self::to_rgba8), after [`to_srgb`](Self::to_srgb): what a screen should show.
    pub fn to_srgb_rgba8(&self) -> Result<Vec<u8>> {
        match self.color_space() {
            None => self.to_rgba8(),
            Some(_) => self.to_srgb()?.to_rgba8(),
        }
    }

    /// The same colours in sRGB, with no profile. Those outside its gamut are clipped.
    ///
    /// It fails for floats, and for a profile that is damaged or describes other channels.
    pub fn to_srgb(&self) -> Result<Self> {
        const BLOCK: usize = 1 << 14;

        let Some(profile) = self.color_space() else { return Ok(self.clone()) };
        let unusable = |reason: String| BitmapError::UnusableProfile { reason };
        if self.format().depth.is_float() {
            return Err(unusable("the samples are floats".into()).into());
        }
        let (channels, layout) = match profile.get(16..20) {
            Some(b"RGB ") => (Channels::Rgba, Layout::Rgba),
            Some(b"GRAY") if !self.format().channels.has_color() => {
                (Channels::GrayAlpha, Layout::GrayAlpha)
            }
            _ => return Err(unusable("it is for other channels".into()).into()),
        };
        let srgb = ColorProfile::new_srgb();
        let transform = ColorProfile::new_from_slice(&profile)
            .and_then(|own| {
                own.create_transform_16bit(layout, &srgb, Layout::Rgba, Default::default())
            })
            .map_err(|error| unusable(error.to_string()))?;

        let source = self.convert(Format::new(channels, Depth::U16))?;
        let source: &[u16] = bytemuck::cast_slice(source.bytes());
        let mut image =
            Self::blank(self.width(), self.height(), Format::new(Channels::Rgba, Depth::U16))?;
        loops::chunks_mut(image.samples_mut::<u16>(), 4 * BLOCK, |block, pixels| {
            let source =
                &source[block * BLOCK * channels.count()..][..pixels.len() / 4 * channels.count()];
            transform.transform(source, pixels).expect("both have as many pixels");
        });
        let image = image.convert(self.format())?.with_metadata_of(self).with_icc_profile(None);
        Ok(Self { omissions: self.omissions.clone(), ..image })
    }
}
