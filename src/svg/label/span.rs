//! The look of a stretch of text.

use std::fmt::Write;
use std::rc::Rc;

use kurbo::Point;

use super::block::border;
use crate::svg::css::{self, Length, Property, Style};
use crate::svg::xml::Escaped;
use crate::text::{Advance, FaceAttributes, Fonts, TextStyle};

/// How far Chromium slants a font that has no italic.
const SLANT: f64 = 0.25;
const RIGHT_TO_LEFT_MARK: &str = "\u{200f}";
const DECORATIONS: [&str; 3] = ["underline", "overline", "line-through"];

pub struct Span {
    pub style: Rc<Style>,
    pub font: TextStyle,
    /// The room that it and the spans around it take above and below the line's baseline.
    pub extent: [f64; 2],
    /// Of it and the spans around it, each with its own reach above and below.
    pub backgrounds: Vec<(String, [f64; 2])>,
    /// From the line's baseline down to its own.
    drop: f64,
    opacity: f64,
    decorations: [bool; 3],
    weight: u16,
    is_slanted: bool,
    /// After each letter, and after each word besides.
    spacing: [f64; 2],
}

impl Span {
    /// For the text of a block, which takes only decorations from what lies `outer` to it.
    pub fn of_block(style: &Rc<Style>, outer: Option<&Self>, fonts: &Fonts) -> Self {
        Self::new(style, outer, 0.0, fonts).0
    }

    pub fn within(style: &Rc<Style>, outer: &Self, fonts: &Fonts) -> Self {
        // Chromium's offsets.
        let drop = match style.get(Property::VerticalAlign) {
            Some("sub") => outer.style.font_size() / 5.0 + 1.0,
            Some("super") => -outer.style.font_size() / 3.0 - 1.0,
            _ => -style.length(Property::VerticalAlign).map_or(0.0, |it| it.of(style.font_size())),
        };
        let (span, reach) = Self::new(style, Some(outer), outer.drop + drop, fonts);
        let own = style.color(Property::BackgroundColor).map(|color| (color, reach));
        let opacity = style.own(Property::Opacity).and_then(|it| it.parse().ok()).unwrap_or(1.0);
        Self {
            extent: [0, 1].map(|side| span.extent[side].max(outer.extent[side])),
            backgrounds: outer.backgrounds.iter().cloned().chain(own).collect(),
            opacity: outer.opacity * opacity,
            ..span
        }
    }

    /// Also gives how far its font reaches above and below the line's baseline.
    fn new(style: &Rc<Style>, outer: Option<&Self>, drop: f64, fonts: &Fonts) -> (Self, [f64; 2]) {
        let (size, get) = (style.font_size(), |property| style.get(property).unwrap_or_default());
        let attributes = FaceAttributes {
            weight: weight(style),
            stretch: css::font_stretch(get(Property::FontStretch)),
            style: css::font_style(get(Property::FontStyle)),
        };
        let font =
            TextStyle::of_families(css::font_families(get(Property::FontFamily)), attributes, size);
        let metrics = fonts.metrics(&font);
        // Browsers round these, which moves a line by up to a pixel.
        let [ascent, descent, gap] = [metrics.ascent, metrics.descent, metrics.gap].map(f64::round);
        let height = match style.length(Property::LineHeight) {
            Some(Length::Pixels(factor)) if !get(Property::LineHeight).ends_with("px") => {
                factor * size
            }
            Some(height) => height.of(size),
            None => ascent + descent + gap,
        };
        let above = ascent + ((height - ascent - descent) / 2.0).floor();
        let decorations = [0, 1, 2].map(|index| {
            get(Property::TextDecoration).contains(DECORATIONS[index])
                || outer.is_some_and(|it| it.decorations[index])
        });
        let spacing = [Property::LetterSpacing, Property::WordSpacing];
        let span = Self {
            style: style.clone(),
            font,
            extent: [above - drop, height - above + drop],
            backgrounds: Vec::new(),
            drop,
            opacity: 1.0,
            decorations,
            weight: attributes.weight,
            is_slanted: metrics.lacks_slant,
            spacing: spacing.map(|it| style.length(it).map_or(0.0, |it| it.of(size))),
        };
        (span, [ascent - drop, descent + drop])
    }

    /// Whether it asks for room at its ends, which we do not give.
    pub fn has_insets(&self) -> bool {
        use Property::*;
        let is_set = |&it: &Property| self.style.length(it).is_some_and(|it| it.of(1.0) != 0.0);
        border(&self.style) > 0.0
            || [MarginLeft, MarginRight, PaddingLeft, PaddingRight].iter().any(is_set)
    }

    /// What is added to the width of a cluster.
    pub fn spacing(&self, cluster: &str) -> f64 {
        self.spacing[0] + if cluster == " " { self.spacing[1] } else { 0.0 }
    }

    /// A `text` element for a run that starts with the cluster `first`, on the line at `place`.
    pub fn draw(&self, text: &str, first: &Advance<'_>, place: Point) -> String {
        let (style, size) = (&self.style, self.style.font_size());
        let Some(color) = style.color(Property::Color).filter(|_| size > 0.0) else {
            return String::new();
        };
        let (x, y, slant) =
            (place.x, place.y + self.drop, if self.is_slanted { -SLANT } else { 0.0 });
        let mut xml = format!(r#"<text transform="matrix(1 0 {slant} 1 {x} {y})" fill="{color}""#);
        let numbers = [
            ("fill-opacity", self.opacity),
            ("font-size", size),
            ("font-weight", self.weight.into()),
            ("letter-spacing", self.spacing[0]),
            ("word-spacing", self.spacing[1]),
        ];
        numbers.iter().for_each(|(name, value)| _ = write!(xml, r#" {name}="{value}""#));

        // Lines under the text come from the font that is named, and usvg falls back by itself.
        let face = first.fallback.filter(|_| !self.decorations.contains(&true));
        let face = face.map(|face| format!("'{}'", face.name()));
        let family = face.as_deref().or(style.get(Property::FontFamily)).unwrap_or_default();
        let lines = DECORATIONS
            .iter()
            .zip(self.decorations)
            .filter_map(|(&it, is_set)| is_set.then_some(it));
        let lines = Vec::from_iter(lines).join(" ");
        let own = [("font-family", family), ("text-decoration", &lines)];
        let inherited = [Property::FontStyle, Property::FontStretch, Property::Visibility];
        let inherited = inherited.map(|it| (it.name(), style.get(it).unwrap_or_default()));
        for (name, value) in own.into_iter().chain(inherited).filter(|(_, value)| !value.is_empty())
        {
            _ = write!(xml, r#" {name}="{}""#, Escaped(value));
        }
        // usvg takes each text to read from left to right, which would move the spaces at its ends.
        let mark = if first.level.is_rtl() { RIGHT_TO_LEFT_MARK } else { "" };
        format!("{xml}>{mark}{}{mark}</text>", Escaped(text))
    }
}

fn weight(style: &Style) -> u16 {
    let declared = Vec::from_iter(style.ancestors().filter_map(|it| it.own(Property::FontWeight)));
    declared.into_iter().rfold(400, |outer, value| match (value, outer) {
        ("normal", _) | ("bolder", ..350) | ("lighter", 550..750) => 400,
        ("bold", _) | ("bolder", ..550) | ("lighter", 750..) => 700,
        ("bolder", _) => outer.max(900),
        ("lighter", _) => outer.min(100),
        _ => value.parse::<f32>().map_or(outer, |weight| weight.round() as u16),
    })
}
