//! Colour spaces: which one an image has, and whether a file can hold it.

mod chunks;
mod convert;

use std::borrow::Cow;

use moxcms::{Chromaticity, ColorPrimaries, ColorProfile};

pub use self::chunks::PngColor;
use self::convert::Conversion;
use super::FileFormat;
use crate::bitmap::{BitmapError, Depth, Format, Image, Op};
use crate::{Error, Result};

/// The x and y of white, red, green and blue.
#[derive(Clone, Copy)]
pub struct Primaries(pub [f32; 8]);

impl Primaries {
    const SRGB: Self = Self([0.3127, 0.329, 0.64, 0.33, 0.3, 0.6, 0.15, 0.06]);

    fn are_srgb(self) -> bool {
        self.0.iter().zip(Self::SRGB.0).all(|(own, srgb)| (own - srgb).abs() <= 0.002)
    }

    /// With sRGB's curve.
    fn profile(self) -> ColorProfile {
        let [white, red, green, blue] =
            [0, 2, 4, 6].map(|at| Chromaticity::new(self.0[at], self.0[at + 1]));
        let mut profile = ColorProfile::new_srgb();
        profile.description = None;
        profile.update_rgb_colorimetry(white.to_xyyb(), ColorPrimaries { red, green, blue });
        profile
    }
}

fn encode(profile: &ColorProfile) -> Option<Cow<'static, [u8]>> {
    let mut bytes = profile.encode().ok()?;
    // In place of the present time, so that each run writes the same file: 1 January 2000.
    bytes
        .get_mut(24..36)?
        .copy_from_slice([2000, 1, 1, 0, 0, 0].map(u16::to_be_bytes).as_flattened());
    Some(bytes.into())
}

fn unusable(reason: impl ToString) -> Error {
    BitmapError::UnusableProfile { reason: reason.to_string() }.into()
}

/// Whether a profile is for pixels that have colour, or have none.
fn describes(profile: &[u8], has_color: bool) -> bool {
    match profile.get(16..20) {
        Some(b"CMYK") => false,
        Some(b"GRAY") => !has_color,
        Some(b"RGB ") => has_color,
        _ => true,
    }
}

impl Image {
    /// Its colour space as an ICC profile, by PNG's order of precedence. `None` stands for sRGB.
    fn color_space(&self) -> Option<Cow<'_, [u8]>> {
        let (chunks, has_color) = (&self.metadata.png_color, self.format().channels.has_color());
        if chunks.insists_on_srgb() {
            return None;
        }
        (chunks.cicp_profile().as_ref().and_then(encode))
            .or(self.icc_profile().map(Cow::Borrowed))
            .or_else(|| encode(&chunks.gamma_profile(has_color)?))
    }

    /// Those of an EXR, which has no transfer function, unless they are sRGB's.
    fn linear_primaries(&self) -> Option<Primaries> {
        let primaries = self.metadata.exr.as_ref()?.primaries()?;
        let applies = self.format().channels.has_color() && self.icc_profile.is_none();
        Some(primaries).filter(|primaries| applies && !primaries.are_srgb())
    }

    /// The profile to write into a `file`, unless it describes other channels, as a grey image's
    /// does once that is RGB.
    pub(super) fn profile_for(&self, file: FileFormat) -> Option<Cow<'_, [u8]>> {
        let profile = match file {
            FileFormat::Png => self.icc_profile().map(Cow::Borrowed),
            _ => self.color_space().filter(|_| file.holds_icc_profile()),
        };
        profile.filter(|it| describes(it, file.stored_format(self.format()).channels.has_color()))
    }

    /// Whether a `file` can state its colour space. If not, it is written in sRGB.
    pub fn color_space_fits(&self, file: FileFormat) -> bool {
        if self.linear_primaries().is_some() {
            return file == FileFormat::Exr;
        }
        let has_chunks = file == FileFormat::Png && self.icc_profile.is_none();
        has_chunks || self.color_space().is_none() || self.profile_for(file).is_some()
    }

    /// Names the colour space if it neither fits a `file` nor can be converted.
    pub(super) fn color_space_loss(&self, file: FileFormat) -> Option<String> {
        if self.color_space_fits(file) {
            return None;
        }
        self.conversion(false).err().map(|error| loss(&error))
    }

    /// How to get to sRGB, if it is not there. With `is_linear` only the primaries change.
    fn conversion(&self, is_linear: bool) -> Result<Option<Conversion>> {
        if let Some(primaries) = self.linear_primaries() {
            return Conversion::of_primaries(&primaries.profile()).map(Some);
        }
        let Some(profile) = self.color_space() else { return Ok(None) };
        let profile = ColorProfile::new_from_slice(&profile).map_err(unusable)?;
        match is_linear {
            true => Conversion::of_primaries(&profile).map(Some),
            false => Conversion::of(&profile, self.format()).map(Some),
        }
    }

    fn converted(&self, conversion: &Conversion) -> Result<Self> {
        let image = conversion.apply(self)?.with_metadata_of(self).without_color_space();
        Ok(Self { omissions: self.omissions.clone(), ..image })
    }

    fn without_color_space(mut self) -> Self {
        self.metadata.exr = self.metadata.exr.map(|all| all.without_primaries().into());
        self.with_icc_profile(None)
    }

    /// The same colours in sRGB, with no profile. Integers clip those outside its gamut. An EXR gets
    /// sRGB's primaries and stays linear.
    ///
    /// It fails for a profile that is damaged, describes other channels or needs tone mapping.
    pub fn to_srgb(&self) -> Result<Self> {
        self.conversion(false)?.map_or_else(|| Ok(self.clone()), |it| self.converted(&it))
    }

    /// As [`to_rgba8`](Self::to_rgba8), after [`to_srgb`](Self::to_srgb): what a screen should show.
    pub fn to_srgb_rgba8(&self) -> Result<Vec<u8>> {
        match self.conversion(false)? {
            None => self.to_rgba8(),
            Some(conversion) => conversion.apply(self)?.to_rgba8(),
        }
    }

    /// Readies it for `ops` and then a `file`, so that its colours keep their look.
    ///
    /// It is converted to sRGB if the file cannot state its colour space, or if the operations
    /// would leave it with another transfer function than its profile says. For a file of floats
    /// it becomes floats first, so that nothing is clipped. A profile that cannot be applied
    /// becomes one of the [`omissions`](Self::omissions).
    pub fn prepared_for(mut self, ops: &[Op], file: FileFormat) -> Result<Self> {
        if file != FileFormat::Exr {
            self.metadata.exr_extras = None;
        }
        let mut transfers = ops.iter().filter(|op| matches!(op, Op::ToLinear | Op::ToSrgb));
        let (first, last) = (transfers.clone().next(), transfers.next_back());
        let changes_transfer = first.is_some() && first == last;
        let Format { channels, depth, alpha } = self.format();
        let has_color = ops.iter().fold(channels, |it, op| op.channels_needed(it)).has_color();
        let outgrows = |profile: Cow<'_, [u8]>| {
            changes_transfer
                || (has_color != channels.has_color() && !describes(&profile, has_color))
        };
        if self.color_space_fits(file) && !self.color_space().is_some_and(outgrows) {
            return Ok(self);
        }
        if file == FileFormat::Exr && !depth.is_float() {
            self = self.convert(Format::new(channels, Depth::F32).with_alpha(alpha))?;
        }
        let stays_linear = file == FileFormat::Exr
            && self.color_space().is_some_and(|profile| convert::is_linear(&profile));
        match self.conversion(first.map_or(stays_linear, |&op| op == Op::ToSrgb)) {
            Ok(None) => Ok(self),
            Ok(Some(conversion)) => self.converted(&conversion),
            Err(error) => {
                self.omissions.push(loss(&error));
                Ok(self.without_color_space())
            }
        }
    }
}

fn loss(error: &Error) -> String {
    format!("its colour space ({error})")
}
