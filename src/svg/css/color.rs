//! Colours: those of CSS Color 4, relative ones, `color-mix()` and `light-dark()`.

use std::fmt::Write;

use cssparser::{Parser, Token, match_ignore_ascii_case};
use peniko::color::palette::css::{BLACK, WHITE};
use peniko::color::{ColorSpaceTag, DynamicColor, HueDirection, Rgba8, Srgb, parse_color};

use super::calc::{Calc, Numeric, Unit};
use super::{Context, Parsed, take_keyword, unexpected};

/// Chromium's, in a light scheme and in a dark one.
const SYSTEM_COLORS: [(&str, [&str; 2]); 11] = [
    ("canvas", ["#fff", "#121212"]),
    ("canvastext", ["#000", "#fff"]),
    ("linktext", ["#00e", "#9e9eff"]),
    ("graytext", ["#808080", "#808080"]),
    ("buttonface", ["#efefef", "#6b6b6b"]),
    ("buttontext", ["#000", "#fff"]),
    ("buttonborder", ["#000", "#fff"]),
    ("field", ["#fff", "#3b3b3b"]),
    ("fieldtext", ["#000", "#fff"]),
    ("window", ["#fff", "#121212"]),
    ("windowtext", ["#000", "#fff"]),
];

pub fn parse(input: &mut Parser<'_>, context: &Context) -> Parsed<DynamicColor> {
    match input.next()?.clone() {
        Token::Hash(digits) | Token::IDHash(digits) => absolute(&format!("#{digits}")),
        Token::Ident(name) if name.eq_ignore_ascii_case("currentcolor") => {
            Ok(context.basis().color)
        }
        Token::Ident(name) => {
            let system = SYSTEM_COLORS.iter().find(|(it, _)| it.eq_ignore_ascii_case(&name));
            absolute(system.map_or(&name, |(_, pair)| pair[usize::from(context.basis().is_dark)]))
        }
        Token::Function(name) => input.parse_nested_block(|input| {
            match_ignore_ascii_case! { &name,
                "light-dark" => {
                    let light = parse(input, context)?;
                    input.expect_comma()?;
                    let dark = parse(input, context)?;
                    Ok(if context.basis().is_dark { dark } else { light })
                },
                "color-mix" => mix(input, context),
                "contrast-color" => parse(input, context).map(contrasting),
                _ => from_components(&name.to_ascii_lowercase(), input, context),
            }
        }),
        _ => unexpected(),
    }
}

/// What lies outside sRGB is clipped to it, as Chromium does.
pub fn to_rgba8(color: DynamicColor) -> Rgba8 {
    color.to_alpha_color::<Srgb>().to_rgba8()
}

pub fn to_hex(color: DynamicColor) -> String {
    let Rgba8 { r, g, b, a } = to_rgba8(color);
    format!("#{r:02x}{g:02x}{b:02x}{a:02x}")
}

fn absolute(text: &str) -> Parsed<DynamicColor> {
    parse_color(text).or_else(|_| unexpected())
}

/// Works out the arguments, and leaves their ranges and syntax to the `color` crate.
fn from_components(name: &str, input: &mut Parser<'_>, context: &Context) -> Parsed<DynamicColor> {
    let origin = take_keyword(input, "from").then(|| parse(input, context)).transpose()?;
    let mut text = format!("{name}(");
    let (space, names) = match name {
        "rgb" | "rgba" => (ColorSpaceTag::Srgb, ["r", "g", "b"]),
        "hsl" | "hsla" => (ColorSpaceTag::Hsl, ["h", "s", "l"]),
        "hwb" => (ColorSpaceTag::Hwb, ["h", "w", "b"]),
        "lab" | "oklab" => (space(name)?, ["l", "a", "b"]),
        "lch" | "oklch" => (space(name)?, ["l", "c", "h"]),
        "color" => {
            let name = input.expect_ident()?.to_ascii_lowercase();
            text += &name;
            (space(&name)?, if name.starts_with("xyz") { ["x", "y", "z"] } else { ["r", "g", "b"] })
        }
        _ => return unexpected(),
    };
    let channels = origin.map(|origin| {
        let scale = if name.starts_with("rgb") { 255.0 } else { 1.0 };
        let [a, b, c, alpha] = origin.convert(space).components.map(f64::from);
        [(names[0], a * scale), (names[1], b * scale), (names[2], c * scale), ("alpha", alpha)]
    });
    let calc = Calc::with_channels(context, channels.as_ref().map_or(&[], |it| it));
    let mut units = Vec::new();
    while !input.is_exhausted() {
        if input.try_parse(Parser::expect_comma).is_ok() {
            text += ",";
        } else if input.try_parse(|input| input.expect_delim('/')).is_ok() {
            text += " /";
        } else if take_keyword(input, "none") {
            text += " none";
        } else {
            let Numeric { mut value, unit } = calc.parse(input)?;
            if space == ColorSpaceTag::Hsl && unit == Unit::Percent {
                value = value.clamp(0.0, 100.0);
            }
            _ = write!(text, " {}", Numeric { value, unit });
            units.push(unit);
        }
    }
    // With commas, `rgb()` takes all numbers or all percentages.
    if name.starts_with("rgb")
        && text.contains(',')
        && units.iter().take(3).any(|&it| it != units[0])
    {
        return unexpected();
    }

    if let Some([.., (_, alpha)]) = channels.filter(|_| !text.contains('/')) {
        _ = write!(text, " / {alpha}");
    }
    absolute(&(text + ")"))
}

fn space(name: &str) -> Parsed<ColorSpaceTag> {
    match name {
        "hsl" => Ok(ColorSpaceTag::Hsl),
        "hwb" => Ok(ColorSpaceTag::Hwb),
        "rec2020" => Ok(ColorSpaceTag::Rec2020),
        _ => name.parse().or_else(|_| unexpected()),
    }
}

fn mix(input: &mut Parser<'_>, context: &Context) -> Parsed<DynamicColor> {
    let (mut within, mut direction) = (ColorSpaceTag::Oklab, HueDirection::Shorter);
    if take_keyword(input, "in") {
        within = space(&input.expect_ident()?.to_ascii_lowercase())?;
        if let Ok(way) = input.try_parse(Parser::expect_ident_cloned) {
            direction = match_ignore_ascii_case! { &way,
                "shorter" => HueDirection::Shorter,
                "longer" => HueDirection::Longer,
                "increasing" => HueDirection::Increasing,
                "decreasing" => HueDirection::Decreasing,
                _ => return unexpected(),
            };
            input.expect_ident_matching("hue")?;
        }
        input.expect_comma()?;
    }
    let parts = input.parse_comma_separated(|input| {
        let before = input.try_parse(|input| share(input, context)).ok();
        let color = parse(input, context)?;
        Ok((color, before.or_else(|| input.try_parse(|input| share(input, context)).ok())))
    })?;
    let [(first, a), (second, b)] = parts[..] else { return unexpected() };
    let (a, b) = (a.or(b.map(|b| 1.0 - b)).unwrap_or(0.5), b.or(a.map(|a| 1.0 - a)).unwrap_or(0.5));
    let progress = if a + b > 0.0 { b / (a + b) } else { 0.5 };
    Ok(first.interpolate(second, within, direction).eval(progress).multiply_alpha((a + b).min(1.0)))
}

fn share(input: &mut Parser<'_>, context: &Context) -> Parsed<f32> {
    match Calc::with_channels(context, &[]).parse(input)? {
        Numeric { value: value @ 0.0..=100.0, unit: Unit::Percent } => Ok(value as f32 / 100.0),
        _ => unexpected(),
    }
}

/// Black or white, whichever has the greater WCAG contrast with `color`.
fn contrasting(color: DynamicColor) -> DynamicColor {
    let level = color.relative_luminance() + 0.05;
    DynamicColor::from_alpha_color(if level / 0.05 > 1.05 / level { BLACK } else { WHITE })
}
