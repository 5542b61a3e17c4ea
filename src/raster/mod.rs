//! From a [`Scene`] to pixels. `docs/rasteriser.md` explains the stages.
//!
//! ```
//! use windrule::kurbo::Rect;
//! use windrule::peniko::Color;
//! use windrule::{Device, RenderOptions, Renderer, Scene, Target};
//!
//! let device = Device::auto()?;
//! let mut scene = Scene::new();
//! scene.fill(&Rect::new(0.0, 0.0, 1.5, 1.0), Color::BLACK);
//!
//! let mut target = Target::new(&device, 3, 1)?;
//! let options = RenderOptions::new().with_background(Color::WHITE);
//! Renderer::new(&device).render(&scene, &mut target, &options)?;
//! assert_eq!(target.read()?, [0, 0, 0, 255, 128, 128, 128, 255, 255, 255, 255, 255]);
//! # Ok::<(), windrule::Error>(())
//! ```

mod bands;
pub(crate) mod clip;
mod cpu;
mod encode;
mod filter;
mod frame;
mod gpu;
mod import;
mod mix;
mod options;
mod outline;
mod pass;
mod records;
mod target;

use std::fmt;

use self::pass::Pass;
use crate::{Device, Error, Result, Scene};

pub use bands::Band;
pub use encode::{MAX_DASHES, MAX_LAYER_DEPTH};
pub use frame::{Frame, FrameStats, Outcome};
pub use options::{Antialias, RenderOptions};
pub use pass::MAX_SURFACE_DEPTH;
pub use target::{MAX_FRAME_SIDE, Target};

/// How far, in pixels, any part of a visible instance may lie from its position.
const INSTANCE_REACH: f64 = 131_072.0;

/// Draws scenes on one device.
///
/// It keeps the last scene on the device, so drawing that scene again under a new view uploads
/// only a few bytes. Its work buffers grow to fit what it draws.
pub struct Renderer {
    device: Device,
    pass: Pass,
    /// What the last band was drawn into, since the next is usually as large.
    band: Option<Target>,
}

impl Renderer {
    /// A renderer with nothing allocated. Shaders compile when a frame first needs them.
    pub fn new(device: &Device) -> Self {
        Self { device: device.clone(), pass: Pass::default(), band: None }
    }

    /// Draws `scene` into `target` and waits until it is done.
    ///
    /// The same scene and options give the same bytes every time on one device.
    pub fn render(
        &mut self,
        scene: &Scene,
        target: &mut Target,
        options: &RenderOptions,
    ) -> Result<FrameStats> {
        self.check(target, options)?;
        self.pass.render(scene, 0..scene.calls().len(), target, options)
    }

    /// Starts drawing and returns without waiting, so that several frames can be in flight.
    ///
    /// It does wait for the scene's filters and patterns, and the CPU twin draws at once.
    pub fn submit(
        &mut self,
        scene: &Scene,
        target: &mut Target,
        options: &RenderOptions,
    ) -> Result<Frame> {
        self.check(target, options)?;
        self.pass.submit(scene, 0..scene.calls().len(), target, options)
    }

    /// Waits for a frame from [`submit`](Self::submit) and tells how it went.
    pub fn finish(&mut self, frame: Frame) -> Result<Outcome> {
        crate::device::gpu::block_on(self.finish_async(frame))
    }

    /// The awaited form of [`finish`](Self::finish).
    pub async fn finish_async(&mut self, frame: Frame) -> Result<Outcome> {
        self.pass.finish(frame).await
    }

    fn check(&self, target: &Target, options: &RenderOptions) -> Result<()> {
        self.device.check_owns("target", target.device())?;
        options.check()
    }
}

impl fmt::Debug for Renderer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Renderer").field("device", &self.device).finish_non_exhaustive()
    }
}

fn instance_too_large() -> Error {
    Error::InstanceTooLarge { limit: INSTANCE_REACH as u32 }
}
