//! Dividing a string into paragraphs, and a paragraph into lines.

use std::ops::Range;

use unicode_bidi::ParagraphBidiInfo;

use super::line::{Grapheme, graphemes};
use super::shape::{SOFT_HYPHEN, ShapedLine, Shaper};
use crate::Result;

/// The characters that Unicode says must end a line.
const LINE_BREAKS: [char; 7] = ['\n', '\u{b}', '\u{c}', '\r', '\u{85}', '\u{2028}', '\u{2029}'];
const NO_BREAK_SPACES: [char; 3] = ['\u{a0}', '\u{2007}', '\u{202f}'];
/// Text still fits the width that it was measured at, in whatever order its advances are summed.
const ROUNDING: f64 = 1e-12;

/// The bytes between line breaks. There is always at least one range.
pub fn paragraphs(string: &str) -> Vec<Range<usize>> {
    let (mut ranges, mut start) = (Vec::new(), 0);
    for (at, line_break) in string.match_indices(LINE_BREAKS) {
        if !(line_break == "\n" && string[..at].ends_with('\r')) {
            ranges.push(start..at);
        }
        start = at + line_break.len();
    }
    ranges.push(start..string.len());
    ranges
}

/// Fills each line in turn, up to the last break that Unicode's annex 14 allows within `max_width`.
/// A word that is wider by itself is broken between graphemes.
pub fn wrap<'a>(
    shaper: &Shaper<'a, '_>,
    paragraph: &ParagraphBidiInfo<'_>,
    max_width: f64,
) -> Result<Vec<ShapedLine<'a>>> {
    let (text, max_width) = (paragraph.text, max_width.max(0.0) * (1.0 + ROUNDING));
    let fits = |line: &ShapedLine<'_>| line.advance() - line.hang(text) <= max_width;
    let whole = shaper.shape_line(paragraph, 0..text.len())?;
    if fits(&whole) {
        return Ok(vec![whole]);
    }

    let graphemes = graphemes(text, &whole);
    let breaks = Vec::from_iter(unicode_linebreak::linebreaks(text).map(|(at, _)| at));
    let is_space = |grapheme: &Grapheme| text[grapheme.bytes.clone()].chars().all(hangs);
    let (mut lines, mut rest) = (Vec::new(), graphemes.as_slice());
    while let Some(first) = rest.first() {
        let mut width = 0.0;
        let overflows = |grapheme: &Grapheme| {
            width += grapheme.right - grapheme.left;
            width > max_width && !is_space(grapheme)
        };
        let mut most = rest.iter().position(overflows).unwrap_or(rest.len()).max(1);
        let bytes = |count: usize| first.bytes.start..rest[count - 1].bytes.end;
        let may_end = |&count: &usize| {
            let is_lone_hyphen = text[bytes(count)].chars().eq([SOFT_HYPHEN]);
            breaks.binary_search(&bytes(count).end).is_ok() && !is_lone_hyphen
        };
        // A line is shaped again by itself. That can widen it, by a hyphen or a lost kerning pair.
        loop {
            let mut count = (1..=most).rev().find(may_end).unwrap_or(most);
            count += rest[count..].iter().take_while(|next| is_space(next)).count();
            let line = shaper.shape_line(paragraph, bytes(count))?;
            most = rest[..count].iter().rposition(|grapheme| !is_space(grapheme)).unwrap_or(0);
            if most == 0 || fits(&line) {
                lines.push(line);
                rest = &rest[count..];
                break;
            }
        }
    }
    Ok(lines)
}

/// Whether the character takes no room at the end of a wrapped line.
pub fn hangs(character: char) -> bool {
    character.is_whitespace() && !NO_BREAK_SPACES.contains(&character)
}

impl ShapedLine<'_> {
    pub fn advance(&self) -> f64 {
        self.clusters.iter().fold(0.0, |sum, cluster| sum + cluster.advance)
    }

    /// The advance of the spaces at its end.
    pub fn hang(&self, paragraph: &str) -> f64 {
        let end = self.bytes.start + paragraph[self.bytes.clone()].trim_end_matches(hangs).len();
        let spaces = self.clusters.iter().filter(|cluster| cluster.bytes.start >= end);
        spaces.fold(0.0, |sum, cluster| sum + cluster.advance)
    }
}
