//! The outlines of recently used fonts, each read once and shared by all runs.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use kurbo::{BezPath, Point};
use parking_lot::Mutex;
use peniko::FontData;
use skrifa::Font;
use skrifa::font::NormalizedCoord;

use super::color::has_pictures;
use super::glyphs::{Glyph, Outliner, open};
use crate::scene::{Outline, Outlines};
use crate::{Error, Result};

/// The least recently used go when there are more fonts than this, or more bytes of outlines.
const MAX_FONTS: usize = 64;
const MAX_BYTES: usize = 16 << 20;
/// Roughly what an outline takes for itself, and for each element.
const OUTLINE_BYTES: usize = 256;
const ELEMENT_BYTES: usize = 32;

/// The most recently used is last.
static RECENT: Mutex<Vec<Arc<FontInstance>>> = Mutex::new(Vec::new());

/// A face at one point of its variation axes.
pub struct FontInstance {
    data: (u64, u32),
    coordinates: Box<[i16]>,
    pub font: Font,
    pub has_pictures: bool,
    /// In font units, with y pointing down.
    pub outlines: Arc<Outlines>,
    bytes: AtomicUsize,
}

impl FontInstance {
    pub fn get(data: &FontData, coordinates: &[i16]) -> Result<Arc<Self>> {
        let (key, mut recent) = ((data.data.id(), data.index), RECENT.lock());
        // Not `==`, since glibc's `memcmp` takes 100 ns over the dangling pointers of empty slices.
        let is_wanted = |it: &Arc<Self>| it.data == key && it.coordinates.iter().eq(coordinates);
        let instance = match recent.iter().rposition(is_wanted) {
            Some(index) => recent.remove(index),
            None => Arc::new(Self::new(data, coordinates)?),
        };
        recent.push(Arc::clone(&instance));

        let mut bytes = 0;
        let is_affordable = |instance: &&Arc<Self>| {
            bytes += instance.bytes.load(Ordering::Relaxed);
            bytes <= MAX_BYTES
        };
        let excess =
            recent.len() - recent.iter().rev().take(MAX_FONTS).take_while(is_affordable).count();
        recent.drain(..excess);
        Ok(instance)
    }

    fn new(data: &FontData, coordinates: &[i16]) -> Result<Self> {
        let font = open(data)
            .ok_or_else(|| Error::InvalidFont(format!("the data has no face {}", data.index)))?
            .instance_builder()
            .normalized_coords(coordinates.iter().copied().map(NormalizedCoord::from_bits))
            .build();
        let is_default = coordinates.iter().all(|&coordinate| coordinate == 0);
        Ok(Self {
            data: (data.data.id(), data.index),
            coordinates: coordinates.into(),
            has_pictures: has_pictures(&font),
            outlines: Arc::new(Outlines::new(font.num_glyphs(), is_default.then(|| data.clone()))),
            bytes: AtomicUsize::new(0),
            font,
        })
    }

    #[inline]
    pub fn outline(&self, id: u32) -> Result<&Outline> {
        match self.outlines.get(id) {
            Some(outline) => Ok(outline),
            None => self
                .read(id)
                .ok_or_else(|| Error::InvalidFont(format!("glyph {id} has no outline"))),
        }
    }

    fn read(&self, id: u32) -> Option<&Outline> {
        let (outliner, mut path) =
            (Outliner::new(self.font.clone(), self.font.units_per_em().into()), BezPath::new());
        outliner.append(Glyph::new(id, Point::ZERO), &mut path).then_some(())?;
        self.bytes
            .fetch_add(OUTLINE_BYTES + ELEMENT_BYTES * path.elements().len(), Ordering::Relaxed);
        self.outlines.insert(id, path.elements())
    }
}
