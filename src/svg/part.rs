//! Choosing what of a file to draw, and listing what there is to choose.

use kurbo::{Affine, Rect, Size};
use usvg::{Group, Node, Tree};

use super::extent::rect;
use super::paint::affine;
use super::source::invalid;
use crate::Result;

/// What of a file a [`Drawing`](super::Drawing) shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Part<'a> {
    /// The page, and nothing beyond it.
    #[default]
    Page,
    /// The box around all that is drawn, on the page or off it.
    Drawing,
    /// The element with this id alone, in its own box. It keeps its ancestors' transforms and
    /// inherited styles, but not their opacity, clips, masks or filters.
    Object(&'a str),
    /// The same, in its place on the page.
    ObjectOnPage(&'a str),
}

/// An element that has an id and is drawn.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Object {
    /// Its `id` attribute.
    pub id: String,
    /// Around its strokes and filters too, in CSS pixels from the page's top left.
    pub bounds: Rect,
}

/// A [`Part`] within a tree.
pub struct Selection<'a> {
    /// `None` for all of them.
    pub node: Option<&'a Node>,
    /// From the space of the node's parent to the page's.
    pub transform: Affine,
    /// On the page.
    pub area: Rect,
}

impl<'a> Selection<'a> {
    pub fn find(tree: &'a Tree, part: Part<'_>) -> Result<Self> {
        let page = Size::new(tree.size().width().into(), tree.size().height().into()).to_rect();
        let (Part::Object(id) | Part::ObjectOnPage(id)) = part else {
            let drawn = || tree.root().abs_layer_bounding_box().map(|it| rect(it.to_rect()));
            let area = if part == Part::Page { Some(page) } else { drawn() };
            let area = area.ok_or_else(|| invalid("it draws nothing, so it has no box to show"))?;
            return Ok(Self { node: None, transform: Affine::IDENTITY, area });
        };
        let found = find(tree.root(), id, Affine::IDENTITY).filter(|_| !id.is_empty());
        let (node, transform) =
            found.ok_or_else(|| invalid(format!("nothing that it draws has the id {id:?}")))?;
        let area = if part == Part::Object(id) { bounds(node) } else { Some(page) };
        let area = area.filter(|area| !area.is_zero_area());
        let area = area.ok_or_else(|| invalid(format!("the element {id:?} has no area")))?;
        Ok(Self { node: Some(node), transform, area })
    }
}

/// In the order of the file.
pub fn list_objects(group: &Group, out: &mut Vec<Object>) {
    for node in group.children() {
        if !node.id().is_empty() {
            out.extend(bounds(node).map(|bounds| Object { id: node.id().into(), bounds }));
        }
        if let Node::Group(inner) = node {
            list_objects(inner, out);
        }
    }
}

fn bounds(node: &Node) -> Option<Rect> {
    let painted = match node {
        Node::Group(group) => group.abs_layer_bounding_box().map(|it| it.to_rect()),
        _ => node.abs_stroke_bounding_box(),
    };
    painted.or_else(|| node.abs_bounding_box()).map(rect)
}

fn find<'a>(group: &'a Group, id: &str, transform: Affine) -> Option<(&'a Node, Affine)> {
    group.children().iter().find_map(|node| match node {
        _ if node.id() == id => Some((node, transform)),
        Node::Group(inner) => find(inner, id, transform * affine(inner.transform())),
        _ => None,
    })
}
