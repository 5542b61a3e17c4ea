//! Boxes around what the nodes of a tree can paint.

use std::collections::HashMap;

use kurbo::{Affine, Rect};
use usvg::{Group, Node};

use super::filter;
use super::paint::affine;
use super::references::Parsed;
use crate::scene::bounds::{NO_BOUNDS, intersect, transformed, union};

/// What a stroke that does not scale is taken to reach.
const MAX_PEN: f64 = 1024.0;

pub struct Extents<'a> {
    parsed: &'a Parsed,
    /// The regions of each group's filters, since those of nested ones build on one another.
    regions: HashMap<*const Group, Vec<Option<Rect>>>,
}

impl<'a> Extents<'a> {
    pub fn new(parsed: &'a Parsed) -> Self {
        Self { parsed, regions: HashMap::new() }
    }

    pub fn of_node(&mut self, node: &Node, transform: Affine) -> Rect {
        match node {
            Node::Group(group) => self.of_group(group, transform),
            Node::Text(text) => self.of_group(text.flattened(), transform),
            Node::Image(image) => transformed(rect(image.bounding_box()), transform),
            Node::Path(path) => path.stroke_bounding_box().map_or(NO_BOUNDS, |bounds| {
                // How wide it is depends on the view.
                let margin = if self.parsed.non_scaling.contains(path) { MAX_PEN } else { 0.0 };
                transformed(rect(bounds), transform).inflate(margin, margin)
            }),
        }
    }

    pub fn of_group(&mut self, group: &Group, parent: Affine) -> Rect {
        let transform = parent * affine(group.transform());
        let painted = match group.filters().last() {
            Some(last) => {
                let region = self.function_regions(group).last().copied().flatten();
                transformed(region.unwrap_or(filter::rect(last.region)), transform)
            }
            None => self.of_children(group, transform),
        };
        group.clip_path().map_or(painted, |clip| {
            intersect(painted, self.of_children(clip.root(), transform * affine(clip.transform())))
        })
    }

    /// For each of a group's filters, the region that it needs if it is a CSS function.
    pub fn function_regions(&mut self, group: &Group) -> &[Option<Rect>] {
        let key = std::ptr::from_ref(group);
        if !self.regions.contains_key(&key) {
            let mut input = None;
            let regions = group.filters().iter().map(|source| {
                let is_function =
                    self.parsed.has_filter_functions && filter::is_function(source, group);
                let region = is_function.then(|| {
                    let input = input.unwrap_or_else(|| self.of_children(group, Affine::IDENTITY));
                    filter::function_region(source, input)
                });
                input = Some(region.unwrap_or(filter::rect(source.region)));
                region
            });
            let regions = regions.collect();
            self.regions.insert(key, regions);
        }
        &self.regions[&key]
    }

    fn of_children(&mut self, group: &Group, transform: Affine) -> Rect {
        group.children().iter().map(|node| self.of_node(node, transform)).fold(NO_BOUNDS, union)
    }
}

pub fn rect(rect: usvg::Rect) -> Rect {
    Rect::new(rect.left().into(), rect.top().into(), rect.right().into(), rect.bottom().into())
}
