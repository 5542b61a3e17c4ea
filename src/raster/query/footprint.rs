//! The geometry of one draw or clip. Strokes are outlined as the rasteriser outlines them.

use kurbo::{
    Affine, ParamCurve, ParamCurveExtrema, ParamCurveNearest, PathSeg, Point, Rect, Shape,
};
use peniko::Fill;

use crate::raster::encode::{
    Contours, StrokeStyle, UNBOUNDED, control_box, halves, hull_box, outline_stroke, scales, trace,
};
use crate::scene::bounds::{NO_BOUNDS, is_empty, transformed, union};
use crate::scene::{
    Contents, Draw, DrawPaint, Elements, Geometry, Paths, Region, StrokeRef, Varying,
};

/// Strokes are outlined to a tenth of a unit, so they are first enlarged until the pen has this
/// radius, or what must be true of them is this large.
const PEN_RADIUS: f64 = 256.0;
const MAX_SIZE: f64 = 16_384.0;
/// More dashes than this around a point count as a solid stroke.
const MAX_DASHES: u64 = 100_000;
/// After this many, a piece of a curve is taken for its chord.
const MAX_HALVINGS: u32 = 40;

pub struct Footprint<'a> {
    pub scene: &'a Contents,
    region: &'a Region,
    draw: Option<&'a Draw>,
    /// From its path's space to that of the query.
    pub transform: Affine,
}

impl<'a> Footprint<'a> {
    pub fn of_clip(scene: &'a Contents, region: &'a Region, outer: Affine) -> Self {
        Self { scene, region, draw: None, transform: scene.concatenate(outer, region.transform) }
    }

    pub fn of_draw(scene: &'a Contents, draw: &'a Draw, outer: Affine) -> Self {
        Self { draw: Some(draw), ..Self::of_clip(scene, &draw.region, outer) }
    }

    /// Holds [`bounds`](Self::bounds), and takes a few operations.
    pub fn loose_bounds(&self) -> Rect {
        let own = match self.geometry() {
            Geometry::Instances(_) | Geometry::Polyline(_) => return NO_BOUNDS,
            _ if self.region.invert => return UNBOUNDED,
            Geometry::Path => self.scene.path(self.region).bounds(),
            Geometry::Glyphs(id) => self.scene.glyphs[id].bounds(),
        };
        let reach = self
            .stroke()
            .map_or(0.0, |(draw, stroke)| StrokeStyle::most_reach(stroke, self.pen_space(draw)));
        let bounds = transformed(own, self.transform).inflate(reach, reach);
        if bounds.is_finite() { bounds } else { NO_BOUNDS }
    }

    pub fn bounds(&self) -> Rect {
        let loose = self.loose_bounds();
        if is_empty(loose) || self.region.invert {
            return loose;
        }
        let (centre, size) = (loose.center().to_vec2(), loose.size().max_side());
        let (scale, mut bounds) = (self.scale(size), Bounds(NO_BOUNDS));
        self.trace(Affine::translate(-centre).then_scale(scale), scale, None, &mut bounds);
        transformed(bounds.0, Affine::scale(1.0 / scale).then_translate(centre))
    }

    /// Whether it covers `point`, or comes within `tolerance` of it.
    pub fn covers(&self, point: Point, tolerance: f64) -> bool {
        let (loose, around) =
            (self.loose_bounds(), Rect::from_points(point, point).inflate(tolerance, tolerance));
        if is_empty(loose) || !loose.overlaps(around) {
            return false;
        }
        let scale = self.scale(tolerance);
        let (view, tolerance) =
            (Affine::translate(-point.to_vec2()).then_scale(scale), tolerance * scale);
        let mut test = WindingTest { tolerance, winding: 0, is_near: false };
        match self.sharp_box() {
            Some((sharp, place)) => trace(sharp.first(), view * place, true, &mut test),
            None => self.trace(view, scale, Some(tolerance), &mut test),
        }
        let is_even_odd = self.region.fill_rule == Fill::EvenOdd && self.stroke().is_none();
        let is_inside = if is_even_odd { test.winding % 2 != 0 } else { test.winding != 0 };
        test.is_near || is_inside != self.region.invert
    }

    /// Whether its geometry is on a device, and so has no bounds here.
    pub fn is_series(&self) -> bool {
        matches!(self.geometry(), Geometry::Instances(_) | Geometry::Polyline(_))
    }

    fn geometry(&self) -> Geometry {
        self.draw.map_or(Geometry::Path, |draw| draw.geometry)
    }

    fn stroke(&self) -> Option<(&Draw, StrokeRef<'_>)> {
        self.draw.and_then(|draw| Some((draw, self.scene.stroke(draw.stroke?))))
    }

    /// From the units of a stroke's width to the query's.
    fn pen_space(&self, draw: &Draw) -> Affine {
        if draw.is_non_scaling { Affine::IDENTITY } else { self.transform }
    }

    /// How much to enlarge it, when something of this `size` must stay within bounds.
    fn scale(&self, size: f64) -> f64 {
        let Some((draw, stroke)) = self.stroke() else { return 1.0 };
        let scale = (PEN_RADIUS / (0.5 * stroke.width * scales(self.pen_space(draw)).0))
            .min(MAX_SIZE / size);
        // A power of two scales without rounding.
        if scale.is_normal() { scale.log2().floor().exp2() } else { 1.0 }
    }

    /// The outline of a blurred rectangle before it is blurred, and its transform.
    fn sharp_box(&self) -> Option<(Paths, Affine)> {
        let DrawPaint::Varying(id) = self.draw?.ink else { return None };
        let brush = &self.scene.brushes[id];
        let Varying::BlurredBox(blurred) = brush.varying else { return None };
        let outline = blurred
            .rect
            .to_rounded_rect(blurred.radius)
            .to_path(1e-5 * blurred.rect.abs().size().max_side());
        Some((Paths::of(outline.elements()), self.transform * brush.transform))
    }

    /// Hands its contours to `out`, under a `view` of that `scale`. Dashes are made only within
    /// `dash_reach` of the origin, and with none the stroke is solid.
    fn trace(&self, view: Affine, scale: f64, dash_reach: Option<f64>, out: &mut impl Contours) {
        let transform = view * self.transform;
        match self.geometry() {
            Geometry::Glyphs(id) => {
                for (path, place) in self.scene.glyphs[id].paths() {
                    trace(path, transform * place, true, out);
                }
            }
            _ => {
                _ = self.trace_path(self.scene.path(self.region), transform, scale, dash_reach, out)
            }
        }
    }

    /// `None` if it cannot be drawn.
    fn trace_path(
        &self,
        path: Elements<'_>,
        transform: Affine,
        scale: f64,
        dash_reach: Option<f64>,
        out: &mut impl Contours,
    ) -> Option<()> {
        control_box(path, transform).ok()?;
        let Some((draw, stroke)) = self.stroke() else {
            trace(path, transform, true, out);
            return Some(());
        };
        let scaled_pattern: Vec<_> =
            stroke.dash_pattern.iter().map(|length| scale * length).collect();
        let style = |is_dashed: bool| {
            let count = if is_dashed { scaled_pattern.len() } else { 0 };
            if draw.is_non_scaling {
                let (width, dash_offset) = (scale * stroke.width, scale * stroke.dash_offset);
                let scaled = StrokeRef {
                    width,
                    dash_offset,
                    dash_pattern: &scaled_pattern[..count],
                    ..stroke
                };
                StrokeStyle::non_scaling(scaled, draw.clips_miters, None).ok()
            } else {
                let stroke = StrokeRef { dash_pattern: &stroke.dash_pattern[..count], ..stroke };
                StrokeStyle::new(stroke, draw.clips_miters, transform).ok()
            }
        };
        let solid = style(false).filter(StrokeStyle::has_width)?;
        let reach = solid.reach() + dash_reach.unwrap_or(0.0);
        let seen = Rect::ZERO.inflate(reach, reach);
        let dashed = style(true)?;
        let is_dashed = dash_reach.is_some()
            && dashed.is_dashed()
            && dashed.count_dashes(path, transform, seen) <= MAX_DASHES;
        outline_stroke(path, transform, if is_dashed { &dashed } else { &solid }, seen, out);
        Some(())
    }
}

struct Bounds(Rect);

impl Contours for Bounds {
    fn segment(&mut self, segment: PathSeg) {
        self.0 = union(self.0, ParamCurveExtrema::bounding_box(&segment));
    }

    fn end(&mut self, _: bool) {}
}

/// Finds how contours wind around the origin, and whether they pass near it.
struct WindingTest {
    tolerance: f64,
    winding: i32,
    is_near: bool,
}

impl Contours for WindingTest {
    fn segment(&mut self, segment: PathSeg) {
        self.winding += winding(segment, MAX_HALVINGS);
        if self.tolerance > 0.0 && !self.is_near {
            self.is_near = segment.nearest(Point::ORIGIN, 1e-3 * self.tolerance).distance_sq
                <= self.tolerance.powi(2);
        }
    }

    fn end(&mut self, _: bool) {}
}

/// How a segment crosses the x axis to the right of the origin. kurbo solves a cubic for this, and
/// misses roots of one that is nearly a quadratic.
fn winding(segment: PathSeg, halvings: u32) -> i32 {
    let hull = hull_box(segment);
    if matches!(segment, PathSeg::Cubic(_))
        && halvings > 0
        && hull.overlaps(Rect::ZERO)
        && !hull.is_zero_area()
    {
        let (first, second) = halves(segment);
        return winding(first, halvings - 1) + winding(second, halvings - 1);
    }
    // Away from the origin, a curve winds as its chord does.
    let (start, end) = (segment.start().to_vec2(), segment.end().to_vec2());
    match (start.y > 0.0, end.y > 0.0) {
        (false, true) if start.cross(end) > 0.0 => 1,
        (true, false) if start.cross(end) < 0.0 => -1,
        _ => 0,
    }
}
