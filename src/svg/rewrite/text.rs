//! Dividing text so that usvg can shape it with several fonts.
//!
//! usvg shapes a whole chunk with each font in turn, and gives up if two make different numbers of
//! glyphs, as a ligature or an emoji with a skin tone does. The rest is then drawn as boxes. So in
//! such a text, each run of one font becomes a chunk of its own, at the place that our shaper finds.

use std::collections::HashSet;
use std::fmt::Write;

use unicode_bidi::{Level, ParagraphBidiInfo};
use usvg::roxmltree::{self, Document};
use usvg::{DominantBaseline, Group, Node, TextAnchor, TextChunk, TextFlow, WritingMode};

use super::Writer;
use crate::svg::css::Style;
use crate::svg::fonts;
use crate::svg::xml::Escaped;
use crate::text::{Fonts, visual_order};

/// The contents of `text` elements, without their spaces.
pub type Texts = HashSet<String>;

pub fn texts_with_boxes(group: &Group, found: &mut Texts) {
    for node in group.children() {
        match node {
            Node::Group(inner) => texts_with_boxes(inner, found),
            Node::Text(text) => {
                let mut glyphs = text.layouted().iter().flat_map(|span| &span.positioned_glyphs);
                if glyphs.any(|glyph| glyph.id.0 == 0) {
                    found.insert(without_spaces(text.chunks().iter().map(TextChunk::text)));
                }
            }
            _ => {}
        }
        if !matches!(node, Node::Image(_) | Node::Text(_)) {
            node.subroots(|root| texts_with_boxes(root, found));
        }
    }
}

/// Whether it has emoji that some fonts join into one glyph. When spans in different fonts share a
/// chunk with one, usvg loses the glyphs after it or panics, so that is never even tried.
pub fn has_emoji_sequence(text: &str) -> bool {
    let joins = |c| matches!(c,  '\u{20e3}' | '\u{fe0f}' | '\u{1f1e6}'..='\u{1f1ff}' | '\u{1f3f4}' | '\u{1f3fb}'..='\u{1f3ff}');
    // Scripts that use the joiner too all come before the symbols.
    let is_joined = |rest: &str| rest.starts_with(|c| c >= '\u{2600}');
    !text.is_ascii() && (text.contains(joins) || text.split('\u{200d}').skip(1).any(is_joined))
}

fn without_spaces<'a>(parts: impl Iterator<Item = &'a str>) -> String {
    parts.flat_map(str::split_ascii_whitespace).collect()
}

/// Characters of one span and one font.
struct Run<'a> {
    text: &'a str,
    level: Level,
    width: f64,
    attributes: String,
}

impl Writer<'_> {
    /// Divides the `text` element that was written from `start`, if it is one that needs it.
    pub(super) fn divide_text(&mut self, start: usize, parent: &Style) {
        if self.unshaped.is_empty() && !has_emoji_sequence(&self.out[start..]) {
            return;
        }
        // What it inherits decides its fonts, so each `use` of it is divided by itself.
        self.is_contextual = true;
        if let Some(divided) = self.divided(start, parent) {
            self.out.replace_range(start.., &divided);
        }
    }

    fn divided(&self, start: usize, parent: &Style) -> Option<String> {
        let xml = &self.out[start..];
        let document = Document::parse(xml).ok()?;
        let is_shown = |node: &roxmltree::Node<'_, '_>| {
            node.is_text() && node.ancestors().all(|it| it.attribute("display") != Some("none"))
        };
        let nodes = Vec::from_iter(document.descendants().filter(is_shown));
        let contents = without_spaces(nodes.iter().filter_map(|node| node.text()));
        (self.unshaped.contains(&contents) || nodes.len() > 1 && has_emoji_sequence(&contents))
            .then_some(())?;

        // Only the chunks and their styles are wanted, for which any font will do.
        let tree = self.tree(start, parent, &Fonts::new())?;
        let mut runs = runs(first_text(tree.root())?, &self.fonts)?.into_iter().peekable();
        let (mut divided, mut copied) = (String::new(), 0);
        for node in nodes {
            divided += &xml[copied..node.range().start];
            copied = node.range().end;
            // usvg has collapsed the spaces, so only the other characters line up.
            let mut rest = node.text()?;
            while let Some(after) = runs.peek().and_then(|run| strip_run(rest, run.text)) {
                let Run { text, attributes, .. } = runs.next()?;
                let tag =
                    format!(r#"<tspan{attributes} text-anchor="start" xml:space="preserve">"#);
                _ = write!(divided, "{tag}{}</tspan>", Escaped(text));
                rest = after;
            }
        }
        runs.next().is_none().then(|| divided + &xml[copied..])
    }
}

/// What is left of `source` after the characters of `run`.
fn strip_run<'a>(source: &'a str, run: &str) -> Option<&'a str> {
    if run.trim_ascii().is_empty() {
        return source
            .starts_with(|c: char| c.is_ascii_whitespace())
            .then(|| source.trim_ascii_start());
    }
    run.split_ascii_whitespace()
        .try_fold(source, |rest, word| rest.trim_ascii_start().strip_prefix(word))
}

fn first_text(group: &Group) -> Option<&usvg::Text> {
    group.children().iter().find_map(|node| match node {
        Node::Text(text) => Some(&**text),
        Node::Group(inner) => first_text(inner),
        _ => None,
    })
}

/// In reading order. `None` for text on a path or of a set length, which cannot be divided.
fn runs<'a>(text: &'a usvg::Text, fonts: &Fonts) -> Option<Vec<Run<'a>>> {
    let is_vertical = text.writing_mode() == WritingMode::TopToBottom;
    let (axis, shifts) = if is_vertical { ("y", text.dy()) } else { ("x", text.dx()) };
    let mut shifts = shifts.iter().map(|&shift| f64::from(shift));
    let (mut all, mut pen, mut column) = (Vec::new(), 0.0, 0.0);
    for chunk in text.chunks() {
        let mut runs = measure(chunk, is_vertical, fonts)?;
        for run in &mut runs {
            run.width += shifts.by_ref().take(run.text.chars().count()).sum::<f64>();
        }
        let share = match chunk.anchor() {
            TextAnchor::Start => 0.0,
            TextAnchor::Middle => 0.5,
            TextAnchor::End => 1.0,
        };
        let start = if is_vertical { chunk.y() } else { chunk.x() };
        pen = start.map_or(pen, f64::from) - share * runs.iter().map(|run| run.width).sum::<f64>();
        column = chunk.x().unwrap_or(column);
        for index in visual_order(runs.iter().map(|run| run.level)) {
            let run = &mut runs[index];
            _ = write!(run.attributes, r#" {axis}="{pen}""#);
            // usvg carries y from one chunk to the next, but not the x of vertical text.
            if is_vertical {
                _ = write!(run.attributes, r#" x="{column}""#);
            }
            pen += run.width;
        }
        all.extend(runs);
    }
    Some(all)
}

fn measure<'a>(chunk: &'a TextChunk, is_vertical: bool, fonts: &Fonts) -> Option<Vec<Run<'a>>> {
    let is_stretched = chunk.spans().iter().any(|span| span.text_length().is_some());
    (matches!(chunk.text_flow(), TextFlow::Linear) && !is_stretched).then_some(())?;
    let paragraph = ParagraphBidiInfo::new(chunk.text(), Some(Level::ltr()));
    let mut runs = Vec::new();
    for span in chunk.spans() {
        let style = fonts::text_style(span.font(), span.font_size().get().into());
        let clusters = fonts.advances(&paragraph, span.start()..span.end(), &style).ok()?;
        // Another font has other baselines and underlines. Left unnamed, usvg falls back to it.
        let lines = span.decoration();
        let is_decorated =
            lines.underline().or(lines.overline()).or(lines.line_through()).is_some();
        let is_alphabetic = span.dominant_baseline() == DominantBaseline::Auto && !is_vertical;
        runs.extend(clusters.chunk_by(|a, b| a.shares_run_with(b)).map(|run| {
            let text = &chunk.text()[run[0].bytes.start..run[run.len() - 1].bytes.end];
            let width =
                run.iter().map(|it| it.width + f64::from(span.letter_spacing())).sum::<f64>()
                    + text.matches(' ').count() as f64 * f64::from(span.word_spacing());
            let face = run[0].fallback.filter(|_| is_alphabetic && !is_decorated);
            let family = face.map(|face| format!(r#" font-family="'{}'""#, Escaped(face.name())));
            Run { text, level: run[0].level, width, attributes: family.unwrap_or_default() }
        }));
    }
    Some(runs)
}
