//! Stacking shaped lines about an anchor.

use std::collections::BTreeSet;

use kurbo::{Affine, BezPath, Point, Rect, Shape};
use skrifa::GlyphId;

use super::glyphs::{Outliner, check_size};
use super::shape::Shaper;
use super::{Align, Baseline, Fonts, Glyph, TextStyle};
use crate::{Error, Result};

/// The characters that Unicode says must end a line.
const LINE_BREAKS: [char; 7] = ['\n', '\u{b}', '\u{c}', '\r', '\u{85}', '\u{2028}', '\u{2029}'];

/// A shaped string. Its coordinates are scene units from its anchor, with y pointing down.
#[derive(Clone, Debug)]
pub struct Text {
    outline: BezPath,
    bounds: Rect,
    baseline: f64,
    missing: Vec<char>,
}

impl Text {
    /// The box to lay out with: as wide as the longest line, from the font's ascent on the first
    /// line to its descent on the last. Its height does not depend on the letters.
    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    /// The smallest box around what is drawn.
    pub fn ink_bounds(&self) -> Rect {
        self.outline.bounding_box()
    }

    /// The y of the first line's baseline.
    pub fn baseline(&self) -> f64 {
        self.baseline
    }

    /// The characters that no font has an outline for, each once. They are drawn as boxes.
    pub fn missing(&self) -> &[char] {
        &self.missing
    }

    /// The glyphs as one path, for clipping.
    pub fn outline(&self) -> &BezPath {
        &self.outline
    }

    pub(super) fn outline_at(&self, anchor: Point) -> BezPath {
        Affine::translate(anchor.to_vec2()) * &self.outline
    }
}

impl Fonts {
    /// Shapes `string` with kerning, ligatures and each script's rules, and takes what the style's
    /// font lacks from other fonts. Lines end only at line breaks, and a tab is a space.
    pub fn shape(&self, string: &str, style: &TextStyle) -> Result<Text> {
        check_size(style.size)?;
        let shaper = Shaper::new(self, style);
        let heights = Heights::of(&shaper.primary());
        let line_height = style.line_height.map_or(heights.line, |ratio| ratio * style.size);
        if !line_height.is_finite() {
            return Err(Error::NotFinite("line height"));
        }

        let string = string.replace("\r\n", "\n").replace('\t', " ");
        let lines: Vec<_> =
            string.split(LINE_BREAKS).map(|line| shaper.shape_line(line)).collect::<Result<_>>()?;

        let depth = (lines.len() - 1) as f64 * line_height;
        let baseline = match style.baseline {
            Baseline::Alphabetic => 0.0,
            Baseline::Top => heights.ascent,
            Baseline::Middle => (heights.capital - depth) / 2.0,
            Baseline::Bottom => -depth - heights.descent,
        };
        let left_of = |width: f64| match style.align {
            Align::Left => 0.0,
            Align::Center => -width / 2.0,
            Align::Right => -width,
        };

        let (mut outline, mut missing, mut width) = (BezPath::new(), BTreeSet::new(), 0.0_f64);
        for (index, line) in lines.into_iter().enumerate() {
            let start = (left_of(line.advance), baseline + index as f64 * line_height);
            outline.extend(Affine::translate(start) * line.outline);
            missing.extend(line.missing);
            width = width.max(line.advance);
        }
        let size = (width, heights.ascent + depth + heights.descent);
        let bounds = Rect::from_origin_size((left_of(width), baseline - heights.ascent), size);
        Ok(Text { outline, bounds, baseline, missing: missing.into_iter().collect() })
    }
}

/// A font's vertical measures in scene units, all positive.
struct Heights {
    ascent: f64,
    descent: f64,
    capital: f64,
    line: f64,
}

impl Heights {
    fn of(outliner: &Outliner) -> Self {
        let metrics = outliner.font().metrics();
        let line = metrics.h_line().unwrap_or_default();
        let [ascent, descent, gap] = [line.ascender, line.descender, line.line_gap]
            .map(|units| outliner.scale * units.to_f64().abs());
        // Older fonts, DejaVu among them, do not state the height of their capitals.
        let measure = |id: GlyphId| {
            let mut outline = BezPath::new();
            outliner.append(Glyph::new(id.to_u32(), Point::ZERO), &mut outline);
            -outline.bounding_box().y0
        };
        let capital = outliner.font().charmap().map_unicode('H').map_or(ascent - descent, measure);
        Self { ascent, descent, capital, line: ascent + descent + gap }
    }
}
