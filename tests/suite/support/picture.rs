//! Drawing a scene and looking at its pixels.

use windrule::{Device, RenderOptions, Renderer, Result, Scene, Target};

pub const CLEAR: [u8; 4] = [0; 4];
pub const BLACK: [u8; 4] = [0, 0, 0, 255];
pub const WHITE: [u8; 4] = [255; 4];
pub const RED: [u8; 4] = [255, 0, 0, 255];
pub const BLUE: [u8; 4] = [0, 0, 255, 255];

/// Drivers may fuse multiply-adds, which can tip a blended value over a rounding step.
pub const BLEND_LEVELS: u8 = 1;

#[derive(Clone, PartialEq)]
pub struct Picture {
    pub width: u32,
    pub height: u32,
    pub pixels: Vec<[u8; 4]>,
}

pub fn draw(device: &Device, scene: &Scene, size: (u32, u32)) -> Picture {
    try_draw(device, scene, size, RenderOptions::new()).unwrap()
}

pub fn try_draw(
    device: &Device,
    scene: &Scene,
    size: (u32, u32),
    options: RenderOptions,
) -> Result<Picture> {
    let mut target = Target::new(device, size.0, size.1)?;
    Renderer::new(device).render(scene, &mut target, &options)?;
    Ok(Picture::of(&target))
}

impl Picture {
    pub fn of(target: &Target) -> Self {
        let pixels = target.read().unwrap().as_chunks().0.to_vec();
        Self { width: target.width(), height: target.height(), pixels }
    }

    pub fn at(&self, x: u32, y: u32) -> [u8; 4] {
        assert!(x < self.width);
        self.pixels[(y * self.width + x) as usize]
    }

    pub fn alpha(&self, x: u32, y: u32) -> u8 {
        self.at(x, y)[3]
    }

    pub fn positions(&self) -> impl Iterator<Item = (u32, u32)> + use<> {
        let width = self.width;
        (0..self.height).flat_map(move |y| (0..width).map(move |x| (x, y)))
    }

    /// How many pixels' worth of the picture is covered.
    pub fn area(&self) -> f64 {
        self.pixels.iter().map(|pixel| f64::from(pixel[3]) / 255.0).sum()
    }

    #[track_caller]
    pub fn assert_at(&self, x: u32, y: u32, expected: [u8; 4], levels: u8) {
        let found = self.at(x, y);
        let is_close =
            found.iter().zip(expected).all(|(found, expected)| found.abs_diff(expected) <= levels);
        assert!(is_close, "({x}, {y}) is {found:?}, should be within {levels} of {expected:?}");
    }

    #[track_caller]
    pub fn assert_like(&self, expected: &Self, levels: u8) {
        assert_eq!((self.width, self.height), (expected.width, expected.height));
        for (x, y) in self.positions() {
            self.assert_at(x, y, expected.at(x, y), levels);
        }
    }

    /// Asserts that exactly the pixels for which `is_covered` holds are opaque, and the rest clear.
    #[track_caller]
    pub fn assert_covers(&self, is_covered: impl Fn(u32, u32) -> bool) {
        for (x, y) in self.positions() {
            assert_eq!(self.alpha(x, y), 255 * u8::from(is_covered(x, y)), "at ({x}, {y})");
        }
    }
}
