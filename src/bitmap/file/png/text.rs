//! PNG's three chunks of text.

use std::io::Read;

use flate2::read::ZlibDecoder;

use crate::bitmap::file::Metadata;

pub const XMP_KEYWORD: &str = "XML:com.adobe.xmp";
/// Of all of a file's texts, once they are inflated.
const MAX_BYTES: u64 = 16 << 20;

pub struct Reader {
    bytes_left: u64,
}

impl Reader {
    pub fn new() -> Self {
        Self { bytes_left: MAX_BYTES }
    }

    pub fn read(&mut self, kind: &[u8; 4], data: &[u8], metadata: &mut Metadata) {
        let Some((keyword, text)) = self.parse(kind, data) else {
            return metadata.cannot_carry("a text that is damaged or too long");
        };
        // ImageMagick stores whole blocks of metadata in hexadecimal, and repeats EXIF's fields.
        if let Some(name) = keyword.strip_prefix("Raw profile type ") {
            metadata.cannot_carry(format!("its {} data", name.to_uppercase().escape_debug()));
        } else if keyword == XMP_KEYWORD {
            metadata.read_xmp(text.as_bytes());
        } else if keyword != "exif:Orientation" {
            metadata.add_text(&keyword, &text);
        }
    }

    fn parse(&mut self, kind: &[u8; 4], data: &[u8]) -> Option<(String, String)> {
        let (keyword, rest) = split_at_nul(data).filter(|(it, _)| (1..80).contains(&it.len()))?;
        let text = match (kind, rest) {
            (b"tEXt", _) => latin1(rest),
            (b"zTXt", [0, deflated @ ..]) => latin1(&self.inflate(deflated)?),
            (b"iTXt", [is_deflated, _, rest @ ..]) => {
                // After a language, and the keyword in that.
                let (_, text) = split_at_nul(split_at_nul(rest)?.1)?;
                let text = if *is_deflated == 0 { text.into() } else { self.inflate(text)? };
                String::from_utf8(text).ok()?
            }
            _ => return None,
        };
        Some((latin1(keyword), text))
    }

    fn inflate(&mut self, deflated: &[u8]) -> Option<Vec<u8>> {
        let mut text = Vec::new();
        let outcome = ZlibDecoder::new(deflated).take(self.bytes_left).read_to_end(&mut text);
        self.bytes_left -= text.len() as u64;
        outcome.ok().filter(|_| self.bytes_left > 0).map(|_| text)
    }
}

fn split_at_nul(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let at = bytes.iter().position(|&byte| byte == 0)?;
    Some((&bytes[..at], &bytes[at + 1..]))
}

fn latin1(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}

fn to_latin1(text: &str) -> Option<Vec<u8>> {
    text.chars().map(|letter| u8::try_from(letter).ok()).collect()
}

/// The plain kind where that will do, since more programs read it.
pub fn chunk(keyword: &str, text: &str) -> ([u8; 4], Vec<u8>) {
    let plain = to_latin1(text).filter(|_| keyword != XMP_KEYWORD);
    let keyword = to_latin1(keyword).expect("it came from a PNG, or is a constant");
    match plain {
        Some(text) => (*b"tEXt", [&keyword[..], &[0], &text].concat()),
        None => (*b"iTXt", [&keyword[..], &[0; 5], text.as_bytes()].concat()),
    }
}
