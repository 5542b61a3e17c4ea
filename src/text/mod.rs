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
//! unhinted outlines that form one path.

mod face;
mod families;
mod fonts;
mod glyphs;
mod layout;
mod shape;
mod style;

use kurbo::{Point, Stroke};

use crate::{DrawOptions, Paint, Scene};

pub(crate) use face::{Face, Look};
pub use fonts::Fonts;
pub use glyphs::{Glyph, GlyphRun};
pub use layout::Text;
pub use style::{Align, Baseline, TextStyle};

impl Scene {
    /// Fills `text` with its anchor at `position`.
    pub fn fill_text(
        &mut self,
        text: &Text,
        position: impl Into<Point>,
        brush: impl Into<Paint>,
    ) -> DrawOptions<'_> {
        self.fill(&text.outline_at(position.into()), brush)
    }

    /// Strokes the outlines of `text`, with its anchor at `position`.
    pub fn stroke_text(
        &mut self,
        text: &Text,
        position: impl Into<Point>,
        stroke: &Stroke,
        brush: impl Into<Paint>,
    ) -> DrawOptions<'_> {
        self.stroke(&text.outline_at(position.into()), stroke, brush)
    }

    /// Fills the glyphs of `run`.
    pub fn fill_glyphs(&mut self, run: &GlyphRun, brush: impl Into<Paint>) -> DrawOptions<'_> {
        self.fill(run.outline(), brush)
    }

    /// Strokes the outlines of the glyphs of `run`.
    pub fn stroke_glyphs(
        &mut self,
        run: &GlyphRun,
        stroke: &Stroke,
        brush: impl Into<Paint>,
    ) -> DrawOptions<'_> {
        self.stroke(run.outline(), stroke, brush)
    }
}
