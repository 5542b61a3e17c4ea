//! Fills and strokes.

use krilla::paint::{Fill, LineCap, LineJoin, Stroke, StrokeDash};
use kurbo::{Affine, BezPath, Cap, Join, Shape, Vec2};

use super::item::Item;
use super::layers::{Converted, Converter};
use super::paint::Ink;
use super::picture::ImagePaint;
use super::tree::Placed;
use super::{POINTS_PER_PIXEL, geometry};
use crate::scene::{Brush, Draw, DrawPaint, Geometry, StrokeRef, Varying};

/// A stroke, and the transform from the units of its width to the page.
#[derive(Clone, Copy)]
pub struct Pen<'a> {
    pub stroke: StrokeRef<'a>,
    pub transform: Affine,
}

impl Pen<'_> {
    /// How far from its path it can paint, at most.
    pub fn reach(&self) -> f64 {
        let [a, b, c, d, ..] = self.transform.as_coeffs();
        let miter = if self.stroke.join == Join::Miter { self.stroke.miter_limit } else { 0.0 };
        0.5 * self.stroke.width * miter.max(1.5) * a.hypot(b).hypot(c.hypot(d))
    }
}

impl Converter<'_> {
    pub fn draw(&mut self, placed: &Placed<'_, Draw>) -> Converted {
        let (scene, draw, transform) = (placed.scene, placed.call, self.view * placed.transform);
        let stroke = placed.stroke();
        let is_odd = |it: StrokeRef<'_>| {
            it.start_cap != it.end_cap || (draw.clips_miters && it.join == Join::Miter)
        };
        if draw.region.invert || stroke.is_some_and(is_odd) {
            return Ok(None);
        }
        let ink = match draw.ink {
            DrawPaint::Solid(color) => Ink::Solid(color.multiply_alpha(draw.opacity)),
            DrawPaint::Varying(id) => match &scene.brushes[id] {
                Brush { varying: Varying::Gradient(gradient), transform: own } => {
                    Ink::Gradient(gradient, transform * *own, draw.opacity)
                }
                _ => return self.fill_with_image(placed),
            },
        };
        let pen = |scaling: Affine| {
            let transform =
                if draw.is_non_scaling { Affine::scale(POINTS_PER_PIXEL) } else { scaling };
            stroke.map(|stroke| Pen { stroke, transform })
        };
        let rule = draw.region.fill_rule;
        match draw.geometry {
            Geometry::Path => {
                let outline = geometry::placed(scene.path(&draw.region), transform);
                Ok(self.shape(&outline, rule, pen(transform), ink))
            }
            Geometry::Glyphs(id) => Ok(self.glyphs(&scene.glyphs[id], transform, rule, ink)),
            Geometry::Instances(id) => {
                self.instances(placed, &scene.series[id], pen(self.view), ink)
            }
            Geometry::Polyline(id) => match pen(self.view) {
                Some(pen) => self.polyline(&scene.series[id], transform, pen, ink),
                None => self.polygon(&scene.series[id], transform, ink),
            },
        }
    }

    /// Fills an outline that is in the page's space, or strokes it if there is a pen.
    pub fn shape(
        &self,
        outline: &BezPath,
        rule: peniko::Fill,
        pen: Option<Pen<'_>>,
        ink: Ink<'_>,
    ) -> Option<Vec<Item>> {
        let reach = pen.map_or(0.0, |pen| pen.reach());
        let is_blank =
            outline.elements().len() < 2 || pen.is_some_and(|pen| pen.stroke.width == 0.0);
        if is_blank || !outline.control_box().inflate(reach, reach).overlaps(self.visible) {
            return Some(Vec::new());
        }
        Some(vec![match pen {
            Some(pen) => stroke(outline, pen, ink)?,
            None => {
                let (paint, opacity) = ink.paint(Affine::IDENTITY)?;
                Item::Fill(
                    geometry::path(outline)?,
                    Fill { paint, opacity, rule: geometry::rule(rule) },
                )
            }
        }])
    }

    /// PDF can do so where the shape lies within the image, so that it need not be extended.
    fn fill_with_image(&mut self, placed: &Placed<'_, Draw>) -> Converted {
        /// In texels.
        const MARGIN: f64 = 1e-3;

        let (draw, transform) = (placed.call, self.view * placed.transform);
        let is_fill = matches!((draw.geometry, draw.stroke), (Geometry::Path, None));
        let brush = placed.brush().filter(|_| is_fill);
        let Some((brush, paint)) = brush.and_then(|it| Some((it, ImagePaint::of(&it.varying)?)))
        else {
            return Ok(None);
        };
        let (elements, size) = (placed.scene.path(&draw.region), paint.size());
        let used = geometry::placed(elements, brush.transform.inverse()).bounding_box();
        let place =
            transform * brush.transform * Affine::scale_non_uniform(size.width, size.height);
        let fits = size.to_rect().inflate(MARGIN, MARGIN).contains_rect(used)
            && geometry::is_in_range(place);
        let Some(clip) = geometry::path(&geometry::placed(elements, transform)).filter(|_| fits)
        else {
            return Ok(None);
        };
        let opacity = draw.opacity * paint.opacity;
        let image = Vec::from_iter(self.image(paint)?.map(Item::Image));
        let shown = vec![Item::Transformed(geometry::transform(place), image)];
        let shown = if opacity < 1.0 { vec![Item::group(shown, opacity)] } else { shown };
        Ok(Some(vec![Item::Clipped(clip, geometry::rule(draw.region.fill_rule), shown)]))
    }
}

fn stroke(outline: &BezPath, Pen { stroke, transform }: Pen<'_>, ink: Ink<'_>) -> Option<Item> {
    /// In points. Too short to see, and long enough for an `f32`.
    const DOT_LENGTH: f64 = 0.01;

    let (scale, shape) = geometry::split(transform)?;
    let [x, y, ..] = shape.as_coeffs();
    let outline = match stroke.start_cap {
        Cap::Butt => outline,
        _ => &geometry::with_dots_as_lines(outline, Vec2::new(x, y) * DOT_LENGTH),
    };
    // A pen that is not round is so in a space of its own.
    let own_space = Some(shape).filter(|&shape| !geometry::is_rigid(shape));
    let from_page = own_space.map_or(Affine::IDENTITY, Affine::inverse);
    let (paint, opacity) = ink.paint(from_page)?;
    // Twice over, since viewers differ on where an odd number of lengths starts.
    let pattern = stroke.dash_pattern.repeat(1 + stroke.dash_pattern.len() % 2);
    let period = pattern.iter().sum::<f64>();
    let dash = (period > 0.0).then(|| StrokeDash {
        array: pattern.iter().map(|length| (length * scale) as f32).collect(),
        offset: (stroke.dash_offset.rem_euclid(period) * scale) as f32,
    });
    if !geometry::is_in_range(Affine::scale(scale * stroke.width.max(period))) {
        return None;
    }
    let style = Stroke {
        paint,
        opacity,
        dash,
        width: (stroke.width * scale) as f32,
        miter_limit: stroke.miter_limit.clamp(1.0, 1e4) as f32,
        line_cap: match stroke.start_cap {
            Cap::Butt => LineCap::Butt,
            Cap::Round => LineCap::Round,
            Cap::Square => LineCap::Square,
        },
        line_join: match stroke.join {
            Join::Bevel => LineJoin::Bevel,
            Join::Miter => LineJoin::Miter,
            Join::Round => LineJoin::Round,
        },
    };
    Some(match own_space {
        None => Item::Stroke(geometry::path(outline)?, style),
        Some(space) => {
            let item = Item::Stroke(geometry::path(&geometry::placed(outline, from_page))?, style);
            Item::Transformed(geometry::transform(space), vec![item])
        }
    })
}
