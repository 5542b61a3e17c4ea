//! Walking usvg's tree into a scene.

use std::collections::HashMap;
use std::iter::successors;

use kurbo::{Affine, BezPath, Point, Rect, Size};
use usvg::tiny_skia_path::{self, PathSegment};
use usvg::{ClipPath, ColorInterpolation, Group, ImageKind, Mask, MaskType, Node, PaintOrder};

use super::extent::{Extents, rect};
use super::filter::Context;
use super::image::Images;
use super::non_scaling::NonScaling;
use super::paint::{self, affine};
use super::part::Selection;
use super::references::Parsed;
use super::warning::Warnings;
use super::{Warning, filter};
use crate::{MaskKind, Paint, Pattern, Scene};

/// A drawing may pass the edge of its area by this share of its size, which rounding explains.
const OVERHANG: f64 = 1e-5;

/// The scene's origin is at the top left of the selection's area.
pub fn to_scene(parsed: &Parsed, selection: &Selection<'_>, warnings: &mut Warnings) -> Scene {
    let Parsed { tree, non_scaling, .. } = parsed;
    let mut converter = Converter {
        scene: Scene::new(),
        outline: BezPath::new(),
        images: Images::default(),
        patterns: HashMap::new(),
        extents: Extents::new(parsed),
        non_scaling,
        warnings,
    };
    let nodes = selection.node.map_or(tree.root().children(), std::slice::from_ref);
    let transform = selection.transform.then_translate(-selection.area.origin().to_vec2());
    let (page, blends) = (selection.area.size().to_rect(), has_blending(nodes));
    if blends {
        converter.scene.push_group(1.0);
    }
    let is_clipped = converter.on_page(nodes, transform, page, false);
    (0..u8::from(is_clipped) + u8::from(blends)).for_each(|_| converter.scene.pop_layer());
    converter.scene
}

struct Converter<'a> {
    scene: Scene,
    /// The path in hand, kept for its memory.
    outline: BezPath,
    images: Images,
    patterns: HashMap<*const usvg::Pattern, Pattern>,
    extents: Extents<'a>,
    non_scaling: &'a NonScaling,
    warnings: &'a mut Warnings,
}

impl Context for Converter<'_> {
    fn warnings(&mut self) -> &mut Warnings {
        self.warnings
    }

    fn scene_of(&mut self, group: &Group, transform: Affine) -> Scene {
        let outer = std::mem::take(&mut self.scene);
        self.children(group, transform);
        std::mem::replace(&mut self.scene, outer)
    }
}

impl Converter<'_> {
    /// Clips only the nodes that pass the page's edge, since what lies in a clip can hide nothing
    /// beneath it. Returns whether that clip is open.
    fn on_page(
        &mut self,
        nodes: &[Node],
        transform: Affine,
        page: Rect,
        mut is_clipped: bool,
    ) -> bool {
        let room = page.inflate(OVERHANG * page.width(), OVERHANG * page.height());
        for run in nodes.chunk_by(share_a_clip) {
            if let [Node::Group(group)] = run
                && !group.should_isolate()
            {
                let transform = transform * affine(group.transform());
                is_clipped = self.on_page(group.children(), transform, page, is_clipped);
                continue;
            }
            let passes =
                run.iter().any(|node| !room.contains_rect(self.extents.of_node(node, transform)));
            match (std::mem::replace(&mut is_clipped, passes), passes) {
                (false, true) => _ = self.scene.push_clip(&page),
                (true, false) => self.scene.pop_layer(),
                _ => {}
            }
            self.run(run, transform);
        }
        is_clipped
    }

    /// usvg's absolute transforms are f32 products, so they are multiplied again here in f64.
    fn group(&mut self, group: &Group, parent: Affine) {
        let transform = parent * affine(group.transform());
        if !group.should_isolate() {
            return self.children(group, transform);
        }
        let clips: Vec<_> = successors(group.clip_path(), |clip| clip.clip_path()).collect();
        let masks: Vec<_> = successors(group.mask(), |mask| mask.mask()).collect();
        let (blends, is_translucent) =
            (group.blend_mode() != usvg::BlendMode::Normal, group.opacity().get() < 1.0);

        // Clips go as far out as they can, where equal neighbours merge.
        if blends {
            self.scene.push_group(1.0).blend(paint::blend_mode(group.blend_mode()));
        }
        clips.iter().for_each(|clip| self.open_clip(clip, transform));
        if is_translucent {
            self.scene.push_group(group.opacity().get());
        }
        masks.iter().for_each(|_| _ = self.scene.push_group(1.0));
        for (index, source) in group.filters().iter().enumerate().rev() {
            let region = self.extents.function_regions(group)[index];
            let filter = filter::filter(source, region, self);
            self.scene.push_filter(&filter, transform);
        }
        self.isolated(group, transform);
        group.filters().iter().for_each(|_| self.scene.pop_layer());
        masks.iter().for_each(|mask| self.close_mask(mask, transform));
        if is_translucent {
            self.scene.pop_layer();
        }
        clips.iter().rev().for_each(|clip| self.close_clip(clip, transform));
        if blends {
            self.scene.pop_layer();
        }
    }

    /// Draws the children so that their blend modes see nothing outside the group.
    fn isolated(&mut self, group: &Group, transform: Affine) {
        if has_blending(group.children()) {
            self.scene.push_group(1.0);
            self.children(group, transform);
            self.scene.pop_layer();
        } else {
            self.children(group, transform);
        }
    }

    fn children(&mut self, group: &Group, transform: Affine) {
        group.children().chunk_by(share_a_clip).for_each(|run| self.run(run, transform));
    }

    /// One node, or several that share a clip.
    fn run(&mut self, run: &[Node], transform: Affine) {
        match &run[0] {
            Node::Group(_) if run.len() > 1 => self.clipped_together(run, transform),
            Node::Group(group) => self.group(group, transform),
            Node::Path(path) => self.path(path, transform),
            Node::Text(text) => self.group(text.flattened(), transform),
            Node::Image(image) => self.image(image, transform),
        }
    }

    /// Plotting programs clip each of many thousand paths by itself, and one layer does for all.
    fn clipped_together(&mut self, nodes: &[Node], parent: Affine) {
        let mut groups = nodes.iter().filter_map(merely_clipped).peekable();
        let Some(&(first, clip)) = groups.peek() else { return };
        let transform = parent * affine(first.transform());
        self.open_clip(clip, transform);
        groups.for_each(|(group, _)| self.isolated(group, transform));
        self.close_clip(clip, transform);
    }

    fn image(&mut self, image: &usvg::Image, transform: Affine) {
        match image.kind() {
            _ if !image.is_visible() => {}
            ImageKind::SVG(tree) => {
                let area =
                    Size::new(tree.size().width().into(), tree.size().height().into()).to_rect();
                self.scene.push_clip(&area).transform(transform);
                self.isolated(tree.root(), transform);
                self.scene.pop_layer();
            }
            ImageKind::PNG(file)
            | ImageKind::JPEG(file)
            | ImageKind::GIF(file)
            | ImageKind::WEBP(file) => {
                if let Err(error) = self.images.draw(&mut self.scene, image, file, transform) {
                    let reference =
                        format!("of {}x{} pixels", image.size().width(), image.size().height());
                    self.warnings
                        .insert(Warning::ImageSkipped { reference, reason: error.to_string() });
                }
            }
        }
    }

    fn close_mask(&mut self, mask: &Mask, transform: Affine) {
        self.scene.begin_mask(match (mask.kind(), mask.color_interpolation()) {
            (MaskType::Alpha, _) => MaskKind::Alpha,
            (MaskType::Luminance, ColorInterpolation::SRGB) => MaskKind::Luminance,
            (MaskType::Luminance, ColorInterpolation::LinearRGB) => MaskKind::LinearLuminance,
        });
        self.scene.push_clip(&rect(mask.rect().to_rect())).transform(transform);
        self.children(mask.root(), transform);
        self.scene.pop_layer();
        self.scene.pop_layer();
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
            self.scene.begin_mask(MaskKind::Alpha);
            self.children(clip.root(), transform * affine(clip.transform()));
        }
        self.scene.pop_layer();
    }

    fn path(&mut self, path: &usvg::Path, transform: Affine) {
        if !path.is_visible() {
            return;
        }
        let fill = path.fill().map(|fill| (fill.paint(), fill.opacity(), None));
        let stroke = path.stroke().map(|stroke| (stroke.paint(), stroke.opacity(), Some(stroke)));
        let passes = if path.paint_order() == PaintOrder::FillAndStroke {
            [fill, stroke]
        } else {
            [stroke, fill]
        };

        for (paint, opacity, stroke) in passes.into_iter().flatten() {
            let (brush, brush_transform) = self.paint(paint);
            self.load_outline(path.data());
            let draw = match stroke {
                Some(stroke) => self.scene.stroke(&self.outline, &paint::stroke(stroke), brush),
                None => self.scene.fill(&self.outline, brush),
            };
            draw.transform(transform)
                .brush_transform(brush_transform)
                .opacity(opacity.get())
                .non_scaling(stroke.is_some() && self.non_scaling.contains(path))
                .clip_miters(
                    stroke.is_some_and(|stroke| stroke.linejoin() == usvg::LineJoin::MiterClip),
                )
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

    /// The paint and its transform.
    fn paint(&mut self, source: &usvg::Paint) -> (Paint, Affine) {
        let (gradient, transform) = match source {
            usvg::Paint::Color(color) => return (paint::color(*color).into(), Affine::IDENTITY),
            usvg::Paint::Pattern(pattern) => return self.pattern(pattern),
            usvg::Paint::LinearGradient(line) => paint::linear_gradient(line),
            usvg::Paint::RadialGradient(cone) => paint::radial_gradient(cone),
        };
        ((&gradient).into(), transform)
    }

    fn pattern(&mut self, source: &usvg::Pattern) -> (Paint, Affine) {
        let (key, tile) = (std::ptr::from_ref(source), rect(source.rect().to_rect()));
        if !self.patterns.contains_key(&key) {
            let contents = self.scene_of(source.root(), Affine::IDENTITY);
            self.patterns.insert(key, Pattern::new(contents, tile.size()));
        }
        (
            (&self.patterns[&key]).into(),
            affine(source.transform()).pre_translate(tile.origin().to_vec2()),
        )
    }
}

/// Whether any of them blends with what lies beneath it.
fn has_blending(nodes: &[Node]) -> bool {
    nodes.iter().any(|node| {
        matches!(node, Node::Group(inner) if inner.blend_mode() != usvg::BlendMode::Normal || (!inner.should_isolate() && has_blending(inner.children())))
    })
}

/// A group that does nothing to its children but clip them to one path, and that clip.
fn merely_clipped(node: &Node) -> Option<(&Group, &ClipPath)> {
    let Node::Group(group) = node else { return None };
    let clip = group.clip_path().filter(|clip| clip.clip_path().is_none())?;
    let is_plain = group.mask().is_none()
        && group.filters().is_empty()
        && group.opacity().get() == 1.0
        && group.blend_mode() == usvg::BlendMode::Normal;
    (is_plain && only_path(clip.root(), Affine::IDENTITY).is_some()).then_some((group, clip))
}

fn share_a_clip(a: &Node, b: &Node) -> bool {
    merely_clipped(a).zip(merely_clipped(b)).is_some_and(|((a, a_clip), (b, b_clip))| {
        std::ptr::eq(a_clip, b_clip) && a.transform() == b.transform()
    })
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
