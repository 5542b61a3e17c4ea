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
mod compose;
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
mod query;
mod records;
mod target;

use std::fmt;
use std::sync::Arc;

use self::compose::{Composer, Viewport};
use self::cpu::CpuRaster;
use self::frame::State;
use self::gpu::{GpuRaster, Output};
use self::target::{Pixels, longest_side};
use crate::device::gpu::block_on;
use crate::{Device, Error, Result, Scene};

pub use bands::Band;
pub use compose::MAX_SURFACE_DEPTH;
pub use encode::{MAX_DASHES, MAX_LAYER_DEPTH};
pub use frame::{Frame, FrameStats, Outcome};
pub use options::{Antialias, RenderOptions};
pub use query::{Hit, HitOptions};
pub use target::{MAX_FRAME_SIDE, Target};

/// How far, in pixels, any part of a visible instance may lie from its position.
const INSTANCE_REACH: f64 = 131_072.0;

/// A GPU draws as many surfaces as it can in one pass. The CPU's pages stay in its cache.
const GPU_PAGE_SIDE: u32 = 2048;
const CPU_PAGE_SIDE: u32 = 512;

/// One of these is read for every glyph and every append, where SipHash would take half the time.
type HashMap<K, V> = std::collections::HashMap<K, V, foldhash::fast::FixedState>;

/// Draws scenes on one device.
///
/// It keeps recent scenes and images on the device, those [appended](Scene::append) too, so a
/// frame costs what is new in it, and a new view uploads only a few bytes. Its work buffers grow
/// to fit what it draws.
pub struct Renderer {
    device: Device,
    composer: Composer,
    gpu: GpuRaster,
    cpu: CpuRaster,
    /// Its frames have clones of this.
    identity: Arc<()>,
    /// What the last band was drawn into, since the next is usually as large.
    band: Option<Target>,
}

impl Renderer {
    /// A renderer with nothing allocated. Shaders compile when a frame first needs them.
    pub fn new(device: &Device) -> Self {
        let (composer, gpu, cpu, identity, band) = Default::default();
        Self { device: device.clone(), composer, gpu, cpu, identity, band }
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
        block_on(self.render_async(scene, target, options))
    }

    /// The awaited form of [`render`](Self::render).
    pub async fn render_async(
        &mut self,
        scene: &Scene,
        target: &mut Target,
        options: &RenderOptions,
    ) -> Result<FrameStats> {
        let held = target.image().alpha();
        loop {
            let frame = self.submit(scene, target, options)?;
            if let Outcome::Drawn(stats) = self.finish_async(frame).await? {
                return Ok(stats);
            }
            // The next try may show what the target still holds.
            target.set_alpha(held);
        }
    }

    /// Starts drawing and returns without waiting, so that several frames can be in flight.
    /// The CPU back end draws at once.
    pub fn submit(
        &mut self,
        scene: &Scene,
        target: &mut Target,
        options: &RenderOptions,
    ) -> Result<Frame> {
        self.device.check_owns("target", target.device())?;
        options.check()?;
        let sees_target = scene.contents().uses.backdrops && options.background.is_none();
        let viewport = Viewport {
            view: options.view,
            size: [target.width(), target.height()],
            longest_side: longest_side(&self.device),
            page_side: if self.device.gpu().is_some() { GPU_PAGE_SIDE } else { CPU_PAGE_SIDE },
            underlay: sees_target.then(|| target.image().clone()),
        };
        let (composition, view) = self.composer.compose(scene, &viewport)?;
        composition.check_device(&self.device)?;

        let frame = pass::Pass::of_frame(composition, view, viewport.size, options);
        let state = match (&target.pixels, self.device.gpu()) {
            (Pixels::Gpu(image), Some(gpu)) => State::InFlight(self.gpu.submit(
                gpu,
                composition,
                frame,
                &Output { image, options },
            )?),
            (Pixels::Host(pixels), _) => State::Drawn(self.cpu.render(
                composition,
                frame,
                options,
                target.format(),
                pixels,
            )?),
            (Pixels::Gpu(_), None) => unreachable!("only a GPU makes images"),
        };
        target.set_alpha(options.alpha);
        Ok(Frame { state, renderer: Arc::clone(&self.identity) })
    }

    /// Waits for a frame from this renderer's [`submit`](Self::submit) and tells how it went.
    pub fn finish(&mut self, frame: Frame) -> Result<Outcome> {
        block_on(self.finish_async(frame))
    }

    /// The awaited form of [`finish`](Self::finish).
    pub async fn finish_async(&mut self, frame: Frame) -> Result<Outcome> {
        if !Arc::ptr_eq(&frame.renderer, &self.identity) {
            return Err(Error::WrongRenderer);
        }
        match frame.state {
            State::Drawn(stats) => Ok(Outcome::Drawn(stats)),
            State::InFlight(frame) => self.gpu.finish(frame).await,
        }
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
