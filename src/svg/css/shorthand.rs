//! Properties that set several others.

use cssparser::Parser;

use super::property::{BORDER_STYLES, FONT_STRETCHES};
use super::value::{keyword, skip_component};
use super::{Context, Property, color, compute, parse_all};

#[derive(Clone, Copy, PartialEq)]
pub enum Shorthand {
    Background,
    Border,
    Font,
    Margin,
    Marker,
    Padding,
}

impl Shorthand {
    /// `name` is in lower case.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "background" => Self::Background,
            "border" => Self::Border,
            "font" => Self::Font,
            "margin" => Self::Margin,
            "marker" => Self::Marker,
            "padding" => Self::Padding,
            _ => return None,
        })
    }

    pub fn longhands(self) -> &'static [Property] {
        use Property::*;
        match self {
            Self::Background => &[BackgroundColor, BackgroundImage],
            Self::Border => &[BorderWidth, BorderStyle, BorderColor],
            Self::Font => &[
                FontStyle,
                FontVariant,
                FontWeight,
                FontStretch,
                FontSize,
                LineHeight,
                FontFamily,
                FontKerning,
            ],
            Self::Margin => &[MarginTop, MarginRight, MarginBottom, MarginLeft],
            Self::Marker => &[MarkerStart, MarkerMid, MarkerEnd],
            Self::Padding => &[PaddingTop, PaddingRight, PaddingBottom, PaddingLeft],
        }
    }

    /// The text of each of its longhands, or `None` if `text` cannot be read.
    pub fn expand<'a>(self, text: &'a str, context: &Context) -> Option<Vec<&'a str>> {
        let parts = components(text);
        let is_color = |part| parse_all(part, |input| color::parse(input, context)).is_some();
        let values = match (self, parts.as_slice()) {
            (_, []) => return None,
            (Self::Marker, _) => vec![text; 3],
            (Self::Margin | Self::Padding, &[all]) => vec![all; 4],
            (Self::Margin | Self::Padding, &[y, x]) => vec![y, x, y, x],
            (Self::Margin | Self::Padding, &[top, x, bottom]) => vec![top, x, bottom, x],
            (Self::Margin | Self::Padding, [_, _, _, _]) => parts,
            (Self::Margin | Self::Padding, _) => return None,
            (Self::Background, _) => {
                let (colors, others): (Vec<&str>, Vec<&str>) =
                    parts.iter().copied().partition(|&it| is_color(it));
                let image = others.into_iter().find(|part| part.ends_with(')'));
                vec![colors.last().copied().unwrap_or("transparent"), image.unwrap_or("none")]
            }
            (Self::Border, _) => {
                let mut values = vec!["medium", "none", "currentColor"];
                for &part in &parts {
                    let slot = if is_among(part, BORDER_STYLES) {
                        1
                    } else {
                        2 * usize::from(is_color(part))
                    };
                    values[slot] = part;
                }
                values
            }
            (Self::Font, _) => font(text, &parts)?,
        };
        let mut pairs = self.longhands().iter().zip(&values);
        pairs
            .all(|(&property, value)| compute(property, value, context).is_some())
            .then_some(values)
    }
}

fn font<'a>(text: &'a str, mut parts: &[&'a str]) -> Option<Vec<&'a str>> {
    let mut values = vec!["normal"; Shorthand::Font.longhands().len()];
    let is_number = |part: &str| part.parse::<f32>().is_ok();
    // A bare number is the weight if a size follows it, and else the size.
    let is_size = |part: &str| part.starts_with(|c: char| c.is_ascii_digit() || c == '.');
    let size = loop {
        let (&part, rest) = parts.split_first()?;
        parts = rest;
        let slot = match part {
            _ if is_among(part, "normal") => continue,
            _ if is_among(part, "italic oblique") => 0,
            _ if is_among(part, "small-caps") => 1,
            _ if is_among(part, "bold bolder lighter") => 2,
            _ if is_among(part, FONT_STRETCHES) => 3,
            _ if is_number(part) && (part.ends_with("00") || is_size(rest.first()?)) => 2,
            _ => break part,
        };
        values[slot] = part;
    };
    values[4] = size;
    if let ["/", height, rest @ ..] = parts {
        (values[5], parts) = (height, rest);
    }
    values[6] = &text[parts.first()?.as_ptr().addr() - text.as_ptr().addr()..];
    Some(values)
}

fn is_among(part: &str, keywords: &'static str) -> bool {
    parse_all(part, |input| keyword(input, keywords)).is_some()
}

fn components(text: &str) -> Vec<&str> {
    let (mut input, mut parts) = (Parser::new(text), Vec::new());
    while !input.is_exhausted() {
        input.skip_whitespace();
        let start = input.position();
        skip_component(&mut input);
        parts.push(input.slice_from(start));
    }
    parts
}
