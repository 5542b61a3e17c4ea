//! What a file says about its pixels, carried from one file to the next.

use std::sync::Arc;

use super::color::PngColor;
use super::{FileFormat, exr};
use crate::bitmap::Image;

#[derive(Clone, Default)]
pub struct Metadata {
    /// Pixels to an inch, across and down.
    pub(super) resolution: Option<[f64; 2]>,
    pub(in crate::bitmap) png_color: PngColor,
    pub(super) exr: Option<Arc<exr::Attributes>>,
    /// What the file has that no writer here passes on, such as EXIF.
    pub(super) uncarried: Vec<&'static str>,
}

impl Metadata {
    /// Takes a resolution in pixels to a unit of this many inches, unless it is no real one.
    pub(super) fn set_resolution(&mut self, per_unit: [f64; 2], unit_inches: f64) {
        let per_inch = per_unit.map(|pixels| pixels / unit_inches);
        let is_real = per_inch.iter().all(|pixels| (0.5..65_535.5).contains(pixels));
        self.resolution = is_real.then_some(per_inch);
    }
}

impl Image {
    /// Takes over all that `source` knows besides its pixels: its colour space, its resolution and
    /// its EXR attributes. A [`Bitmap`](crate::bitmap::Bitmap) holds none of these.
    #[must_use]
    pub fn with_metadata_of(self, source: &Self) -> Self {
        Self { icc_profile: source.icc_profile.clone(), metadata: source.metadata.clone(), ..self }
    }

    /// Pixels to an inch, across and down, if it has a physical size.
    pub fn resolution(&self) -> Option<[f64; 2]> {
        self.metadata.resolution
    }

    /// Sets the pixels to an inch, across and down. Outside of 1 to 65,535 it has no resolution.
    #[must_use]
    pub fn with_resolution(mut self, pixels_per_inch: [f64; 2]) -> Self {
        self.metadata.set_resolution(pixels_per_inch, 1.0);
        self
    }

    /// Keeps only the metadata that changes how it looks: the colour space and the shape of pixels.
    #[must_use]
    pub fn stripped(mut self) -> Self {
        self.metadata.resolution = None;
        self.metadata.uncarried.clear();
        self.metadata.exr = self.metadata.exr.map(|all| Arc::new(all.stripped()));
        self
    }

    /// The metadata that a file of this format would be written without.
    pub fn omissions_in(&self, file: FileFormat) -> Vec<String> {
        let Metadata { resolution, exr, uncarried, .. } = &self.metadata;
        let holds_resolution =
            matches!(file, FileFormat::Png | FileFormat::Jpeg | FileFormat::Tiff);
        // Programs write these where they know of none.
        let is_placeholder = |dpi: f64| [72.0, 96.0].contains(&dpi.round());
        let has_resolution = resolution.is_some_and(|dpi| !dpi.into_iter().all(is_placeholder));
        let others = [
            (!self.color_space_fits(file)).then_some("its colour space"),
            (has_resolution && !holds_resolution).then_some("its resolution"),
        ];
        let of_exr = exr.iter().filter(|_| file != FileFormat::Exr).flat_map(|all| all.visible());
        let all = others.into_iter().flatten().chain(of_exr).chain(uncarried.iter().copied());
        all.map(String::from).collect()
    }
}
