//! Small drawings, and what to ask of their pictures.

use std::io::Write;

use base64::Engine;
use windrule::svg::{Drawing, ParseOptions};

use crate::support::*;

/// Its `A` is a square of one em that stands on the baseline.
pub const BLOCKS_WOFF2: &[u8] = include_bytes!("blocks.woff2");
pub const GREEN: [u8; 4] = [0, 128, 0, 255];

pub fn document((width, height): (u32, u32), body: &str) -> String {
    let body = body.replace("<R", r#"<rect width="16" height="16""#);
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}">{body}</svg>"#
    )
}

/// A drawing's picture on the CPU, and its warnings as one text.
pub fn render(file: impl AsRef<[u8]>, options: &ParseOptions) -> (Picture, String) {
    let drawing = Drawing::parse_with(file.as_ref(), options).unwrap();
    let size = (drawing.size().width as u32, drawing.size().height as u32);
    let warnings = drawing.warnings().iter().map(|it| format!("{it}\n")).collect();
    (draw(cpu(), drawing.scene(), size), warnings)
}

/// The colour in the middle of a drawing of 16×16, and its warnings.
pub fn middle(body: &str, options: &ParseOptions) -> ([u8; 4], String) {
    let (picture, warnings) = render(document((16, 16), body), options);
    (picture.at(8, 8), warnings)
}

/// The left, top, right and bottom of the pixels that pass `test`.
pub fn bounds_of(picture: &Picture, test: impl Fn([u8; 4]) -> bool) -> [u32; 4] {
    let found = picture.positions().filter(|&(x, y)| test(picture.at(x, y)));
    found.fold([u32::MAX, u32::MAX, 0, 0], |[left, top, right, bottom], (x, y)| {
        [left.min(x), top.min(y), right.max(x + 1), bottom.max(y + 1)]
    })
}

pub fn ink(picture: &Picture) -> [u32; 4] {
    bounds_of(picture, |[.., alpha]| alpha > 127)
}

pub fn data_url(bytes: &[u8]) -> String {
    format!("data:;base64,{}", base64::engine::general_purpose::STANDARD.encode(bytes))
}

/// A TrueType file as WOFF 1.
pub fn to_woff(font: &[u8]) -> Vec<u8> {
    let words =
        |bytes: &[u8]| Vec::from_iter(bytes.as_chunks().0.iter().map(|&it| u32::from_be_bytes(it)));
    let count = u32::from(u16::from_be_bytes([font[4], font[5]]));
    let (mut directory, mut tables) = (Vec::new(), Vec::new());
    for &[tag, checksum, offset, length] in words(&font[12..][..16 * count as usize]).as_chunks().0
    {
        let table = &font[offset as usize..][..length as usize];
        let mut zlib = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
        zlib.write_all(table).unwrap();
        let packed = zlib.finish().unwrap();
        let packed = if packed.len() < table.len() { &packed } else { table };
        directory.extend([
            tag,
            44 + 20 * count + tables.len() as u32,
            packed.len() as u32,
            length,
            checksum,
        ]);
        tables.extend(packed);
        tables.resize(tables.len().next_multiple_of(4), 0);
    }
    let length = 44 + 20 * count + tables.len() as u32;
    let header = [
        u32::from_be_bytes(*b"wOFF"),
        1 << 16,
        length,
        count << 16,
        font.len() as u32,
        0,
        0,
        0,
        0,
        0,
        0,
    ];
    header.into_iter().chain(directory).flat_map(u32::to_be_bytes).chain(tables).collect()
}
