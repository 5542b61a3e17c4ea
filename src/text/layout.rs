//! Stacking shaped lines about an anchor.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use kurbo::{Point, Rect, Shape};
use unicode_bidi::ParagraphBidiInfo;

use super::glyphs::check_size;
use super::line::graphemes;
use super::shape::{ShapedLine, Shaper};
use super::wrap::{hangs, paragraphs, wrap};
use super::{Align, Baseline, Face, Fonts, Glyph, GlyphRun, Text, TextLine, TextStyle};
use crate::{Error, Result};

impl Fonts {
    /// Shapes `string` with kerning, ligatures and each script's rules, and takes what the style's
    /// font lacks from other fonts. Lines end at line breaks and at the style's
    /// [greatest width](TextStyle::with_max_width). A tab is a space.
    pub fn shape(&self, string: &str, style: &TextStyle) -> Result<Text> {
        super::fallback::check()?;
        check_size(style.size)?;
        if style.max_width.is_some_and(f64::is_nan) {
            return Err(Error::NotFinite("greatest width of text"));
        }
        let mut layout = Layout::new(Shaper::new(self, style), style)?;
        let string = string.replace('\t', " ");
        let mut lines = Vec::new();
        // A paragraph's first letter sets its overall direction.
        let paragraphs = Vec::from_iter(
            paragraphs(&string)
                .into_iter()
                .map(|it| (it.start, ParagraphBidiInfo::new(&string[it], None))),
        );
        for (start, paragraph) in &paragraphs {
            let shaped = match style.max_width {
                Some(max_width) => wrap(&layout.shaper, paragraph, max_width)?,
                None => vec![layout.shaper.shape_line(paragraph, 0..paragraph.text.len())?],
            };
            lines.extend(shaped.into_iter().map(|line| (*start, paragraph, line)));
        }

        let depth = (lines.len() - 1) as f64 * layout.line_height;
        let first_baseline = match style.baseline {
            Baseline::Alphabetic => 0.0,
            Baseline::Top => layout.ascent,
            Baseline::Middle => (layout.capital_height() - depth) / 2.0,
            Baseline::Bottom => -depth - layout.descent,
        };
        for (index, (start, paragraph, line)) in lines.into_iter().enumerate() {
            layout.place(
                start,
                paragraph,
                line,
                first_baseline + index as f64 * layout.line_height,
            );
        }

        let origin = (layout.left_of(layout.width), first_baseline - layout.ascent);
        let runs = layout.runs.iter().map(|(face, glyphs)| layout.glyph_run(face, glyphs));
        Ok(Text {
            runs: runs.collect::<Result<_>>()?,
            bounds: Rect::from_origin_size(
                origin,
                (layout.width, layout.ascent + depth + layout.descent),
            ),
            lines: layout.lines,
            missing: layout.missing.into_iter().collect(),
            outline: OnceLock::new(),
        })
    }
}

struct Layout<'a> {
    shaper: Shaper<'a, 'a>,
    style: &'a TextStyle,
    /// The primary font's measures in scene units. These two are positive.
    ascent: f64,
    descent: f64,
    line_height: f64,
    /// Of the longest line so far.
    width: f64,
    lines: Vec<TextLine>,
    runs: Vec<(&'a Face, Vec<Glyph>)>,
    missing: BTreeSet<char>,
}

impl<'a> Layout<'a> {
    fn new(shaper: Shaper<'a, 'a>, style: &'a TextStyle) -> Result<Self> {
        let [ascent, descent, gap] = shaper.line_metrics();
        let line_height =
            style.line_height.map_or(ascent + descent + gap, |ratio| ratio * style.size);
        if !line_height.is_finite() {
            return Err(Error::NotFinite("line height"));
        }
        let (width, lines, runs, missing) = Default::default();
        Ok(Self { shaper, style, ascent, descent, line_height, width, lines, runs, missing })
    }

    /// Older fonts, DejaVu among them, do not state the height of their capitals.
    fn capital_height(&self) -> f64 {
        let face = self.shaper.primary;
        let id = self.shaper.instance(face).charmap().map_unicode('H');
        let run =
            id.and_then(|id| self.glyph_run(face, &[Glyph::new(id.to_u32(), Point::ZERO)]).ok());
        run.map_or(self.ascent - self.descent, |run| -run.outline().bounding_box().y0)
    }

    fn left_of(&self, width: f64) -> f64 {
        match self.style.align {
            Align::Left => 0.0,
            Align::Center => -width / 2.0,
            Align::Right => -width,
        }
    }

    /// Adds a line of the paragraph that begins at the byte `start`.
    fn place(
        &mut self,
        start: usize,
        paragraph: &ParagraphBidiInfo<'_>,
        line: ShapedLine<'a>,
        baseline: f64,
    ) {
        let (text, level) = (paragraph.text, paragraph.paragraph_level);
        let hang = if self.style.max_width.is_some() { line.hang(text) } else { 0.0 };
        let (advance, width) = (line.advance(), line.advance() - hang);
        let left = self.left_of(width) - if level.is_rtl() { hang } else { 0.0 };

        let mut graphemes = graphemes(text, &line);
        for grapheme in &mut graphemes {
            grapheme.bytes = start + grapheme.bytes.start..start + grapheme.bytes.end;
            (grapheme.left, grapheme.right) = (left + grapheme.left, left + grapheme.right);
        }
        let corner = (self.left_of(width), baseline - self.ascent);
        self.lines.push(TextLine {
            range: start + line.bytes.start..start + line.bytes.end,
            bounds: Rect::from_origin_size(corner, (width, self.ascent + self.descent)),
            baseline,
            level,
            ends: [left, left + advance],
            graphemes,
            wraps_at_space: line.bytes.end < text.len() && text[line.bytes].ends_with(hangs),
        });
        self.width = self.width.max(width);
        self.missing.extend(line.missing);

        let mut x = 0.0;
        for cluster in line.clusters {
            let origin = Point::new(left + x, baseline);
            let glyphs = cluster.glyphs.iter().map(|&(id, offset)| Glyph::new(id, origin + offset));
            match self.runs.last_mut() {
                Some((face, run)) if *face == cluster.face => run.extend(glyphs),
                _ => self.runs.push((cluster.face, glyphs.collect())),
            }
            x += cluster.advance;
        }
    }

    fn glyph_run(&self, face: &Face, glyphs: &[Glyph]) -> Result<GlyphRun> {
        let (data, _) = face.load().expect("only readable faces are chosen");
        let font = self.shaper.instance(face);
        let coordinates = Vec::from_iter(font.normalized_coords().iter().map(|it| it.to_bits()));
        GlyphRun::variable(data, self.style.size, &coordinates, glyphs.iter().copied())
    }
}
