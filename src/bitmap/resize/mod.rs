//! Area resize: each output pixel is the average of the source area that it covers.

mod axis;
mod bytes;
pub(super) mod cpu;
pub(super) mod gpu;
mod halve;
mod light;

use super::format::Layout;
use super::{Channels, Depth, Format};

/// How a resize averages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ResizeOptions {
    alpha_weighting: bool,
    linear_light: bool,
}

impl ResizeOptions {
    /// Weights colour by alpha, and averages the stored values.
    pub const fn new() -> Self {
        Self { alpha_weighting: true, linear_light: false }
    }

    /// Whether straight colour counts in proportion to its alpha, so that the colour of
    /// transparent pixels leaves no fringe. Without it the channels are independent.
    ///
    /// A window with no alpha at all gets its plain average. Premultiplied colour is weighted
    /// already.
    #[must_use]
    pub const fn with_alpha_weighting(self, alpha_weighting: bool) -> Self {
        Self { alpha_weighting, ..self }
    }

    /// Whether to decode colour from sRGB, average it in linear light and encode it again.
    #[must_use]
    pub const fn with_linear_light(self, linear_light: bool) -> Self {
        Self { linear_light, ..self }
    }
}

impl Default for ResizeOptions {
    fn default() -> Self {
        Self::new()
    }
}

/// Resizes packed bytes on the host, each channel by itself. The sizes must be within the limits.
pub(crate) fn resize_bytes(
    channels: Channels,
    (source, from): (&[u8], [u32; 2]),
    (target, to): (&mut [u8], [u32; 2]),
) {
    let format = Format::new(channels, Depth::U8);
    let [from, to] = [from, to].map(|[width, height]| Layout { width, height, format });
    cpu::resize(
        Job::new(from, to, &ResizeOptions::new().with_alpha_weighting(false)),
        source,
        target,
    );
}

/// One resize, with its options settled for the format.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Job {
    from: Layout,
    to: Layout,
    weighs_by_alpha: bool,
    in_linear_light: bool,
    /// Whether colour must be divided by alpha to reach linear light, and multiplied again after.
    is_premultiplied: bool,
}

impl Job {
    pub fn new(from: Layout, to: Layout, options: &ResizeOptions) -> Self {
        let (format, in_linear_light) = (from.format, options.linear_light);
        let weighs_by_alpha = format.channels.has_alpha()
            && if format.is_premultiplied() { in_linear_light } else { options.alpha_weighting };
        let is_premultiplied = format.is_premultiplied() && in_linear_light;
        Self { from, to, weighs_by_alpha, in_linear_light, is_premultiplied }
    }

    fn axes(self) -> [axis::Axis; 2] {
        let (from, to) = (self.from, self.to);
        [axis::Axis::new(from.width, to.width), axis::Axis::new(from.height, to.height)]
    }
}
