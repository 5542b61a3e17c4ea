//! Drawing one run of calls into one target, after the surfaces that it paints with.
//!
//! A filtered layer or a pattern's tile is a surface: a pass of its own whose filtered pixels
//! become texels of this one.

use std::ops::Range;

use kurbo::{Affine, Size};

use super::encode::{Contents, Encoding, SplitView, Surface, premultiplied};
use super::frame::State;
use super::gpu::{GpuRaster, Output};
use super::records::{PIXEL, Params, TILE, split_affine, style};
use super::target::Pixels;
use super::{Antialias, Frame, FrameStats, Outcome, RenderOptions, Target, cpu, filter, import};
use crate::device::host_zeros;
use crate::{Alpha, Device, Error, Result, Scene, TargetFormat};

/// How deep filters and patterns may lie within one another.
pub const MAX_SURFACE_DEPTH: u32 = 32;

#[derive(Default)]
pub struct Pass {
    /// How many passes wait for this one.
    depth: u32,
    encoding: Encoding,
    encoded: Option<Key>,
    gpu: GpuRaster,
    importer: import::Importer,
    /// The CPU twin's images, gradient stops and surfaces.
    texels: Vec<u32>,
    workshop: Option<Box<Workshop>>,
}

/// All that an encoding and its surfaces depend on.
#[derive(PartialEq)]
struct Key {
    revision: u64,
    calls: Range<usize>,
    anchor: Affine,
    surfaces: Option<(Size, Antialias)>,
}

/// Where a pass's surfaces are made, one after another.
#[derive(Default)]
struct Workshop {
    pass: Pass,
    canvas: Option<Target>,
    planes: filter::gpu::Filters,
}

impl Pass {
    pub fn render(
        &mut self,
        scene: &Scene,
        calls: Range<usize>,
        target: &mut Target,
        options: &RenderOptions,
    ) -> Result<FrameStats> {
        loop {
            let frame = self.submit(scene, calls.clone(), target, options)?;
            if let Outcome::Drawn(stats) = crate::device::gpu::block_on(self.finish(frame))? {
                return Ok(stats);
            }
        }
    }

    pub fn submit(
        &mut self,
        scene: &Scene,
        calls: Range<usize>,
        target: &mut Target,
        options: &RenderOptions,
    ) -> Result<Frame> {
        let (device, size) = (target.device().clone(), [target.width(), target.height()]);
        let frame = Size::new(size[0].into(), size[1].into());
        let view = SplitView::new(options.view, frame, scene);
        let surfaces = scene.has_surfaces().then_some((frame, options.antialias));
        let key =
            Key { revision: scene.revision(), calls: calls.clone(), anchor: view.anchor, surfaces };
        // A surface may show a series, whose buffers can change at any time.
        if self.encoded.as_ref() != Some(&key) || (scene.has_surfaces() && scene.has_series()) {
            self.encoded = None;
            self.encoding.encode(scene, calls, view.anchor, frame)?;
            self.prepare(&device, scene, options.antialias)?;
            self.encoded = Some(key);
        }

        self.import_pictures(&device)?;
        let params = self.params(view.rest, size, options);
        let format = target.format();
        let frame = match (&mut target.pixels, device.gpu()) {
            (Pixels::Gpu(image), Some(gpu)) => {
                let frame =
                    self.gpu.submit(gpu, &self.encoding, params, &Output { image, options })?;
                Frame::in_flight(
                    frame.with_more_bytes(self.workshop_bytes() + self.importer.bytes()),
                )
            }
            (Pixels::Host(pixels), _) => Frame::drawn(cpu::render(
                &self.encoding,
                &self.texels,
                &params,
                options,
                format,
                &mut pixels.on_host().write(),
            )?),
            (Pixels::Gpu(_), None) => unreachable!("only a GPU makes images"),
        };
        target.set_alpha(options.alpha);
        Ok(frame)
    }

    pub async fn finish(&mut self, frame: Frame) -> Result<Outcome> {
        match frame.state {
            State::Drawn(stats) => Ok(Outcome::Drawn(stats)),
            State::InFlight(frame) => self.gpu.finish(frame).await,
        }
    }

    fn import_pictures(&mut self, device: &Device) -> Result<()> {
        for (first, image) in self.encoding.texels.pictures() {
            device.check_owns("picture", image.device())?;
            if let Some(gpu) = device.gpu() {
                let (mut recorder, texels) = (gpu.record(), self.gpu.texels());
                self.importer.record(&mut recorder, image, image.size(), texels, first as u32)?;
                recorder.flush()?;
            } else {
                import::on_host(image, image.size(), &mut self.texels[first as usize..]);
            }
        }
        self.importer.end_frame();
        Ok(())
    }

    /// Puts a new encoding where its back end reads it, and makes its surfaces.
    fn prepare(&mut self, device: &Device, scene: &Scene, antialias: Antialias) -> Result<()> {
        let encoding = &self.encoding;
        for series in &encoding.sources {
            device.check_owns("series", series.positions.device())?;
        }
        if let Some(gpu) = device.gpu() {
            self.gpu.upload(gpu, encoding)?;
        } else {
            self.texels = host_zeros("pictures", encoding.texels.words() as usize)?;
            for (first, words) in encoding.texels.images().chain([encoding.texels.stops()]) {
                self.texels[first as usize..][..words.len()].copy_from_slice(words);
            }
        }

        for (first, surface) in encoding.texels.surfaces() {
            let depth = self.depth + 1;
            Error::check_limit(
                "nested filters and patterns",
                depth.into(),
                MAX_SURFACE_DEPTH.into(),
            )?;
            surface.program.check_memory()?;
            let workshop = self.workshop.get_or_insert_default();
            workshop.pass.depth = depth;
            let canvas = workshop.draw(device, scene, surface, antialias)?;
            match (&canvas.pixels, device.gpu()) {
                (Pixels::Gpu(image), Some(gpu)) => {
                    let (program, mut recorder) = (&surface.program, gpu.record());
                    let job =
                        filter::gpu::Job { program, origin: [0; 2], first_word: first as u32 };
                    workshop.planes.record(&mut recorder, &[job], image, self.gpu.texels())?;
                    recorder.flush()?;
                }
                (Pixels::Host(pixels), _) => {
                    let result = &mut self.texels[first as usize..][..surface.words() as usize];
                    let pixels = pixels.on_host().read();
                    filter::cpu::run(&surface.program, &pixels, canvas.width(), [0; 2], result)?;
                }
                (Pixels::Gpu(_), None) => unreachable!("only a GPU makes images"),
            }
            workshop.canvas = Some(canvas);
        }
        Ok(())
    }

    fn params(&self, view: Affine, size: [u32; 2], options: &RenderOptions) -> Params {
        let shift = (view.translation() * f64::from(PIXEL)).round();
        Params {
            view: split_affine(view).0,
            inverse_view: split_affine(view.inverse()).0,
            background: options.background.map_or([0.0; 4], premultiplied),
            shift: [shift.x as i32, shift.y as i32],
            size,
            tiles: size.map(|side| side.div_ceil(TILE)),
            items: self.encoding.items,
            segments: self.encoding.segments.len() as u32,
            heads: self.encoding.heads(),
            series: self.encoding.series.len() as u32,
            straight_alpha: (options.alpha == Alpha::Straight).into(),
            common_style: if options.antialias == Antialias::None { style::ALIASED } else { 0 },
            ..Params::default()
        }
    }

    fn workshop_bytes(&self) -> u64 {
        self.workshop.as_deref().map_or(0, |Workshop { pass, canvas, planes }| {
            let canvas = canvas.as_ref().map_or(0, |canvas| {
                u64::from(canvas.width() * canvas.height()) * canvas.format().pixel_bytes() as u64
            });
            canvas + planes.bytes() + pass.gpu.bytes() + pass.workshop_bytes()
        })
    }
}

impl Workshop {
    fn draw(
        &mut self,
        device: &Device,
        outer: &Scene,
        surface: &Surface,
        antialias: Antialias,
    ) -> Result<Target> {
        let [width, height] = surface.program.size;
        let mut canvas = match self
            .canvas
            .take()
            .filter(|canvas| [canvas.width(), canvas.height()] == [width, height])
        {
            Some(canvas) => canvas,
            None => Target::with_format(device, width, height, TargetFormat::Rgba32Float)?,
        };
        let (scene, calls) = match &surface.contents {
            Contents::Calls(calls) => (outer, calls.clone()),
            Contents::Scene(scene) => (&**scene, 0..scene.calls().len()),
        };
        let options = RenderOptions::new().with_view(surface.view).with_antialias(antialias);
        self.pass.render(scene, calls, &mut canvas, &options)?;
        Ok(canvas)
    }
}
