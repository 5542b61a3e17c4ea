//! PNG's own ways to describe a colour space.

use moxcms::{CicpProfile, ColorProfile, MatrixCoefficients};

use super::Primaries;

/// PNG's fixed point.
const PNG_ONE: f32 = 100_000.0;

/// A PNG's chunks about colour other than `iCCP`, each with its type.
#[derive(Clone, Default)]
pub struct PngColor(Vec<([u8; 4], Vec<u8>)>);

impl PngColor {
    pub const TYPES: [&[u8; 4]; 6] = [b"cICP", b"sRGB", b"gAMA", b"cHRM", b"mDCV", b"cLLI"];

    /// The first of a type counts.
    pub fn insert(&mut self, kind: &[u8; 4], data: &[u8]) {
        if self.chunk(kind).is_none() {
            self.0.push((*kind, data.into()));
        }
    }

    /// Takes the x and y of white, red, green and blue.
    pub fn insert_chromaticities(&mut self, numbers: [f32; 8]) {
        if !Primaries(numbers).are_srgb() {
            let words = numbers.map(|number| ((number * PNG_ONE).round() as u32).to_be_bytes());
            self.insert(b"cHRM", words.as_flattened());
        }
    }

    pub fn chunks(&self) -> &[([u8; 4], Vec<u8>)] {
        &self.0
    }

    fn chunk(&self, kind: &[u8; 4]) -> Option<&[u8]> {
        self.0.iter().find(|(found, _)| found == kind).map(|(_, data)| &data[..])
    }

    fn numbers<const N: usize>(&self, kind: &[u8; 4]) -> Option<[f32; N]> {
        let words: &[[u8; 4]; N] = self.chunk(kind)?.as_chunks().0.try_into().ok()?;
        let numbers = words.map(|word| u32::from_be_bytes(word) as f32 / PNG_ONE);
        (numbers[0] > 0.0).then_some(numbers)
    }

    /// What they say that no profile does.
    pub fn loss(&self) -> Option<&'static str> {
        match self.chunk(b"cICP") {
            Some(&[_, _, _, 0]) => Some("the narrow range of its samples"),
            Some(&[1, 13, ..]) => None,
            Some(_) if self.cicp_profile().is_none() => Some("its unknown cICP colour space"),
            _ => self.chunk(b"mDCV").or(self.chunk(b"cLLI")).map(|_| "its HDR light levels"),
        }
    }

    /// Whether `cICP`, which overrides even a profile, says sRGB.
    pub(super) fn insists_on_srgb(&self) -> bool {
        matches!(self.chunk(b"cICP"), Some([1, 13, ..]))
    }

    pub(super) fn cicp_profile(&self) -> Option<ColorProfile> {
        let &[primaries, transfer, _, is_full_range] = self.chunk(b"cICP")? else { return None };
        let cicp = CicpProfile {
            color_primaries: primaries.try_into().ok()?,
            transfer_characteristics: transfer.try_into().ok()?,
            matrix_coefficients: MatrixCoefficients::Identity,
            full_range: is_full_range == 1,
        };
        Some(ColorProfile::new_from_cicp(cicp)).filter(|it| it.red_trc.is_some())
    }

    /// That of `gAMA` and `cHRM`, unless they stand for sRGB.
    pub(super) fn gamma_profile(&self, has_color: bool) -> Option<ColorProfile> {
        if self.chunk(b"sRGB").is_some() {
            return None;
        }
        let gamma = self.numbers(b"gAMA").map(|[inverse]| inverse.recip());
        let gamma = gamma.filter(|gamma| (gamma - 2.2).abs() > 0.05);
        if !has_color {
            return gamma.map(ColorProfile::new_gray_with_gamma);
        }
        let primaries = self.numbers(b"cHRM").map(Primaries).filter(|it| !it.are_srgb());
        let mut profile = primaries.unwrap_or(Primaries::SRGB).profile();
        if let Some(curve) = gamma.map(moxcms::curve_from_gamma) {
            [profile.red_trc, profile.green_trc, profile.blue_trc] =
                std::array::from_fn(|_| Some(curve.clone()));
        }
        (gamma.is_some() || primaries.is_some()).then_some(profile)
    }
}
