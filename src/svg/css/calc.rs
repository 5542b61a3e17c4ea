//! Numbers with units, and `calc()` with the other mathematical functions.

use std::f64::consts::{E, PI, SQRT_2};
use std::fmt;

use cssparser::{Parser, Token, match_ignore_ascii_case};

use super::{Context, Parsed, parse_all, unexpected};

#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    None,
    Pixels,
    Percent,
    Degrees,
}

#[derive(Clone, Copy)]
pub struct Numeric {
    pub value: f64,
    pub unit: Unit,
}

impl fmt::Display for Numeric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let unit = match self.unit {
            Unit::None => "",
            Unit::Pixels => "px",
            Unit::Percent => "%",
            Unit::Degrees => "deg",
        };
        write!(f, "{}{unit}", self.value as f32)
    }
}

/// What a percentage of a length is taken of.
#[derive(Clone, Copy)]
pub enum Axis {
    Horizontal,
    Vertical,
    Diagonal,
    FontSize,
    Of(f64),
}

/// A computed length, whose percentage is left for layout.
#[derive(Clone, Copy, PartialEq)]
pub enum Length {
    Pixels(f64),
    Percent(f64),
}

impl Length {
    /// A bare number counts as pixels.
    pub fn parse(text: &str, context: &Context, axis: Axis) -> Option<Self> {
        let Numeric { value, unit } = parse_all(text, |it| Calc::new(context, axis).parse(it))?;
        match unit {
            Unit::None | Unit::Pixels => Some(Self::Pixels(value)),
            Unit::Percent => Some(Self::Percent(value)),
            Unit::Degrees => None,
        }
    }

    pub fn of(self, whole: f64) -> f64 {
        match self {
            Self::Pixels(pixels) => pixels,
            Self::Percent(percent) => whole * percent / 100.0,
        }
    }
}

pub struct Calc<'a> {
    context: &'a Context,
    axis: Axis,
    /// The components that a relative colour may name.
    channels: &'a [(&'a str, f64)],
}

impl<'a> Calc<'a> {
    pub fn new(context: &'a Context, axis: Axis) -> Self {
        Self { context, axis, channels: &[] }
    }

    pub fn with_channels(context: &'a Context, channels: &'a [(&'a str, f64)]) -> Self {
        Self { context, axis: Axis::Of(0.0), channels }
    }

    /// One literal or function. As CSS asks, NaN becomes 0 and an infinity the largest number.
    pub fn parse(&self, input: &mut Parser<'_>) -> Parsed<Numeric> {
        let Numeric { value, unit } = self.operand(input, false)?;
        let limit = f64::from(f32::MAX);
        Ok(Numeric { value: if value.is_nan() { 0.0 } else { value.clamp(-limit, limit) }, unit })
    }

    /// In pixels. Only 0 may lack a unit.
    pub fn length(&self, input: &mut Parser<'_>) -> Parsed<f64> {
        match self.parse(input)? {
            Numeric { value, unit: Unit::Pixels } | Numeric { value: value @ 0.0, .. } => Ok(value),
            Numeric { value, unit: Unit::Percent } => Ok(value * self.whole() / 100.0),
            _ => unexpected(),
        }
    }

    /// In radians. Only 0 may lack a unit.
    pub fn angle(&self, input: &mut Parser<'_>) -> Parsed<f64> {
        match self.parse(input)? {
            Numeric { value, unit: Unit::Degrees } | Numeric { value: value @ 0.0, .. } => {
                Ok(value.to_radians())
            }
            _ => unexpected(),
        }
    }

    /// A number, or a percentage of 1.
    pub fn number(&self, input: &mut Parser<'_>) -> Parsed<f64> {
        match self.parse(input)? {
            Numeric { value, unit: Unit::None } => Ok(value),
            Numeric { value, unit: Unit::Percent } => Ok(value / 100.0),
            _ => unexpected(),
        }
    }

    fn whole(&self) -> f64 {
        let viewport = || self.context.basis().viewport;
        match self.axis {
            Axis::Horizontal => viewport().width,
            Axis::Vertical => viewport().height,
            Axis::Diagonal => viewport().to_vec2().hypot() / SQRT_2,
            Axis::FontSize => self.context.basis().font_size,
            Axis::Of(whole) => whole,
        }
    }

    fn operand(&self, input: &mut Parser<'_>, is_nested: bool) -> Parsed<Numeric> {
        let (value, unit) = match input.next()?.clone() {
            Token::Number { value, .. } => (value.into(), Unit::None),
            Token::Percentage { unit_value, .. } => ((unit_value * 100.0).into(), Unit::Percent),
            Token::Dimension { value, unit, .. } => {
                let (scale, unit) = self.unit(&unit)?;
                (f64::from(value) * scale, unit)
            }
            Token::Ident(name) => {
                let constants = if is_nested { &CONSTANTS[..] } else { &[] };
                let mut named = self.channels.iter().chain(constants);
                match named.find(|(it, _)| it.eq_ignore_ascii_case(&name)) {
                    Some(&(_, value)) => (value, Unit::None),
                    None => return unexpected(),
                }
            }
            Token::ParenthesisBlock if is_nested => {
                return input.parse_nested_block(|input| self.sum(input));
            }
            Token::Function(name) => {
                return input.parse_nested_block(|input| self.function(&name, input));
            }
            _ => return unexpected(),
        };
        Ok(Numeric { value, unit })
    }

    fn unit(&self, name: &str) -> Parsed<(f64, Unit)> {
        let (dpi, page) = (self.context.media.dpi, self.context.media.page / 100.0);
        let basis = || self.context.basis();
        let pixels = match_ignore_ascii_case! { name,
            "deg" => return Ok((1.0, Unit::Degrees)),
            "grad" => return Ok((0.9, Unit::Degrees)),
            "rad" => return Ok((180.0 / PI, Unit::Degrees)),
            "turn" => return Ok((360.0, Unit::Degrees)),
            "px" => 1.0,
            "in" => dpi,
            "cm" => dpi / 2.54,
            "mm" => dpi / 25.4,
            "q" => dpi / 101.6,
            "pt" => dpi / 72.0,
            "pc" => dpi / 6.0,
            "em" => basis().font_size,
            // What CSS prescribes where the font is not measured.
            "ex" | "ch" => basis().font_size / 2.0,
            "rem" => basis().root_font_size,
            "vw" | "svw" | "lvw" | "dvw" => page.width,
            "vh" | "svh" | "lvh" | "dvh" => page.height,
            "vmin" => page.min_side(),
            "vmax" => page.max_side(),
            _ => return unexpected(),
        };
        Ok((pixels, Unit::Pixels))
    }

    fn sum(&self, input: &mut Parser<'_>) -> Parsed<Numeric> {
        let mut sum = self.product(input)?;
        while let Some(sign) = operator(input, ['+', '-']) {
            let mut terms = [sum, self.product(input)?];
            let unit = self.unify(&mut terms)?;
            let [a, b] = terms.map(|term| term.value);
            sum = Numeric { value: if sign == '+' { a + b } else { a - b }, unit };
        }
        Ok(sum)
    }

    fn product(&self, input: &mut Parser<'_>) -> Parsed<Numeric> {
        let mut product = self.operand(input, true)?;
        while let Some(sign) = operator(input, ['*', '/']) {
            let mut factors = [product, self.operand(input, true)?];
            let unit = match (sign, factors.map(|factor| factor.unit)) {
                (_, [unit, Unit::None]) | ('*', [Unit::None, unit]) => unit,
                ('/', _) => self.unify(&mut factors).map(|_| Unit::None)?,
                _ => return unexpected(),
            };
            let [a, b] = factors.map(|factor| factor.value);
            product = Numeric { value: if sign == '*' { a * b } else { a / b }, unit };
        }
        Ok(product)
    }

    /// Brings `terms` to one unit.
    fn unify(&self, terms: &mut [Numeric]) -> Parsed<Unit> {
        if terms.iter().any(|term| term.unit == Unit::Pixels) {
            for term in terms.iter_mut().filter(|term| term.unit == Unit::Percent) {
                *term = Numeric { value: term.value * self.whole() / 100.0, unit: Unit::Pixels };
            }
        }
        let unit = terms[0].unit;
        if terms.iter().all(|term| term.unit == unit) { Ok(unit) } else { unexpected() }
    }

    fn function(&self, name: &str, input: &mut Parser<'_>) -> Parsed<Numeric> {
        let name = name.to_ascii_lowercase();
        let round = input.try_parse(rounding).unwrap_or(|value| (value + 0.5).floor());
        let mut arguments = input.parse_comma_separated(|input| self.sum(input))?;
        let unit = self.unify(&mut arguments)?;
        let values = Vec::from_iter(arguments.iter().map(|argument| argument.value));
        let radians = |angle: f64| if unit == Unit::Degrees { angle.to_radians() } else { angle };
        let (value, unit) = match (name.as_str(), values.as_slice(), unit) {
            ("calc" | "-webkit-calc", &[a], _) => (a, unit),
            ("min", all, _) => (all.iter().copied().fold(f64::INFINITY, f64::min), unit),
            ("max", all, _) => (all.iter().copied().fold(f64::NEG_INFINITY, f64::max), unit),
            ("hypot", all, _) => (all.iter().copied().fold(0.0, f64::hypot), unit),
            ("clamp", &[least, a, most], _) => (a.min(most).max(least), unit),
            ("round", &[a], Unit::None) => (round(a), unit),
            ("round", &[a, step], _) => (round(a / step.abs()) * step.abs(), unit),
            ("mod", &[a, b], _) => (a - b * (a / b).floor(), unit),
            ("rem", &[a, b], _) => (a % b, unit),
            ("abs", &[a], _) => (a.abs(), unit),
            ("sign", &[a], _) => (if a == 0.0 { a } else { a.signum() }, Unit::None),
            ("sin", &[a], Unit::None | Unit::Degrees) => (radians(a).sin(), Unit::None),
            ("cos", &[a], Unit::None | Unit::Degrees) => (radians(a).cos(), Unit::None),
            ("tan", &[a], Unit::None | Unit::Degrees) => (radians(a).tan(), Unit::None),
            ("asin", &[a], Unit::None) => (a.asin().to_degrees(), Unit::Degrees),
            ("acos", &[a], Unit::None) => (a.acos().to_degrees(), Unit::Degrees),
            ("atan", &[a], Unit::None) => (a.atan().to_degrees(), Unit::Degrees),
            ("atan2", &[y, x], _) => (y.atan2(x).to_degrees(), Unit::Degrees),
            ("pow", &[a, b], Unit::None) => (a.powf(b), unit),
            ("sqrt", &[a], Unit::None) => (a.sqrt(), unit),
            ("exp", &[a], Unit::None) => (a.exp(), unit),
            ("log", &[a], Unit::None) => (a.ln(), unit),
            ("log", &[a, base], Unit::None) => (a.log(base), unit),
            _ => return unexpected(),
        };
        Ok(Numeric { value, unit })
    }
}

const CONSTANTS: [(&str, f64); 5] = [
    ("pi", PI),
    ("e", E),
    ("infinity", f64::INFINITY),
    ("-infinity", f64::NEG_INFINITY),
    ("nan", f64::NAN),
];

fn operator(input: &mut Parser<'_>, signs: [char; 2]) -> Option<char> {
    signs.into_iter().find(|&sign| input.try_parse(|input| input.expect_delim(sign)).is_ok())
}

fn rounding(input: &mut Parser<'_>) -> Parsed<fn(f64) -> f64> {
    let round: fn(f64) -> f64 = match_ignore_ascii_case! { input.expect_ident()?,
        "nearest" => |value| (value + 0.5).floor(),
        "up" => f64::ceil,
        "down" => f64::floor,
        "to-zero" => f64::trunc,
        _ => return unexpected(),
    };
    input.expect_comma()?;
    Ok(round)
}
