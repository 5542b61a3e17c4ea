//! From a file's bytes to its text.

use std::borrow::Cow;
use std::io::Read;

use encoding_rs::Encoding;
use flate2::read::MultiGzDecoder;

use super::MAX_TABLE_BYTES;
use super::error::{ErrorKind, Result, option};

const GZIP_MAGIC: &[u8] = b"\x1f\x8b";

/// The bytes of the table, within the limit both before and after gzip is undone.
pub fn unpack(bytes: &[u8]) -> Result<Cow<'_, [u8]>> {
    check_size(bytes, "it is")?;
    if !bytes.starts_with(GZIP_MAGIC) {
        return Ok(bytes.into());
    }
    let mut plain = Vec::new();
    MultiGzDecoder::new(bytes).take(MAX_TABLE_BYTES + 1).read_to_end(&mut plain).map_err(
        |why| ErrorKind::Malformed.because(format!("its gzip data is damaged or cut short: {why}")),
    )?;
    check_size(&plain, "decompressed, it is").map(|()| plain.into())
}

fn check_size(bytes: &[u8], subject: &str) -> Result<()> {
    if bytes.len() as u64 > MAX_TABLE_BYTES {
        let fault = format!("{subject} over the limit of {} MiB", MAX_TABLE_BYTES >> 20);
        return Err(ErrorKind::LimitExceeded { limit: MAX_TABLE_BYTES }.because(fault));
    }
    Ok(())
}

pub fn decode<'a>(bytes: &'a [u8], assumed: &'static Encoding) -> Result<Cow<'a, str>> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or((assumed, 0));
    let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark..]);
    text.filter(|text| !text.bytes().take(8).any(|byte| byte == 0)).ok_or_else(|| {
        ErrorKind::Encoding.because(format!(
            "it is not {} text; save it as CSV in UTF-8, or give its {}, such as windows-1252",
            encoding.name(),
            option("encoding")
        ))
    })
}
