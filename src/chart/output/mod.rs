//! Figures as files.

#[cfg(feature = "pdf")]
mod pdf;
mod svg;

use std::path::Path;

use super::drawing::Drawing;
use super::plotter::Viewport;
use super::{ChartError, Figure, Plotter, Report};
use crate::Result;
use crate::bitmap::FileFormat;
use crate::device::gpu::block_on;
use crate::file::{FrameEncoder, replace};

/// A kind of file that a figure can be saved as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OutputFormat {
    /// Vectors and text. It holds the data's positions, so they are read from the device.
    Svg,
    /// Pixels.
    Image(FileFormat),
    /// Vectors, and text with its fonts. Cells, 3D plots and very long series are pictures.
    #[cfg(feature = "pdf")]
    Pdf,
}

impl OutputFormat {
    /// The format that a path's extension stands for, if it can be written.
    pub fn from_path(path: impl AsRef<Path>) -> Option<Self> {
        if path.as_ref().extension()?.eq_ignore_ascii_case("svg") {
            return Some(Self::Svg);
        }
        #[cfg(feature = "pdf")]
        if path.as_ref().extension()?.eq_ignore_ascii_case("pdf") {
            return Some(Self::Pdf);
        }
        FileFormat::from_path(path).filter(|format| format.is_writable()).map(Self::Image)
    }
}

impl Plotter {
    /// Writes all of a file, in the format of its extension, or leaves `path` as it was.
    pub fn save(&mut self, figure: &Figure, path: impl AsRef<Path>) -> Result<Report> {
        self.save_in(figure, Viewport::of(figure)?, path.as_ref())
    }

    /// The contents of a file.
    pub fn encode(&mut self, figure: &Figure, format: OutputFormat) -> Result<(Vec<u8>, Report)> {
        self.encode_in(figure, Viewport::of(figure)?, format)
    }

    pub(crate) fn save_in(
        &mut self,
        figure: &Figure,
        viewport: Viewport<'_>,
        path: &Path,
    ) -> Result<Report> {
        let failure =
            |reason: String| ChartError::CannotSave { path: path.display().to_string(), reason };
        let format = OutputFormat::from_path(path).ok_or_else(|| {
            let pdf = if cfg!(feature = "pdf") { "pdf, " } else { "" };
            failure(format!("its extension is not {pdf}svg, png, jpg, webp, tiff, tga or exr"))
        })?;
        let (bytes, report) = self.encode_in(figure, viewport, format)?;
        replace(path, &bytes).map_err(|error| failure(error.to_string()))?;
        Ok(report)
    }

    fn encode_in(
        &mut self,
        figure: &Figure,
        viewport: Viewport<'_>,
        format: OutputFormat,
    ) -> Result<(Vec<u8>, Report)> {
        match format {
            OutputFormat::Svg => {
                let (drawing, report) = block_on(self.compose(figure, viewport, false))?;
                Ok((svg::write(&drawing, viewport.unit, &figure.theme.font)?.into_bytes(), report))
            }
            OutputFormat::Image(format) => {
                let (drawing, report) = block_on(self.compose(figure, viewport, true))?;
                Ok((self.rasterise(&drawing, format)?, report))
            }
            #[cfg(feature = "pdf")]
            OutputFormat::Pdf => self.encode_pdf(figure, viewport),
        }
    }

    fn rasterise(&mut self, drawing: &Drawing, format: FileFormat) -> Result<Vec<u8>> {
        drawing.record(&mut self.scene);
        let options = drawing.options();
        let encoder = drawing
            .resolution
            .into_iter()
            .fold(FrameEncoder::new(format)?, FrameEncoder::with_resolution);
        let mut bytes = Vec::new();
        encoder.encode(&mut self.renderer, &self.scene, drawing.size, &options, &mut bytes)?;
        Ok(bytes)
    }
}
