//! Area resize of strided images and batches of any type.
//!
//! For each output row, every back end first adds up the source columns beneath it, and then spans
//! of those sums. Weights are whole numbers: overlaps, in the largest unit that makes them so.

mod cpu;
mod gpu;

use std::ops::Range;

use super::{Layout, Tensor, TensorError};
use crate::bitmap::{MAX_PIXELS, MAX_SIDE};
use crate::{Error, Result};

/// More channels than this are resized one by one, even if they are interleaved.
const MAX_LANES: usize = 64;

/// Which of a tensor's last three axes is the channels'. Any axes before those are a batch's, and
/// a tensor of two axes is one channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ImageLayout {
    /// Height, width and channels, as in NumPy and OpenCV.
    Hwc,
    /// Channels, height and width, as in PyTorch.
    Chw,
}

/// The weights along one axis. A source pixel is `cell` units long, and an output one `window`.
#[derive(Clone, Copy)]
struct Axis {
    cell: usize,
    window: usize,
}

impl Axis {
    fn new(from: usize, to: usize) -> Self {
        let (mut unit, mut rest) = (from, to);
        while rest != 0 {
            (unit, rest) = (rest, unit % rest);
        }
        Self { cell: to / unit, window: from / unit }
    }

    /// The source pixels that `outputs` cover.
    fn span(self, outputs: Range<usize>) -> Range<usize> {
        let (cell, window) = (self.cell as u64, self.window as u64);
        let (start, end) = (outputs.start as u64 * window, outputs.end as u64 * window);
        (start / cell) as usize..end.div_ceil(cell) as usize
    }

    /// How much of the source pixel `at` one output covers.
    fn weight(self, output: usize, at: usize) -> u32 {
        let [cell, window, output, at] = [self.cell, self.window, output, at].map(|n| n as u64);
        (((output + 1) * window).min((at + 1) * cell) - (output * window).max(at * cell)) as u32
    }
}

/// One resize. The axes of both tensors end in y, x and the channels that are taken together.
struct Job {
    input: Tensor,
    /// It is packed.
    output: Tensor,
    across: Axis,
    down: Axis,
}

impl Tensor {
    /// A new tensor with each image at another size, on the same device.
    ///
    /// Each element is the average of the area that it covers in its own channel, at any ratio
    /// along either axis. Integers are rounded once, with ties going up, and are the same on every
    /// back end. Channels that were interleaved in memory stay so, and others are planes.
    pub fn resized(&self, width: u32, height: u32, layout: ImageLayout) -> Result<Self> {
        let rank = self.layout.rank();
        let channel_axis = match (rank, layout) {
            (0 | 1, _) => {
                return Err(TensorError::wrong_shape("of two axes or more", self.shape()));
            }
            (2, _) => {
                return self
                    .view(self.layout.clone().with_axis(2))
                    .resized(width, height, ImageLayout::Hwc)?
                    .select(2, 0);
            }
            (_, ImageLayout::Hwc) => rank - 1,
            (_, ImageLayout::Chw) => rank - 3,
        };
        self.check_arithmetic(&[self.dtype])?;
        let planar = self.layout.clone().with_axis_moved(channel_axis, rank - 3);
        let [channels, from_height, from_width] = [3, 2, 1].map(|back| planar.shape[rank - back]);
        check_size(from_width, from_height)?;
        check_size(width as usize, height as usize)?;

        let [channel_stride, x_stride] = [3, 1].map(|back| planar.strides[rank - back].abs());
        let is_interleaved = (2..=MAX_LANES).contains(&channels) && channel_stride < x_stride;
        let input = match is_interleaved {
            true => planar.with_axis_moved(rank - 3, rank - 1),
            false => planar.with_axis(rank),
        };
        let (mut shape, y) = (input.shape.clone(), input.rank() - 3);
        (shape[y], shape[y + 1]) = (height as usize, width as usize);
        let job = Job {
            input: self.view(input),
            output: Self::uninit(&self.device, self.dtype, &shape)?,
            across: Axis::new(from_width, width as usize),
            down: Axis::new(from_height, height as usize),
        };
        match self.device.gpu() {
            _ if self.is_empty() => {}
            Some(gpu) => job.run_on(gpu)?,
            None => job.run_on_host(),
        }
        let packed = Layout::packed(&shape);
        Ok(job.output.view(match is_interleaved {
            true => packed.with_axis_moved(rank - 1, channel_axis),
            false => packed.select(rank, 0).with_axis_moved(rank - 3, channel_axis),
        }))
    }
}

fn check_size(width: usize, height: usize) -> Result<()> {
    let (width, height) = (width as u64, height as u64);
    Error::check_limit("pixels along one side of an image", width.max(height), MAX_SIDE.into())?;
    if width == 0 || height == 0 {
        return Err(Error::EmptySize { width: width as u32, height: height as u32 });
    }
    Error::check_limit("pixels in an image", width * height, MAX_PIXELS)
}
