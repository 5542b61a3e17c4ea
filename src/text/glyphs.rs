//! Positioned glyphs, and reading their outlines.

use std::sync::{Arc, OnceLock};

use kurbo::{BezPath, Point, Vec2};
use peniko::FontData;
use skrifa::{DrawMemory, Font, GlyphId, PathSink, ScalerFont};

use super::color::ColorRun;
use super::outlines::FontInstance;
use crate::scene::Glyphs;
use crate::{Error, Result};

/// One glyph of a [`GlyphRun`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Glyph {
    id: u32,
    origin: Point,
}

impl Glyph {
    /// The font's glyph number `id`, with its origin on the baseline at `origin`. Y points down.
    pub fn new(id: u32, origin: impl Into<Point>) -> Self {
        Self { id, origin: origin.into() }
    }
}

/// Glyphs of one font and size that a layout engine has placed.
///
/// ```
/// use windrule::Scene;
/// use windrule::peniko::{Color, FontData};
/// use windrule::text::{Glyph, GlyphRun};
///
/// # let bytes = dejavu::sans::regular().to_vec();
/// let font = FontData::new(bytes.into(), 0);
/// let glyphs = [Glyph::new(43, (10.0, 40.0)), Glyph::new(76, (34.0, 40.0))];
/// Scene::new().fill_glyphs(&GlyphRun::new(&font, 32.0, glyphs)?, Color::BLACK);
/// # Ok::<(), windrule::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct GlyphRun {
    /// The glyphs that are not in colour.
    plain: Arc<Glyphs>,
    /// Those as one path, which drawing does not need.
    outline: OnceLock<BezPath>,
    colored: Option<Box<ColorRun>>,
}

impl GlyphRun {
    /// Places `glyphs`, with an em of `size` scene units. The outlines of recently used fonts are
    /// kept, so making a run for every frame is cheap.
    ///
    /// Colour glyphs are read too. It fails for a glyph that the font lacks, or has only in a format
    /// that is not drawn.
    pub fn new(
        font: &FontData,
        size: f64,
        glyphs: impl IntoIterator<Item = Glyph>,
    ) -> Result<Self> {
        Self::variable(font, size, &[], glyphs)
    }

    /// The same for a variable font, at normalised coordinates as shapers give them: one for each
    /// axis in the font's order, from -16,384 to 16,384, with 0 as the default.
    pub fn variable(
        font: &FontData,
        size: f64,
        coordinates: &[i16],
        glyphs: impl IntoIterator<Item = Glyph>,
    ) -> Result<Self> {
        check_size(size)?;
        let (instance, glyphs) = (FontInstance::get(font, coordinates)?, glyphs.into_iter());
        let mut colored = instance.has_pictures.then(|| ColorRun::new(font, &instance.font, size));
        let scale = size / f64::from(instance.font.units_per_em());
        let mut plain = Glyphs::with_capacity(
            Arc::clone(&instance.outlines),
            scale,
            glyphs.size_hint().0.min(1 << 16),
        );
        for glyph in glyphs {
            if let Some(colored) = &mut colored
                && colored.add(glyph.id, glyph.origin)?
            {
                continue;
            }
            plain.push(glyph.id, instance.outline(glyph.id)?, glyph.origin);
        }
        Ok(Self { plain: Arc::new(plain), outline: OnceLock::new(), colored })
    }

    /// The glyphs as one path, for clipping and measuring.
    ///
    /// A colour glyph gives its plain outline. If the font has none for it, it gives the shapes of
    /// its layers, or the edge of its bitmap.
    pub fn outline(&self) -> &BezPath {
        let plain = self.plain_outline();
        self.colored().map_or(plain, |colored| colored.outline_after(plain))
    }

    /// The glyphs that are not in colour.
    pub(super) fn plain_outline(&self) -> &BezPath {
        let elements =
            || self.plain.paths().flat_map(|(path, place)| path.map(move |it| place * it));
        self.outline.get_or_init(|| elements().collect())
    }

    pub(super) fn plain(&self) -> &Arc<Glyphs> {
        &self.plain
    }

    pub(super) fn colored(&self) -> Option<&ColorRun> {
        self.colored.as_deref()
    }
}

pub fn check_size(size: f64) -> Result<()> {
    match size {
        _ if !size.is_finite() => Err(Error::NotFinite("font size")),
        ..0.0 => Err(Error::InvalidFont(format!("its size, {size}, is negative"))),
        _ => Ok(()),
    }
}

pub fn open(font: &FontData) -> Option<Font> {
    Font::new(font.data.clone().into_raw_parts().0, font.index)
        .filter(|font| font.metrics().raw_units_per_em > 0)
}

/// A font at one size.
pub struct Outliner {
    /// It works in font units. Its own scaling would round to 64ths of a scene unit.
    scaler: ScalerFont,
    /// Scene units in a font unit.
    scale: f64,
}

impl Outliner {
    pub fn new(font: Font, size: f64) -> Self {
        let scale = size / f64::from(font.units_per_em());
        Self { scaler: ScalerFont::unhinted(font, None), scale }
    }

    pub fn font(&self) -> &Font {
        self.scaler.font()
    }

    /// Whether the glyph could be added to `path`.
    pub fn append(&self, glyph: Glyph, path: &mut BezPath) -> bool {
        let (id, start) = (GlyphId::new(glyph.id), path.elements().len());
        let mut pen = Pen { path, origin: glyph.origin, scale: self.scale };
        let is_read = (self.scaler.outline(id))
            .is_some_and(|outline| outline.draw(DrawMemory::Scratch, &mut pen).is_ok());
        if !is_read {
            path.truncate(start);
        }
        is_read
    }
}

struct Pen<'a> {
    path: &'a mut BezPath,
    origin: Point,
    scale: f64,
}

impl Pen<'_> {
    fn place(&self, x: f32, y: f32) -> Point {
        self.origin + self.scale * Vec2::new(x.into(), (-y).into())
    }
}

impl PathSink for Pen<'_> {
    fn move_to(&mut self, x: f32, y: f32) {
        self.path.move_to(self.place(x, y));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.path.line_to(self.place(x, y));
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.path.quad_to(self.place(x1, y1), self.place(x, y));
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.path.curve_to(self.place(x1, y1), self.place(x2, y2), self.place(x, y));
    }

    fn close(&mut self) {
        self.path.close_path();
    }
}
