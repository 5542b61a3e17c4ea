//! A TIFF's samples, out of their strips, tiles and planes.

use std::borrow::Cow;

use tiff::decoder::DecodingResult;
use tiff::tags::Tag;

use super::{integer, open};
use crate::bitmap::file::metadata::ifd::Parsed;
use crate::bitmap::file::{CodecError, check_decoded_bytes};
use crate::bitmap::{Channels, Depth, Format, Image};

/// All the samples of a page, tile after tile. A page of strips is one tile.
pub struct Samples {
    values: DecodingResult,
    depth: Depth,
    size: [u32; 2],
    tile: [u32; 2],
    /// How many samples on the next pixel's is, and the next channel's.
    strides: [usize; 2],
}

impl Samples {
    /// Each pixel has `count` of them.
    pub fn read(
        mut bytes: Cow<'_, [u8]>,
        parsed: &Parsed,
        count: usize,
    ) -> Result<Self, CodecError> {
        let page = &parsed.root;
        let bits = integer(page, Tag::BitsPerSample).unwrap_or(1);
        match (bits, count) {
            (8 | 16 | 32 | 64, _) | (1 | 2 | 4, 1) => {}
            (1 | 2 | 4, _) => {
                Err(format!("several samples of {bits} bits a pixel are not supported"))?
            }
            _ => Err(format!("samples of {bits} bits are not supported"))?,
        }
        let size: [u32; 2] = open(&bytes)?.dimensions()?.into();
        let tile = integer(page, Tag::TileWidth).zip(integer(page, Tag::TileLength));
        let tile = tile.map_or(size, Into::into).map(|side| side.max(1));
        let tiles = u64::from(size[0].div_ceil(tile[0])) * u64::from(size[1].div_ceil(tile[1]));
        let rows = u32::try_from(tiles.saturating_mul(tile[1].into()))?;
        let pixels = u64::from(tile[0]) * u64::from(rows);
        check_decoded_bytes(
            pixels.saturating_mul(count as u64).saturating_mul(bits.div_ceil(8).into()),
        )?;
        // The crate panics on planar tiles that overhang the page, and fails on some that have LZW.
        // One column of whole tiles gives it no trouble.
        if tile != size {
            parsed.overwrite(bytes.to_mut(), Tag::ImageWidth.to_u16(), tile[0]);
            parsed.overwrite(bytes.to_mut(), Tag::ImageLength.to_u16(), rows);
        }

        let mut values = DecodingResult::U8(Vec::new());
        let is_planar = open(&bytes)?.read_image_to_buffer(&mut values)?.planes > 1;
        let depth = match &values {
            DecodingResult::U8(packed) if bits < 8 => {
                values = DecodingResult::U8(unpack(packed, tile[0], bits as usize));
                Depth::U8
            }
            DecodingResult::F64(doubles) => {
                values = DecodingResult::F32(doubles.iter().map(|&double| double as f32).collect());
                Depth::F32
            }
            DecodingResult::U8(_) => Depth::U8,
            DecodingResult::U16(_) => Depth::U16,
            DecodingResult::F16(_) => Depth::F16,
            DecodingResult::F32(_) => Depth::F32,
            _ => return Err("signed integers and those of over 16 bits are not supported".into()),
        };
        let pixels = usize::try_from(pixels)?;
        if values.as_buffer(0).as_bytes().len() / depth.bytes() / count < pixels {
            return Err("samples are missing".into());
        }
        let strides = if is_planar { [1, pixels] } else { [count, 1] };
        Ok(Self { values, depth, size, tile, strides })
    }

    /// An image of one to four of the channels, in rising order.
    pub fn select(&mut self, channels: impl Iterator<Item = usize>) -> crate::Result<Image> {
        let (channels, size): (Vec<_>, _) = (channels.collect(), self.depth.bytes());
        let format =
            Format::new(Channels::new(channels.len() > 2, channels.len() % 2 == 0), self.depth);
        let mut image = Image::for_file(self.size[0], self.size[1], format)?;
        let [width, tile_width, tile_height] =
            [self.size[0], self.tile[0], self.tile[1]].map(|it| it as usize);
        let (values, [pixel_stride, channel_stride]) = (self.values.as_buffer(0), self.strides);
        let (values, pixel_bytes) = (values.as_bytes(), format.pixel_bytes());
        for (y, row) in image.samples_mut::<u8>().chunks_mut(width * pixel_bytes).enumerate() {
            let tiles = y / tile_height * width.div_ceil(tile_width)..;
            for (tile, part) in tiles.zip(row.chunks_mut(tile_width * pixel_bytes)) {
                let first = (tile * tile_height + y % tile_height) * tile_width;
                let values = &values[first * pixel_stride * size..];
                if self.strides == [channels.len(), 1] {
                    part.copy_from_slice(&values[..part.len()]);
                    continue;
                }
                for (x, pixel) in part.chunks_mut(pixel_bytes).enumerate() {
                    for (sample, channel) in pixel.chunks_mut(size).zip(&channels) {
                        let at = x * pixel_stride + channel * channel_stride;
                        sample.copy_from_slice(&values[at * size..][..size]);
                    }
                }
            }
        }
        Ok(image)
    }
}

/// Widens samples of 1, 2 or 4 bits to the range of a byte. Each row starts on a byte.
fn unpack(packed: &[u8], width: u32, bits: usize) -> Vec<u8> {
    let (width, top) = (width as usize, (1 << bits) - 1);
    let sample = move |row: &[u8], bit: usize| (row[bit / 8] >> (8 - bits - bit % 8)) & top;
    let rows = packed.chunks_exact((width * bits).div_ceil(8));
    rows.flat_map(|row| (0..width).map(move |x| sample(row, x * bits) * (255 / top))).collect()
}
