//! A scene's calls as a tree of layers, any part of which can become a scene again.

use kurbo::{Affine, BezPath, Stroke};
use peniko::BlendMode;

use crate::filter::Filter;
use crate::scene::{Brush, Call, Contents, Draw, DrawPaint, Geometry, Region, StrokeRef, Varying};
use crate::{MaskKind, Paint, Scene};

pub enum Node<'a> {
    Draw(Placed<'a, Draw>),
    Layer(Box<Layer<'a>>),
}

/// A call, with the scene that holds its parts.
pub struct Placed<'a, T> {
    pub scene: &'a Contents,
    pub call: &'a T,
    /// From its path's space to that of the outermost scene.
    pub transform: Affine,
}

pub struct Layer<'a> {
    pub kind: Kind<'a>,
    pub children: Vec<Node<'a>>,
    pub mask: Option<(MaskKind, Vec<Node<'a>>)>,
}

pub enum Kind<'a> {
    Clip(Placed<'a, Region>),
    Group(f32, BlendMode),
    Filter(&'a Filter, Affine),
}

impl Placed<'_, Draw> {
    pub fn brush(&self) -> Option<&Brush> {
        match self.call.ink {
            DrawPaint::Solid(_) => None,
            DrawPaint::Varying(id) => Some(&self.scene.brushes[id]),
        }
    }

    pub fn stroke(&self) -> Option<StrokeRef<'_>> {
        self.call.stroke.map(|id| self.scene.stroke(id))
    }
}

/// Of a scene that a renderer has accepted.
pub fn build(scene: &Scene) -> Vec<Node<'_>> {
    let mut builder = Builder { root: Vec::new(), open: Vec::new() };
    builder.add(scene.contents(), Affine::IDENTITY);
    builder.root
}

struct Builder<'a> {
    root: Vec<Node<'a>>,
    open: Vec<Layer<'a>>,
}

impl<'a> Builder<'a> {
    fn add(&mut self, scene: &'a Contents, outer: Affine) {
        let place = |region: &Region| scene.concatenate(outer, region.transform);
        for call in &scene.calls {
            match *call {
                Call::Draw(ref call) => {
                    self.push(Node::Draw(Placed { scene, call, transform: place(&call.region) }));
                }
                Call::Append(id, after) => {
                    let appended = &scene.appended[id];
                    self.add(
                        appended.scene.contents(),
                        scene.concatenate(outer, after) * appended.transform,
                    );
                }
                Call::PushClip(ref call) => {
                    self.open(Kind::Clip(Placed { scene, call, transform: place(call) }))
                }
                Call::PushGroup { opacity, mode } => self.open(Kind::Group(opacity, mode)),
                Call::PushFilter(id) => {
                    let layer = &scene.filters[id];
                    self.open(Kind::Filter(&layer.filter, outer * layer.transform));
                }
                Call::BeginMask(kind) => {
                    if let Some(group) = self.open.last_mut() {
                        group.mask = Some((kind, Vec::new()));
                    }
                }
                Call::Pop => {
                    if let Some(layer) = self.open.pop() {
                        self.push(Node::Layer(layer.into()));
                    }
                }
                Call::Skip => {}
            }
        }
    }

    fn open(&mut self, kind: Kind<'a>) {
        self.open.push(Layer { kind, children: Vec::new(), mask: None });
    }

    fn push(&mut self, node: Node<'a>) {
        match self.open.last_mut() {
            Some(Layer { mask: Some((_, nodes)), .. } | Layer { children: nodes, .. }) => {
                nodes.push(node)
            }
            None => self.root.push(node),
        }
    }
}

impl Node<'_> {
    /// Whether it does more than lie over what is beneath it in its group.
    pub fn blends(&self) -> bool {
        let Self::Layer(layer) = self else { return false };
        match layer.kind {
            Kind::Clip(_) => layer.children.iter().any(Self::blends),
            Kind::Group(_, mode) => mode != BlendMode::default(),
            Kind::Filter(..) => false,
        }
    }

    /// Whether it shows what lies beneath it, whatever groups are between.
    pub fn has_backdrop(&self) -> bool {
        match self {
            Self::Draw(draw) => {
                draw.brush().is_some_and(|it| matches!(it.varying, Varying::Backdrop(_)))
            }
            Self::Layer(layer) if matches!(layer.kind, Kind::Filter(..)) => false,
            Self::Layer(layer) => {
                let mask = layer.mask.iter().flat_map(|(_, nodes)| nodes);
                layer.children.iter().chain(mask).any(Self::has_backdrop)
            }
        }
    }

    /// Whether it draws from device buffers, which a scene's bounds leave out.
    pub fn has_series(&self) -> bool {
        match self {
            Self::Draw(draw) => {
                matches!(draw.call.geometry, Geometry::Instances(_) | Geometry::Polyline(_))
            }
            Self::Layer(layer) => layer.children.iter().any(Self::has_series),
        }
    }

    /// Makes its calls again, for a target of `zoom` pixels to one of the page's.
    pub fn record(&self, out: &mut Scene, zoom: f64) {
        let layer = match self {
            Self::Draw(draw) => return record_draw(draw, out, zoom),
            Self::Layer(layer) => layer,
        };
        match layer.kind {
            Kind::Clip(Placed { scene, call, transform }) => {
                let clip =
                    out.push_clip(&BezPath::from_iter(scene.path(call))).transform(transform);
                clip.fill_rule(call.fill_rule).antialias(call.antialias).invert(call.invert);
            }
            Kind::Group(opacity, mode) => _ = out.push_group(opacity).blend(mode),
            Kind::Filter(filter, transform) => out.push_filter(filter, transform),
        }
        layer.children.iter().for_each(|child| child.record(out, zoom));
        if let Some((kind, nodes)) = &layer.mask {
            out.begin_mask(*kind);
            nodes.iter().for_each(|node| node.record(out, zoom));
        }
        out.pop_layer();
    }
}

fn record_draw(placed: &Placed<'_, Draw>, out: &mut Scene, zoom: f64) {
    let &Placed { scene, call: draw, transform } = placed;
    let paint = match draw.ink {
        DrawPaint::Solid(color) => color.into(),
        DrawPaint::Varying(id) => Paint::varying(scene.brushes[id].varying.clone()),
    };
    let unit = if draw.is_non_scaling { zoom } else { 1.0 };
    let stroke = placed.stroke().map(|it| Stroke {
        width: unit * it.width,
        join: it.join,
        miter_limit: it.miter_limit,
        start_cap: it.start_cap,
        end_cap: it.end_cap,
        dash_pattern: it.dash_pattern.iter().map(|length| unit * length).collect(),
        dash_offset: unit * it.dash_offset,
    });
    let path = BezPath::from_iter(scene.path(&draw.region));
    let options = match (draw.geometry, &stroke) {
        (Geometry::Glyphs(id), _) => out.fill_placed(scene.glyphs[id].clone(), paint),
        (Geometry::Instances(id), None) => out.fill_instances(&path, &scene.series[id], paint),
        (Geometry::Instances(id), Some(stroke)) => {
            out.stroke_instances(&path, &scene.series[id], stroke, paint)
        }
        (Geometry::Polyline(id), Some(stroke)) => {
            out.stroke_polyline(&scene.series[id], stroke, paint)
        }
        (Geometry::Path, Some(stroke)) => out.stroke(&path, stroke, paint),
        (Geometry::Polyline(id), None) => out.fill_polygon(&scene.series[id].positions, paint),
        (Geometry::Path, None) => out.fill(&path, paint),
    };
    options
        .transform(transform)
        .brush_transform(placed.brush().map_or(Affine::IDENTITY, |brush| brush.transform))
        .opacity(draw.opacity)
        .fill_rule(draw.region.fill_rule)
        .antialias(draw.region.antialias)
        .invert(draw.region.invert)
        .clip_miters(draw.clips_miters)
        .non_scaling(draw.is_non_scaling);
}
