//! Measuring text for a layout that is done elsewhere.

use std::ops::Range;

use fontdb::Style;
use unicode_bidi::{BidiInfo, Level, ParagraphBidiInfo};

use super::glyphs::check_size;
use super::shape::Shaper;
use super::{Face, FaceAttributes, Fonts, TextStyle};
use crate::Result;

/// Characters that cannot be divided, and the room that they take.
pub struct Advance<'a> {
    pub bytes: Range<usize>,
    pub width: f64,
    pub level: Level,
    /// The face that has them, unless that is the style's own.
    pub fallback: Option<&'a Face>,
    /// Whether no face has them.
    is_missing: bool,
}

impl Advance<'_> {
    pub fn blank(bytes: Range<usize>, level: Level) -> Self {
        Self { bytes, width: 0.0, level, fallback: None, is_missing: false }
    }

    /// Whether one face shapes both, in one direction.
    pub fn shares_run_with(&self, other: &Self) -> bool {
        (self.level, self.fallback, self.is_missing)
            == (other.level, other.fallback, other.is_missing)
    }
}

/// Of a style's own face, in the units of its size.
pub struct Metrics {
    pub ascent: f64,
    pub descent: f64,
    pub gap: f64,
    /// Whether the style asks for italic, and the face is upright.
    pub lacks_slant: bool,
}

impl TextStyle {
    pub(crate) fn of_families(
        families: Vec<String>,
        attributes: FaceAttributes,
        size: f64,
    ) -> Self {
        Self { families, attributes, ..Self::new(size) }
    }
}

impl Fonts {
    /// The clusters of some bytes of a paragraph, in reading order.
    pub(crate) fn advances<'a>(
        &'a self,
        paragraph: &ParagraphBidiInfo<'_>,
        bytes: Range<usize>,
        style: &TextStyle,
    ) -> Result<Vec<Advance<'a>>> {
        check_size(style.size)?;
        let shaper = Shaper::new(self, style);
        let clusters = shaper.shape_line(paragraph, bytes)?.clusters.into_iter();
        let mut advances = Vec::from_iter(clusters.map(|cluster| Advance {
            is_missing: cluster.glyphs.iter().any(|&(id, _)| id == 0),
            bytes: cluster.bytes,
            width: cluster.advance,
            level: cluster.level,
            fallback: Some(cluster.face).filter(|&face| face != shaper.primary),
        }));
        advances.sort_by_key(|advance| advance.bytes.start);
        Ok(advances)
    }

    pub(crate) fn metrics(&self, style: &TextStyle) -> Metrics {
        let shaper = Shaper::new(self, style);
        let [ascent, descent, gap] = shaper.line_metrics();
        let is_upright =
            shaper.primary.is_upright() && shaper.instance(shaper.primary).axes().is_empty();
        Metrics {
            ascent,
            descent,
            gap,
            lacks_slant: style.attributes.style != Style::Normal && is_upright,
        }
    }
}

/// The indices of runs with these levels, from left to right.
pub fn visual_order(levels: impl Iterator<Item = Level>) -> Vec<usize> {
    BidiInfo::reorder_visual(&Vec::from_iter(levels))
}
