//! Working out what a document expands to, before usvg expands it.
//!
//! Ten elements that each refer ten times to the one before are a billion shapes. usvg counts
//! copies made by `use`, but not their bytes, nor those made by masks, clips, patterns and markers.

use std::collections::HashMap;
use std::iter::successors;

use usvg::roxmltree::{Node, NodeId};

use super::budget::{Cost, check_depth};
use super::links::{Link, Links};
use crate::Result;

/// How many patterns are followed in search of an attribute that one takes from another.
const PATTERN_CHAIN: usize = 8;

/// An estimate, which takes no account of which of several styles wins.
pub fn cost<'a>(root: Node<'a, 'a>, links: &'a Links<'a>) -> Result<Cost> {
    Ok(Walk { links, known: HashMap::new() }.visit(root, 1)?.cost)
}

#[derive(Clone, Copy, Default)]
struct Subtree {
    cost: Cost,
    /// How many shapes and corners of shapes a paint or marker that is set above it applies to.
    shapes: u64,
    corners: u64,
}

struct Walk<'a> {
    links: &'a Links<'a>,
    /// Of the elements with an id. One that is still being walked costs nothing, as usvg cuts loops.
    known: HashMap<NodeId, Subtree>,
}

impl<'a> Walk<'a> {
    fn visit(&mut self, element: Node<'a, 'a>, level: u32) -> Result<Subtree> {
        check_depth(level)?;
        let has_id = element.has_attribute("id");
        if has_id {
            if let Some(&known) = self.known.get(&element.id()) {
                return Ok(known);
            }
            self.known.insert(element.id(), Subtree::default());
        }
        let mut tree = own(element);
        // What lies within a `use` is drawn only if that is its target.
        let is_use = element.tag_name().name() == "use";
        let children = element.children().filter(|child| child.is_element() && !is_use);
        for part in children.chain(self.linked(element)) {
            let part = self.visit(part, level + 1)?;
            tree.cost.add(part.cost, 1);
            tree.shapes = tree.shapes.saturating_add(part.shapes);
            tree.corners = tree.corners.saturating_add(part.corners);
        }
        for Link { property, id, .. } in self.links.urls(element) {
            let Some(target) = self.links.element(id) else { continue };
            let times = match (property, target.tag_name().name()) {
                ("marker" | "marker-mid", _) => tree.corners,
                (_, "marker") => tree.shapes,
                (_, "pattern") if !self.is_drawn_once(target, element) => tree.shapes,
                (_, "clipPath" | "mask" | "filter") => 1,
                _ => 0,
            };
            tree.cost.add(self.visit(target, level + 1)?.cost, times);
        }
        tree.cost.depth += 1;
        if has_id {
            self.known.insert(element.id(), tree);
        }
        Ok(tree)
    }

    /// The element whose contents this one takes.
    fn linked(&self, element: Node<'a, 'a>) -> Option<Node<'a, 'a>> {
        let is_template =
            matches!(element.tag_name().name(), "linearGradient" | "radialGradient" | "textPath");
        self.links.element(self.links.href(element).filter(|_| !is_template)?)
    }

    /// A pattern in user space is shared by all that show it, unless those lie in patterns too.
    fn is_drawn_once(&self, pattern: Node<'a, 'a>, user: Node<'_, '_>) -> bool {
        let mut chain = successors(Some(pattern), |&last| self.linked(last)).take(PATTERN_CHAIN);
        chain.find_map(|pattern| pattern.attribute("patternUnits")) == Some("userSpaceOnUse")
            && user.ancestors().all(|outer| outer.tag_name().name() != "pattern")
    }
}

fn own(element: Node<'_, '_>) -> Subtree {
    let is_bulky = |name| matches!(name, "d" | "points" | "href");
    let bulk = element.attributes().filter(|attribute| is_bulky(attribute.name()));
    let bytes = bulk.map(|attribute| attribute.value().len() as u64).sum();
    let (characters, corners) = match element.tag_name().name() {
        "text" | "tspan" | "textPath" => {
            let texts = element.children().filter(Node::is_text).filter_map(|text| text.text());
            (texts.map(|text| text.trim().chars().count() as u64).sum(), 1)
        }
        // Editors write about this many bytes for a corner, and none takes under a quarter of it.
        "path" | "polyline" | "polygon" => (0, 2 + bytes / 8),
        "rect" | "circle" | "ellipse" => (0, 4),
        "line" => (0, 2),
        _ => (0, 0),
    };
    let cost = Cost { elements: 1 + characters, bytes, depth: 0 };
    Subtree { cost, shapes: corners.min(1), corners }
}
