//! Working out what a document expands to, before usvg expands it.
//!
//! Ten elements that each refer ten times to the one before are a billion shapes. usvg counts
//! copies made by `use`, but not their bytes, nor those made by masks, clips, patterns and markers.

use std::collections::HashMap;
use std::iter::successors;

use simplecss::{AttributeOperator, DeclarationTokenizer, PseudoClass, StyleSheet};
use usvg::roxmltree::{Document, Node, NodeId};

use super::budget::{Cost, check_depth};
use crate::Result;

/// How many patterns are followed in search of an attribute that one takes from another.
const PATTERN_CHAIN: usize = 8;

/// An estimate, which takes no account of which of several styles wins.
pub fn cost(document: &Document<'_>) -> Result<Cost> {
    let mut walk = Walk { ids: HashMap::new(), styles: StyleSheet::new(), known: HashMap::new() };
    for element in document.descendants().filter(Node::is_element) {
        if let Some(id) = element.attribute("id") {
            walk.ids.entry(id).or_insert(element);
        }
        if element.tag_name().name() == "style" {
            let sheets = element.children().filter_map(|child| child.text());
            sheets.filter(|sheet| sheet.contains("url(")).for_each(|s| walk.styles.parse_more(s));
        }
    }
    walk.styles.rules.retain(|rule| rule.declarations.iter().any(|it| it.value.contains("url(")));
    Ok(walk.visit(document.root_element(), 1)?.cost)
}

#[derive(Clone, Copy, Default)]
struct Subtree {
    cost: Cost,
    /// How many shapes and corners of shapes a paint or marker that is set above it applies to.
    shapes: u64,
    corners: u64,
}

struct Walk<'a> {
    ids: HashMap<&'a str, Node<'a, 'a>>,
    /// The rules that refer to something.
    styles: StyleSheet<'a>,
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
        for part in element.children().filter(Node::is_element).chain(self.linked(element)) {
            let part = self.visit(part, level + 1)?;
            tree.cost.add(part.cost, 1);
            tree.shapes = tree.shapes.saturating_add(part.shapes);
            tree.corners = tree.corners.saturating_add(part.corners);
        }
        for (property, target) in self.references(element) {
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
        let copies = ["use", "tref", "feImage", "pattern", "filter"];
        copies.contains(&element.tag_name().name()).then_some(())?;
        // SVG 2's plain `href` goes before XLink's.
        let hrefs = element.attributes().filter(|attribute| attribute.name() == "href");
        let href = hrefs.min_by_key(|href| href.namespace().is_some())?;
        self.ids.get(href.value().trim().strip_prefix('#')?).copied()
    }

    /// Each property of `element` that holds a `url(#id)`, with the element of that id.
    fn references(&self, element: Node<'a, 'a>) -> Vec<(&'a str, Node<'a, 'a>)> {
        let mut found = Vec::new();
        let mut search = |property, value: &str| {
            let ids = value.split("url(").skip(1).filter_map(|url| url.split(')').next());
            let ids = ids.map(|id| id.trim_matches([' ', '"', '\'', '#']));
            found.extend(ids.filter_map(|id| Some((property, *self.ids.get(id)?))));
        };
        for attribute in element.attributes() {
            match (attribute.name(), attribute.value()) {
                ("d" | "points" | "href", _) => {}
                (_, value) if !value.contains("url(") => {}
                ("style", style) => {
                    DeclarationTokenizer::from(style).for_each(|it| search(it.name, it.value));
                }
                (name, value) => search(name, value),
            }
        }
        let rules = self.styles.rules.iter().filter(|rule| rule.selector.matches(&Styled(element)));
        rules.flat_map(|rule| &rule.declarations).for_each(|it| search(it.name, it.value));
        found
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

struct Styled<'a>(Node<'a, 'a>);

impl simplecss::Element for Styled<'_> {
    fn parent_element(&self) -> Option<Self> {
        self.0.parent_element().map(Self)
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.0.prev_sibling_element().map(Self)
    }

    fn has_local_name(&self, name: &str) -> bool {
        self.0.tag_name().name() == name
    }

    fn attribute_matches(&self, name: &str, test: AttributeOperator<'_>) -> bool {
        self.0.attribute(name).is_some_and(|value| test.matches(value))
    }

    fn pseudo_class_matches(&self, class: PseudoClass<'_>) -> bool {
        class == PseudoClass::FirstChild && self.0.prev_sibling_element().is_none()
    }
}
