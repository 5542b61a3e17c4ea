//! A marker's coverage of the pixels around it, at evenly spaced shifts within a pixel.

use bytemuck::pod_collect_to_vec;
use kurbo::{Affine, Shape};
use peniko::Color;

use super::GeometryBuilder;
use crate::chart::Marker;
use crate::{Buffer, Device, RenderOptions, Renderer, Result, Scene, Series, Target, TargetFormat};

/// The steps to a pixel. There is a sprite at both ends of each, across and down.
pub const PHASES: u32 = 16;

#[derive(Clone)]
pub struct Sprites {
    /// The marker and its size.
    pub of: (Marker, f64),
    /// In pixels.
    pub side: u32,
    /// From the first sprite's left and top to its marker's centre.
    pub reach: f32,
    /// Each sprite's rows, and the sprites row after row.
    pub coverage: Buffer<f32>,
    pub is_in_use: bool,
}

impl GeometryBuilder<'_> {
    pub(super) fn sprites(&mut self, marker: Marker, size: f64) -> Result<Sprites> {
        if let Some(kept) = self.uploads.sprites.iter_mut().find(|it| it.of == (marker, size)) {
            kept.is_in_use = true;
            return Ok(kept.clone());
        }
        let outline = Affine::scale(size) * marker.outline();
        let bounds = outline.bounding_box();
        let reach = [-bounds.x0, -bounds.y0, bounds.x1, bounds.y1].into_iter().fold(0.0, f64::max);
        let (reach, count) = (reach as f32, (PHASES + 1).pow(2));
        let side = (2.0 * reach).ceil() as u32 + 1;

        // They are drawn one below the other.
        let centre = |phase: u32| reach + phase as f32 / PHASES as f32;
        let centres = (0..count).map(|index| {
            [centre(index % (PHASES + 1)), centre(index / (PHASES + 1)) + (index * side) as f32]
        });
        let (cpu, mut scene) = (Device::cpu(), Scene::new());
        let series = Series::new(&Buffer::from_host(&cpu, centres.collect()));
        scene.fill_instances(&outline, &series, Color::WHITE);
        let mut target = Target::with_format(&cpu, side, count * side, TargetFormat::Rgba32Float)?;
        Renderer::new(&cpu).render(&scene, &mut target, &RenderOptions::new())?;
        let pixels = pod_collect_to_vec::<u8, [f32; 4]>(&target.read()?);

        let coverage: Vec<_> = pixels.iter().map(|&[.., alpha]| alpha).collect();
        let coverage = Buffer::from_slice(self.device, &coverage)?;
        let sprites = Sprites { of: (marker, size), side, reach, coverage, is_in_use: true };
        Ok(self.uploads.sprites.push_mut(sprites).clone())
    }
}
