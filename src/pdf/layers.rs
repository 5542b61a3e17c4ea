//! Deciding, layer by layer, what stays as it is and what becomes a picture.

use std::collections::HashMap;

use krilla::blend::BlendMode;
use krilla::image::Image;
use kurbo::{Affine, Rect, Shape};
use peniko::{Color, Compose, Mix};

use super::item::{Group, Item, fraction};
use super::picture::ImageKey;
use super::text::Fonts;
use super::tree::{self, Kind, Layer, Node};
use super::{POINTS_PER_PIXEL, geometry};
use crate::scene::bounds::{intersect, is_empty};
use crate::{MaskKind, Renderer, Result, Scene};

/// A scene of more calls, counting those that it appends, is one picture.
const MAX_CALLS: u64 = 2_000_000;
/// Deeper layers are pictures, since some viewers save no more than 28 graphics states.
const MAX_DEPTH: u32 = 24;

/// `None` for what has to be a picture.
pub type Converted = Result<Option<Vec<Item>>>;

pub struct Converter<'r> {
    pub renderer: &'r mut Renderer,
    /// From the scene to the page's points.
    pub view: Affine,
    /// The part of the page that the open clips leave.
    pub visible: Rect,
    /// A picture's pixels to a point.
    pub density: f64,
    /// Once pictures have used them up, one picture of the whole page is the smaller file.
    pub pixels_left: f64,
    pub fonts: Option<Fonts>,
    pub images: HashMap<ImageKey, Option<Image>>,
    depth: u32,
}

impl<'r> Converter<'r> {
    pub fn new(
        renderer: &'r mut Renderer,
        view: Affine,
        page: Rect,
        density: f64,
        embeds_fonts: bool,
    ) -> Self {
        const PAGES_OF_PICTURES: f64 = 16.0;
        Self {
            renderer,
            view,
            visible: page,
            density,
            pixels_left: PAGES_OF_PICTURES * page.area() * density * density,
            fonts: embeds_fonts.then(Fonts::default),
            images: HashMap::new(),
            depth: 0,
        }
    }

    pub fn page(mut self, scene: &Scene, background: Color) -> Result<Vec<Item>> {
        let mut whole = Scene::new();
        if background.components[3] > 0.0 && self.view.inverse().is_finite() {
            whole.fill(&self.visible, background).transform(self.view.inverse());
        }
        whole.append(scene, Affine::IDENTITY);
        if scene.contents().numbered_calls() <= MAX_CALLS {
            let nodes = tree::build(&whole);
            let beneath = nodes.iter().rposition(Node::has_backdrop).map_or(0, |last| last + 1);
            let items = self.group(&nodes, beneath)?;
            if self.pixels_left >= 0.0 {
                // Otherwise they would blend with the paper.
                let is_isolated = nodes.iter().any(Node::blends);
                return Ok(if is_isolated { vec![Item::group(items, 1.0)] } else { items });
            }
            self.pixels_left = f64::INFINITY;
            return self.picture(&nodes);
        }
        self.picture_of_scene(&whole, self.visible)
    }

    /// All that is in one group. At least its first `flattened` nodes become one picture.
    fn group(&mut self, nodes: &[Node<'_>], mut flattened: usize) -> Result<Vec<Item>> {
        let mut converted = Vec::new();
        // From the top down, since a picture that blends takes in all beneath it.
        for (index, node) in nodes.iter().enumerate().rev() {
            let items = if index < flattened { None } else { self.node(node)? };
            if items.is_none() && node.blends() {
                flattened = flattened.max(index + 1);
            }
            converted.push(items);
        }
        converted.reverse();
        self.fill_in_pictures(nodes, converted)
    }

    /// Neighbours that need a picture share one.
    fn fill_in_pictures(
        &mut self,
        nodes: &[Node<'_>],
        converted: Vec<Option<Vec<Item>>>,
    ) -> Result<Vec<Item>> {
        let (mut all, mut start) = (Vec::new(), 0);
        for (index, items) in converted.into_iter().enumerate() {
            if let Some(items) = items {
                all.extend(self.picture(&nodes[start..index])?);
                all.extend(items);
                start = index + 1;
            }
        }
        all.extend(self.picture(&nodes[start..])?);
        Ok(all)
    }

    fn node(&mut self, node: &Node<'_>) -> Converted {
        match node {
            Node::Draw(draw) => self.draw(draw),
            Node::Layer(_) if self.depth == MAX_DEPTH => Ok(None),
            Node::Layer(layer) => {
                let (visible, depth) = (self.visible, self.depth);
                self.depth += 1;
                let converted = self.layer(layer);
                (self.visible, self.depth) = (visible, depth);
                converted
            }
        }
    }

    fn layer(&mut self, Layer { kind, children, mask }: &Layer<'_>) -> Converted {
        match *kind {
            Kind::Filter(..) => Ok(None),
            Kind::Clip(ref clip) if clip.call.invert => Ok(None),
            Kind::Clip(ref clip) => {
                let outline =
                    geometry::placed(clip.scene.path(clip.call), self.view * clip.transform);
                self.visible = intersect(self.visible, outline.bounding_box());
                if is_empty(self.visible) || self.visible.is_zero_area() {
                    return Ok(Some(Vec::new()));
                }
                let Some(path) = geometry::path(&outline) else { return Ok(None) };
                let mut converted = Vec::new();
                for child in children {
                    let items = self.node(child)?;
                    if items.is_none() && child.blends() {
                        return Ok(None);
                    }
                    converted.push(items);
                }
                let items = self.fill_in_pictures(children, converted)?;
                Ok(Some(vec![Item::Clipped(path, geometry::rule(clip.call.fill_rule), items)]))
            }
            Kind::Group(opacity, mode) => {
                let Some(mode) = blend_mode(mode) else { return Ok(None) };
                let items = self.group(children, 0)?;
                let mask =
                    mask.as_ref().map(|(kind, nodes)| self.mask(*kind, nodes)).transpose()?;
                if items.is_empty() || mask.as_ref().is_some_and(Vec::is_empty) {
                    return Ok(Some(Vec::new()));
                }
                let is_plain = opacity == 1.0 && mode == BlendMode::Normal && mask.is_none();
                if is_plain && !children.iter().any(Node::blends) {
                    return Ok(Some(items));
                }
                Ok(Some(vec![Item::Group(Group { items, opacity: fraction(opacity), mode, mask })]))
            }
        }
    }

    fn mask(&mut self, kind: MaskKind, nodes: &[Node<'_>]) -> Result<Vec<Item>> {
        if kind == MaskKind::Alpha {
            return self.group(nodes, 0);
        }
        // PDF weighs red, green and blue otherwise, so the luminance is worked out here.
        let mut scene = Scene::new();
        scene.push_group(1.0);
        scene.fill(&Rect::ZERO, Color::BLACK).invert(true);
        scene.begin_mask(kind);
        let (contents, area) = self.record(nodes);
        scene.append(&contents, Affine::IDENTITY);
        scene.pop_layer();
        self.picture_of_scene(&scene, area)
    }

    /// As a scene for a picture, with the part of the page that they can paint.
    fn record(&self, nodes: &[Node<'_>]) -> (Scene, Rect) {
        let mut scene = Scene::new();
        nodes.iter().for_each(|node| node.record(&mut scene, self.density * POINTS_PER_PIXEL));
        if nodes.iter().any(Node::has_series) {
            return (scene, self.visible);
        }
        // In the picture's pixels, which are the units of its non-scaling strokes.
        let mut placed = Scene::new();
        placed.append(&scene, self.view.then_scale(self.density));
        let area = placed
            .bounds()
            .map(|pixels| pixels.inflate(1.0, 1.0).scale_from_origin(self.density.recip()));
        (scene, area.map_or(Rect::ZERO, |area| area.intersect(self.visible)))
    }

    fn picture(&mut self, nodes: &[Node<'_>]) -> Result<Vec<Item>> {
        if nodes.is_empty() {
            return Ok(Vec::new());
        }
        let (scene, area) = self.record(nodes);
        self.picture_of_scene(&scene, area)
    }
}

fn blend_mode(mode: peniko::BlendMode) -> Option<BlendMode> {
    let mix = match mode.mix {
        Mix::Normal => BlendMode::Normal,
        Mix::Multiply => BlendMode::Multiply,
        Mix::Screen => BlendMode::Screen,
        Mix::Overlay => BlendMode::Overlay,
        Mix::Darken => BlendMode::Darken,
        Mix::Lighten => BlendMode::Lighten,
        Mix::HardLight => BlendMode::HardLight,
        Mix::SoftLight => BlendMode::SoftLight,
        Mix::Difference => BlendMode::Difference,
        Mix::Exclusion => BlendMode::Exclusion,
        // PDF has these by name, but Poppler gives other colours for dodge and hue than CSS does.
        Mix::ColorDodge | Mix::ColorBurn => return None,
        Mix::Hue | Mix::Saturation | Mix::Color | Mix::Luminosity => return None,
    };
    (mode.compose == Compose::SrcOver).then_some(mix)
}
