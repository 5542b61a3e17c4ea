//! PNG: the chunks that the `image` crate does not read, and the writer.

mod deflate;
mod write;

use std::iter::successors;

use super::color::PngColor;
use super::metadata::Metadata;

pub use write::{PngHeader, RowSink};

const SIGNATURE_BYTES: usize = 8;
const METRE_INCHES: f64 = 1.0 / 0.0254;

/// The type and the data of each chunk.
fn chunks(file: &[u8]) -> impl Iterator<Item = (&[u8; 4], &[u8])> {
    fn split(rest: &[u8]) -> Option<(&[u8; 4], &[u8], &[u8])> {
        let (len, rest) = rest.split_first_chunk()?;
        let (kind, rest) = rest.split_first_chunk()?;
        let (data, rest) = rest.split_at_checked(u32::from_be_bytes(*len) as usize)?;
        Some((kind, data, rest.get(4..)?))
    }
    let first = file.get(SIGNATURE_BYTES..).and_then(split);
    successors(first, |&(.., rest)| split(rest)).map(|(kind, data, _)| (kind, data))
}

/// Returns whether the file is an animation.
pub fn read(file: &[u8], metadata: &mut Metadata) -> bool {
    let mut is_animated = false;
    for (kind, data) in chunks(file) {
        let color = &mut metadata.png_color.0;
        match (kind, data.as_chunks()) {
            (b"pHYs", (&[across, down], &[1])) => {
                let per_metre = [across, down].map(|word| u32::from_be_bytes(word).into());
                metadata.set_resolution(per_metre, METRE_INCHES);
            }
            (b"acTL", (&[frames, _], _)) => is_animated = u32::from_be_bytes(frames) > 1,
            _ if PngColor::TYPES.contains(&kind) && color.iter().all(|(seen, _)| seen != kind) => {
                color.push((*kind, data.into()));
            }
            _ => {}
        }
    }
    is_animated
}

fn chunks_of(metadata: &Metadata) -> Vec<([u8; 4], Vec<u8>)> {
    let resolution = metadata.resolution.map(|per_inch| {
        let per_metre =
            per_inch.map(|pixels| ((pixels * METRE_INCHES).round() as u32).to_be_bytes());
        (*b"pHYs", [per_metre.as_flattened(), &[1]].concat())
    });
    metadata.png_color.0.iter().cloned().chain(resolution).collect()
}
