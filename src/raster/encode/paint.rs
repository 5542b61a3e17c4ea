//! The paint of a draw.

use kurbo::{Affine, Rect, Vec2};
use peniko::{Color, Extend};

use super::{Block, Encoder, Failure, Source, check_finite, checked_opacity};
use crate::SceneFault;
use crate::raster::records::{self, Brush, brush, split_affine, style};
use crate::scene::bounds::is_empty;
use crate::scene::{BlurredBox, Draw, DrawPaint, Varying};

/// A colour as the device blends it.
#[inline]
pub fn premultiplied(color: Color) -> [f32; 4] {
    Color::new(clamped(color)).premultiply().components
}

#[inline]
pub fn clamped(color: Color) -> [f32; 4] {
    color.components.map(|component| component.clamp(0.0, 1.0))
}

impl Encoder<'_> {
    /// A record with a draw's paint and nothing else. `transform` leads from the path's space to
    /// the block's, and `bounds` hold all that shows it.
    #[inline]
    pub(super) fn paint(
        &mut self,
        source: &Source<'_>,
        draw: &Draw,
        transform: Affine,
        bounds: Rect,
    ) -> Result<records::Draw, Failure> {
        let opacity = checked_opacity(draw.opacity)?;
        match draw.ink {
            DrawPaint::Solid(color) => Ok(solid(color, opacity)?),
            DrawPaint::Varying(id) => {
                let brush = &source.scene.contents().brushes[id];
                self.varying(&brush.varying, opacity, transform * brush.transform, bounds)
            }
        }
    }

    fn varying(
        &mut self,
        varying: &Varying,
        opacity: f32,
        transform: Affine,
        bounds: Rect,
    ) -> Result<records::Draw, Failure> {
        check_finite(transform.is_finite(), "brush transform")?;
        match varying {
            Varying::Gradient(gradient) => {
                Ok(self.out.add_gradient(gradient, opacity, transform)?)
            }
            Varying::BlurredBox(blurred) => {
                Ok(self.out.add_blurred_box(blurred, opacity, transform)?)
            }
            Varying::Image(_) | Varying::Device(..) if is_empty(bounds) => Ok(Default::default()),
            Varying::Image(image) => self.image(image, opacity, transform),
            Varying::Device(image, sampler) => {
                Ok(self.device_image(image, *sampler, opacity, transform)?)
            }
            Varying::Pattern(pattern) => self.pattern(pattern, opacity, transform, bounds),
            Varying::Backdrop(filter) => self.backdrop(filter, opacity, transform, bounds),
        }
    }
}

impl Block {
    /// A draw that paints with `brush`. `to_brush` leads from the block's space to the brush's.
    pub(super) fn add_brush(
        &mut self,
        brush: Brush,
        mut to_brush: Affine,
        opacity: f32,
    ) -> records::Draw {
        let paints = &mut self.summary.paints;
        match brush.kind {
            ..brush::BLURRED_BOX => paints.gradients = true,
            brush::BLURRED_BOX => paints.blurs = true,
            _ => (paints.pictures, to_brush) = (true, near_its_origin(&brush, to_brush)),
        }
        // Shaders may assume that floats are finite, also after they are squared.
        let (matrix, offset) =
            split_affine(Affine::new(to_brush.as_coeffs().map(|value| value.clamp(-1e14, 1e14))));
        self.brushes.push(Brush { matrix, offset, ..brush });
        let link = self.brushes.len() as u32 - 1;
        records::Draw { color: [opacity; 4], style: style::BRUSH, link, ..Default::default() }
    }

    fn add_blurred_box(
        &mut self,
        &BlurredBox { rect, radius, deviation, color }: &BlurredBox,
        opacity: f32,
        transform: Affine,
    ) -> Result<records::Draw, SceneFault> {
        check_finite(radius.is_finite() && deviation.is_finite(), "blur")?;
        if radius < 0.0 || deviation < 0.0 {
            return Err(SceneFault::Negative(if radius < 0.0 { "corner radius" } else { "blur" }));
        }
        let (color, half) = (solid(color, opacity)?.color, 0.5 * rect.abs().size());
        let unit = half.max_side().max(deviation);
        let to_box = transform.pre_translate(rect.center().to_vec2()).pre_scale(unit).inverse();
        if !to_box.is_finite() {
            return Ok(records::Draw::default());
        }
        let shape =
            [half.width, half.height, radius.min(half.min_side()), deviation.max(1e-12 * unit)]
                .map(|length| (length / unit) as f32);
        let brush = Brush { kind: brush::BLURRED_BOX, shape, ..Brush::default() };
        Ok(records::Draw { color, ..self.add_brush(brush, to_box, opacity) })
    }
}

/// Takes whole periods off a repeating picture's offset, which `f32` could not hold if it is far.
fn near_its_origin(picture: &Brush, to_texels: Affine) -> Affine {
    let wrapped = |offset: f64, axis: usize| match picture.extend >> (2 * axis) & 3 {
        brush::PAD => offset,
        _ => offset % (2.0 * f64::from(picture.shape[axis])),
    };
    let Vec2 { x, y } = to_texels.translation();
    to_texels.with_translation(Vec2::new(wrapped(x, 0), wrapped(y, 1)))
}

pub fn extend_mode(extend: Extend) -> u32 {
    match extend {
        Extend::Pad => brush::PAD,
        Extend::Repeat => brush::REPEAT,
        Extend::Reflect => brush::REFLECT,
    }
}

#[inline]
pub fn solid(color: Color, opacity: f32) -> Result<records::Draw, SceneFault> {
    check_finite(is_finite(&color.components), "colour")?;
    let color = premultiplied(color).map(|component| component * opacity);
    let style = if color[3] == 1.0 { style::OCCLUDES } else { 0 };
    Ok(records::Draw { color, style, ..Default::default() })
}

#[inline]
pub fn is_finite(values: &[f32]) -> bool {
    values.iter().fold(true, |all, value| all & value.is_finite())
}
