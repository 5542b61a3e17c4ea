//! Shaping one line: runs of one direction, then of one script, then of one face.

use std::collections::BTreeSet;
use std::ops::Range;

use fontdb::Style;
use harfrust::{Buffer, Direction, Script, ShapeOptions, ShaperFont};
use kurbo::{Affine, BezPath, Vec2};
use unicode_bidi::ParagraphBidiInfo;

use super::glyphs::Outliner;
use super::{Face, Fonts, Glyph, TextStyle};
use crate::{Error, Result};

/// A line whose baseline starts at the origin.
#[derive(Default)]
pub struct Line {
    pub outline: BezPath,
    pub advance: f64,
    pub missing: BTreeSet<char>,
}

/// A stretch of a line in one direction and script.
#[derive(Clone)]
struct Run<'t> {
    line: &'t str,
    bytes: Range<usize>,
    is_rtl: bool,
    script: Script,
}

/// Characters and glyphs that cannot be divided, such as a ligature or a letter with its accents.
struct Cluster {
    bytes: Range<usize>,
    outline: BezPath,
    advance: f64,
    is_whole: bool,
}

pub struct Shaper<'a> {
    fonts: &'a Fonts,
    style: &'a TextStyle,
    primary: &'a Face,
}

impl<'a> Shaper<'a> {
    pub fn new(fonts: &'a Fonts, style: &'a TextStyle) -> Self {
        Self { fonts, style, primary: fonts.select(&style.families, style.look) }
    }

    pub fn primary(&self) -> Outliner {
        self.outliner(self.primary)
    }

    pub fn shape_line(&self, text: &str) -> Result<Line> {
        let mut line = Line::default();
        for run in runs_from_left(text) {
            self.set(&run, &[self.primary], &mut line)?;
        }
        Ok(line)
    }

    /// Sets `run` in the last of `faces`, and what that lacks in further ones. Going by the
    /// shaper's result keeps the accents, spaces and joiners that it can make up by itself.
    fn set(&self, run: &Run<'_>, faces: &[&Face], line: &mut Line) -> Result<()> {
        let face = faces[faces.len() - 1];
        for clusters in self.clusters(run, face)?.chunk_by(|a, b| a.is_whole == b.is_whole) {
            let (first, last) = (&clusters[0], &clusters[clusters.len() - 1]);
            if first.is_whole {
                line.extend(clusters);
                continue;
            }
            let bytes =
                first.bytes.start.min(last.bytes.start)..first.bytes.end.max(last.bytes.end);
            let gap = Run { bytes, ..run.clone() };
            let lacking = BTreeSet::from_iter(clusters.iter().filter_map(|cluster| {
                let mut characters = run.line[cluster.bytes.clone()].chars();
                characters.clone().find(|&c| !face.has(c)).or_else(|| characters.next())
            }));
            if let Some(next) = lacking.iter().find_map(|&c| self.fall_back(c, faces)) {
                self.set(&gap, &[faces, &[next]].concat(), line)?;
            } else {
                line.extend(&self.clusters(&gap, self.primary)?);
                line.missing.extend(lacking);
            }
        }
        Ok(())
    }

    fn fall_back(&self, character: char, tried: &[&Face]) -> Option<&'a Face> {
        self.fonts.fall_back(&self.style.families, self.style.look, |face| {
            face.has(character) && !tried.contains(&face)
        })
    }

    fn outliner(&self, face: &Face) -> Outliner {
        let look = self.style.look;
        let italic = f32::from(look.style == Style::Italic);
        let axes = [("wght", look.weight.into()), ("ital", italic), ("slnt", -12.0 * italic)];
        let (_, font) = face.load().expect("only readable faces are chosen");
        let font = match font.axes().is_empty() {
            true => font.clone(),
            false => font.instance_builder().variations(axes).build(),
        };
        Outliner::new(font, self.style.size)
    }

    /// From left to right.
    fn clusters(&self, run: &Run<'_>, face: &Face) -> Result<Vec<Cluster>> {
        let outliner = self.outliner(face);
        let mut buffer = run.to_buffer();
        harfrust::shape(&ShaperFont::new(outliner.font()), &mut buffer, ShapeOptions::new())
            .map_err(|error| Error::InvalidFont(format!("shaping failed: {error}")))?;

        let glyphs = Vec::from_iter(buffer.glyph_infos().iter().zip(buffer.glyph_positions()));
        let mut clusters = Vec::new();
        for glyphs in glyphs.chunk_by(|a, b| a.0.cluster == b.0.cluster) {
            let bytes = run.bytes.start + glyphs[0].0.cluster as usize..run.bytes.end;
            let (mut outline, mut advance, mut is_whole) = (BezPath::new(), 0.0, true);
            for (info, position) in glyphs {
                let offset = Vec2::new(position.x_offset.into(), -f64::from(position.y_offset));
                let origin = (Vec2::new(advance, 0.0) + outliner.scale * offset).to_point();
                is_whole &= outliner.append(Glyph::new(info.glyph_id, origin), &mut outline);
                is_whole &= info.glyph_id != 0;
                advance += outliner.scale * f64::from(position.x_advance);
            }
            clusters.push(Cluster { bytes, outline, advance, is_whole });
        }
        // Each ends where the next in reading order starts.
        for right in 1..clusters.len() {
            let (earlier, later) = if run.is_rtl { (right, right - 1) } else { (right - 1, right) };
            clusters[earlier].bytes.end = clusters[later].bytes.start;
        }
        Ok(clusters)
    }
}

impl Line {
    fn extend(&mut self, clusters: &[Cluster]) {
        for cluster in clusters {
            let shift = Affine::translate((self.advance, 0.0));
            self.outline.extend(cluster.outline.iter().map(|element| shift * element));
            self.advance += cluster.advance;
        }
    }
}

impl Run<'_> {
    fn to_buffer(&self) -> Buffer {
        let mut buffer = Buffer::new();
        buffer.push_str(&self.line[self.bytes.clone()]);
        // Arabic letters join across a change of face.
        buffer.set_pre_context(&self.line[..self.bytes.start]);
        buffer.set_post_context(&self.line[self.bytes.end..]);
        buffer.set_script(Some(self.script));
        buffer.set_direction(match self.is_rtl {
            true => Direction::RightToLeft,
            false => Direction::LeftToRight,
        });
        buffer
    }
}

/// The line's first letter sets its overall direction.
fn runs_from_left(line: &str) -> Vec<Run<'_>> {
    if line.is_empty() {
        return Vec::new();
    }
    let (levels, ranges) = ParagraphBidiInfo::new(line, None).visual_runs(0..line.len());
    let split = |bytes: Range<usize>| {
        let is_rtl = levels[bytes.start].is_rtl();
        let mut runs = split_by_script(Run { line, bytes, is_rtl, script: Script::COMMON });
        if is_rtl {
            runs.reverse();
        }
        runs
    };
    ranges.into_iter().flat_map(split).collect()
}

/// Digits, punctuation and marks have no script of their own, and stay with what they follow.
fn split_by_script(mut rest: Run<'_>) -> Vec<Run<'_>> {
    let (mut runs, start) = (Vec::new(), rest.bytes.start);
    for (offset, character) in rest.line[rest.bytes.clone()].char_indices() {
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
