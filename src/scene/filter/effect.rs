//! The operations that a filter is made of.

use std::panic::{RefUnwindSafe, UnwindSafe};

use kurbo::Vec2;
use peniko::{BlendMode, Color, Extend};

use super::{Input, Kernel, Lighting, Noise};
use crate::{Scene, SceneFault};

/// One operation on pixels. Lengths are in the filter's units.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Effect {
    /// A Gaussian blur, whose cost for each pixel does not depend on its width.
    Blur {
        /// What is blurred.
        input: Input,
        /// The standard deviation along each axis.
        deviation: Vec2,
    },
    /// A move.
    Offset {
        /// What is moved.
        input: Input,
        /// How far.
        by: Vec2,
    },
    /// One colour everywhere.
    Flood(Color),
    /// New straight colours as weighted sums of the old ones.
    ColorMatrix {
        /// What is recoloured.
        input: Input,
        /// For each of red, green, blue and alpha: the weights of the four, and a constant.
        rows: [[f32; 5]; 4],
    },
    /// A curve for each straight channel.
    Transfer {
        /// What is recoloured.
        input: Input,
        /// For red, green, blue and alpha.
        channels: [Transfer; 4],
    },
    /// One input laid on another.
    Blend {
        /// The source.
        above: Input,
        /// The backdrop.
        below: Input,
        /// How they combine.
        mode: BlendMode,
    },
    /// `k[0]·a·b + k[1]·a + k[2]·b + k[3]`, on premultiplied channels.
    Arithmetic {
        /// `a` and `b`.
        inputs: [Input; 2],
        /// The weights.
        k: [f32; 4],
    },
    /// The least of each channel within a rectangle around each pixel, which thins shapes.
    Erode {
        /// What is thinned.
        input: Input,
        /// Half the rectangle's sides, which are rounded to whole pixels.
        radius: Vec2,
    },
    /// The greatest of each channel within such a rectangle, which thickens shapes.
    Dilate {
        /// What is thickened.
        input: Input,
        /// Half the rectangle's sides, which are rounded to whole pixels.
        radius: Vec2,
    },
    /// A weighted sum of each pixel's neighbours.
    Convolve {
        /// What is summed. It is transparent beyond its subregion, unless it is [extended](Self::Extend).
        input: Input,
        /// The weights.
        kernel: Kernel,
    },
    /// Each pixel taken from a place that another input points to.
    Displace {
        /// What is distorted.
        input: Input,
        /// Its straight channels, less one half, say how far to look.
        map: Input,
        /// The distance for the whole range of a channel.
        scale: f64,
        /// The map's channels for x and for y.
        channels: [Channel; 2],
    },
    /// The input's subregion continued on all sides. With `Repeat` it is SVG's `feTile`.
    ///
    /// With no subregion of its own it goes on past the filter's region, so that a blur or a
    /// convolution of it does not fade there.
    Extend {
        /// What is continued.
        input: Input,
        /// How.
        extend: Extend,
    },
    /// Light on a surface.
    Lighting {
        /// Its alpha is the surface's height.
        input: Input,
        /// The light and the material.
        lighting: Lighting,
    },
    /// Perlin noise.
    Noise(Noise),
    /// A scene of its own, in the filter's units. A backdrop's filter cannot have one.
    Image(Scene),
}

// A scene is plain data. It lacks these only because an image's bytes may be of any type.
impl UnwindSafe for Effect {}
impl RefUnwindSafe for Effect {}

/// One of a colour's four values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs)]
pub enum Channel {
    Red,
    Green,
    Blue,
    Alpha,
}

/// A curve from one channel's value to its new value.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum Transfer {
    /// No change.
    #[default]
    Identity,
    /// Straight lines between evenly spaced values.
    Table(Vec<f32>),
    /// Steps of even width.
    Discrete(Vec<f32>),
    /// `amplitude · value^exponent + offset`.
    Gamma {
        /// The factor.
        amplitude: f32,
        /// The power.
        exponent: f32,
        /// What is added.
        offset: f32,
    },
}

impl Effect {
    pub(crate) fn inputs(&self) -> impl Iterator<Item = Input> + use<> {
        let inputs = match *self {
            Self::Flood(_) | Self::Noise(_) | Self::Image(_) => [None, None],
            Self::Blur { input, .. }
            | Self::Offset { input, .. }
            | Self::ColorMatrix { input, .. }
            | Self::Transfer { input, .. }
            | Self::Erode { input, .. }
            | Self::Dilate { input, .. }
            | Self::Convolve { input, .. }
            | Self::Extend { input, .. }
            | Self::Lighting { input, .. } => [Some(input), None],
            Self::Displace { input, map, .. } => [Some(input), Some(map)],
            Self::Blend { above, below, .. } => [Some(above), Some(below)],
            Self::Arithmetic { inputs, .. } => inputs.map(Some),
        };
        inputs.into_iter().flatten()
    }

    pub(super) fn check_range(&self) -> Result<(), SceneFault> {
        let (what, lengths) = match *self {
            Self::Convolve { ref kernel, .. } => return kernel.check(),
            Self::Blur { deviation, .. } => ("blur", deviation),
            Self::Erode { radius, .. } | Self::Dilate { radius, .. } => ("filter's radius", radius),
            Self::Noise(noise) => ("noise's frequency", noise.frequency),
            _ => return Ok(()),
        };
        if lengths.x.min(lengths.y) < 0.0 { Err(SceneFault::Negative(what)) } else { Ok(()) }
    }

    pub(super) fn is_finite(&self) -> bool {
        let all = |values: &[f32]| values.iter().all(|value| value.is_finite());
        match self {
            Self::Blur { deviation: vector, .. }
            | Self::Offset { by: vector, .. }
            | Self::Erode { radius: vector, .. }
            | Self::Dilate { radius: vector, .. }
            | Self::Noise(Noise { frequency: vector, .. }) => vector.is_finite(),
            Self::Flood(color) => all(&color.components),
            Self::ColorMatrix { rows, .. } => all(rows.as_flattened()),
            Self::Transfer { channels, .. } => channels.iter().all(|transfer| match transfer {
                Transfer::Identity => true,
                Transfer::Table(table) | Transfer::Discrete(table) => all(table),
                &Transfer::Gamma { amplitude, exponent, offset } => {
                    all(&[amplitude, exponent, offset])
                }
            }),
            Self::Convolve { kernel, .. } => all(&kernel.weights) && kernel.bias.is_finite(),
            Self::Displace { scale, .. } => scale.is_finite(),
            Self::Lighting { lighting, .. } => lighting.is_finite(),
            Self::Blend { .. } | Self::Extend { .. } | Self::Image(_) => true,
            Self::Arithmetic { k, .. } => all(k),
        }
    }
}
