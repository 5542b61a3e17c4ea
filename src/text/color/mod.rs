//! Colour glyphs, each as a small scene.

mod bitmap;
mod cache;
mod colr;
mod gradient;

use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::{Arc, OnceLock};

use kurbo::{Affine, BezPath, Point, Rect, Shape};
use peniko::{Color, FontData};
use skrifa::raw::{ReadError, TableProvider};
use skrifa::{Font, GlyphId};

use self::cache::{FontKey, Key};
use super::Glyph;
use super::glyphs::Outliner;
use crate::scene::{PaintKind, Varying};
use crate::{Error, Paint, Result, Scene};

/// Why a glyph cannot be drawn.
type Fault = String;

/// A colour glyph in font units, with y pointing down.
struct Picture {
    scene: Arc<Scene>,
    /// The box around its ink, if it has any.
    bounds: Option<Rect>,
    /// The glyph's plain outline, or else the shapes of its layers or the edge of its bitmap.
    outline: BezPath,
    has_plain_outline: bool,
    uses_foreground: bool,
    /// Roughly, for the cache's budget.
    bytes: usize,
}

/// Whether any of the font's glyphs may be pictures, in a format that we draw or not.
pub fn has_pictures(font: &Font) -> bool {
    !font.color_glyphs().is_empty()
        || !font.bitmap_strikes().is_empty()
        || font.tables().svg().is_ok()
        || damaged_table(font).is_some()
}

/// A table of pictures that is there but cannot be opened, so that any glyph may be in it.
fn damaged_table(font: &Font) -> Option<&'static str> {
    let tables = font.tables();
    let errors = [
        ("COLR", tables.colr().err()),
        ("CBDT", tables.cbdt().err()),
        ("CBLC", tables.cblc().err()),
        ("sbix", tables.sbix().err()),
        ("SVG", tables.svg().err()),
    ];
    let is_damage = |error: &ReadError| !matches!(error, ReadError::TableIsMissing(_));
    errors.into_iter().find_map(|(name, error)| error.filter(is_damage).map(|_| name))
}

/// Whether the font has colour glyphs in a format that we draw.
pub fn is_color_font(font: &Font) -> bool {
    !font.color_glyphs().is_empty() || !bitmap::color_strikes(font).is_empty()
}

/// The one colour that stands for `paint` in a colour glyph's foreground layers.
pub fn foreground(paint: &Paint) -> Color {
    match &paint.0 {
        PaintKind::Solid(color) => *color,
        PaintKind::Varying(Varying::Gradient(gradient)) => {
            gradient.stops.first().map_or(Color::TRANSPARENT, |stop| stop.color.to_alpha_color())
        }
        PaintKind::Varying(_) => Color::BLACK,
    }
}

/// The colour glyphs of a run.
#[derive(Clone)]
pub struct ColorRun {
    font: Font,
    key: FontKey,
    /// Scene units in a font unit.
    scale: f64,
    glyphs: Vec<(GlyphId, Affine, Arc<Picture>)>,
    whole_outline: OnceLock<BezPath>,
}

// Nothing that a run shares is ever changed.
impl UnwindSafe for ColorRun {}
impl RefUnwindSafe for ColorRun {}

impl ColorRun {
    /// An empty run. `font` is an instance of `data`.
    pub fn new(data: &FontData, font: &Font, size: f64) -> Box<Self> {
        Box::new(Self {
            font: font.clone(),
            key: FontKey::new(data, font),
            scale: size / f64::from(font.units_per_em()),
            glyphs: Vec::new(),
            whole_outline: OnceLock::new(),
        })
    }

    /// Takes the glyph, unless it is to be drawn as a plain outline.
    pub fn add(&mut self, id: u32, origin: Point) -> Result<bool> {
        let id = GlyphId::new(id);
        let picture = self
            .picture(id, Color::BLACK)
            .map_err(|fault| Error::InvalidFont(format!("glyph {} {fault}", id.to_u32())))?;
        let Some(picture) = picture else { return Ok(false) };
        if picture.bounds.is_some() {
            self.glyphs.push((
                id,
                Affine::scale(self.scale).then_translate(origin.to_vec2()),
                picture,
            ));
        }
        Ok(true)
    }

    /// Each glyph's scene, and the transform that puts it in the run.
    pub fn scenes(&self, foreground: Color) -> impl Iterator<Item = (Arc<Scene>, Affine)> {
        self.glyphs.iter().map(move |(id, transform, picture)| {
            let scene = if picture.uses_foreground {
                let again = self.picture(*id, foreground).ok().flatten();
                again.expect("it was painted in black").scene.clone()
            } else {
                picture.scene.clone()
            };
            (scene, *transform)
        })
    }

    /// The box around each glyph's ink.
    pub fn ink_bounds(&self) -> impl Iterator<Item = Rect> {
        (self.glyphs.iter()).filter_map(|(_, transform, picture)| {
            Some(transform.transform_rect_bbox(picture.bounds?))
        })
    }

    pub fn has_plain_outlines(&self) -> bool {
        self.glyphs.iter().all(|(.., picture)| picture.has_plain_outline)
    }

    /// `others`, which must be the same at every call, and then the outlines of these glyphs.
    pub fn outline_after(&self, others: &BezPath) -> &BezPath {
        self.whole_outline.get_or_init(|| {
            let ours = self
                .glyphs
                .iter()
                .flat_map(|(_, transform, picture)| *transform * &picture.outline);
            others.iter().chain(ours).collect()
        })
    }

    fn picture(&self, id: GlyphId, foreground: Color) -> Result<Option<Arc<Picture>>, Fault> {
        let key = Key::new(&self.key, id, foreground);
        cache::get_or_make(key, || paint(&self.font, id, foreground))
    }
}

impl fmt::Debug for ColorRun {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list()
            .entries(self.glyphs.iter().map(|(id, transform, _)| (id, transform)))
            .finish()
    }
}

/// The glyph's picture, or `None` if its outline is what should be drawn.
fn paint(font: &Font, id: GlyphId, foreground: Color) -> Result<Option<Picture>, Fault> {
    let outliner = Outliner::new(font.clone(), font.units_per_em().into());
    // A colour font gives its pictures blank outlines, as it does its spaces.
    let plain = outline(&outliner, id);
    let is_read = plain.is_some();
    let plain = plain.filter(|outline| outline.area() != 0.0);

    let picture = if let Some(glyph) = font.color_glyphs().get(id) {
        colr::paint(&outliner, &glyph, foreground)?
    } else if let Some(glyph) = bitmap::color_strikes(font).select_bitmap(id, None) {
        // The largest strike, since only the view decides how many pixels a glyph covers.
        bitmap::paint(&glyph, font.units_per_em())?
    } else if plain.is_some() {
        return Ok(None);
    } else if let Some(table) = damaged_table(font) {
        return Err(format!("has no outline, and the `{table}` table is damaged"));
    } else if font.tables().svg().is_ok_and(|table| table.glyph_data(id).is_some()) {
        return Err("is only an SVG document, which is not drawn".into());
    } else if bitmap::has_any(font, id) {
        return Err("is only a bitmap that is damaged, or neither PNG nor BGRA".into());
    } else if !is_read && bitmap::is_blank(font, id) {
        Picture::new(Scene::new(), None, BezPath::new(), 0)
    } else {
        return Ok(None);
    };
    Ok(Some(match plain {
        Some(outline) => Picture { outline, has_plain_outline: true, ..picture },
        None => picture,
    }))
}

fn outline(outliner: &Outliner, id: GlyphId) -> Option<BezPath> {
    let mut path = BezPath::new();
    outliner.append(Glyph::new(id.to_u32(), Point::ZERO), &mut path).then_some(path)
}

impl Picture {
    fn new(scene: Scene, bounds: Option<Rect>, outline: BezPath, bytes: usize) -> Self {
        let scene = Arc::new(scene);
        Self { scene, bounds, outline, has_plain_outline: false, uses_foreground: false, bytes }
    }
}
