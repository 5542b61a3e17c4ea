//! CSS: reading style sheets, and cascading them to values that usvg can read.
//!
//! Values stay text from end to end. Computing one checks it, and respells whatever usvg does not
//! know: `oklch()` becomes a hex colour, and `calc()` a number.

mod calc;
mod cascade;
mod color;
mod condition;
mod context;
mod declaration;
mod element;
mod font_face;
mod plain;
mod property;
mod rules;
mod selector;
mod sheet;
mod shorthand;
mod transform;
mod value;
mod variables;

use cssparser::{ParseError, Parser};

pub use calc::{Axis, Length};
pub use cascade::Style;
pub use context::{Context, Media};
pub use declaration::Declaration;
pub use element::Scope;
pub use font_face::{FontFace, FontSource, font_stretch, font_style};
pub use plain::{is_plain_attribute, is_plain_block, is_plain_sheet};
pub use property::{Property, Role, is_neutral};
pub use rules::Rules;
pub use sheet::{Origin, Sheets};
pub use transform::{ReferenceBox, transform};
pub use value::{compute, font_families, map_urls};

type Parsed<T> = Result<T, ParseError<()>>;

fn unexpected<T>() -> Parsed<T> {
    Err(ParseError::unexpected_token())
}

/// `None` unless `parse` takes the whole of `text`.
fn parse_all<'i, T>(text: &'i str, parse: impl FnOnce(&mut Parser<'i>) -> Parsed<T>) -> Option<T> {
    Parser::new(text).parse_entirely(parse).ok()
}

/// Takes `word` if it comes next.
fn take_keyword(input: &mut Parser<'_>, word: &str) -> bool {
    input.try_parse(|input| input.expect_ident_matching(word)).is_ok()
}

/// Takes all that is left, and gives its text.
fn take_rest<'i>(input: &mut Parser<'i>) -> &'i str {
    let start = input.position();
    while input.next().is_ok() {}
    input.slice_from(start).trim()
}
