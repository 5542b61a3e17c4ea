//! The layout of the words that brushes read: images, then gradient stops, then surfaces.

use std::ops::Range;
use std::sync::Arc;

use kurbo::Affine;

use crate::Scene;
use crate::raster::filter::Program;
use crate::raster::records::{Brush, Stop, brush};
use crate::scene::DeviceImage;

/// Premultiplied RGBA8.
pub type ImageTexels = Arc<[u32]>;

#[derive(Default)]
pub struct Texels {
    pub images: Vec<ImageTexels>,
    image_words: u64,
    pub stops: Vec<Stop>,
    /// Each with its first word among the surfaces.
    surfaces: Vec<(u64, Surface)>,
    pictures: Vec<(u64, DeviceImage)>,
    surface_words: u64,
}

/// Pixels that must be drawn and filtered before the encoding can be.
pub struct Surface {
    pub contents: Contents,
    /// From the contents to the surface's texels.
    pub view: Affine,
    pub program: Program,
}

pub enum Contents {
    /// Of the scene that is being encoded.
    Calls(Range<usize>),
    Scene(Arc<Scene>),
}

impl Surface {
    pub fn words(&self) -> u64 {
        2 * self.program.texels()
    }
}

impl Texels {
    /// Returns its first word.
    pub fn add_image(&mut self, image: ImageTexels) -> u32 {
        let first = self.image_words;
        self.image_words += image.len() as u64;
        self.images.push(image);
        first as u32
    }

    /// Returns its first word among the surfaces.
    pub fn add_surface(&mut self, surface: Surface) -> u32 {
        let first = self.surface_words;
        self.surface_words += surface.words();
        self.surfaces.push((first, surface));
        first as u32
    }

    /// Returns its first word among the surfaces.
    pub fn add_picture(&mut self, image: &DeviceImage) -> u32 {
        let (first, [width, height]) = (self.surface_words, image.size().map(u64::from));
        self.surface_words += 2 * width * height;
        self.pictures.push((first, image.clone()));
        first as u32
    }

    /// The word at which the next stop will lie among the stops.
    pub fn next_stop(&self) -> u32 {
        self.stops().1.len() as u32
    }

    /// Makes each brush's first word count from the start of all words, now that they are known.
    pub fn place(&self, brushes: &mut [Brush]) {
        for brush in brushes {
            brush.first += match brush.kind {
                brush::IMAGE => 0,
                brush::SURFACE => self.first_surface() as u32,
                _ => self.image_words as u32,
            };
        }
    }

    pub fn words(&self) -> u64 {
        self.first_surface() + self.surface_words
    }

    /// Each image with its first word.
    pub fn images<'a>(&'a self) -> impl Iterator<Item = (u64, &'a [u32])> {
        let place = |next: &mut u64, image: &'a ImageTexels| {
            Some((std::mem::replace(next, *next + image.len() as u64), &**image))
        };
        self.images.iter().scan(0, place)
    }

    pub fn stops(&self) -> (u64, &[u32]) {
        (self.image_words, bytemuck::cast_slice(&self.stops))
    }

    pub fn surfaces(&self) -> impl Iterator<Item = (u64, &Surface)> {
        self.surfaces.iter().map(|(first, surface)| (self.first_surface() + first, surface))
    }

    pub fn pictures(&self) -> impl Iterator<Item = (u64, &DeviceImage)> {
        self.pictures.iter().map(|(first, image)| (self.first_surface() + first, image))
    }

    fn first_surface(&self) -> u64 {
        self.image_words + self.stops().1.len() as u64
    }
}
