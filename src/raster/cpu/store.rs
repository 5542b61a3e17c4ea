//! Moving a tile's pixels out of a row of the target, and into it.

use std::ops::Range;

use bytemuck::cast;
use fearless_simd::{f32x16, i32x4, i32x8, i32x16, prelude::*};
use half::f16;

use super::blend::{Pixels, Strip};
use super::mark::{Column, SIDE};
use super::runs::{Runs, rightwards};
use crate::raster::mix::{Rgba, premultiply, to_texel};
use crate::simd::interleave_halves;
use crate::{TargetFormat, simd};

/// Below this a straight colour is stored as black.
const LEAST_BYTE_ALPHA: f32 = 0.5 / 255.0;
const LEAST_FLOAT_ALPHA: f32 = 1e-6;

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Target(TargetFormat),
    /// What filters read.
    Texels {
        is_zeroed: bool,
    },
}

impl Format {
    pub fn pixel_bytes(self) -> usize {
        match self {
            Self::Target(format) => format.pixel_bytes(),
            Self::Texels { .. } => size_of::<[u16; 4]>(),
        }
    }
}

/// The pixels of one row of tiles.
pub struct Lines<'a> {
    pub bytes: &'a mut [u8],
    pub width: usize,
    pub format: Format,
    pub straight_alpha: bool,
}

impl Lines<'_> {
    pub fn load(&mut self, left: usize, tile: &mut Pixels) {
        let (straight_alpha, tile) = (self.straight_alpha, tile.separate());
        let mut set = |x: usize, y: usize, color: Rgba| {
            let color = if straight_alpha { premultiply(color) } else { color };
            tile[x].iter_mut().zip(color).for_each(|(column, value)| column[y] = value);
        };
        match self.format {
            Format::Texels { .. } => {}
            Format::Target(TargetFormat::Rgba8) => self.visit(left, |x, y, pixel: &mut [u8; 4]| {
                set(x, y, pixel.map(|level| f32::from(level) / 255.0))
            }),
            Format::Target(TargetFormat::Rgba16Float) => {
                self.visit(left, |x, y, pixel: &mut [u8; 8]| {
                    set(x, y, bytemuck::cast::<_, [f16; 4]>(*pixel).map(f16::to_f32))
                });
            }
            Format::Target(TargetFormat::Rgba32Float) => {
                self.visit(left, |x, y, pixel: &mut [u8; 16]| set(x, y, bytemuck::cast(*pixel)))
            }
        }
    }

    /// A tile's lines lie too far apart for the processor to fetch them ahead by itself.
    #[inline(always)]
    pub fn prefetch(&self, x: usize) {
        let (pixel, pitch) = (self.format.pixel_bytes(), self.format.pixel_bytes() * self.width);
        for y in 0..SIDE {
            simd::prefetch(self.bytes, y * pitch + x * pixel);
        }
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, simd: S, left: usize, tile: &Pixels, spare: &mut [Words; 2]) {
        match self.format {
            Format::Target(TargetFormat::Rgba8) => {
                spare[0].pack(simd, tile, Packing::Bytes(self.straight_alpha));
                let columns = spare[0].columns();
                for y in [0, 4, 8, 12] {
                    for (row, words) in four_rows(simd, &columns, y).iter().enumerate() {
                        self.put::<4, { 4 * SIDE }>([left, y + row], cast(words.to_array()));
                    }
                }
            }
            Format::Texels { .. } => {
                simd::dispatch!(simd => self.store_texels(simd, left, tile, spare))
            }
            Format::Target(_) => self.store_floats(left, tile),
        }
    }

    #[inline(always)]
    fn store_texels<S: Simd>(
        &mut self,
        simd: S,
        left: usize,
        tile: &Pixels,
        [low, high]: &mut [Words; 2],
    ) {
        low.pack(simd, tile, Packing::Texels(0));
        high.pack(simd, tile, Packing::Texels(2));
        let (low, high) = (low.columns(), high.columns());
        for y in [0, 4, 8, 12] {
            let (low, high) = (four_rows(simd, &low, y), four_rows(simd, &high, y));
            for row in 0..4 {
                let (first, second) = low[row].interleave(high[row]);
                let texels = cast([first.to_array(), second.to_array()]);
                self.put::<8, { 8 * SIDE }>([left, y + row], texels);
            }
        }
    }

    fn store_floats(&mut self, left: usize, tile: &Pixels) {
        let straight_alpha = self.straight_alpha;
        let stored = |x: usize, y: usize| {
            let color = std::array::from_fn(|channel| tile.at(x)[channel][y]);
            finished(color, straight_alpha, LEAST_FLOAT_ALPHA)
        };
        if self.format == Format::Target(TargetFormat::Rgba16Float) {
            self.visit(left, |x, y, pixel: &mut [u8; 8]| {
                *pixel = cast(stored(x, y).map(f16::from_f32))
            });
        } else {
            self.visit(left, |x, y, pixel: &mut [u8; 16]| *pixel = cast(stored(x, y)));
        }
    }

    /// Fills the part of `columns` that lies within the target.
    pub fn store_color(&mut self, columns: Range<usize>, color: Rgba) {
        let floats = || finished(color, self.straight_alpha, LEAST_FLOAT_ALPHA);
        match self.format {
            // Memory that is never written takes no pages.
            Format::Texels { is_zeroed: true } if color[3] == 0.0 => {}
            Format::Texels { .. } => self.fill::<8>(columns, cast(to_texel(color))),
            Format::Target(TargetFormat::Rgba8) => {
                let color = finished(color, self.straight_alpha, LEAST_BYTE_ALPHA);
                self.fill(columns, color.map(|value| (value * 255.0 + 0.5) as u8));
            }
            Format::Target(TargetFormat::Rgba16Float) => {
                self.fill::<8>(columns, cast(floats().map(f16::from_f32)));
            }
            Format::Target(TargetFormat::Rgba32Float) => self.fill::<16>(columns, cast(floats())),
        }
    }

    fn fill<const BYTES: usize>(&mut self, columns: Range<usize>, pixel: [u8; BYTES]) {
        let (lines, pixels) = (self.bytes.as_chunks_mut().0.chunks_mut(self.width), [pixel; SIDE]);
        simd::dispatch!(_ => for line in lines {
            let (tiles, rest) = line[columns.start..columns.end.min(self.width)].as_chunks_mut();
            for tile in tiles {
                *tile = pixels;
            }
            rest.fill(pixel);
        });
    }

    /// Writes what lies within the target of one line of a tile.
    #[inline(always)]
    fn put<const PIXEL: usize, const LINE: usize>(&mut self, [x, y]: [usize; 2], line: [u8; LINE]) {
        let pitch = PIXEL * self.width;
        let Some(bytes) = self.bytes.get_mut(y * pitch + x * PIXEL..(y + 1) * pitch) else {
            return;
        };
        match bytes.first_chunk_mut() {
            Some(whole) => *whole = line,
            None => simd::copy_start(&line, bytes),
        }
    }

    /// Visits the tile's pixels that lie within the target.
    #[inline(always)]
    fn visit<const BYTES: usize>(
        &mut self,
        left: usize,
        mut visit: impl FnMut(usize, usize, &mut [u8; BYTES]),
    ) {
        for (y, line) in (0..SIDE).zip(self.bytes.as_chunks_mut().0.chunks_mut(self.width)) {
            (0..SIDE).zip(&mut line[left..]).for_each(|(x, pixel)| visit(x, y, pixel));
        }
    }
}

/// A colour as it is stored. Below `least_alpha` a straight one is black.
#[inline(always)]
fn finished([red, green, blue, alpha]: Rgba, straight_alpha: bool, least_alpha: f32) -> Rgba {
    let scale = match straight_alpha {
        true if alpha >= least_alpha => 1.0 / alpha,
        true => 0.0,
        false => 1.0,
    };
    [red * scale, green * scale, blue * scale, alpha]
}

/// What a pixel gives to a word.
#[derive(Clone, Copy)]
enum Packing {
    /// All its channels, with straight alpha or not.
    Bytes(bool),
    /// This channel and the next, as [`to_texel`] has them.
    Texels(usize),
}

impl Packing {
    #[inline(always)]
    fn words<S: Simd>(self, simd: S, strip: &Strip) -> i32x16<S> {
        let (alpha, mut words) = (f32x16::load_array_ref(simd, &strip[3]), i32x16::splat(simd, 0));
        match self {
            Self::Bytes(straight_alpha) => {
                let mut scale = f32x16::splat(simd, 1.0);
                if straight_alpha {
                    let is_shown = alpha.simd_ge(LEAST_BYTE_ALPHA);
                    scale = is_shown.select(1.0 / alpha, f32x16::splat(simd, 0.0));
                }
                for (channel, values) in (0_u32..).zip(strip) {
                    let values = f32x16::load_array_ref(simd, values);
                    let values =
                        if straight_alpha && channel < 3 { values * scale } else { values };
                    let levels: i32x16<S> = (values.max(0.0).min(1.0) * 255.0 + 0.5).to_int();
                    words |= levels << (8 * channel);
                }
            }
            Self::Texels(first) => {
                let alpha = alpha.max(0.0).min(1.0);
                for (channel, values) in (0_u32..).zip(&strip[first..first + 2]) {
                    let values = f32x16::load_array_ref(simd, values).max(0.0).min(alpha);
                    let levels: i32x16<S> = (values * 65535.0 + 8_388_608.0).bitcast();
                    words |= (levels & 0xffff) << (16 * channel);
                }
            }
        }
        words
    }
}

/// A word for each pixel of a tile.
pub type Words = Runs<Column<i32>>;

impl Words {
    #[inline(always)]
    fn pack<S: Simd>(&mut self, simd: S, tile: &Pixels, packing: Packing) {
        self.starts = tile.starts;
        for x in rightwards(tile.starts) {
            packing.words(simd, &tile.values[x]).store_array(&mut self.values[x]);
        }
    }

    #[inline(always)]
    fn columns(&self) -> [&Column<i32>; SIDE] {
        let mut columns = [&self.values[0]; SIDE];
        for (x, column) in columns.iter_mut().enumerate() {
            *column = self.at(x);
        }
        columns
    }
}

/// Transposes the four rows from `y` on.
#[inline(always)]
fn four_rows<S: Simd>(simd: S, columns: &[&Column<i32>; SIDE], y: usize) -> [i32x16<S>; 4] {
    let (left, right) = (half_rows(simd, &columns[..8], y), half_rows(simd, &columns[8..], y));
    let mut rows = [i32x16::splat(simd, 0); 4];
    for y in 0..4 {
        rows[y] = left[y].combine(right[y]);
    }
    rows
}

#[inline(always)]
fn half_rows<S: Simd>(simd: S, columns: &[&Column<i32>], y: usize) -> [i32x8<S>; 4] {
    let mut pairs = [i32x8::splat(simd, 0); 4];
    for x in 0..4 {
        let (left, right) = (&columns[x][y..y + 4], &columns[x + 4][y..y + 4]);
        pairs[x] = i32x4::from_slice(simd, left).combine(i32x4::from_slice(simd, right));
    }
    let (even, odd) =
        (interleave_halves(pairs[0], pairs[2]), interleave_halves(pairs[1], pairs[3]));
    let (upper, lower) = (interleave_halves(even.0, odd.0), interleave_halves(even.1, odd.1));
    [upper.0, upper.1, lower.0, lower.1]
}
