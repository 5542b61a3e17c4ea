//! Walking usvg's tree into a scene.

use std::collections::BTreeSet;

use kurbo::{Affine, BezPath, Point};
use usvg::tiny_skia_path::{self, PathSegment};
use usvg::{ClipPath, Group, Node, PaintOrder};

use super::Warning;
use super::paint::{self, affine};
use crate::Scene;

pub fn to_scene(tree: &usvg::Tree, warnings: &mut BTreeSet<Warning>) -> Scene {
    let mut converter = Converter { scene: Scene::new(), outline: BezPath::new(), warnings };
    converter.group(tree.root(), Affine::IDENTITY);
    converter.scene
}

struct Converter<'a> {
    scene: Scene,
    /// The path in hand, kept for its memory.
    outline: BezPath,
    warnings: &'a mut BTreeSet<Warning>,
}

impl Converter<'_> {
    /// usvg's absolute transforms are f32 products, so they are multiplied again here in f64.
    fn group(&mut self, group: &Group, parent: Affine) {
        self.warn_of_effects(group);
        let transform = parent * affine(group.transform());
        let is_translucent = group.opacity().get() < 1.0;
        let clips: Vec<_> =
            std::iter::successors(group.clip_path(), |clip| clip.clip_path()).collect();

        // Clips go outside, where equal neighbours can merge.
        clips.iter().for_each(|clip| self.open_clip(clip, transform));
        if is_translucent {
            self.scene.push_group(group.opacity().get());
        }
        self.children(group, transform);
        if is_translucent {
            self.scene.pop_layer();
        }
        clips.iter().rev().for_each(|clip| self.close_clip(clip, transform));
    }

    fn children(&mut self, group: &Group, transform: Affine) {
        for node in group.children() {
            match node {
                Node::Group(group) => self.group(group, transform),
                Node::Path(path) => self.path(path, transform),
                // The survey has warned of text and images.
                _ => {}
            }
        }
    }

    fn open_clip(&mut self, clip: &ClipPath, transform: Affine) {
        let Some((path, transform)) = only_path(clip.root(), transform * affine(clip.transform()))
        else {
            self.scene.push_group(1.0);
            return;
        };
        self.load_outline(path.data());
        self.scene
            .push_clip(&self.outline)
            .transform(transform)
            .fill_rule(path.fill().map(paint::fill_rule).unwrap_or_default())
            .antialias(path.rendering_mode().use_shape_antialiasing());
    }

    /// Several shapes clip to their union, whichever way each is wound, so they become a mask.
    fn close_clip(&mut self, clip: &ClipPath, transform: Affine) {
        if only_path(clip.root(), transform).is_none() {
            self.scene.begin_mask(crate::MaskKind::Alpha);
            self.children(clip.root(), transform * affine(clip.transform()));
        }
        self.scene.pop_layer();
    }

    fn path(&mut self, path: &usvg::Path, transform: Affine) {
        if !path.is_visible() {
            return;
        }
        self.load_outline(path.data());
        let fill = path.fill().map(|fill| (fill.paint(), fill.opacity(), None));
        let stroke = path.stroke().map(|stroke| (stroke.paint(), stroke.opacity(), Some(stroke)));
        let passes = if path.paint_order() == PaintOrder::FillAndStroke {
            [fill, stroke]
        } else {
            [stroke, fill]
        };

        for (paint, opacity, stroke) in passes.into_iter().flatten() {
            let Some((brush, brush_transform)) = paint::brush(paint) else {
                self.warn("<pattern>");
                continue;
            };
            if stroke.is_some_and(|stroke| stroke.linejoin() == usvg::LineJoin::MiterClip) {
                self.warn("stroke-linejoin: miter-clip");
            }
            let draw = match stroke {
                Some(stroke) => self.scene.stroke(&self.outline, &paint::stroke(stroke), &brush),
                None => self.scene.fill(&self.outline, &brush),
            };
            draw.transform(transform)
                .brush_transform(brush_transform)
                .opacity(opacity.get())
                .fill_rule(path.fill().map(paint::fill_rule).unwrap_or_default())
                .antialias(path.rendering_mode().use_shape_antialiasing());
        }
    }

    fn load_outline(&mut self, data: &tiny_skia_path::Path) {
        let point = |point: tiny_skia_path::Point| Point::new(point.x.into(), point.y.into());
        self.outline.truncate(0);
        for segment in data.segments() {
            match segment {
                PathSegment::MoveTo(end) => self.outline.move_to(point(end)),
                PathSegment::LineTo(end) => self.outline.line_to(point(end)),
                PathSegment::QuadTo(control, end) => {
                    self.outline.quad_to(point(control), point(end))
                }
                PathSegment::CubicTo(a, b, end) => {
                    self.outline.curve_to(point(a), point(b), point(end))
                }
                PathSegment::Close => self.outline.close_path(),
            }
        }
    }

    fn warn_of_effects(&mut self, group: &Group) {
        if group.mask().is_some() {
            self.warn("<mask>");
        }
        if !group.filters().is_empty() {
            self.warn("<filter>");
        }
        if group.blend_mode() != usvg::BlendMode::Normal {
            self.warn(format!("mix-blend-mode: {}", group.blend_mode()));
        }
    }

    fn warn(&mut self, feature: impl Into<String>) {
        self.warnings.insert(Warning::unsupported(feature));
    }
}

/// The one visible path that makes up `group`, with its transform, if that is all there is.
fn only_path(group: &Group, transform: Affine) -> Option<(&usvg::Path, Affine)> {
    match group.children() {
        [Node::Path(path)] if path.is_visible() => Some((path, transform)),
        [Node::Group(inner)] if inner.clip_path().is_none() => {
            only_path(inner, transform * affine(inner.transform()))
        }
        _ => None,
    }
}
