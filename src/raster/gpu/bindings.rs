//! The stages bound to their buffers and images, kept for as long as none of those changes.

use rayon::prelude::*;

use super::output::Route;
use super::stages::{Features, Stage};
use crate::Result;
use crate::device::gpu::{BoundKernel, Gpu, Resource};

/// One set for each different pass of this frame and the last.
#[derive(Default)]
pub struct Bindings(Vec<Bound>);

struct Bound {
    features: Features,
    route: Route,
    stages: Vec<(BoundKernel, Stage)>,
    is_in_frame: bool,
}

impl Bindings {
    /// Call this when a buffer is replaced.
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Lets go of the images that this frame did not draw into.
    pub fn end_frame(&mut self) {
        self.0.retain_mut(|bound| std::mem::take(&mut bound.is_in_frame));
    }

    pub fn get<'a>(
        &mut self,
        gpu: &Gpu,
        features: Features,
        route: &'a Route,
        buffers: impl FnOnce() -> Vec<(&'static str, Resource<'a>)>,
    ) -> Result<&[(BoundKernel, Stage)]> {
        let found =
            self.0.iter().position(|bound| bound.features == features && bound.route == *route);
        if found.is_none() {
            let mut resources = buffers();
            resources.extend([
                ("image", Resource::Image(&route.image)),
                ("backdrop", Resource::Image(&route.backdrop)),
            ]);
            let stages = self.bind(gpu, features, &resources)?;
            self.0.push(Bound { features, route: route.clone(), stages, is_in_frame: true });
        }
        let index = found.unwrap_or(self.0.len() - 1);
        self.0[index].is_in_frame = true;
        Ok(&self.0[index].stages)
    }

    fn bind(
        &self,
        gpu: &Gpu,
        features: Features,
        resources: &[(&str, Resource<'_>)],
    ) -> Result<Vec<(BoundKernel, Stage)>> {
        // Another target or scene leaves most stages as they were.
        let kept = |stage: Stage| {
            let is_alike = |bound: &&Bound| {
                !matches!(stage, Stage::FillRuns | Stage::Fill)
                    && stage.kernel(bound.features) == stage.kernel(features)
            };
            self.0
                .iter()
                .filter(is_alike)
                .flat_map(|bound| &bound.stages)
                .find(|(_, it)| *it == stage)
                .cloned()
        };
        let bind = |stage: Stage| match kept(stage) {
            Some(kept) => Ok(kept),
            None => Ok((gpu.bind(&stage.kernel(features), resources)?, stage)),
        };
        // Compiling takes most of a first frame, and drivers can do several kernels at once.
        let at_once = if self.0.is_empty() { 1 } else { usize::MAX };
        Stage::all(features).into_par_iter().with_min_len(at_once).map(bind).collect()
    }
}
