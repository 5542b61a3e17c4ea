//! Frames of any size, a band of rows at a time.

use kurbo::Vec2;

use super::records::TILE;
use super::target::{Pixels, check_size, longest_side, zeroed_pixels};
use super::{RenderOptions, Renderer, Target};
use crate::bitmap::MAX_SIDE;
use crate::{Buffer, Error, Result, Scene, TargetFormat};

/// A band holds about this many bytes, so that a frame of 4096 by 4096 in 8 bits is still one.
const BAND_BYTES: usize = 64 << 20;
/// Filters need room around each part that is drawn, within the device's longest side.
const FILTERED_SIDE: u32 = 2048;

/// Whole rows of a frame.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Band<'a> {
    /// The frame's row that comes first here.
    pub top: u32,
    /// How many rows there are.
    pub rows: u32,
    /// Their bytes, tightly packed.
    pub pixels: &'a [u8],
}

impl Renderer {
    /// Draws a frame that need not fit the device or the host, and hands it to `each_band` from
    /// top to bottom. Each side may be up to [`bitmap::MAX_SIDE`](MAX_SIDE).
    ///
    /// Bands meet without seams, and get lower where the scene is too complex for the device.
    pub fn render_bands<E: From<Error>>(
        &mut self,
        scene: &Scene,
        [width, height]: [u32; 2],
        format: TargetFormat,
        options: &RenderOptions,
        mut each_band: impl FnMut(Band<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        check_size([width, height], MAX_SIDE)?;
        let side = longest_side(&self.device).min(if scene.contents().uses.surfaces {
            FILTERED_SIDE
        } else {
            u32::MAX
        });
        let affordable = (BAND_BYTES / (width as usize * format.pixel_bytes())) as u32;
        let mut most_rows = (affordable / TILE * TILE).clamp(TILE, side);
        let parts = Parts { scene, format, options: *options, side };

        let (mut top, mut copy) = (0, Vec::new());
        while top < height {
            let rows = most_rows.min(height - top);
            match parts.band(self, top, [width, rows], &mut copy) {
                Ok(in_place) => {
                    let in_place = in_place.map(|pixels| pixels.on_host().read());
                    each_band(Band { top, rows, pixels: in_place.as_deref().unwrap_or(&copy) })?;
                    top += rows;
                }
                Err(Error::FrameTooComplex { .. } | Error::OutOfMemory { .. }) if rows > TILE => {
                    most_rows = (rows / 2).next_multiple_of(TILE);
                }
                Err(error) => return Err(error.into()),
            }
        }
        Ok(())
    }
}

/// Draws parts of one frame.
struct Parts<'a> {
    scene: &'a Scene,
    format: TargetFormat,
    options: RenderOptions,
    side: u32,
}

impl Parts<'_> {
    /// Gives the pixels if the CPU has drawn them in one piece, and otherwise puts them in `band`.
    fn band<'r>(
        &self,
        renderer: &'r mut Renderer,
        top: u32,
        [width, rows]: [u32; 2],
        band: &mut Vec<u8>,
    ) -> Result<Option<&'r Buffer<u8>>> {
        *band = Vec::new();
        if width <= self.side {
            let target = self.part(renderer, [0, top], [width, rows])?;
            if let Pixels::Host(pixels) = &target.pixels {
                return Ok(Some(pixels));
            }
            *band = target.read()?;
            return Ok(None);
        }
        let pixel_bytes = self.format.pixel_bytes();
        *band = zeroed_pixels([width, rows], self.format)?;
        for left in (0..width).step_by(self.side as usize) {
            let part =
                self.part(renderer, [left, top], [self.side.min(width - left), rows])?.read()?;
            let part_rows = part.chunks(part.len() / rows as usize);
            for (row, part_row) in band.chunks_mut(width as usize * pixel_bytes).zip(part_rows) {
                row[left as usize * pixel_bytes..][..part_row.len()].copy_from_slice(part_row);
            }
        }
        Ok(None)
    }

    fn part<'r>(
        &self,
        renderer: &'r mut Renderer,
        [left, top]: [u32; 2],
        [width, height]: [u32; 2],
    ) -> Result<&'r Target> {
        let mut target = match renderer
            .band
            .take()
            .filter(|target| target.format() == self.format)
            .filter(|target| [target.width(), target.height()] == [width, height])
        {
            Some(target) => target,
            None => Target::with_format(&renderer.device, width, height, self.format)?,
        };
        let view = self.options.view.then_translate(-Vec2::new(left.into(), top.into()));
        let background = self.options.background.unwrap_or(peniko::Color::TRANSPARENT);
        renderer.render(
            self.scene,
            &mut target,
            &self.options.with_view(view).with_background(background),
        )?;
        Ok(renderer.band.insert(target))
    }
}
