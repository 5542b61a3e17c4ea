//! Layered glyphs, from versions 0 and 1 of the `COLR` table.
//!
//! The table's y points up. Every point and transform is mirrored as it comes in.

use kurbo::{Affine, BezPath, PathEl, Rect, Shape};
use peniko::{BlendMode, Color, Compose, Mix};
use skrifa::GlyphId;
use skrifa::font::glyph::color::{self, Brush, ColorGlyph, ColorVersion, CompositeMode, PaintSink};
use skrifa::raw::types::{BoundingBox, Matrix};

use super::{Fault, Outliner, Picture, gradient, outline};
use crate::{Paint, Scene};

/// The palette index that stands for the text's own colour.
const FOREGROUND: u16 = 0xffff;
/// What a fill, clip or layer costs beyond its path, for the cache's budget.
const CALL_BYTES: usize = 256;

pub(super) fn paint(
    outliner: &Outliner,
    glyph: &ColorGlyph<'_>,
    foreground: Color,
) -> Result<Picture, Fault> {
    let damaged = |error| format!("has damaged colour layers: {error}");
    let extents = glyph.extents().map_err(damaged)?;
    let extents = Rect::from_origin_size(
        (f64::from(extents.x_bearing), -f64::from(extents.y_bearing)),
        (f64::from(extents.width), f64::from(extents.height)),
    );
    let mut painter = Painter {
        outliner,
        palette: outliner.font().palettes().get(0).map_or(&[], |palette| palette.colors()),
        foreground,
        scene: Scene::new(),
        transforms: Vec::new(),
        clips: Vec::new(),
        extents,
        bounds: None,
        shapes: BezPath::new(),
        uses_foreground: false,
        bytes: 0,
        fault: None,
    };
    // A Porter-Duff operator works throughout the clip, which must not be the whole frame.
    let needs_clip = glyph.version() == ColorVersion::V1 && glyph.clip_box().is_none();
    if needs_clip {
        painter.scene.push_clip(&painter.with_margin(extents));
    }
    glyph.paint(&mut painter).map_err(damaged)?;
    if needs_clip {
        painter.scene.pop_layer();
    }
    let Painter { scene, bounds, shapes, uses_foreground, bytes, fault, .. } = painter;
    fault.map_or(Ok(Picture { uses_foreground, ..Picture::new(scene, bounds, shapes, bytes) }), Err)
}

struct Painter<'a> {
    outliner: &'a Outliner,
    palette: &'a [color::Color],
    foreground: Color,
    scene: Scene,
    transforms: Vec<Affine>,
    /// The box around each open clip, cut to those before it.
    clips: Vec<Rect>,
    /// The box that the font says the glyph stays within.
    extents: Rect,
    bounds: Option<Rect>,
    shapes: BezPath,
    uses_foreground: bool,
    bytes: usize,
    fault: Option<Fault>,
}

impl Painter<'_> {
    fn transform(&self) -> Affine {
        self.transforms.last().copied().unwrap_or_default()
    }

    fn clip(&self) -> Rect {
        self.clips.last().copied().unwrap_or(self.extents)
    }

    /// Keeps the edge of `rect` from fading the antialiased edge of a shape that touches it.
    fn with_margin(&self, rect: Rect) -> Rect {
        let margin = f64::from(self.outliner.font().units_per_em()) / 4.0;
        rect.inflate(margin, margin)
    }

    /// The glyph's outline under the present transform.
    fn shape(&mut self, id: GlyphId) -> BezPath {
        let shape = self.transform()
            * outline(self.outliner, id).unwrap_or_else(|| {
                self.fault = Some(format!("has a layer, glyph {}, with no outline", id.to_u32()));
                BezPath::new()
            });
        // All turn one way, so that overlaps do not cancel.
        self.shapes.extend(if shape.area() < 0.0 {
            shape.reverse_subpaths()
        } else {
            shape.clone()
        });
        self.bytes += CALL_BYTES + 2 * shape.elements().len() * size_of::<PathEl>();
        shape
    }

    fn push_clip(&mut self, shape: &BezPath) {
        self.clips.push(self.clip().intersect(shape.bounding_box()));
        self.scene.push_clip(shape);
    }

    fn fill_shape(&mut self, shape: &impl Shape, brush: Brush<'_>, brush_transform: Affine) {
        let paint: Paint = match brush {
            Brush::Solid { palette_index, alpha } => self.color(palette_index, alpha).into(),
            _ => match gradient::convert(&brush, |stop| self.color(stop.palette_index, stop.alpha))
            {
                Some(gradient) => (&gradient).into(),
                None => return,
            },
        };
        let ink = self.clip().intersect(shape.bounding_box());
        if !ink.is_zero_area() {
            self.bounds = Some(self.bounds.map_or(ink, |bounds| bounds.union(ink)));
        }
        self.bytes += CALL_BYTES;
        self.scene.fill(shape, paint).brush_transform(brush_transform);
    }

    fn color(&mut self, index: u16, alpha: f32) -> Color {
        let color = match self.palette.get(usize::from(index)) {
            _ if index == FOREGROUND => {
                self.uses_foreground = true;
                self.foreground
            }
            Some(color) => Color::from_rgba8(color.red, color.green, color.blue, color.alpha),
            None => {
                self.fault = Some(format!("uses colour {index}, which its palette lacks"));
                Color::TRANSPARENT
            }
        };
        color.multiply_alpha(alpha.clamp(0.0, 1.0))
    }
}

impl PaintSink for Painter<'_> {
    fn push_transform(&mut self, transform: Matrix<f32>) {
        self.transforms.push(self.transform() * mirrored(transform));
    }

    fn pop_transform(&mut self) {
        self.transforms.pop();
    }

    fn push_clip_glyph(&mut self, glyph: GlyphId) {
        let shape = self.shape(glyph);
        self.push_clip(&shape);
    }

    fn push_clip_box(&mut self, clip: BoundingBox<f32>) {
        let [x0, y0, x1, y1] = [clip.x_min, -clip.y_max, clip.x_max, -clip.y_min].map(f64::from);
        self.push_clip(&(self.transform() * Rect::new(x0, y0, x1, y1).to_path(0.0)));
    }

    fn pop_clip(&mut self) {
        self.clips.pop();
        self.scene.pop_layer();
    }

    fn fill(&mut self, brush: Brush<'_>) {
        if self.clips.is_empty() && self.extents.is_zero_area() {
            self.fault = Some("has a colour layer with no bounds".into());
        }
        self.fill_shape(&self.with_margin(self.clip()), brush, self.transform());
    }

    fn fill_glyph(&mut self, glyph: GlyphId, transform: Option<Matrix<f32>>, brush: Brush<'_>) {
        let shape = self.shape(glyph);
        self.fill_shape(
            &shape,
            brush,
            self.transform() * transform.map_or(Affine::IDENTITY, mirrored),
        );
    }

    fn push_layer(&mut self, mode: CompositeMode) {
        let mode = blend_mode(mode).unwrap_or_else(|| {
            self.fault = Some("has an unknown composite mode".into());
            BlendMode::default()
        });
        self.bytes += CALL_BYTES;
        self.scene.push_group(1.0).blend(mode);
    }

    fn pop_layer(&mut self) {
        self.scene.pop_layer();
    }
}

fn mirrored(Matrix { xx, yx, xy, yy, dx, dy }: Matrix<f32>) -> Affine {
    Affine::new([xx, -yx, -xy, yy, dx, -dy].map(f64::from))
}

fn blend_mode(mode: CompositeMode) -> Option<BlendMode> {
    Some(match mode {
        CompositeMode::Clear => Compose::Clear.into(),
        CompositeMode::Src => Compose::Copy.into(),
        CompositeMode::Dest => Compose::Dest.into(),
        CompositeMode::SrcOver => Compose::SrcOver.into(),
        CompositeMode::DestOver => Compose::DestOver.into(),
        CompositeMode::SrcIn => Compose::SrcIn.into(),
        CompositeMode::DestIn => Compose::DestIn.into(),
        CompositeMode::SrcOut => Compose::SrcOut.into(),
        CompositeMode::DestOut => Compose::DestOut.into(),
        CompositeMode::SrcAtop => Compose::SrcAtop.into(),
        CompositeMode::DestAtop => Compose::DestAtop.into(),
        CompositeMode::Xor => Compose::Xor.into(),
        CompositeMode::Plus => Compose::Plus.into(),
        CompositeMode::Screen => Mix::Screen.into(),
        CompositeMode::Overlay => Mix::Overlay.into(),
        CompositeMode::Darken => Mix::Darken.into(),
        CompositeMode::Lighten => Mix::Lighten.into(),
        CompositeMode::ColorDodge => Mix::ColorDodge.into(),
        CompositeMode::ColorBurn => Mix::ColorBurn.into(),
        CompositeMode::HardLight => Mix::HardLight.into(),
        CompositeMode::SoftLight => Mix::SoftLight.into(),
        CompositeMode::Difference => Mix::Difference.into(),
        CompositeMode::Exclusion => Mix::Exclusion.into(),
        CompositeMode::Multiply => Mix::Multiply.into(),
        CompositeMode::HslHue => Mix::Hue.into(),
        CompositeMode::HslSaturation => Mix::Saturation.into(),
        CompositeMode::HslColor => Mix::Color.into(),
        CompositeMode::HslLuminosity => Mix::Luminosity.into(),
        _ => return None,
    })
}
