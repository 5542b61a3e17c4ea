//! Breaking styled text into lines, and drawing them.

use std::ops::Range;
use std::rc::Rc;

use kurbo::{Point, Rect};
use unicode_bidi::{Level, ParagraphBidiInfo};
use unicode_linebreak::linebreaks;

use super::block::{Block, Fit, Frame, Space, rectangle};
use super::span::Span;
use crate::Result;
use crate::svg::css::Property;
use crate::text::{Advance, Fonts, visual_order};

/// What stand in the text for `br`, and for a box within a line.
const BREAK: char = '\u{2028}';
const BOX: char = '\u{fffc}';
/// Chromium lays out in 64ths of a pixel, so text fits a box that was measured for it.
const TOLERANCE: f64 = 1.0 / 64.0;

/// A stretch of a paragraph in one style, or one box.
struct Piece<'a> {
    bytes: Range<usize>,
    span: Rc<Span>,
    block: Option<Block<'a>>,
}

/// The text between two blocks, as it is collected.
pub struct Paragraph<'a> {
    /// The style of the block that it is in.
    root: Rc<Span>,
    text: String,
    pieces: Vec<Piece<'a>>,
}

impl<'a> Paragraph<'a> {
    pub fn new(root: Rc<Span>) -> Self {
        Self { root, text: String::new(), pieces: Vec::new() }
    }

    pub fn add_text(&mut self, text: &str, span: &Rc<Span>) {
        let mode = span.style.get(Property::WhiteSpace).unwrap_or("normal");
        let collapses = matches!(mode, "normal" | "nowrap" | "pre-line");
        for character in text.chars() {
            match character {
                '\n' if !matches!(mode, "normal" | "nowrap") => self.add_break(span),
                BREAK | BOX => {}
                _ if !character.is_ascii_whitespace() => self.push(character, span),
                _ if collapses && (self.text.is_empty() || self.text.ends_with([' ', BREAK])) => {}
                _ => self.push(' ', span),
            }
        }
    }

    pub fn add_break(&mut self, span: &Rc<Span>) {
        self.push(BREAK, span);
    }

    pub fn add_box(&mut self, block: Block<'a>, span: &Rc<Span>) {
        self.push(BOX, span);
        self.pieces.last_mut().expect("a piece was just added").block = Some(block);
    }

    fn push(&mut self, character: char, span: &Rc<Span>) {
        let is_alone = matches!(character, BREAK | BOX) || self.text.ends_with([BREAK, BOX]);
        let start = self.text.len();
        self.text.push(character);
        match self.pieces.last_mut() {
            Some(last) if Rc::ptr_eq(&last.span, span) && !is_alone => {
                last.bytes.end = self.text.len()
            }
            _ => self.pieces.push(Piece {
                bytes: start..self.text.len(),
                span: span.clone(),
                block: None,
            }),
        }
    }

    /// Measures what was collected, if anything, and starts afresh.
    pub fn finish(&mut self, fonts: &'a Fonts) -> Result<Option<Lines<'a>>> {
        let Self { root, text, pieces } = std::mem::replace(self, Self::new(self.root.clone()));
        let is_rtl = root.style.get(Property::Direction) == Some("rtl");
        let paragraph =
            ParagraphBidiInfo::new(&text, Some(if is_rtl { Level::rtl() } else { Level::ltr() }));
        let breaks = Vec::from_iter(linebreaks(&text).map(|(at, _)| at));
        let mut units = Vec::new();
        for (piece, Piece { bytes, span, .. }) in pieces.iter().enumerate() {
            let mode = span.style.get(Property::WhiteSpace).unwrap_or("normal");
            let within_words = break_within_words(span);
            let advances = match text[bytes.clone()].starts_with([BREAK, BOX]) {
                true => vec![Advance::blank(bytes.clone(), paragraph.levels[bytes.start])],
                false => fonts.advances(&paragraph, bytes.clone(), &span.font)?,
            };
            units.extend(advances.into_iter().map(|mut advance| {
                let characters = &text[advance.bytes.clone()];
                advance.width += span.spacing(characters);
                // Browsers keep paths whole. We would draw no hyphen for a soft one.
                let ends_word = breaks.binary_search(&advance.bytes.end).is_ok()
                    && !characters.ends_with(['/', '\u{ad}']);
                let after = match mode {
                    _ if characters.starts_with(BREAK) => Break::Forced,
                    "nowrap" | "pre" => Break::Never,
                    _ if ends_word => Break::Allowed,
                    _ => within_words,
                };
                let hangs = after == Break::Forced
                    || characters == " " && !matches!(mode, "pre" | "break-spaces");
                Unit { advance, piece, after, hangs }
            }));
        }
        Ok((!units.is_empty()).then_some(Lines { root, text, pieces, units, is_rtl }))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Break {
    Never,
    /// Only if the line has no other.
    Emergency,
    Allowed,
    Forced,
}

fn break_within_words(span: &Span) -> Break {
    match (span.style.get(Property::WordBreak), span.style.get(Property::OverflowWrap)) {
        (Some("break-all"), _) => Break::Allowed,
        (Some("break-word"), _) | (_, Some("break-word" | "anywhere")) => Break::Emergency,
        _ => Break::Never,
    }
}

/// A cluster of characters, or a box.
struct Unit<'a> {
    advance: Advance<'a>,
    piece: usize,
    after: Break,
    /// Whether it takes no room at the end of a line.
    hangs: bool,
}

/// A paragraph that has been measured.
pub struct Lines<'a> {
    root: Rc<Span>,
    text: String,
    pieces: Vec<Piece<'a>>,
    /// In reading order.
    units: Vec<Unit<'a>>,
    is_rtl: bool,
}

impl Lines<'_> {
    /// With every break taken, and with none.
    pub fn widths(&self) -> [f64; 2] {
        [(0, 0.0), (1, f64::INFINITY)].map(|(which, room)| {
            let widths =
                self.unit_widths(|piece| Some(self.pieces[piece].block.as_ref()?.widths()[which]));
            let lines = self.wrap(&widths, room, false).into_iter();
            lines.fold(0.0, |most, line| widths[self.shown(line)].iter().sum::<f64>().max(most))
        })
    }

    pub fn lay_out(&self, width: f64) -> Frame {
        let space = Space { width, height: None, fit: Fit::Shrink(width) };
        let boxes =
            Vec::from_iter(self.pieces.iter().map(|it| Some(it.block.as_ref()?.lay_out(space))));
        let widths = self.unit_widths(|piece| Some(boxes[piece].as_ref()?.outer_size().width));
        let mut frame = Frame::default();
        for line in self.wrap(&widths, width, true) {
            let extents = self.units[line.clone()].iter().map(|unit| match &boxes[unit.piece] {
                Some(frame) => [rise(frame), frame.outer_size().height - rise(frame)],
                None => self.pieces[unit.piece].span.extent,
            });
            let [above, below] =
                extents.fold(self.root.extent, |[a, b], [c, d]| [c.max(a), d.max(b)]);
            let (line, baseline) = (self.shown(line), frame.size.height + above);
            let x = self.indent(width - widths[line.clone()].iter().sum::<f64>());
            self.draw(&self.units[line], &boxes, Point::new(x, baseline), &mut frame);
            frame.baseline = Some(baseline);
            frame.size.height = baseline + below;
        }
        frame
    }

    /// `pen` starts at the left of the line's baseline.
    fn draw(&self, line: &[Unit<'_>], boxes: &[Option<Frame>], mut pen: Point, frame: &mut Frame) {
        let runs =
            line.chunk_by(|a, b| a.piece == b.piece && a.advance.shares_run_with(&b.advance));
        let runs = Vec::from_iter(runs);
        // Backgrounds go first, or one would cover the overhang of the italic before it.
        let mut glyphs = String::new();
        for index in visual_order(runs.iter().map(|run| run[0].advance.level)) {
            let (run, Point { x, y }) = (runs[index], pen);
            if let Some(child) = &boxes[run[0].piece] {
                frame.add(
                    child,
                    Point::new(x + child.margins.x0, y - rise(child) + child.margins.y0),
                );
                pen.x += child.outer_size().width;
                continue;
            }
            let (first, span) = (&run[0].advance, &self.pieces[run[0].piece].span);
            let text = &self.text[first.bytes.start..run[run.len() - 1].advance.bytes.end];
            glyphs += &span.draw(text, first, pen);
            pen.x += run.iter().map(|unit| unit.advance.width).sum::<f64>();
            for (color, [above, below]) in &span.backgrounds {
                let area = Rect::new(x, y - above, pen.x, y + below);
                frame.xml += &rectangle(area, &format!(r#"fill="{color}""#));
            }
        }
        frame.xml += &glyphs;
    }

    fn unit_widths(&self, of_box: impl Fn(usize) -> Option<f64>) -> Vec<f64> {
        self.units.iter().map(|unit| of_box(unit.piece).unwrap_or(unit.advance.width)).collect()
    }

    /// Fills each line in turn.
    fn wrap(&self, widths: &[f64], room: f64, breaks_words: bool) -> Vec<Range<usize>> {
        let (mut lines, mut start) = (Vec::new(), 0);
        while start < self.units.len() {
            let (mut used, mut allowed, mut emergency, mut end) =
                (0.0, None, None, self.units.len());
            for (index, unit) in self.units.iter().enumerate().skip(start) {
                used += widths[index];
                if used > room + TOLERANCE
                    && !unit.hangs
                    && let Some(earlier) = allowed.or(emergency)
                {
                    end = earlier;
                    break;
                }
                match unit.after {
                    Break::Allowed => allowed = Some(index + 1),
                    Break::Emergency if breaks_words => emergency = Some(index + 1),
                    Break::Forced => {
                        end = index + 1;
                        break;
                    }
                    _ => {}
                }
            }
            lines.push(start..end);
            start = end;
        }
        lines
    }

    /// A line without what hangs from its end.
    fn shown(&self, line: Range<usize>) -> Range<usize> {
        line.start..line.end - self.units[line].iter().rev().take_while(|unit| unit.hangs).count()
    }

    /// How much of the `free` room goes left of a line. One that is too long overflows at its end.
    fn indent(&self, free: f64) -> f64 {
        let alignment = self.root.style.get(Property::TextAlign).filter(|_| free > 0.0);
        match alignment.unwrap_or("start").trim_start_matches("-webkit-") {
            "center" => free / 2.0,
            "right" => free,
            "left" => 0.0,
            alignment if (alignment == "end") != self.is_rtl => free,
            _ => 0.0,
        }
    }
}

/// From the top of a box's margin to the line that it stands on.
fn rise(frame: &Frame) -> f64 {
    frame.baseline.map_or(frame.outer_size().height, |baseline| baseline + frame.margins.y0)
}
