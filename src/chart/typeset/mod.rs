//! Shaping labels, and breaking them to fit a width.

mod math;

use std::collections::HashMap;
use std::sync::Arc;

use kurbo::{Affine, Rect, Vec2};

use crate::Result;
use crate::text::{Align, Baseline, FaceAttributes, Fonts, Text, TextStyle};

/// The distance between baselines, in ems.
pub const LINE_HEIGHT: f64 = 1.2;
/// No figure has room for more of one label than this, so no more is shaped.
const MAX_CHARACTERS: usize = 400;
/// The cache is emptied when it holds this many labels.
const MAX_CACHED: usize = 4096;
const ELLIPSIS: char = '…';
const SLANT: f64 = 0.2;
const EMBEDDED_FAMILY: &str = "DejaVu Sans";
/// These ask for no font in particular.
const GENERIC_FAMILIES: [&str; 6] =
    ["sans-serif", "serif", "monospace", "cursive", "fantasy", "system-ui"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Style {
    pub size: f64,
    pub is_bold: bool,
    pub align: Align,
}

/// Its anchor is halfway up its capitals, at the side that it is aligned to.
pub struct Label {
    pub string: String,
    /// One, unless it holds a formula.
    pub runs: Vec<Run>,
    pub bounds: Rect,
    /// Of its first line.
    pub baseline: f64,
}

/// Letters of one size and slant.
pub struct Run {
    pub string: String,
    pub style: Style,
    pub is_italic: bool,
    pub text: Text,
    /// From the label's anchor to its own.
    pub offset: Vec2,
}

impl Run {
    /// The embedded font has no italics, so letters are slanted about their baseline.
    pub fn transform(&self) -> Affine {
        let slant = if self.is_italic { SLANT } else { 0.0 };
        Affine::skew(-slant, 0.0)
            .then_translate(self.offset + Vec2::new(slant * self.text.baseline(), 0.0))
    }
}

pub struct Typesetter {
    fonts: Fonts,
    /// For what `fonts` lack. Finding the system's fonts is slow, so it waits until then.
    fallback: Option<Fonts>,
    family: String,
    has_math: bool,
    /// The families that come before the first that there is a font for.
    missing: Vec<String>,
    /// Whether that font is among the fallbacks.
    prefers_fallback: bool,
    cache: HashMap<(String, u64, bool, u8), Arc<Label>>,
}

impl Typesetter {
    pub fn new(fonts: Fonts, fallback: Option<Fonts>) -> Self {
        Self {
            fonts,
            fallback,
            family: String::new(),
            has_math: false,
            missing: Vec::new(),
            prefers_fallback: false,
            cache: HashMap::new(),
        }
    }

    pub fn begin_figure(&mut self, family: &str, has_math: bool) {
        if std::mem::replace(&mut self.has_math, has_math) != has_math
            || self.family != family
            || self.cache.len() > MAX_CACHED
        {
            self.cache.clear();
            (self.family, self.missing, self.prefers_fallback) = (family.into(), Vec::new(), false);
            for name in family.split(',').map(|name| name.trim().trim_matches(['"', '\''])) {
                let is_generic = GENERIC_FAMILIES.iter().any(|it| it.eq_ignore_ascii_case(name));
                if name.is_empty()
                    || name.eq_ignore_ascii_case(EMBEDDED_FAMILY)
                    || is_generic
                    || has_family(&self.fonts, name)
                {
                    break;
                }
                self.prefers_fallback =
                    self.fallback.as_ref().is_some_and(|it| has_family(it, name));
                if self.prefers_fallback {
                    break;
                }
                self.missing.push(name.into());
            }
        }
    }

    pub fn missing_families(&self) -> &[String] {
        &self.missing
    }

    pub fn set(&mut self, string: &str, style: Style) -> Result<Arc<Label>> {
        let key = (printable(string), style.size.to_bits(), style.is_bold, style.align as u8);
        if let Some(label) = self.cache.get(&key) {
            return Ok(Arc::clone(label));
        }
        let string = key.0.clone();
        let label = Arc::new(if self.has_math && string.contains('$') {
            math::set(string, style, |string, style| self.shape(string, style))?
        } else {
            let text = self.shape(&string, style)?;
            let (bounds, baseline) = (text.bounds(), text.baseline());
            let run =
                Run { string: string.clone(), style, is_italic: false, text, offset: Vec2::ZERO };
            Label { string, runs: vec![run], bounds, baseline }
        });
        self.cache.insert(key, Arc::clone(&label));
        Ok(label)
    }

    fn shape(&self, string: &str, style: Style) -> Result<Text> {
        let text_style = TextStyle::new(style.size)
            .with_family(&self.family)
            .with_weight(if style.is_bold { 700 } else { 400 })
            .with_line_height(LINE_HEIGHT)
            .with_align(style.align)
            .with_baseline(Baseline::Middle);
        let text = self.fonts.shape(string, &text_style)?;
        match self.fallback.as_ref().filter(|_| self.prefers_fallback || !text.missing().is_empty())
        {
            Some(fallback) => fallback.shape(string, &text_style),
            None => Ok(text),
        }
    }

    /// Breaks lines between words, and within a word only if that is too wide by itself. What is
    /// left for the last of `most_lines` loses its middle, since names often differ at their ends.
    pub fn wrap(
        &mut self,
        string: &str,
        style: Style,
        width: f64,
        most_lines: usize,
    ) -> Result<Arc<Label>> {
        let mut string = printable(string);
        if self.has_math && string.contains('$') {
            // Part of a formula can be wider than all of it.
            let whole = self.set(&string, style)?;
            if whole.bounds.width() <= width && string.lines().count() <= most_lines {
                return Ok(whole);
            }
            string = math::unbreakable(&string);
        }
        let (mut lines, mut rest) = (Vec::new(), string.as_str());
        while lines.len() + 1 < most_lines && !rest.is_empty() {
            let paragraph = rest.split('\n').next().unwrap_or(rest);
            let ends: Vec<_> =
                paragraph.char_indices().map(|(at, letter)| at + letter.len_utf8()).collect();
            let start =
                |count: usize| &paragraph[..count.checked_sub(1).map_or(0, |last| ends[last])];
            let count =
                self.most_that_fit(ends.len(), style, width, |count| start(count).into())?;
            let fitting = start(count.max(1).min(ends.len()));
            let ends_a_word =
                paragraph[fitting.len()..].chars().next().is_none_or(char::is_whitespace);
            let line = fitting
                .rsplit_once(' ')
                .filter(|_| !ends_a_word)
                .map_or(fitting, |(words, _)| words);
            lines.push(line.trim_end().to_owned());
            rest = rest[line.len()..].trim_start();
        }
        if !rest.is_empty() {
            let letters: Vec<_> = rest.replace('\n', " ").chars().collect();
            let count =
                self.most_that_fit(letters.len(), style, width, |count| elide(&letters, count))?;
            lines.push(elide(&letters, count));
        }
        self.set(&lines.join("\n"), style)
    }

    /// The greatest count up to `all` whose string is at most `width` wide, or zero.
    fn most_that_fit(
        &mut self,
        all: usize,
        style: Style,
        width: f64,
        string: impl Fn(usize) -> String,
    ) -> Result<usize> {
        let (mut fitting, mut too_many, mut count) = (0, all + 1, all);
        while fitting + 1 < too_many {
            let fits = self.set(&string(count), style)?.bounds.width() <= width;
            (fitting, too_many) = if fits { (count, too_many) } else { (fitting, count) };
            count = fitting.midpoint(too_many);
        }
        Ok(fitting)
    }
}

fn has_family(fonts: &Fonts, name: &str) -> bool {
    let attributes = FaceAttributes {
        weight: 400,
        stretch: fontdb::Stretch::Normal,
        style: fontdb::Style::Normal,
    };
    let [chosen, without] = [&[name, EMBEDDED_FAMILY][..], &[EMBEDDED_FAMILY]]
        .map(|families| fonts.select(families, attributes));
    !std::ptr::eq(chosen, without)
}

/// `count` of the letters, from both ends.
fn elide(letters: &[char], count: usize) -> String {
    if count >= letters.len() {
        return letters.iter().collect();
    }
    let (start, end) = (&letters[..count.div_ceil(2)], &letters[letters.len() - count / 2..]);
    start.iter().chain([&ELLIPSIS]).chain(end).collect()
}

/// With no character that a font or XML has no place for.
fn printable(string: &str) -> String {
    let replace = |letter: char| match letter {
        '\n' | '\u{2028}' | '\u{2029}' => '\n',
        '\u{fffe}' | '\u{ffff}' => char::REPLACEMENT_CHARACTER,
        _ if letter.is_control() => ' ',
        _ => letter,
    };
    let mut letters = string.trim().chars().map(replace);
    let start: String = letters.by_ref().take(MAX_CHARACTERS).collect();
    if letters.next().is_some() { format!("{start}{ELLIPSIS}") } else { start }
}
