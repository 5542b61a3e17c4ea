//! Laying a list of items over a canvas, in one pass. `shaders/canvas/composite.wgsl` follows the
//! CPU back end here.

use std::ops::Range;
use std::sync::atomic::{AtomicPtr, Ordering};

use bytemuck::{Pod, Zeroable};

use super::Canvas;
use crate::device::gpu::{Gpu, Kernel};
use crate::tensor::{Dtype, Layout, Tensor};
use crate::{Buffer, Result, loops};

/// The most pixels of one pass. Their floats fit in the smallest binding, and their blocks in a launch.
pub const TILE: [u32; 2] = [4096, 2048];
/// The pixels of a workgroup.
const BLOCK: [u32; 2] = [32, 8];
/// The rows of one task on the host.
const BAND: usize = 16;
const LUMA: [f32; 3] = [0.30, 0.59, 0.11];

/// Texels, at `place`.
pub const OVERLAY: u32 = 0;
/// A line just inside the box whose number is `place[0]`.
pub const OUTLINE: u32 = 1;
/// Texels times `ink`, over `color`, at the top left corner of that box.
#[cfg_attr(not(feature = "text"), allow(dead_code))]
pub const LABEL: u32 = 2;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Item {
    /// Premultiplied.
    pub color: [f32; 4],
    pub place: [u32; 2],
    /// The corner and the size of its texels.
    pub source: [u32; 2],
    pub size: [u32; 2],
    pub kind: u32,
    pub ink: f32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct CompositeParams {
    strides: [u32; 4],
    origin: [u32; 2],
    size: [u32; 2],
    canvas_size: [f32; 2],
    output_first: u32,
    channels: u32,
    items: u32,
    input_width: u32,
    white: f32,
    line_width: f32,
}

pub struct Pass<'a> {
    pub canvas: &'a Canvas,
    /// The part of the canvas.
    pub origin: [u32; 2],
    pub size: [u32; 2],
    /// From the bottom up. There is at least one.
    pub items: &'a [Item],
    /// Packed, premultiplied RGBA, as `u8` or `f32`.
    pub texels: &'a Tensor,
    /// Left, top, right and bottom of each box.
    pub corners: Option<&'a Buffer<[f32; 4]>>,
    pub line_width: f32,
}

impl Item {
    pub fn overlay(place: [u32; 2], size: [u32; 2]) -> Self {
        Self { kind: OVERLAY, place, size, ink: 1.0, ..Self::zeroed() }
    }

    /// Its left, top, right and bottom, unless it is not drawn.
    fn bounds(&self, corners: &[[f32; 4]], [width, height]: [f32; 2]) -> Option<[f32; 4]> {
        let [own_width, own_height] = self.size.map(|side| side as f32);
        let at = |x: f32, y: f32| Some([x, y, x + own_width, y + own_height]);
        if self.kind == OVERLAY {
            return at(self.place[0] as f32, self.place[1] as f32);
        }
        let given @ [a, b, c, d] = corners[self.place[0] as usize];
        let [left, top, right, bottom] = [a.min(c), b.min(d), a.max(c), b.max(d)];
        let is_seen = right > 0.0 && bottom > 0.0 && left < width && top < height;
        if !is_seen || !given.iter().all(|it| it.is_finite()) {
            return None;
        }
        if self.kind == OUTLINE {
            return Some([left, top, right, bottom]);
        }
        // Above the box if there is room, and else inside it.
        let (x, y) = (left.round_ties_even(), top.round_ties_even());
        at(
            x.min(width - own_width).max(0.0),
            if y >= own_height { y - own_height } else { y.max(0.0) },
        )
    }
}

/// How much of the pixel at `x` and `y` lies within `bounds`, less `inset` on each side.
fn coverage([left, top, right, bottom]: [f32; 4], inset: f32, x: f32, y: f32) -> f32 {
    let along = |at: f32, low: f32, high: f32| {
        ((high - inset).min(at + 1.0) - (low + inset).max(at)).max(0.0)
    };
    along(x, left, right) * along(y, top, bottom)
}

pub fn luma([red, green, blue, _]: [f32; 4]) -> f32 {
    LUMA[0] * red + LUMA[1] * green + LUMA[2] * blue
}

fn over(top: [f32; 4], bottom: [f32; 4]) -> [f32; 4] {
    std::array::from_fn(|lane| top[lane] + bottom[lane] * (1.0 - top[3]))
}

impl Pass<'_> {
    pub fn run(&self) -> Result<()> {
        let Self { origin: [x, y], size: [width, height], .. } = *self;
        let range = |start: u32, len: u32| start as usize..(start + len) as usize;
        let pixels =
            self.canvas.image.layout().slice(0, range(y, height)).slice(1, range(x, width));
        match self.canvas.image.device().gpu() {
            Some(gpu) => self.run_on(gpu, &pixels),
            None => self.run_on_host(&pixels),
        }
    }

    fn canvas_size(&self) -> [f32; 2] {
        [self.canvas.width() as f32, self.canvas.height() as f32]
    }

    fn run_on(&self, gpu: &Gpu, pixels: &Layout) -> Result<()> {
        let (image, mut recorder) = (&self.canvas.image, gpu.record());
        let (input, output) =
            (self.texels.bind(gpu, self.texels.layout())?, image.bind(gpu, pixels)?);
        let items = recorder.array_of("the items on a canvas", self.items)?;
        let params = CompositeParams {
            strides: [
                pixels.strides[1] as u32,
                pixels.strides[0] as u32,
                pixels.strides[2] as u32,
                0,
            ],
            origin: self.origin,
            size: self.size,
            canvas_size: self.canvas_size(),
            output_first: output.index_of(pixels.first),
            channels: pixels.shape[2] as u32,
            items: self.items.len() as u32,
            input_width: self.texels.shape()[1] as u32,
            white: self.canvas.white,
            line_width: self.line_width,
        };
        let resources = [
            ("input", input.resource),
            ("output", output.resource),
            ("items", items.whole()),
            ("corners", self.corners.map_or(items.whole(), Buffer::whole)),
        ];
        let groups = self.size[0].div_ceil(BLOCK[0]) * self.size[1].div_ceil(BLOCK[1]);
        recorder.run(&kernel(self.texels.dtype(), image.dtype()), &resources, &params, groups)?;
        recorder.flush()
    }

    fn run_on_host(&self, pixels: &Layout) -> Result<()> {
        let corners = self.corners.map(Buffer::read).transpose()?.unwrap_or_default();
        let place = |item| Some((item, Item::bounds(item, &corners, self.canvas_size())?));
        let placed: Vec<_> = self.items.iter().filter_map(place).collect();
        let (texels, mut bytes) = (self.texels.host_bytes(), self.canvas.image.host_bytes_mut());
        let (texels, start) = (&*texels, AtomicPtr::new(bytes.as_mut_ptr()));
        let ([left, top], width) = (self.origin.map(|at| at as usize), self.size[0] as usize);

        loops::map_ranges(self.size[1] as usize, BAND, &|rows| {
            let mut paints = vec![[0.0; 4]; width];
            for row in rows {
                let y = (top + row) as f32;
                for &(item, bounds) in placed.iter().filter(|(_, it)| it[1] < y + 1.0 && it[3] > y)
                {
                    for x in self.columns(item, bounds, y).into_iter().flatten() {
                        let paint = &mut paints[x - left];
                        *paint = over(self.paint(item, bounds, [x as f32, y], texels), *paint);
                    }
                }
                for (paint, x) in paints.iter_mut().zip(0..).filter(|(paint, _)| paint[3] > 0.0) {
                    let offset = row as isize * pixels.strides[0] + x * pixels.strides[1];
                    let (first, start) =
                        (pixels.first.wrapping_add_signed(offset), start.load(Ordering::Relaxed));
                    // SAFETY: The pixel lies in the bytes, which are locked. No other task has its
                    // row, and a canvas's elements are disjoint.
                    unsafe { self.blend(std::mem::take(paint), start, first) };
                }
            }
        });
        Ok(())
    }

    /// The pixels of a row that an item can touch.
    fn columns(
        &self,
        item: &Item,
        [left, top, right, bottom]: [f32; 4],
        y: f32,
    ) -> [Range<usize>; 2] {
        let (first, line) = (self.origin[0] as usize, self.line_width);
        let within = |x: f32| (x as usize).clamp(first, first + self.size[0] as usize);
        let (start, end) = (within(left), within(right.ceil()));
        if item.kind != OUTLINE || y < top + line || y + 1.0 > bottom - line {
            return [start..end, end..end];
        }
        let hole = within((left + line).ceil()).min(end);
        [start..hole, within(right - line).max(hole)..end]
    }

    fn paint(&self, item: &Item, bounds: [f32; 4], [x, y]: [f32; 2], texels: &[u8]) -> [f32; 4] {
        if item.kind == OUTLINE {
            let share = coverage(bounds, 0.0, x, y) - coverage(bounds, self.line_width, x, y);
            return item.color.map(|lane| lane * share);
        }
        let [column, row] = [(0, x), (1, y)]
            .map(|(axis, at)| item.source[axis] as usize + (at - bounds[axis]) as usize);
        let at = row * self.texels.shape()[1] + column;
        let [red, green, blue, alpha] = match self.texels.dtype() {
            Dtype::U8 => texels.as_chunks::<4>().0[at].map(|level| f32::from(level) / 255.0),
            _ => bytemuck::pod_read_unaligned(&texels.as_chunks::<16>().0[at]),
        };
        over([red * item.ink, green * item.ink, blue * item.ink, alpha], item.color)
    }

    /// # Safety
    /// `start` is that of the canvas's storage, and nothing else uses the pixel at `first`.
    unsafe fn blend(&self, paint: [f32; 4], start: *mut u8, first: usize) {
        let Canvas { image, white } = self.canvas;
        let (dtype, channels, alpha) = (image.dtype(), image.shape()[2], paint[3]);
        let update = |channel: usize, change: &mut dyn FnMut(f32) -> f32| {
            let at =
                first.wrapping_add_signed(channel as isize * image.strides()[2]) * dtype.bytes();
            // SAFETY: The caller answers for the pixel.
            let bytes = unsafe { std::slice::from_raw_parts_mut(start.add(at), dtype.bytes()) };
            // What is hidden may be NaN.
            let old = if alpha < 1.0 { dtype.to_f64(dtype.load(bytes)) as f32 } else { 0.0 };
            dtype.store(dtype.bits_of(change(old).into()), bytes);
        };
        let (mut kept, mut total) = (1.0 - alpha, 1.0);
        if channels % 2 == 0 {
            update(channels - 1, &mut |old| {
                kept *= (old / white).clamp(0.0, 1.0);
                total = alpha + kept;
                total * white
            });
        }
        let colors = if channels < 3 { &[luma(paint)] } else { &paint[..3] };
        for (channel, color) in colors.iter().enumerate() {
            update(channel, &mut |old| (color * white + old * kept) / total);
        }
    }
}

fn kernel(texels: Dtype, canvas: Dtype) -> Kernel {
    Kernel::new("canvas/composite").with("INPUT", texels.code()).with("OUTPUT", canvas.code())
}

#[test]
#[rustfmt::skip]
fn every_form_is_portable() {
    use crate::device::shader_checks::{assert_all_portable, assert_layout, constants};
    assert_layout!("canvas/composite", Item { color, place, source, size, kind, ink });
    assert_layout!("canvas/composite", CompositeParams {
        strides, origin, size, canvas_size, output_first, channels, items, input_width, white, line_width,
    });
    assert_eq!(
        ["OVERLAY", "OUTLINE", "LABEL", "BLOCK_WIDTH", "BLOCK_HEIGHT"].map(|name| constants("canvas/composite")[name] as u32),
        [OVERLAY, OUTLINE, LABEL, BLOCK[0], BLOCK[1]],
    );
    let canvases = Dtype::ALL.iter().filter(|&&dtype| dtype != Dtype::F64);
    assert_all_portable(canvases.flat_map(|&canvas| [Dtype::U8, Dtype::F32].map(|texels| kernel(texels, canvas))));
}
