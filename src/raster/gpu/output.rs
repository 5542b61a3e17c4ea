//! How a frame reaches its target.

use crate::device::gpu::{Gpu, Image, Memory, Presentation, Recorder};
use crate::raster::RenderOptions;
use crate::raster::target::readable;
use crate::{Alpha, Error, Result, TargetFormat};

const CANVAS_STEP: u32 = 128;
const MAX_KEPT_SIDE: u32 = 2048;

pub struct Output<'a> {
    pub image: &'a Image,
    pub options: &'a RenderOptions,
}

/// The images that `fill` is bound to.
#[derive(Clone, PartialEq)]
pub struct Route {
    /// The target, or a stand-in if kernels cannot write the target.
    pub image: Image,
    /// A copy of the target to draw over, or a single unused pixel.
    pub backdrop: Image,
    pub has_backdrop: bool,
}

/// A stand-in, a backdrop and a canvas for surfaces, kept from frame to frame.
#[derive(Default)]
pub struct Spares([Option<Image>; 3]);

impl Spares {
    /// To a canvas of floats that is at least `size`. `frame` lends its backdrop, which is not read.
    pub fn route_to_canvas(&mut self, gpu: &Gpu, size: [u32; 2], frame: &Route) -> Result<Route> {
        let [.., canvas] = &mut self.0;
        let held = canvas.as_ref().map_or([0; 2], |canvas| canvas.size);
        let image = match canvas.take().filter(|_| held[0] >= size[0] && held[1] >= size[1]) {
            Some(image) => image,
            None => {
                // It grows in steps, but not to the width of one surface and the height of another.
                let rounded = size
                    .map(|side| side.next_multiple_of(CANVAS_STEP).min(gpu.limits().image_side));
                let grown = [0, 1].map(|axis| rounded[axis].max(held[axis].min(MAX_KEPT_SIDE)));
                gpu.create_image(grown, TargetFormat::Rgba32Float)?
            }
        };
        Ok(Route {
            image: canvas.insert(image).clone(),
            backdrop: frame.backdrop.clone(),
            has_backdrop: false,
        })
    }

    pub fn route(
        &mut self,
        gpu: &Gpu,
        &Output { image: target, options }: &Output<'_>,
    ) -> Result<Route> {
        let is_kept = options.background.is_none();
        if is_kept && target.is_direct {
            readable(target)?;
        } else if is_kept
            && (options.alpha == Alpha::Straight || target.format == TargetFormat::Rgba32Float)
        {
            let reason =
                "drawing over straight alpha or 32-bit floats needs STORAGE_BINDING and COPY_SRC";
            return Err(Error::UnsupportedTarget(reason.into()));
        }
        let has_backdrop = is_kept && target.is_direct;
        let [stand_in, backdrop, _] = &mut self.0;
        let spare = |slot: &mut Option<Image>, size| match slot
            .take()
            .filter(|image| (image.size, image.format) == (size, target.format))
        {
            Some(image) => Ok(slot.insert(image).clone()),
            None => gpu.create_image(size, target.format).map(|image| slot.insert(image).clone()),
        };
        Ok(Route {
            image: if target.is_direct { target.clone() } else { spare(stand_in, target.size)? },
            backdrop: spare(backdrop, if has_backdrop { target.size } else { [1, 1] })?,
            has_backdrop,
        })
    }

    pub fn bytes(&self) -> u64 {
        self.0
            .iter()
            .flatten()
            .map(|image| image.row_bytes() as u64 * u64::from(image.size[1]))
            .sum()
    }
}

impl Route {
    pub fn before(&self, output: &Output<'_>, recorder: &mut Recorder<'_>) {
        if self.has_backdrop {
            recorder.copy_image(output.image, &self.backdrop);
        }
    }

    pub fn after(&self, output: &Output<'_>, status: &Memory, recorder: &mut Recorder<'_>) {
        if !output.image.is_direct {
            let (from, to, status) = (self.image.clone(), output.image.clone(), status.clone());
            recorder.present(Presentation {
                from,
                to,
                status,
                blend: output.options.background.is_none(),
            });
        }
    }
}
