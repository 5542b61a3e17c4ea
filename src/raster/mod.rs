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

mod cpu;
mod encode;
mod frame;
mod gpu;
mod options;
mod outline;
mod records;
mod target;

use std::fmt;

use kurbo::{Affine, Size};

use self::encode::{Encoding, SplitView};
use self::gpu::GpuRaster;
use self::records::{PIXEL, Params, TILE, split_affine};
use self::target::Pixels;
use crate::{Device, Error, Result, Scene};

pub use encode::{MAX_DASHES, MAX_LAYER_DEPTH};
pub use frame::{Frame, FrameStats, Outcome};
pub use options::{Alpha, RenderOptions};
pub use target::{MAX_FRAME_SIDE, Target};

/// How far, in pixels, any part of a visible instance may lie from its position.
const INSTANCE_REACH: f64 = 131_072.0;

/// Draws scenes on one device.
///
/// It keeps the last scene on the device, so drawing that scene again under a new view uploads
/// only a few bytes. Its work buffers grow to fit what it draws.
pub struct Renderer {
    device: Device,
    encoding: Encoding,
    /// The revision and anchor that `encoding` holds.
    encoded: Option<(u64, Affine)>,
    gpu: GpuRaster,
}

impl Renderer {
    /// A renderer with nothing allocated. Shaders compile when a frame first needs them.
    pub fn new(device: &Device) -> Self {
        Self {
            device: device.clone(),
            encoding: Encoding::default(),
            encoded: None,
            gpu: GpuRaster::default(),
        }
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
        loop {
            let frame = self.submit(scene, target, options)?;
            if let Outcome::Drawn(stats) = self.finish(frame)? {
                return Ok(stats);
            }
        }
    }

    /// Starts drawing and returns without waiting, so that several frames can be in flight.
    /// The CPU twin draws at once.
    pub fn submit(
        &mut self,
        scene: &Scene,
        target: &mut Target,
        options: &RenderOptions,
    ) -> Result<Frame> {
        self.device.check_owns("target", target.device())?;
        options.check()?;
        let view =
            SplitView::new(options.view, Size::new(target.width().into(), target.height().into()));
        self.encode(scene, view.anchor)?;
        let params = self.params(view.rest, target, options);
        match (target.pixels_mut(), self.device.gpu()) {
            (Pixels::Gpu(image), Some(gpu)) => self
                .gpu
                .submit(gpu, &self.encoding, image, params, options.stage_times)
                .map(Frame::in_flight),
            (Pixels::Host(pixels), _) => {
                cpu::render(&self.encoding, &params, pixels, options.stage_times).map(Frame::drawn)
            }
            (Pixels::Gpu(_), None) => Err(Error::WrongDevice("target")),
        }
    }

    /// Waits for a frame from [`submit`](Self::submit) and tells how it went.
    pub fn finish(&mut self, frame: Frame) -> Result<Outcome> {
        match frame.state {
            frame::State::Drawn(stats) => Ok(Outcome::Drawn(stats)),
            frame::State::InFlight(frame) => self.gpu.finish(frame),
        }
    }

    fn encode(&mut self, scene: &Scene, anchor: Affine) -> Result<()> {
        let wanted = Some((scene.revision(), anchor));
        if self.encoded != wanted {
            self.encoded = None;
            self.gpu.forget_scene();
            self.encoding.encode(scene, anchor)?;
            for series in &self.encoding.sources {
                self.device.check_owns("series", series.positions.device())?;
            }
            self.encoded = wanted;
        }
        Ok(())
    }

    fn params(&self, view: Affine, target: &Target, options: &RenderOptions) -> Params {
        let size = [target.width(), target.height()];
        let shift = (view.translation() * f64::from(PIXEL)).round();
        Params {
            view: split_affine(view).0,
            inverse_view: split_affine(view.inverse()).0,
            background: encode::premultiplied(options.background),
            shift: [shift.x as i32, shift.y as i32],
            size,
            tiles: size.map(|side| side.div_ceil(TILE)),
            items: self.encoding.items,
            segments: self.encoding.segments.len() as u32,
            heads: self.encoding.heads(),
            series: self.encoding.series.len() as u32,
            straight_alpha: (options.alpha == Alpha::Straight).into(),
            ..Params::default()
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
