//! From a file's bytes to its XML.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io::Read;

use flate2::read::MultiGzDecoder;
use usvg::roxmltree::{self, Document, ParsingOptions};

use crate::{Error, Result};

/// The longest SVG, in bytes after decompression.
pub const MAX_SVG_BYTES: u64 = 256 << 20;

/// usvg's own limit.
const MAX_ELEMENTS: u64 = 1_000_000;
const MAX_ATTRIBUTES: u64 = 10_000_000;
/// Elements, the text between them, and comments.
const MAX_NODES: u32 = 4_000_000;
const MAX_ENTITY_BYTES: u64 = 32 << 20;
/// roxmltree's limit on entities within entities.
const ENTITY_DEPTH: usize = 10;

const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

pub fn invalid(reason: impl ToString) -> Error {
    Error::InvalidSvg(reason.to_string())
}

pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let check_size =
        |bytes: &[u8]| Error::check_limit("bytes of SVG", bytes.len() as u64, MAX_SVG_BYTES);
    let not_utf8 = |error| invalid(format!("it is not UTF-8 text ({error})"));
    if !bytes.starts_with(&GZIP_MAGIC) {
        check_size(bytes)?;
        return str::from_utf8(bytes).map(Cow::Borrowed).map_err(not_utf8);
    }
    let mut inflated = Vec::new();
    let inflating = MultiGzDecoder::new(bytes).take(MAX_SVG_BYTES + 1).read_to_end(&mut inflated);
    inflating
        .map_err(|error| invalid(format!("its gzip data is cut short or damaged ({error})")))?;
    check_size(&inflated)?;
    String::from_utf8(inflated).map(Cow::Owned).map_err(|error| not_utf8(error.utf8_error()))
}

pub fn parse_xml(text: &str) -> Result<Document<'_>> {
    if text.trim().is_empty() {
        return Err(invalid("it is empty"));
    }
    check_markup(text)?;
    let options = ParsingOptions { allow_dtd: true, nodes_limit: MAX_NODES, ..Default::default() };
    let document = Document::parse_with_options(text, options).map_err(|error| match error {
        roxmltree::Error::NodesLimitReached => Error::LimitExceeded {
            what: "nodes of XML in an SVG",
            requested: u64::from(MAX_NODES) + 1,
            limit: MAX_NODES.into(),
        },
        error => invalid(format!("its XML is cut short or malformed ({error})")),
    })?;
    match document.root_element().tag_name().name() {
        "svg" => Ok(document),
        other => Err(invalid(format!("its root element is <{other}>, not <svg>"))),
    }
}

/// A tree takes up to twenty times the memory of its text, so this goes by the text alone.
fn check_markup(text: &str) -> Result<()> {
    let pairs = || text.as_bytes().iter().zip(&text.as_bytes()[1..]);
    let tags = pairs().map(|(&a, &b)| u32::from((a == b'<') & (b != b'/') & (b != b'!')));
    Error::check_limit("elements in an SVG", tags.sum::<u32>().into(), MAX_ELEMENTS)?;
    let attributes = text.bytes().map(|byte| u32::from(byte == b'='));
    Error::check_limit("attributes in an SVG", attributes.sum::<u32>().into(), MAX_ATTRIBUTES)?;
    Error::check_limit(
        "bytes that the entities of an SVG add",
        entity_bytes(text),
        MAX_ENTITY_BYTES,
    )
}

/// At least the bytes that expanding the document's own entities adds.
fn entity_bytes(text: &str) -> u64 {
    // A value may hold the keyword again, so it is read from the whole text.
    let declarations = text.match_indices("<!ENTITY").filter_map(|(start, keyword)| {
        let rest = text[start + keyword.len()..].trim_start().trim_start_matches('%');
        let (name, rest) = rest.split_at(rest.find(['"', '\'', '<'])?);
        let quote = rest.chars().next().filter(|&quote| quote != '<')?;
        Some((name.trim(), rest[1..].split_once(quote)?.0))
    });
    let declarations: Vec<_> = declarations.collect();
    if declarations.is_empty() {
        return 0;
    }
    let added = |text: &str, sizes: &HashMap<&str, u64>| {
        let names = text.split('&').skip(1).filter_map(|rest| Some(rest.split_once(';')?.0));
        names.filter_map(|name| sizes.get(name).copied()).fold(0, u64::saturating_add)
    };
    let mut sizes = HashMap::new();
    for _ in 0..=ENTITY_DEPTH {
        let inner = std::mem::take(&mut sizes);
        for &(name, value) in &declarations {
            let size = sizes.entry(name).or_insert(0);
            *size = added(value, &inner).saturating_add(value.len() as u64).max(*size);
        }
    }
    added(text, &sizes)
}
