//! A figure as a PDF page.

use kurbo::Affine;

use crate::Result;
use crate::chart::plotter::Viewport;
use crate::chart::{Figure, Plotter, Report};
use crate::device::gpu::block_on;
use crate::pdf::Page;

const PIXELS_PER_INCH: f64 = 96.0;
/// The pixels to a logical pixel of a figure that has no resolution of its own, which is 288 to
/// an inch. A whole number keeps its pictures on the pixels that it would have on a screen.
const PRINT_UNIT: f64 = 3.0;
/// A large figure's pictures get no longer than this for print.
const PRINT_SIDE: u32 = 6000;

impl Plotter {
    pub(super) fn encode_pdf(
        &mut self,
        figure: &Figure,
        given: Viewport<'_>,
    ) -> Result<(Vec<u8>, Report)> {
        let finer = match figure.inches {
            Some(_) => 1,
            None => ((PRINT_UNIT / given.unit).ceil() as u32)
                .min(PRINT_SIDE / given.size[0].max(given.size[1]))
                .max(1),
        };
        let (size, unit) = (given.size.map(|side| side * finer), given.unit * f64::from(finer));
        let (drawing, report) =
            block_on(self.compose(figure, Viewport { size, unit, ..given }, false))?;
        drawing.record(&mut self.scene);
        let page = Page::in_pixels(f64::from(size[0]) / unit, f64::from(size[1]) / unit)?
            .with_view(Affine::scale(1.0 / unit))
            .with_background(drawing.background)
            .with_resolution(PIXELS_PER_INCH * unit);
        Ok((page.encode(&mut self.renderer, &self.scene)?, report))
    }
}
