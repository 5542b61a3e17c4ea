//! From a file's bytes to its XML.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io::Read;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use flate2::read::MultiGzDecoder;
use usvg::roxmltree::{self, Document, ParsingOptions};

use super::xml::SVG_NAMESPACE;
use crate::{Error, Result};

/// The longest SVG, in bytes after decompression.
pub const MAX_SVG_BYTES: u64 = 256 << 20;

/// usvg's own limit.
pub const MAX_ELEMENTS: u64 = 1_000_000;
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
    if !bytes.starts_with(&GZIP_MAGIC) {
        check_size(bytes)?;
        return decode_text(bytes);
    }
    let mut inflated = Vec::new();
    let inflating = MultiGzDecoder::new(bytes).take(MAX_SVG_BYTES + 1).read_to_end(&mut inflated);
    inflating
        .map_err(|error| invalid(format!("its gzip data is cut short or damaged ({error})")))?;
    check_size(&inflated)?;
    Ok(decode_text(&inflated)?.into_owned().into())
}

fn decode_text(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let (encoding, mark) =
        Encoding::for_bom(bytes).map_or_else(|| encoding(bytes).map(|it| (it, 0)), Ok)?;
    let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark..]);
    let text = text.ok_or_else(|| {
        invalid(match str::from_utf8(bytes) {
            Err(error) if encoding == UTF_8 => format!("it is not UTF-8 text ({error})"),
            _ => format!("it is not {} text, as it says it is", encoding.name()),
        })
    })?;
    Error::check_limit("bytes of SVG", text.len() as u64, MAX_SVG_BYTES)?;
    // XML allows nothing before its declaration. Blank lines go after it, so lines keep their numbers.
    let (blank, rest) = text.split_at(text.len() - text.trim_ascii_start().len());
    match rest.split_once("?>").filter(|_| !blank.is_empty() && rest.starts_with("<?xml")) {
        Some((declaration, rest)) => Ok(format!("{declaration}?>{blank}{rest}").into()),
        None => Ok(text),
    }
}

/// The encoding of a file with no byte order mark, as the appendix of the XML standard finds it.
fn encoding(bytes: &[u8]) -> Result<&'static Encoding> {
    match bytes {
        [1..=255, 0, _, 0, ..] => return Ok(UTF_16LE),
        [0, 1..=255, 0, _, ..] => return Ok(UTF_16BE),
        _ => {}
    }
    let label = bytes.trim_ascii_start().strip_prefix(b"<?xml").and_then(|rest| {
        let declaration = str::from_utf8(rest.split(|&byte| byte == b'>').next()?).ok()?;
        declaration.split_once("encoding")?.1.split(['"', '\'']).nth(1)
    });
    let Some(label) = label else { return Ok(UTF_8) };
    match Encoding::for_label_no_replacement(label.as_bytes()) {
        // A declaration that could be read a byte at a time is not in UTF-16, whatever it says.
        Some(encoding) => Ok(encoding.output_encoding()),
        None if str::from_utf8(bytes).is_ok() => Ok(UTF_8),
        None => Err(invalid(format!("its encoding, {label:?}, is not one that browsers read"))),
    }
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
    let root = document.root_element().tag_name();
    match (root.name(), root.namespace()) {
        ("svg", None | Some(SVG_NAMESPACE)) => Ok(document),
        ("svg", Some(other)) => {
            Err(invalid(format!("its <svg> is in the namespace {other:?}, not {SVG_NAMESPACE:?}")))
        }
        (other, _) => Err(invalid(format!("its root element is <{other}>, not <svg>"))),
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
