//! The conditions of `@media` and `@supports`, for a screen that nobody touches.

use std::cmp::Ordering;

use cssparser::{Parser, Token, match_ignore_ascii_case};

use super::calc::Calc;
use super::selector::{Namespaces, Selectors};
use super::{Axis, Context, Declaration, Media, Parsed, take_keyword, take_rest, unexpected};

/// `None` is unknown, which stays so under `not` and is false in the end.
type Truth = Option<bool>;

/// Whether any of a list of media queries holds.
pub fn matches_media(input: &mut Parser<'_>, media: Media) -> bool {
    input.is_exhausted()
        || input.parse_comma_separated_ignoring_errors(|it| query(it, media)).contains(&Some(true))
}

fn query(input: &mut Parser<'_>, media: Media) -> Parsed<Truth> {
    let feature = |input: &mut Parser<'_>| feature(input, media);
    if let Ok(truth) = input.try_parse(|input| condition(input, &feature)) {
        return Ok(truth);
    }
    let is_negated = !take_keyword(input, "only") && take_keyword(input, "not");
    let kind = input.expect_ident()?.to_ascii_lowercase();
    let rest = if take_keyword(input, "and") { condition(input, &feature)? } else { Some(true) };
    let truth = if matches!(kind.as_str(), "all" | "screen") { rest } else { Some(false) };
    Ok(truth.map(|truth| truth != is_negated))
}

/// Whether we read what `@supports` asks about. `@import` may give a bare declaration.
pub fn is_supported(input: &mut Parser<'_>, media: Media) -> bool {
    let declaration = |input: &mut Parser<'_>| {
        let (name, mut parsed) = (input.expect_ident_cloned()?, Vec::new());
        input.expect_colon()?;
        Declaration::parse(&name, input, media, &mut parsed)?;
        Ok(!parsed.is_empty() && parsed.iter().all(Declaration::is_readable))
    };
    let truth = input.try_parse(declaration).map(Some).or_else(|_| condition(input, &declaration));
    take_rest(input).is_empty() && matches!(truth, Ok(Some(true)))
}

type Test<'a> = dyn Fn(&mut Parser<'_>) -> Parsed<bool> + 'a;

fn condition(input: &mut Parser<'_>, test: &Test<'_>) -> Parsed<Truth> {
    if take_keyword(input, "not") {
        return Ok(operand(input, test)?.map(|truth| !truth));
    }
    let mut operands = vec![operand(input, test)?];
    let mut deciding = false;
    for (word, decides) in [("and", false), ("or", true)] {
        while (operands.len() == 1 || deciding == decides) && take_keyword(input, word) {
            operands.push(operand(input, test)?);
            deciding = decides;
        }
    }
    Ok(match operands.contains(&Some(deciding)) {
        true => Some(deciding),
        false => (!operands.contains(&None)).then_some(!deciding),
    })
}

fn operand(input: &mut Parser<'_>, test: &Test<'_>) -> Parsed<Truth> {
    Ok(match input.next()?.clone() {
        Token::ParenthesisBlock => {
            let inner = input.parse_nested_block(|input| {
                let tested = input.try_parse(|input| input.parse_entirely(test));
                tested.map(Some).or_else(|_| condition(input, test))
            });
            inner.ok().flatten()
        }
        Token::Function(name) if name.eq_ignore_ascii_case("selector") => {
            let parse =
                |input: &mut Parser<'_>| Selectors::parse(input, &Namespaces::default(), None);
            Some(input.parse_nested_block(parse).is_ok())
        }
        Token::Function(_) => None,
        _ => return unexpected(),
    })
}

/// `name`, `name: value`, or a comparison such as `100px < width <= 200px`.
fn feature(input: &mut Parser<'_>, media: Media) -> Parsed<bool> {
    let before = input.try_parse(|input| Parsed::Ok((quantity(input, media)?, comparison(input)?)));
    let name = input.expect_ident()?.to_ascii_lowercase();
    let name = name.trim_start_matches("-webkit-");
    if let Some(actual) = discrete(name, media) {
        return match input.try_parse(Parser::expect_colon) {
            Ok(()) => Ok(input.expect_ident()?.eq_ignore_ascii_case(actual)),
            Err(_) => Ok(!matches!(actual, "none" | "no-preference")),
        };
    }
    let (name, allowed) = match name.split_once('-') {
        Some(("min", name)) => (name, [Ordering::Greater, Ordering::Equal]),
        Some(("max", name)) => (name, [Ordering::Less, Ordering::Equal]),
        _ => (name, [Ordering::Equal; 2]),
    };
    let actual = match name.trim_start_matches("device-") {
        "width" => media.page.width,
        "height" => media.page.height,
        "aspect-ratio" => media.page.width / media.page.height,
        "resolution" | "pixel-ratio" => 1.0,
        "color" => 8.0,
        "monochrome" | "color-index" | "grid" => 0.0,
        _ => return unexpected(),
    };
    let holds = |a: f64, allowed: [Ordering; 2], b: f64| allowed.contains(&a.total_cmp(&b));
    let before = before.ok().map(|(value, allowed)| holds(value, allowed, actual));
    if input.is_exhausted() {
        return Ok(before.unwrap_or(actual != 0.0));
    }
    let allowed =
        input.try_parse(Parser::expect_colon).map(|()| allowed).or_else(|_| comparison(input))?;
    Ok(holds(actual, allowed, quantity(input, media)?) && before.unwrap_or(true))
}

fn discrete(name: &str, media: Media) -> Option<&'static str> {
    Some(match name {
        "prefers-color-scheme" if media.prefers_dark => "dark",
        "prefers-color-scheme" => "light",
        "orientation" if media.page.width > media.page.height => "landscape",
        "orientation" => "portrait",
        "prefers-contrast" | "prefers-reduced-motion" | "prefers-reduced-transparency" => {
            "no-preference"
        }
        "forced-colors" | "inverted-colors" | "scripting" => "none",
        "hover" | "any-hover" => "hover",
        "pointer" | "any-pointer" => "fine",
        "color-gamut" => "srgb",
        "dynamic-range" => "standard",
        _ => return None,
    })
}

/// The orders that satisfy it.
fn comparison(input: &mut Parser<'_>) -> Parsed<[Ordering; 2]> {
    let order = match input.next()? {
        Token::Delim('<') => Ordering::Less,
        Token::Delim('>') => Ordering::Greater,
        Token::Delim('=') => return Ok([Ordering::Equal; 2]),
        _ => return unexpected(),
    };
    Ok([
        order,
        input.try_parse(|input| input.expect_delim('=')).map_or(order, |()| Ordering::Equal),
    ])
}

/// A length, a ratio or a resolution.
fn quantity(input: &mut Parser<'_>, media: Media) -> Parsed<f64> {
    let context = Context::initial(media);
    if let Ok(number) = input.try_parse(|input| Calc::new(&context, Axis::Of(0.0)).parse(input)) {
        let is_ratio = input.try_parse(|input| input.expect_delim('/')).is_ok();
        return Ok(number.value / if is_ratio { input.expect_number()?.into() } else { 1.0 });
    }
    let Token::Dimension { value, unit, .. } = input.next()? else { return unexpected() };
    let per_pixel = match_ignore_ascii_case! { unit,
        "dppx" | "x" => 1.0,
        "dpi" => 96.0,
        "dpcm" => 96.0 / 2.54,
        _ => return unexpected(),
    };
    Ok(f64::from(*value) / per_pixel)
}
