//! A frame as the back ends take it: blocks, lists of their instances, and passes that draw those.

use std::ops::Range;
use std::sync::Arc;

use kurbo::Affine;

use crate::raster::encode::{Block, ImageTexels, Paints};
use crate::raster::filter::Program;
use crate::raster::records::{self, Instance};
use crate::scene::DeviceImage;
use crate::{Device, Result, Series};

#[derive(Default)]
pub struct Composition {
    /// No other composition of its renderer has this number.
    pub serial: u64,
    pub blocks: Vec<UsedBlock>,
    /// For each picture of each block, which of `texels` it is.
    pub pictures: Vec<u32>,
    pub texels: Vec<Texels>,
    pub lists: Vec<List>,
    /// In the order in which they must be drawn, before the frame itself.
    pub surface_passes: Vec<SurfacePass>,
    /// The frame's own list, and the first of its items that the frame shows.
    pub frame: (usize, u32),
    /// The length of all the series' columns together, in words.
    pub column_words: u32,
}

pub struct UsedBlock {
    pub block: Arc<Block>,
    /// Among the composition's.
    pub first_picture: u32,
}

/// One picture's pixels.
pub enum Texels {
    Image(Arc<ImageTexels>),
    /// Read anew for every frame, at this size.
    Device(DeviceImage, [u32; 2]),
    /// This many, which a surface pass makes.
    Surface(u64),
}

impl Texels {
    pub fn is_opaque(&self) -> bool {
        matches!(self, Self::Image(image) if image.is_opaque)
    }

    pub fn words(&self) -> u64 {
        match *self {
            Self::Image(ref image) => image.words.len() as u64,
            Self::Device(_, [width, height]) => 2 * u64::from(width) * u64::from(height),
            Self::Surface(texels) => 2 * texels,
        }
    }
}

/// Instances in paint order.
#[derive(Default)]
pub struct List {
    pub instances: Vec<Instance>,
    pub series: Vec<records::Series>,
    /// The buffers of each of `series`.
    pub buffers: Vec<Series>,
    pub items: u32,
    /// Those of the instances, and those of the series.
    pub heads: u32,
    pub series_heads: u32,
    /// Each instance has its own copy of its block's brushes.
    pub brushes: u32,
    /// The most layers that are open at once.
    pub depth: u32,
    pub paints: Paints,
}

/// Draws some items of a list, and filters parts of the result into texels.
pub struct SurfacePass {
    pub list: usize,
    pub items: Range<u32>,
    /// From the list's space to the pass's pixels.
    pub view: Affine,
    pub size: [u32; 2],
    /// Whether it begins with the frame's background and not with nothing.
    pub has_background: bool,
    pub filters: Vec<FilterJob>,
}

pub struct FilterJob {
    pub program: Program,
    /// The top left of its source, in the pass's pixels.
    pub origin: [u32; 2],
    /// Which of the composition's texels it makes.
    pub texels: usize,
}

impl Composition {
    /// Which of `texels` a picture brush of `block` shows.
    pub fn texels_of(&self, block: &UsedBlock, brush: &records::Brush) -> usize {
        self.pictures[(block.first_picture + brush.first) as usize] as usize
    }

    /// Whether its surfaces can change from one frame to the next.
    pub fn has_live_surfaces(&self) -> bool {
        self.column_words > 0
            || self.texels.iter().any(|texels| matches!(texels, Texels::Device(..)))
            || self.surface_passes.iter().any(|pass| pass.has_background)
    }

    /// Passes if all the buffers and pictures that it reads are on `device`.
    pub fn check_device(&self, device: &Device) -> Result<()> {
        for series in self.lists.iter().flat_map(|list| &list.buffers) {
            device.check_owns("series", series.positions.device())?;
        }
        self.texels.iter().try_for_each(|texels| match texels {
            Texels::Device(image, _) => device.check_owns("picture", image.device()),
            _ => Ok(()),
        })
    }
}
