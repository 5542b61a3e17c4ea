//! Glyphs as references to outlines that are stored once.
#![cfg_attr(not(feature = "text"), allow(dead_code))]

use std::panic::AssertUnwindSafe;
use std::sync::{Arc, OnceLock};

use kurbo::{Affine, PathEl, Point, Rect, Vec2};
use peniko::FontData;

use super::bounds::{NO_BOUNDS, transformed, union};
use super::paths::{Elements, Paths};

const PAGE: usize = 128;

type Page = Box<[OnceLock<Box<Outline>>]>;

#[derive(Debug)]
pub struct Outline {
    path: Paths,
    /// `None` for a blank glyph.
    bounds: Option<Rect>,
}

/// The outlines of one font's glyphs by their numbers, each read when it is first wanted.
#[derive(Debug)]
pub struct Outlines {
    pages: Box<[OnceLock<Page>]>,
    /// The font, unless these are of another instance than its default.
    #[cfg_attr(not(feature = "pdf"), allow(dead_code))]
    pub font: AssertUnwindSafe<Option<FontData>>,
}

impl Outlines {
    pub fn new(glyphs: u32, font: Option<FontData>) -> Self {
        // Its bytes never change.
        let font = AssertUnwindSafe(font);
        Self {
            pages: (0..(glyphs as usize).div_ceil(PAGE)).map(|_| OnceLock::new()).collect(),
            font,
        }
    }

    #[inline]
    pub fn get(&self, id: u32) -> Option<&Outline> {
        let page = self.pages.get(id as usize / PAGE)?.get()?;
        Some(page[id as usize % PAGE].get()?)
    }

    /// Returns `None` if the font has no glyph of that number.
    pub fn insert(&self, id: u32, elements: &[PathEl]) -> Option<&Outline> {
        let page = self.pages.get(id as usize / PAGE)?;
        let page = page.get_or_init(|| (0..PAGE).map(|_| OnceLock::new()).collect());
        let path = Paths::of(elements);
        let bounds = Some(path.first()).filter(|it| !it.points.is_empty()).map(|it| it.bounds());
        Some(page[id as usize % PAGE].get_or_init(|| Box::new(Outline { path, bounds })))
    }
}

/// Glyphs of one font and size.
#[derive(Debug)]
pub struct Glyphs {
    pub outlines: Arc<Outlines>,
    /// From the outlines' units to the scene's.
    pub scale: f64,
    /// Each one's number and origin. All have outlines.
    pub placed: Vec<(u32, Point)>,
    origins: Rect,
    /// Around all the outlines, in their own units.
    extent: Rect,
    is_finite: bool,
}

impl Glyphs {
    pub fn with_capacity(outlines: Arc<Outlines>, scale: f64, capacity: usize) -> Self {
        let placed = Vec::with_capacity(capacity);
        Self { outlines, scale, placed, origins: NO_BOUNDS, extent: NO_BOUNDS, is_finite: true }
    }

    /// `outline` is that of glyph `id`.
    #[inline]
    pub fn push(&mut self, id: u32, outline: &Outline, origin @ Point { x, y }: Point) {
        if let Some(bounds) = outline.bounds {
            self.placed.push((id, origin));
            self.origins = union(self.origins, Rect::new(x, y, x, y));
            self.extent = union(self.extent, bounds);
            self.is_finite &= origin.is_finite();
        }
    }

    pub fn outline(&self, id: u32) -> Elements<'_> {
        self.outlines.get(id).expect("a glyph is placed after its outline is read").path.first()
    }

    /// Each outline with the transform that places it.
    pub fn paths(&self) -> impl Iterator<Item = (Elements<'_>, Affine)> {
        let place = |origin: Point| Affine::scale(self.scale).with_translation(origin.to_vec2());
        self.placed.iter().map(move |&(id, origin)| (self.outline(id), place(origin)))
    }

    /// Up to a glyph's size larger than their own box.
    fn bounds(&self) -> Rect {
        let (origins, extent) = (self.origins, transformed(self.extent, Affine::scale(self.scale)));
        let (low, high) = (origins.x0 + extent.x0, origins.x1 + extent.x1);
        Rect::new(low, origins.y0 + extent.y0, high, origins.y1 + extent.y1)
    }
}

/// The glyphs of one draw.
#[derive(Clone, Debug)]
pub struct PlacedGlyphs {
    pub runs: smallvec::SmallVec<[Arc<Glyphs>; 1]>,
    pub offset: Vec2,
}

impl PlacedGlyphs {
    pub fn len(&self) -> usize {
        self.runs.iter().map(|run| run.placed.len()).sum()
    }

    pub fn is_finite(&self) -> bool {
        self.runs.iter().all(|run| run.is_finite)
    }

    /// Around all their control points, and perhaps a glyph's size more.
    pub fn bounds(&self) -> Rect {
        self.runs.iter().map(|run| run.bounds()).fold(NO_BOUNDS, union) + self.offset
    }

    /// Each outline with the transform that places it in the draw's space.
    pub fn paths(&self) -> impl Iterator<Item = (Elements<'_>, Affine)> {
        let paths = self.runs.iter().flat_map(|run| run.paths());
        paths.map(|(path, transform)| (path, transform.then_translate(self.offset)))
    }
}
