//! `@font-face` rules.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use cssparser::{Parser, UnicodeRange};
use fontdb::{Stretch, Style};

use super::declaration::for_each_declaration;
use super::value::{families, keyword};
use super::{Parsed, take_rest};
use crate::text::Descriptors;

/// Those that a browser would not even ask for.
const DEAD_FORMATS: [&str; 2] = ["embedded-opentype", "svg"];

pub struct FontFace {
    pub descriptors: Descriptors,
    /// In the order of preference.
    pub sources: Vec<FontSource>,
    /// The file that holds the rule, unless that is the drawing.
    pub referrer: Option<PathBuf>,
}

pub enum FontSource {
    Url(String),
    Local(String),
}

impl FontFace {
    pub(super) fn parse(input: &mut Parser<'_>, referrer: Option<&Path>) -> Self {
        let (mut face, mut sources) = (Descriptors::default(), Vec::new());
        for_each_declaration(input, |name, input| {
            match name.to_ascii_lowercase().as_str() {
                "font-family" => face.family = families(input)?.swap_remove(0),
                "src" => {
                    let listed = input.parse_comma_separated_ignoring_errors(source);
                    sources = listed.into_iter().flatten().collect();
                }
                "font-weight" => face.weights = weights(input)?,
                "font-style" => {
                    face.style = font_style(keyword(input, "normal italic oblique")?);
                }
                "font-stretch" => face.stretch = font_stretch(take_rest(input)),
                "unicode-range" => {
                    let ranges =
                        input.parse_comma_separated(|it| Parsed::Ok(UnicodeRange::parse(it)?))?;
                    face.characters = Some(ranges.iter().map(|it| it.start..=it.end).collect());
                }
                _ => {}
            }
            Ok(())
        });
        Self { descriptors: face, sources, referrer: referrer.map(Path::to_owned) }
    }
}

fn source(input: &mut Parser<'_>) -> Parsed<Option<FontSource>> {
    if input.try_parse(|input| input.expect_function_matching("local")).is_ok() {
        return Ok(input.parse_nested_block(families)?.pop().map(FontSource::Local));
    }
    let url = input.expect_url()?;
    let hints = take_rest(input);
    let is_dead = hints.split(['(', ')', '"', '\'']).any(|word| DEAD_FORMATS.contains(&word));
    Ok((!is_dead).then(|| FontSource::Url(url.to_string())))
}

fn weights(input: &mut Parser<'_>) -> Parsed<RangeInclusive<u16>> {
    let mut weight = || match input.try_parse(|input| keyword(input, "normal bold")) {
        Ok(word) => Ok(if word == "bold" { 700 } else { 400 }),
        Err(_) => input.expect_number().map(|number| number as u16),
    };
    let first = weight()?;
    let last = weight().unwrap_or(first);
    Ok(first.min(last)..=first.max(last))
}

pub fn font_style(value: &str) -> Style {
    match value {
        "italic" => Style::Italic,
        "oblique" => Style::Oblique,
        _ => Style::Normal,
    }
}

pub fn font_stretch(value: &str) -> Stretch {
    match value {
        "ultra-condensed" | "50%" => Stretch::UltraCondensed,
        "extra-condensed" | "62.5%" => Stretch::ExtraCondensed,
        "condensed" | "75%" => Stretch::Condensed,
        "semi-condensed" | "87.5%" => Stretch::SemiCondensed,
        "semi-expanded" | "112.5%" => Stretch::SemiExpanded,
        "expanded" | "125%" => Stretch::Expanded,
        "extra-expanded" | "150%" => Stretch::ExtraExpanded,
        "ultra-expanded" | "200%" => Stretch::UltraExpanded,
        _ => Stretch::Normal,
    }
}
