//! Fonts, shaped strings and glyph runs.
//!
//! [`Fonts::shape`] turns a string into a [`Text`], which can be measured and drawn many times:
//!
//! ```
//! use windrule::Scene;
//! use windrule::peniko::Color;
//! use windrule::text::{Align, Baseline, Fonts, TextStyle};
//!
//! let fonts = Fonts::new().with_system_fonts();
//! let style = TextStyle::new(14.0).with_align(Align::Right).with_baseline(Baseline::Middle);
//! let label = fonts.shape("−12.5 °C", &style)?;
//!
//! let margin = label.bounds().width() + 8.0;
//! Scene::new().fill_text(&label, (margin, 100.0), Color::BLACK);
//! # Ok::<(), windrule::Error>(())
//! ```
//!
//! A program with its own layout engine hands over a [`GlyphRun`] instead. Either way, glyphs are
//! unhinted outlines, or colour glyphs where the font has them.

mod color;
#[cfg(feature = "svg")]
mod declared;
mod face;
pub(crate) mod fallback;
mod families;
mod fonts;
mod glyphs;
mod layout;
mod line;
#[cfg(feature = "svg")]
mod measure;
mod outlines;
mod shape;
mod shaped;
mod style;
mod wrap;

use kurbo::{Affine, BezPath, Point, Stroke};

use crate::scene::PlacedGlyphs;
use crate::{DrawOptions, Paint, Scene};

#[cfg(feature = "svg")]
pub(crate) use declared::Descriptors;
pub(crate) use face::{Face, FaceAttributes};
#[cfg(target_arch = "wasm32")]
pub use fallback::set_fallback_font;
pub use families::GenericFamily;
pub use fonts::Fonts;
pub use glyphs::{Glyph, GlyphRun};
pub use line::TextLine;
#[cfg(feature = "svg")]
pub(crate) use measure::{Advance, visual_order};
pub use shaped::Text;
pub use style::{Align, Baseline, TextStyle};

impl Scene {
    /// Fills `text` with its anchor at `position`.
    ///
    /// Colour glyphs keep their own colours, but for layers that ask for the text's: those take a
    /// solid brush's colour, a gradient's first, or else black. Of the options, colour glyphs follow
    /// the transform and the opacity.
    pub fn fill_text(
        &mut self,
        text: &Text,
        position: impl Into<Point>,
        brush: impl Into<Paint>,
    ) -> DrawOptions<'_> {
        self.draw_runs(&text.runs, position.into(), None, brush.into())
    }

    /// Strokes the outlines of `text`, with its anchor at `position`. Colour glyphs are filled.
    pub fn stroke_text(
        &mut self,
        text: &Text,
        position: impl Into<Point>,
        stroke: &Stroke,
        brush: impl Into<Paint>,
    ) -> DrawOptions<'_> {
        self.draw_runs(&text.runs, position.into(), Some(stroke), brush.into())
    }

    /// Fills the glyphs of `run`. Colour glyphs are as in [`fill_text`](Self::fill_text).
    pub fn fill_glyphs(&mut self, run: &GlyphRun, brush: impl Into<Paint>) -> DrawOptions<'_> {
        self.draw_runs(std::slice::from_ref(run), Point::ZERO, None, brush.into())
    }

    /// Strokes the outlines of the glyphs of `run`. Colour glyphs are filled.
    pub fn stroke_glyphs(
        &mut self,
        run: &GlyphRun,
        stroke: &Stroke,
        brush: impl Into<Paint>,
    ) -> DrawOptions<'_> {
        self.draw_runs(std::slice::from_ref(run), Point::ZERO, Some(stroke), brush.into())
    }

    /// One draw of the plain glyphs, with the colour glyphs over it.
    fn draw_runs(
        &mut self,
        runs: &[GlyphRun],
        origin: Point,
        stroke: Option<&Stroke>,
        paint: Paint,
    ) -> DrawOptions<'_> {
        let (shift, foreground) = (Affine::translate(origin.to_vec2()), color::foreground(&paint));
        let draw = match stroke {
            Some(stroke) => {
                let elements = runs.iter().flat_map(GlyphRun::plain_outline);
                self.stroke(
                    &BezPath::from_iter(elements.map(|element| shift * element)),
                    stroke,
                    paint,
                )
            }
            None => {
                let runs = runs.iter().map(GlyphRun::plain).cloned().collect();
                self.fill_placed(PlacedGlyphs { runs, offset: origin.to_vec2() }, paint)
            }
        };
        let scenes =
            runs.iter().filter_map(GlyphRun::colored).flat_map(|run| run.scenes(foreground));
        draw.attach(scenes.map(|(scene, transform)| (scene, shift * transform)))
    }
}
