//! Scenes that move and fade with a draw, as colour glyphs do with their text.

use std::sync::Arc;

use kurbo::Affine;

use super::{Call, DrawOptions, Scene};

/// A group of calls after a draw, and the transform that each has in the draw's space.
#[derive(Debug, Default)]
pub struct Attached<'a>(&'a mut [Call], Vec<Affine>);

impl Scene {
    /// Appends `scenes` in the space of the draw that was just made, and returns that draw's options.
    #[cfg_attr(not(feature = "text"), expect(dead_code))]
    pub(crate) fn attach(
        &mut self,
        scenes: impl Iterator<Item = (Arc<Self>, Affine)>,
    ) -> DrawOptions<'_> {
        let (draw, mut scenes) = (self.calls.len() - 1, scenes.peekable());
        if scenes.peek().is_some() {
            self.push_group(1.0);
            scenes.for_each(|(scene, transform)| self.append(&scene, transform));
            self.pop_layer();
        }
        let [Call::Draw(draw), calls @ ..] = &mut self.calls[draw..] else { unreachable!() };
        let transforms = calls.iter().filter_map(Call::region).map(|it| it.transform).collect();
        DrawOptions(draw, Attached(calls, transforms))
    }
}

impl Attached<'_> {
    #[inline]
    pub fn transform(&mut self, transform: Affine) {
        let regions = self.0.iter_mut().filter_map(|call| match call {
            Call::Draw(draw) => Some(&mut draw.region),
            Call::PushClip(region) => Some(region),
            _ => None,
        });
        regions.zip(&self.1).for_each(|(region, &own)| region.transform = transform * own);
    }

    #[inline]
    pub fn opacity(&mut self, opacity: f32) {
        if let Some(Call::PushGroup { opacity: group, .. }) = self.0.first_mut() {
            *group = opacity;
        }
    }
}
