//! Checking a property's value, and respelling it for usvg.

use std::borrow::Cow;
use std::fmt::Write;

use cssparser::{Parser, Token, serialize_string};
use svgtypes::{FilterValueListParser, FuncIRI, LengthListParser};

use super::calc::{Calc, Numeric, Unit};
use super::property::Grammar;
use super::{Axis, Context, Parsed, Property, Role, color, parse_all, take_keyword};
use super::{transform, unexpected};

/// `None` if `text` cannot be read. What usvg reads rightly as it stands is returned unchanged.
pub fn compute<'a>(property: Property, text: &'a str, context: &Context) -> Option<Cow<'a, str>> {
    let grammar = property.grammar();
    // A label inherits `line-height: 2em` as a length, so that is worked out where it is declared.
    if property.role() != Role::Label && is_legible(grammar, text, context) {
        return Some(text.into());
    }
    if let Grammar::Transform = grammar {
        return transform::is_valid(property, text, context).then_some(text.into());
    }
    parse_all(text, |input| respell(grammar, input, context)).map(Cow::Owned)
}

/// Most values take this way, which allocates nothing.
fn is_legible(grammar: Grammar, text: &str, context: &Context) -> bool {
    let is_among = |keywords: &str| keywords.split_ascii_whitespace().any(|it| it == text);
    let length = || text.parse::<svgtypes::Length>().ok().map(|length| length.number);
    let number = || text.parse::<svgtypes::Number>().ok().map(|number| number.0);
    let is_link = || text == "none" || FuncIRI::from_str(text).is_ok();
    match grammar {
        Grammar::Keywords(keywords) | Grammar::KeywordList(keywords) => is_among(keywords),
        Grammar::Color => is_legible_color(text, context),
        Grammar::Paint => text == "none" || is_legible_color(text, context) || is_link(),
        Grammar::Link => is_link(),
        Grammar::Filters => is_link() || !text.contains("url(") && is_legible_filter(text),
        Grammar::Fraction => number().is_some(),
        Grammar::Number(least, most, keywords) => {
            number().map_or_else(|| is_among(keywords), |it| (least..=most).contains(&it))
        }
        Grammar::Length(_, keywords) => length().is_some() || is_among(keywords),
        Grammar::Size(_, keywords) => length().map_or_else(|| is_among(keywords), |it| it >= 0.0),
        Grammar::Dashes => {
            let mut dashes = LengthListParser::from(text);
            text == "none"
                || !text.is_empty() && dashes.all(|it| it.is_ok_and(|it| it.number >= 0.0))
        }
        Grammar::Families => {
            !text.contains(['\\', '/'])
                && parse_all(text, families).is_some()
                && svgtypes::parse_font_families(text).is_ok()
        }
        Grammar::Any => !text.is_empty(),
        Grammar::PathData | Grammar::Transform => false,
    }
}

fn is_legible_color(text: &str, context: &Context) -> bool {
    let Ok(theirs) = text.parse::<svgtypes::Color>() else { return text == "currentColor" };
    // usvg takes some arguments that CSS does not, and others differently.
    !text.ends_with(')')
        || parse_all(text, |input| color::parse(input, context)).is_some_and(|ours| {
            let theirs = [theirs.red, theirs.green, theirs.blue, theirs.alpha];
            color::to_rgba8(ours).to_u8_array().iter().zip(theirs).all(|(a, b)| a.abs_diff(b) <= 1)
        })
}

fn is_legible_filter(text: &str) -> bool {
    text.ends_with(')') && FilterValueListParser::from(text).all(|function| function.is_ok())
}

fn respell(grammar: Grammar, input: &mut Parser<'_>, context: &Context) -> Parsed<String> {
    let keywords = match grammar {
        Grammar::Keywords(keywords)
        | Grammar::Number(.., keywords)
        | Grammar::Length(_, keywords)
        | Grammar::Size(_, keywords) => keywords,
        Grammar::Color => "currentColor",
        Grammar::Paint => "none currentColor context-fill context-stroke",
        Grammar::Link | Grammar::Filters | Grammar::Dashes | Grammar::PathData => "none",
        _ => "",
    };
    if let Ok(word) = input.try_parse(|input| keyword(input, keywords)) {
        return Ok(word.into());
    }
    let calc = Calc::new(context, Axis::Diagonal);
    match grammar {
        Grammar::KeywordList(keywords) => {
            words(input, |input| Ok(keyword(input, keywords)?.into()))
        }
        Grammar::Color => color::parse(input, context).map(color::to_hex),
        Grammar::Paint => match input.try_parse(url) {
            Ok(url) if input.is_exhausted() => Ok(url),
            Ok(url) if take_keyword(input, "none") => Ok(url + " none"),
            Ok(url) => Ok(format!("{url} {}", respell(Grammar::Color, input, context)?)),
            Err(_) => respell(Grammar::Color, input, context),
        },
        Grammar::Link => url(input),
        Grammar::Filters => {
            words(input, |input| input.try_parse(url).or_else(|_| filter(input, context)))
        }
        Grammar::Fraction => Ok((calc.number(input)? as f32).to_string()),
        Grammar::Number(least, most, _) => match within(input, &calc, least, most)? {
            number @ Numeric { unit: Unit::None, .. } => Ok(number.to_string()),
            _ => unexpected(),
        },
        Grammar::Length(axis, _) => length(input, &Calc::new(context, axis), f64::NEG_INFINITY),
        Grammar::Size(axis, _) => length(input, &Calc::new(context, axis), 0.0),
        Grammar::Dashes => words(input, |input| {
            let dash = length(input, &calc, 0.0);
            _ = input.try_parse(Parser::expect_comma);
            dash
        }),
        Grammar::Families => {
            // Quotes would make a generic family a name, but our fonts go by the name alone.
            let quote = |name: &String| format!("\"{}\"", name.replace(['"', '\\'], ""));
            Ok(Vec::from_iter(families(input)?.iter().map(quote)).join(","))
        }
        Grammar::PathData => {
            input.expect_function_matching("path")?;
            input.parse_nested_block(|input| Ok(input.expect_string()?.to_string()))
        }
        Grammar::Keywords(_) | Grammar::Transform | Grammar::Any => unexpected(),
    }
}

/// One of `keywords`, as it is spelled there.
pub fn keyword(input: &mut Parser<'_>, keywords: &'static str) -> Parsed<&'static str> {
    let word = input.expect_ident()?;
    let found = keywords.split_ascii_whitespace().find(|it| it.eq_ignore_ascii_case(word));
    found.map_or_else(unexpected, Ok)
}

/// One or more, with spaces between them.
fn words<'i>(
    input: &mut Parser<'i>,
    mut word: impl FnMut(&mut Parser<'i>) -> Parsed<String>,
) -> Parsed<String> {
    let mut all = word(input)?;
    while !input.is_exhausted() {
        _ = write!(all, " {}", word(input)?);
    }
    Ok(all)
}

/// A literal outside the range is an error, and the result of a function is clamped to it.
fn within(input: &mut Parser<'_>, calc: &Calc<'_>, least: f64, most: f64) -> Parsed<Numeric> {
    let start = input.position();
    let Numeric { value, unit } = calc.parse(input)?;
    let is_allowed = (least..=most).contains(&value) || input.slice_from(start).ends_with(')');
    if is_allowed { Ok(Numeric { value: value.clamp(least, most), unit }) } else { unexpected() }
}

fn length(input: &mut Parser<'_>, calc: &Calc<'_>, least: f64) -> Parsed<String> {
    match within(input, calc, least, f64::INFINITY)? {
        Numeric { unit: Unit::Degrees, .. } => unexpected(),
        length => Ok(length.to_string()),
    }
}

fn url(input: &mut Parser<'_>) -> Parsed<String> {
    Ok(spell_url(&input.expect_url()?))
}

fn spell_url(url: &str) -> String {
    let mut text = String::from("url(");
    if url.contains([' ', '(', ')', '"', '\'', '\\']) {
        _ = serialize_string(url, &mut text);
    } else {
        text += url;
    }
    text + ")"
}

fn filter(input: &mut Parser<'_>, context: &Context) -> Parsed<String> {
    let name = input.expect_function()?.to_ascii_lowercase();
    let calc = Calc::new(context, Axis::Diagonal);
    let argument = |input: &mut Parser<'_>| match input.try_parse(|input| calc.parse(input)) {
        Ok(number) => Ok(number.to_string()),
        Err(_) => respell(Grammar::Color, input, context),
    };
    let arguments = input.parse_nested_block(|input| match input.is_exhausted() {
        true => Ok(String::new()),
        false => words(input, argument),
    })?;
    let function = format!("{name}({arguments})");
    if is_legible_filter(&function) { Ok(function) } else { unexpected() }
}

pub fn families(input: &mut Parser<'_>) -> Parsed<Vec<String>> {
    input.parse_comma_separated(|input| match input.try_parse(Parser::expect_string_cloned) {
        Ok(name) => Ok(name.to_string()),
        Err(_) => words(input, |input| Ok(input.expect_ident()?.to_string())),
    })
}

/// The names in a computed `font-family`.
pub fn font_families(value: &str) -> Vec<String> {
    parse_all(value, families).unwrap_or_default()
}

/// A computed value with each of its URLs replaced.
pub fn map_urls<E>(
    value: &str,
    mut map: impl FnMut(&str) -> Result<String, E>,
) -> Result<String, E> {
    let (mut input, mut mapped) = (Parser::new(value), String::new());
    while !input.is_exhausted() {
        let start = input.position();
        if let Ok(url) = input.try_parse(Parser::expect_url) {
            mapped += if mapped.is_empty() { "" } else { " " };
            mapped += &spell_url(&map(&url)?);
        } else {
            skip_component(&mut input);
            mapped += input.slice_from(start);
        }
    }
    Ok(mapped)
}

/// Passes a token, or a function with its arguments.
pub fn skip_component(input: &mut Parser<'_>) {
    if let Ok(Token::Function(_) | Token::ParenthesisBlock) = input.next() {
        _ = input.parse_nested_block(|_| Parsed::Ok(()));
    }
}
