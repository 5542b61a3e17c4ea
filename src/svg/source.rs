//! From a file's bytes to its XML.

use std::borrow::Cow;
use std::io::Read;

use flate2::read::MultiGzDecoder;
use usvg::roxmltree::{Document, ParsingOptions};

use crate::{Error, Result};

/// The longest SVG, in bytes after decompression.
pub const MAX_SVG_BYTES: u64 = 256 << 20;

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
    let options = ParsingOptions { allow_dtd: true, ..Default::default() };
    let document = Document::parse_with_options(text, options)
        .map_err(|error| invalid(format!("its XML is cut short or malformed ({error})")))?;
    match document.root_element().tag_name().name() {
        "svg" => Ok(document),
        other => Err(invalid(format!("its root element is <{other}>, not <svg>"))),
    }
}
