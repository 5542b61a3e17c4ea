//! Measuring how much there is to draw in a tree.

use std::iter::successors;

use kurbo::{Affine, Point, Rect};
use usvg::filtra_types::Primitive;
use usvg::tiny_skia_path::{self, PathSegment};
use usvg::{Group, ImageKind, Node, Paint};

use super::Fit;
use super::extent::rect;
use super::paint::affine;
use crate::Workload;

// The time on one core for a segment, for a pixel of an edge's length, for a pixel that is
// blended, for one that is blurred, and for one of the frame.
const SEGMENT_NS: f64 = 150.0;
const EDGE_NS: f64 = 15.0;
const BLEND_NS: f64 = 0.5;
const FILTER_NS: f64 = 50.0;
const PIXEL_NS: f64 = 3.0;

/// How many flat colours a gradient, a pattern, an image or a layer is worth.
const COSTLY_PAINT: f64 = 8.0;

/// Lengths and areas are in the drawing's own pixels, and only of what is on its page.
#[derive(Clone, Copy, Debug, Default)]
pub struct Complexity {
    segments: f64,
    edge_length: f64,
    blended_area: f64,
    filtered_area: f64,
}

impl Complexity {
    pub fn of(root: &Group, page: Rect) -> Self {
        let mut sum = Self::default();
        sum.add_group(root, Affine::IDENTITY, page);
        sum
    }

    pub fn workload(self, fit: &Fit) -> Workload {
        let area_scale = fit.view.determinant().abs();
        let scene_ns = self.segments * SEGMENT_NS
            + self.edge_length * area_scale.sqrt() * EDGE_NS
            + (self.blended_area * BLEND_NS + self.filtered_area * FILTER_NS) * area_scale;
        let pixels = u64::from(fit.width) * u64::from(fit.height);
        let pixel = Workload::compute(PIXEL_NS) + Workload::transfer(4);
        Workload::compute(scene_ns) + pixel.times(pixels)
    }

    fn add_group(&mut self, group: &Group, parent: Affine, page: Rect) {
        let transform = parent * affine(group.transform());
        let shown = |bounds| transform.transform_rect_bbox(rect(bounds)).intersect(page).area();
        for filter in group.filters() {
            self.filtered_area += shown(filter.rect().to_rect())
                * filter.nodes().iter().map(|node| weight(&node.primitive)).sum::<f64>();
        }
        let is_layer = group.opacity().get() < 1.0 || group.blend_mode() != usvg::BlendMode::Normal;
        if let Some(bounds) = group.layer_bounding_box().filter(|_| is_layer) {
            self.blended_area += COSTLY_PAINT * shown(bounds.to_rect());
        }
        for mask in successors(group.mask(), |mask| mask.mask()) {
            self.add_group(mask.root(), transform, page);
        }
        for child in group.children() {
            match child {
                Node::Group(group) => self.add_group(group, transform, page),
                Node::Text(text) => self.add_group(text.flattened(), transform, page),
                Node::Path(path) => self.add_path(path, transform, page),
                Node::Image(image) => match image.kind() {
                    ImageKind::SVG(tree) => self.add_group(tree.root(), transform, page),
                    _ => self.blended_area += COSTLY_PAINT * shown(image.bounding_box()),
                },
            }
        }
    }

    fn add_path(&mut self, path: &usvg::Path, transform: Affine, page: Rect) {
        let Some(bounds) = path.stroke_bounding_box() else { return };
        let bounds = transform.transform_rect_bbox(rect(bounds));
        let shown = bounds.intersect(page);
        if !path.is_visible() || shown.is_zero_area() {
            return;
        }
        let (area_scale, share) = (transform.determinant().abs(), shown.area() / bounds.area());
        let (length, area) = length_and_area(path.data());
        let fill = path.fill().map(|fill| (fill.paint(), 1.0, area));
        let stroke = (path.stroke())
            .map(|stroke| (stroke.paint(), 2.0, length * f64::from(stroke.width().get())));
        for (paint, sides, area) in fill.into_iter().chain(stroke) {
            let weight = if matches!(paint, Paint::Color(_)) { 1.0 } else { COSTLY_PAINT };
            self.segments += sides * path.data().len() as f64;
            self.edge_length += sides * length * area_scale.sqrt() * share.sqrt();
            self.blended_area += weight * (area * area_scale).min(shown.area());
        }
    }
}

/// How many blurs a filter primitive is worth.
fn weight(primitive: &Primitive<Group>) -> f64 {
    match primitive {
        Primitive::Turbulence(noise) => 1.0 + f64::from(noise.num_octaves.clamp(0, 9)),
        Primitive::ConvolveMatrix(matrix) => 1.0 + matrix.kernel.len() as f64 / 32.0,
        Primitive::DiffuseLighting(_) | Primitive::SpecularLighting(_) => 3.0,
        _ => 1.0,
    }
}

/// Those of the polygon through the ends of the segments.
fn length_and_area(path: &tiny_skia_path::Path) -> (f64, f64) {
    let point = |at: tiny_skia_path::Point| Point::new(at.x.into(), at.y.into());
    let (mut start, mut last, mut length, mut area) = (Point::ZERO, Point::ZERO, 0.0, 0.0);
    for segment in path.segments() {
        let end = match segment {
            PathSegment::MoveTo(end) => {
                (start, last) = (point(end), point(end));
                continue;
            }
            PathSegment::LineTo(end)
            | PathSegment::QuadTo(_, end)
            | PathSegment::CubicTo(.., end) => point(end),
            PathSegment::Close => start,
        };
        length += (end - last).hypot2().sqrt();
        area += 0.5 * (last - start).cross(end - start);
        last = end;
    }
    (length, area.abs())
}
