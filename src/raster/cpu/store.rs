//! Moving a tile's pixels out of a row of the target, and into it.

use half::f16;

use super::blend::Pixels;
use super::mark::SIDE;
use crate::TargetFormat;
use crate::raster::mix::{Rgba, premultiply, to_texel};

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Target(TargetFormat),
    /// What filters read. It starts out transparent.
    Texels,
}

impl Format {
    pub fn pixel_bytes(self) -> usize {
        match self {
            Self::Target(format) => format.pixel_bytes(),
            Self::Texels => size_of::<[u16; 4]>(),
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
    #[inline(always)]
    pub fn load(&mut self, left: usize, tile: &mut Pixels) {
        let straight_alpha = self.straight_alpha;
        let mut set = |x: usize, y: usize, color: Rgba| {
            let color = if straight_alpha { premultiply(color) } else { color };
            tile.0[x].iter_mut().zip(color).for_each(|(column, value)| column[y] = value);
        };
        match self.format {
            Format::Texels => {}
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

    #[inline(always)]
    pub fn store(&mut self, left: usize, tile: &Pixels) {
        let straight_alpha = self.straight_alpha;
        let color_at = |x: usize, y: usize| std::array::from_fn(|channel| tile.0[x][channel][y]);
        if self.format == Format::Texels {
            return self.store_texels(left, tile);
        }
        if self.format != Format::Target(TargetFormat::Rgba8) {
            return self.store_floats(left, color_at);
        }
        // Converting whole columns first lets it run in vectors.
        let mut words = [[0; SIDE]; SIDE];
        for (x, column) in words.iter_mut().enumerate() {
            for (y, word) in column.iter_mut().enumerate() {
                *word = to_word(color_at(x, y), straight_alpha);
            }
        }
        self.visit(left, |x, y, pixel| *pixel = words[x][y].to_le_bytes());
    }

    #[inline(always)]
    pub fn store_color(&mut self, left: usize, color: Rgba) {
        match self.format {
            // Memory that is never written takes no pages.
            Format::Texels if color[3] == 0.0 => {}
            Format::Texels => self.fill::<8>(left, bytemuck::cast(to_texel(color))),
            Format::Target(TargetFormat::Rgba8) => {
                self.fill(left, to_word(color, self.straight_alpha).to_le_bytes());
            }
            Format::Target(_) => self.store_floats(left, |_, _| color),
        }
    }

    #[inline(always)]
    fn fill<const BYTES: usize>(&mut self, left: usize, bytes: [u8; BYTES]) {
        let right = self.width.min(left + SIDE);
        for line in self.bytes.as_chunks_mut().0.chunks_mut(self.width) {
            line[left..right].fill(bytes);
        }
    }

    #[inline(always)]
    fn store_texels(&mut self, left: usize, tile: &Pixels) {
        let mut texels = [[0_u64; SIDE]; SIDE];
        for (column, strip) in texels.iter_mut().zip(&tile.0) {
            for (y, word) in column.iter_mut().enumerate() {
                let [red, green, blue, alpha] =
                    to_texel([0, 1, 2, 3].map(|channel| strip[channel][y]));
                *word = [alpha, blue, green, red]
                    .iter()
                    .fold(0, |word, &it| word << 16 | u64::from(it));
            }
        }
        self.visit(left, |x, y, pixel| *pixel = texels[x][y].to_le_bytes());
    }

    #[inline(always)]
    fn store_floats(&mut self, left: usize, color_at: impl Fn(usize, usize) -> Rgba) {
        let straight_alpha = self.straight_alpha;
        let stored = |x, y| finished(color_at(x, y), straight_alpha, 1e-6);
        if self.format == Format::Target(TargetFormat::Rgba16Float) {
            self.visit(left, |x, y, pixel: &mut [u8; 8]| {
                *pixel = bytemuck::cast(stored(x, y).map(f16::from_f32))
            });
        } else {
            self.visit(left, |x, y, pixel: &mut [u8; 16]| *pixel = bytemuck::cast(stored(x, y)));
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

/// The bytes of one pixel, as a little-endian word.
#[inline(always)]
fn to_word(color: Rgba, straight_alpha: bool) -> u32 {
    // Adding 2^23 leaves the whole part in the low bits, which vectorises where `as` does not.
    let level =
        |value: f32| ((value.clamp(0.0, 1.0) * 255.0 + 0.5).floor() + 8_388_608.0).to_bits() & 0xff;
    let [red, green, blue, alpha] = finished(color, straight_alpha, 0.5 / 255.0);
    level(red) | level(green) << 8 | level(blue) << 16 | level(alpha) << 24
}
