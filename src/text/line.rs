//! One line of a text, and where the caret stands in it.

use std::ops::Range;

use kurbo::Rect;
use unicode_bidi::Level;
use unicode_segmentation::UnicodeSegmentation;

use super::shape::ShapedLine;

/// What a reader takes for one character.
#[derive(Clone, Debug)]
pub(super) struct Grapheme {
    pub bytes: Range<usize>,
    pub left: f64,
    pub right: f64,
    pub level: Level,
}

impl Grapheme {
    /// The x of the sides at which it is entered and left in reading.
    fn sides(&self) -> [f64; 2] {
        if self.level.is_rtl() { [self.right, self.left] } else { [self.left, self.right] }
    }
}

/// In reading order. Those of a ligature share its width equally.
pub(super) fn graphemes(paragraph: &str, line: &ShapedLine<'_>) -> Vec<Grapheme> {
    let starts = paragraph[line.bytes.clone()].grapheme_indices(true);
    let mut graphemes = Vec::from_iter(starts.map(|(offset, grapheme)| {
        let start = line.bytes.start + offset;
        let (left, right) = (f64::INFINITY, f64::NEG_INFINITY);
        Grapheme { bytes: start..start + grapheme.len(), left, right, level: Level::ltr() }
    }));
    let mut x = 0.0;
    for cluster in &line.clusters {
        let first = graphemes.partition_point(|it| it.bytes.end <= cluster.bytes.start);
        let end = graphemes.partition_point(|it| it.bytes.start < cluster.bytes.end);
        let count = end - first;
        for (index, grapheme) in graphemes[first..end].iter_mut().enumerate() {
            let place = if cluster.level.is_rtl() { count - 1 - index } else { index };
            let sides =
                [place, place + 1].map(|side| x + cluster.advance * (side as f64 / count as f64));
            grapheme.left = grapheme.left.min(sides[0]).min(sides[1]);
            grapheme.right = grapheme.right.max(sides[0]).max(sides[1]);
            if cluster.bytes.start <= grapheme.bytes.start {
                grapheme.level = cluster.level;
            }
        }
        x += cluster.advance;
    }
    // The shaper drops invisible characters if the font has no space to stand in for them.
    let mut before = (0.0, Level::ltr());
    for grapheme in &mut graphemes {
        if grapheme.left > grapheme.right {
            (grapheme.left, grapheme.right, grapheme.level) = (before.0, before.0, before.1);
        }
        before = (grapheme.sides()[1], grapheme.level);
    }
    graphemes
}

/// One line of a [`Text`](super::Text), in the text's coordinates.
#[derive(Clone, Debug)]
pub struct TextLine {
    pub(super) range: Range<usize>,
    pub(super) bounds: Rect,
    pub(super) baseline: f64,
    /// Its paragraph's.
    pub(super) level: Level,
    /// The x of its left and right ends, with any spaces that hang.
    pub(super) ends: [f64; 2],
    pub(super) graphemes: Vec<Grapheme>,
    pub(super) wraps_at_space: bool,
}

impl TextLine {
    /// Its bytes in the string, with the spaces at its end and without a line break.
    pub fn range(&self) -> Range<usize> {
        self.range.clone()
    }

    /// Its advance, by the font's ascent and descent. In text that has a greatest width, the
    /// spaces at its end lie outside this.
    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    /// The y of its baseline.
    pub fn baseline(&self) -> f64 {
        self.baseline
    }

    /// Whether its paragraph reads from right to left.
    pub fn is_rtl(&self) -> bool {
        self.level.is_rtl()
    }

    /// The byte offset and the x of each place for the caret, in reading order: the line's start,
    /// and the end of each grapheme.
    ///
    /// Where the direction changes, the caret keeps to the side that is less deeply embedded, so
    /// each offset has one place.
    pub fn carets(&self) -> impl DoubleEndedIterator<Item = (usize, f64)> + ExactSizeIterator {
        (0..self.graphemes.len() + 1).map(|index| self.caret_before(index))
    }

    fn caret_before(&self, index: usize) -> (usize, f64) {
        let [left, right] = self.ends;
        let [start, end] = if self.is_rtl() { [right, left] } else { [left, right] };
        let before = index.checked_sub(1).map(|index| &self.graphemes[index]);
        match (before, self.graphemes.get(index)) {
            (None, _) => (self.range.start, start),
            (_, None) => (self.range.end, end),
            (Some(before), Some(next)) if before.level < next.level => {
                (next.bytes.start, before.sides()[1])
            }
            (_, Some(next)) => (next.bytes.start, next.sides()[0]),
        }
    }

    pub(super) fn caret(&self, offset: usize) -> Rect {
        let (_, x) = self.caret_before(self.graphemes.partition_point(|it| it.bytes.end <= offset));
        Rect { x0: x, x1: x, ..self.bounds }
    }

    pub(super) fn offset_at(&self, x: f64) -> usize {
        // The offset after the last space is also the next line's first, and its caret is there.
        let carets = self.carets().take(self.graphemes.len() + usize::from(!self.wraps_at_space));
        let x = x.max(self.ends[0]).min(self.ends[1]);
        let nearest = carets.min_by(|a, b| (a.1 - x).abs().total_cmp(&(b.1 - x).abs()));
        nearest.map_or(self.range.start, |(offset, _)| offset)
    }

    /// From left to right.
    pub(super) fn selection(&self, bytes: &Range<usize>) -> Vec<Rect> {
        let is_selected =
            |it: &Grapheme| it.bytes.start.max(bytes.start) < it.bytes.end.min(bytes.end);
        let mut from_left = Vec::from_iter(&self.graphemes);
        from_left.retain(|grapheme| grapheme.left < grapheme.right);
        from_left.sort_by(|a, b| a.left.total_cmp(&b.left));
        let stretches = from_left.chunk_by(|a, b| is_selected(a) == is_selected(b));
        let selected = stretches.filter(|stretch| is_selected(stretch[0]));
        selected
            .map(|it| Rect { x0: it[0].left, x1: it[it.len() - 1].right, ..self.bounds })
            .collect()
    }
}
