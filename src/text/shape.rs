//! Shaping one line: runs of one direction, then of one script, then of one face.

use std::collections::BTreeSet;
use std::ops::Range;

use fontdb::Style;
use harfrust::{Buffer, Direction, Script, ShapeOptions, ShaperFont};
use kurbo::Vec2;
use skrifa::Font;
use unicode_bidi::{Level, ParagraphBidiInfo};
use unicode_properties::{EmojiStatus, UnicodeEmoji};
use unicode_segmentation::UnicodeSegmentation;

use super::face::GlyphKind;
use super::{Face, Fonts, TextStyle};
use crate::{Error, Result};

pub const SOFT_HYPHEN: char = '\u{ad}';
/// The variation selectors that ask for a character as text, and as an emoji.
const AS_TEXT: char = '\u{fe0e}';
const AS_EMOJI: char = '\u{fe0f}';

/// A line whose baseline starts at the origin. Its bytes are counted in its paragraph.
#[derive(Default)]
pub struct ShapedLine<'a> {
    pub bytes: Range<usize>,
    /// From left to right.
    pub clusters: Vec<Cluster<'a>>,
    pub missing: BTreeSet<char>,
}

/// Characters and glyphs that cannot be divided, such as a ligature or a letter with its accents.
pub struct Cluster<'a> {
    pub bytes: Range<usize>,
    pub level: Level,
    pub face: &'a Face,
    /// Each with its offset from the cluster's left.
    pub glyphs: Vec<(u32, Vec2)>,
    pub advance: f64,
    is_whole: bool,
}

/// A stretch of a paragraph in one direction and script.
#[derive(Clone)]
struct Run<'t> {
    paragraph: &'t str,
    bytes: Range<usize>,
    level: Level,
    script: Script,
    /// Where there is a soft hyphen that shows, since the line is broken after it.
    hyphen: Option<usize>,
}

pub struct Shaper<'a, 's> {
    fonts: &'a Fonts,
    style: &'s TextStyle,
    pub primary: &'a Face,
}

impl<'a, 's> Shaper<'a, 's> {
    pub fn new(fonts: &'a Fonts, style: &'s TextStyle) -> Self {
        Self { fonts, style, primary: fonts.select(&style.families, style.attributes) }
    }

    pub fn shape_line(
        &self,
        paragraph: &ParagraphBidiInfo<'_>,
        bytes: Range<usize>,
    ) -> Result<ShapedLine<'a>> {
        let mut line = ShapedLine { bytes: bytes.clone(), ..Default::default() };
        for run in runs_from_left(paragraph, bytes) {
            for (run, face) in self.split_off_emoji(run) {
                self.set(&run, &[face], &mut line)?;
            }
        }
        Ok(line)
    }

    /// The primary face's ascent, descent and gap between lines, none of them negative.
    pub fn line_metrics(&self) -> [f64; 3] {
        let font = self.instance(self.primary);
        let scale = self.style.size / f64::from(font.units_per_em());
        let line = font.metrics().h_line().unwrap_or_default();
        [line.ascender, line.descender, line.line_gap].map(|units| scale * units.to_f64().abs())
    }

    /// The face, at the style's weight and slant if it is variable.
    pub fn instance(&self, face: &Face) -> Font {
        let attributes = self.style.attributes;
        let italic = f32::from(attributes.style == Style::Italic);
        let axes = [("wght", attributes.weight.into()), ("ital", italic), ("slnt", -12.0 * italic)];
        let (_, font) = face.load().expect("only readable faces are chosen");
        match font.axes().is_empty() {
            true => font.clone(),
            false => font.instance_builder().variations(axes).build(),
        }
    }

    /// Parts of `run` from the left, each with the face to try first. Emoji go to a colour font
    /// even if the primary one has them in outline.
    fn split_off_emoji<'t>(&self, run: Run<'t>) -> Vec<(Run<'t>, &'a Face)> {
        let text = &run.paragraph[run.bytes.clone()];
        if self.style.requires_outlines || !text.chars().any(asks_for_emoji) {
            return vec![(run, self.primary)];
        }
        let mut parts: Vec<(Run<'t>, &Face)> = Vec::new();
        for (offset, grapheme) in text.grapheme_indices(true) {
            let is_emoji = grapheme.chars().any(asks_for_emoji) && !grapheme.contains(AS_TEXT);
            let base = grapheme.chars().next().filter(|_| is_emoji);
            let face = base.and_then(|base| self.find(|face| face.has(base) && face.is_color()));
            let (face, start) = (face.unwrap_or(self.primary), run.bytes.start + offset);
            let bytes = start..start + grapheme.len();
            match parts.last_mut() {
                Some((last, last_face)) if *last_face == face => last.bytes.end = bytes.end,
                _ => parts.push((Run { bytes, ..run.clone() }, face)),
            }
        }
        if run.level.is_rtl() {
            parts.reverse();
        }
        parts
    }

    /// Sets `run` in the last of `faces`, and what that lacks in further ones. Going by the
    /// shaper's result keeps the accents, spaces and joiners that it can make up by itself.
    fn set(&self, run: &Run<'_>, faces: &[&'a Face], line: &mut ShapedLine<'a>) -> Result<()> {
        let face = faces[faces.len() - 1];
        let mut clusters = self.clusters(run, face)?.into_iter().peekable();
        while let Some(first) = clusters.next() {
            if first.is_whole {
                line.clusters.push(first);
                continue;
            }
            let (mut gap, mut lacking) =
                (Run { bytes: first.bytes.clone(), ..run.clone() }, BTreeSet::new());
            let rest = std::iter::from_fn(|| clusters.next_if(|cluster| !cluster.is_whole));
            for Cluster { bytes, .. } in std::iter::once(first).chain(rest) {
                gap.bytes = gap.bytes.start.min(bytes.start)..gap.bytes.end.max(bytes.end);
                let mut characters = run.paragraph[bytes].chars();
                lacking.extend(
                    characters.clone().find(|&c| !face.has(c)).or_else(|| characters.next()),
                );
            }
            let fall_back = |&c: &char| self.find(|face| face.has(c) && !faces.contains(&face));
            if let Some(next) = lacking.iter().find_map(fall_back) {
                self.set(&gap, &[faces, &[next]].concat(), line)?;
            } else {
                let with_box = self.find(|face| self.can_draw(face, 0)).unwrap_or(self.primary);
                line.clusters.extend(self.clusters(&gap, with_box)?);
                line.missing.extend(lacking);
            }
        }
        Ok(())
    }

    fn find(&self, fits: impl Fn(&Face) -> bool) -> Option<&'a Face> {
        if fits(self.primary) {
            return Some(self.primary);
        }
        self.fonts.fall_back(&self.style.families, self.style.attributes, fits)
    }

    fn can_draw(&self, face: &Face, glyph: u32) -> bool {
        match face.glyph_kind(glyph) {
            GlyphKind::Outlined => true,
            GlyphKind::OnlyColor => !self.style.requires_outlines,
            GlyphKind::Unreadable => false,
        }
    }

    /// From left to right. A glyph that cannot be drawn becomes glyph 0, the box.
    fn clusters(&self, run: &Run<'_>, face: &'a Face) -> Result<Vec<Cluster<'a>>> {
        let (font, mut buffer) = (self.instance(face), run.to_buffer());
        let scale = self.style.size / f64::from(font.units_per_em());
        harfrust::shape(&ShaperFont::new(&font), &mut buffer, ShapeOptions::new())
            .map_err(|error| Error::InvalidFont(format!("shaping failed: {error}")))?;

        let shaped = Vec::from_iter(buffer.glyph_infos().iter().zip(buffer.glyph_positions()));
        let mut clusters = Vec::new();
        for shaped in shaped.chunk_by(|a, b| a.0.cluster == b.0.cluster) {
            let bytes = run.bytes.start + shaped[0].0.cluster as usize..run.bytes.end;
            let (mut glyphs, mut advance) = (Vec::new(), 0.0);
            for (info, position) in shaped {
                let id = if self.can_draw(face, info.glyph_id) { info.glyph_id } else { 0 };
                let offset = Vec2::new(position.x_offset.into(), -f64::from(position.y_offset));
                glyphs.push((id, Vec2::new(advance, 0.0) + scale * offset));
                advance += scale * f64::from(position.x_advance);
            }
            let is_whole = glyphs.iter().all(|&(id, _)| id != 0);
            clusters.push(Cluster { bytes, level: run.level, face, glyphs, advance, is_whole });
        }
        // Each ends where the next in reading order starts.
        for right in 1..clusters.len() {
            let (earlier, later) =
                if run.level.is_rtl() { (right, right - 1) } else { (right - 1, right) };
            clusters[earlier].bytes.end = clusters[later].bytes.start;
        }
        Ok(clusters)
    }
}

impl Run<'_> {
    fn to_buffer(&self) -> Buffer {
        let mut buffer = Buffer::new();
        let hyphen = self.hyphen.filter(|hyphen| self.bytes.contains(hyphen));
        buffer.push_str(&self.paragraph[self.bytes.start..hyphen.unwrap_or(self.bytes.end)]);
        if let Some(hyphen) = hyphen {
            buffer.push('-'.into(), (hyphen - self.bytes.start) as u32);
        }
        // Arabic letters join across a change of face, and across a break within a word.
        buffer.set_pre_context(&self.paragraph[..self.bytes.start]);
        buffer.set_post_context(&self.paragraph[self.bytes.end..]);
        buffer.set_script(Some(self.script));
        buffer.set_direction(match self.level.is_rtl() {
            true => Direction::RightToLeft,
            false => Direction::LeftToRight,
        });
        buffer
    }
}

fn asks_for_emoji(character: char) -> bool {
    use EmojiStatus::*;
    !character.is_ascii()
        && (character == AS_EMOJI
            || matches!(
                character.emoji_status(),
                EmojiPresentation
                    | EmojiPresentationAndModifierBase
                    | EmojiPresentationAndEmojiComponent
                    | EmojiPresentationAndModifierAndEmojiComponent
            ))
}

fn runs_from_left<'t>(paragraph: &ParagraphBidiInfo<'t>, line: Range<usize>) -> Vec<Run<'t>> {
    if line.is_empty() {
        return Vec::new();
    }
    // `visual_runs` copies all the levels that it has, so it gets only the line's.
    let part = ParagraphBidiInfo {
        text: &paragraph.text[line.clone()],
        original_classes: paragraph.original_classes[line.clone()].to_vec(),
        levels: paragraph.levels[line.clone()].to_vec(),
        ..*paragraph
    };
    let is_hyphenated = line.end < paragraph.text.len() && part.text.ends_with(SOFT_HYPHEN);
    let hyphen = is_hyphenated.then(|| line.end - SOFT_HYPHEN.len_utf8());
    let (levels, ranges) = part.visual_runs(0..line.len());
    let split = |bytes: Range<usize>| {
        let (level, bytes) =
            (levels[bytes.start], line.start + bytes.start..line.start + bytes.end);
        let script = Script::COMMON;
        let mut runs =
            split_by_script(Run { paragraph: paragraph.text, bytes, level, script, hyphen });
        if level.is_rtl() {
            runs.reverse();
        }
        runs
    };
    ranges.into_iter().flat_map(split).collect()
}

/// Digits, punctuation and marks have no script of their own, and stay with what they follow.
fn split_by_script(mut rest: Run<'_>) -> Vec<Run<'_>> {
    let (mut runs, start) = (Vec::new(), rest.bytes.start);
    for (offset, character) in rest.paragraph[rest.bytes.clone()].char_indices() {
        let script = harfrust::unicode::script(character.into());
        if [rest.script, Script::COMMON, Script::INHERITED, Script::UNKNOWN].contains(&script) {
            continue;
        }
        if rest.script != Script::COMMON {
            runs.push(Run { bytes: rest.bytes.start..start + offset, ..rest.clone() });
            rest.bytes.start = start + offset;
        }
        rest.script = script;
    }
    runs.push(rest);
    runs
}
