//! A string that has been laid out.

use std::ops::Range;
use std::sync::OnceLock;

use kurbo::{BezPath, Point, Rect, Shape};

use super::{GlyphRun, TextLine};

/// A shaped string. Its coordinates are scene units from its anchor, with y pointing down, and its
/// offsets are bytes of the string.
#[derive(Clone, Debug)]
pub struct Text {
    /// Line by line, from the left.
    pub(super) runs: Vec<GlyphRun>,
    /// At least one.
    pub(super) lines: Vec<TextLine>,
    pub(super) bounds: Rect,
    pub(super) missing: Vec<char>,
    pub(super) outline: OnceLock<BezPath>,
}

impl Text {
    /// The box to lay out with: as wide as the longest line, from the font's ascent on the first
    /// line to its descent on the last. Its height does not depend on the letters.
    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    /// The smallest box around what is drawn. A bitmap counts whole.
    pub fn ink_bounds(&self) -> Rect {
        let outlines = self.runs.iter().map(GlyphRun::plain_outline);
        let plain = outlines.filter(|outline| !outline.is_empty()).map(Shape::bounding_box);
        let colored =
            self.runs.iter().filter_map(GlyphRun::colored).flat_map(|run| run.ink_bounds());
        plain.chain(colored).reduce(|all, next| all.union(next)).unwrap_or_default()
    }

    /// The y of the first line's baseline.
    pub fn baseline(&self) -> f64 {
        self.lines[0].baseline
    }

    /// The characters that no font can draw, each once. They are drawn as boxes.
    pub fn missing(&self) -> &[char] {
        &self.missing
    }

    /// The glyphs as one path, for clipping. Colour glyphs are as in [`GlyphRun::outline`].
    pub fn outline(&self) -> &BezPath {
        match self.runs.as_slice() {
            [only] => only.outline(),
            runs => self.outline.get_or_init(|| runs.iter().flat_map(GlyphRun::outline).collect()),
        }
    }

    /// Its lines, from the first. There is at least one, and one follows a final line break.
    pub fn lines(&self) -> &[TextLine] {
        &self.lines
    }

    /// The caret before the byte at `offset`, as a box of no width and of its line's height.
    ///
    /// An offset within a grapheme counts as that grapheme's start, and one past the string as its
    /// end. One at which a line wraps is on the later line; [`TextLine::carets`] has both places.
    pub fn caret(&self, offset: usize) -> Rect {
        self.lines[self.lines.partition_point(|line| line.range.start <= offset) - 1].caret(offset)
    }

    /// The offset of the caret that a click at `point` should give: the nearest on the nearest line.
    pub fn offset_at(&self, point: impl Into<Point>) -> usize {
        let Point { x, y } = point.into();
        let middles = self.lines.iter().map(|line| line.bounds.center().y);
        // Without this, all lines would be equally near a point that is very far.
        let y = y
            .max(middles.clone().fold(f64::MAX, f64::min))
            .min(middles.clone().fold(f64::MIN, f64::max));
        let distances = middles.map(|middle| (middle - y).abs()).zip(&self.lines);
        let nearest = distances.min_by(|a, b| a.0.total_cmp(&b.0));
        nearest.map_or(0, |(_, line)| line.offset_at(x))
    }

    /// The boxes that highlight the graphemes in `bytes`, line by line from the left. A line that
    /// changes direction may have several.
    pub fn selection(&self, bytes: Range<usize>) -> Vec<Rect> {
        let first = self.lines.partition_point(|line| line.range.end <= bytes.start);
        let lines = self.lines[first..].iter().take_while(|line| line.range.start < bytes.end);
        lines.flat_map(|line| line.selection(&bytes)).collect()
    }
}
