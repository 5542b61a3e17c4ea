//! Encoded calls: the arrays that every back end draws from.

use bytemuck::cast_slice;
use kurbo::Rect;
use peniko::ImageData;

use crate::raster::records::{Brush, Draw, Segment, Shape, Stop};
use crate::scene::DeviceImage;

/// Some calls in a space of their own. Its records refer only to one another and to `pictures`,
/// so it can lie anywhere on the device and be placed any number of times.
#[derive(Default)]
pub struct Block {
    pub draws: Vec<Draw>,
    pub brushes: Vec<Brush>,
    /// In the order of their draws.
    pub shapes: Vec<Shape>,
    pub segments: Vec<Segment>,
    pub points: Vec<[f32; 2]>,
    /// The first head of each of `shapes`.
    pub shape_heads: Vec<u32>,
    pub stops: Vec<Stop>,
    pub pictures: Vec<Picture>,
    pub summary: Summary,
}

/// What placing a whole block needs to know of it.
#[derive(Clone, Copy, Default)]
pub struct Summary {
    /// Around all that it can change.
    pub bounds: Rect,
    pub heads: u64,
    pub dashes: u64,
    /// The most layers that are open at once.
    pub depth: u32,
    pub paints: Paints,
}

/// What `fill` must be able to do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Paints {
    pub gradients: bool,
    pub pictures: bool,
    pub blurs: bool,
    /// Blend modes or luminance masks.
    pub modes: bool,
}

impl std::ops::BitOrAssign for Paints {
    fn bitor_assign(&mut self, other: Self) {
        self.gradients |= other.gradients;
        self.pictures |= other.pictures;
        self.blurs |= other.blurs;
        self.modes |= other.modes;
    }
}

/// Texels that a brush shows. Images come with the size to which they are shrunk.
pub enum Picture {
    Image(ImageData, [u32; 2]),
    Device(DeviceImage, [u32; 2]),
    /// One of its encoder's surfaces.
    Surface(usize),
}

impl Block {
    /// Empties it and keeps its memory.
    pub fn clear(&mut self) {
        self.draws.clear();
        self.brushes.clear();
        self.shapes.clear();
        self.segments.clear();
        self.points.clear();
        self.shape_heads.clear();
        self.stops.clear();
        self.pictures.clear();
        self.summary = Summary::default();
    }

    /// Gives back memory that a much larger block left it.
    pub(super) fn shrink(&mut self) {
        fn shrink<T>(records: &mut Vec<T>) {
            if records.capacity() > 4 * records.len() + 1024 {
                records.shrink_to_fit();
            }
        }
        shrink(&mut self.draws);
        shrink(&mut self.brushes);
        shrink(&mut self.shapes);
        shrink(&mut self.segments);
        shrink(&mut self.points);
        shrink(&mut self.shape_heads);
        shrink(&mut self.stops);
    }

    /// The arrays in the order in which they lie on the device. The widest records come first, so
    /// that all are aligned.
    pub fn geometry(&self) -> [&[u8]; 6] {
        [
            cast_slice(&self.draws),
            cast_slice(&self.brushes),
            cast_slice(&self.shapes),
            cast_slice(&self.segments),
            cast_slice(&self.points),
            cast_slice(&self.shape_heads),
        ]
    }

    pub fn bytes(&self) -> usize {
        self.geometry().iter().map(|array| array.len()).sum::<usize>() + size_of_val(&*self.stops)
    }
}
