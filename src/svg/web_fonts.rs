//! Loading the fonts of `@font-face` rules.

use super::Warning;
use super::css::{FontFace, FontSource};
use super::meter::Meter;
use super::resources::Resources;
use crate::text::{Face, Fonts};

const WOFF_HEADER_BYTES: usize = 44;
const WOFF_ENTRY_BYTES: usize = 20;
/// wuff's own limits.
const WOFF2_MAX_GROWTH: u64 = 100;
const WOFF2_MAX_BYTES: u64 = 128 << 20;

/// The face from the first of the rule's sources that works, or else why the last file did not.
pub fn load(
    rule: &FontFace,
    fonts: &Fonts,
    resources: &Resources<'_>,
) -> Result<Face, Option<Warning>> {
    let mut failure = None;
    for source in &rule.sources {
        let url = match source {
            FontSource::Url(url) => url,
            FontSource::Local(name) => {
                let is_allowed = resources.meter.allows_file();
                let face = is_allowed.then(|| fonts.local(name, &rule.descriptors)).flatten();
                match face.filter(|face| resources.meter.allows_font(face.file_bytes())) {
                    Some(face) => return Ok(face),
                    None => continue,
                }
            }
        };
        let face = resources.load(url, rule.referrer.as_deref()).and_then(|file| {
            let font = unpack(file.bytes, resources.meter);
            let face = font.and_then(|font| Face::declared(font.into(), 0, &rule.descriptors));
            face.ok_or_else(|| "it is no readable TrueType, OpenType, WOFF or WOFF2 font".into())
        });
        match face {
            Ok(face) => return Ok(face),
            Err(reason) => failure = Some(Warning::file_skipped(url, reason)),
        }
    }
    Err(failure)
}

fn unpack(file: Vec<u8>, meter: &Meter) -> Option<Vec<u8>> {
    let font = match file.first_chunk()? {
        b"wOFF" => {
            let is_allowed = meter.allows_font(woff_bytes(&file)?);
            return is_allowed.then(|| wuff::decompress_woff1(&file).ok())?;
        }
        b"wOF2" => {
            // A font that fails may have taken all that wuff allows.
            let most = (WOFF2_MAX_GROWTH * file.len() as u64).min(WOFF2_MAX_BYTES);
            wuff::decompress_woff2(&file).map_err(|_| meter.allows_font(most)).ok()?
        }
        _ => file,
    };
    meter.allows_font(font.len() as u64).then_some(font)
}

/// What unpacking would allocate, by the table directory. The total in the header may be a lie.
fn woff_bytes(file: &[u8]) -> Option<u64> {
    let tables = u16::from_be_bytes(*file.get(12..)?.first_chunk()?);
    let entries = file.get(WOFF_HEADER_BYTES..)?.as_chunks::<WOFF_ENTRY_BYTES>().0;
    let longer = |entry: &[u8; WOFF_ENTRY_BYTES]| {
        let [_, _, packed, unpacked, _] = entry.as_chunks().0 else { unreachable!() };
        u64::from(u32::from_be_bytes(*packed).max(u32::from_be_bytes(*unpacked)))
    };
    Some(entries.get(..tables.into())?.iter().map(longer).sum())
}
