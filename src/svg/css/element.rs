//! An XML element as the `selectors` crate sees it.

use std::cell::Cell;
use std::fmt;
use std::iter::successors;
use std::num::NonZero;
use std::ptr::NonNull;

use selectors::OpaqueElement;
use selectors::attr::{AttrSelectorOperation, CaseSensitivity, NamespaceConstraint};
use selectors::bloom::BloomFilter;
use selectors::matching::{ElementSelectorFlags, MatchingContext};
use usvg::roxmltree::{Node, NodeId};

use super::selector::{Name, PseudoClass, PseudoElement, Svg};
use crate::svg::meter::Meter;
use crate::svg::xml::{attribute, href};

/// The part of a document that selectors can see.
#[derive(Default)]
pub struct Scope {
    /// In the copy that a `use` makes, this element has no parent and no siblings.
    root: Option<NodeId>,
    is_left: Cell<bool>,
}

impl Scope {
    pub fn of_copy(root: Node<'_, '_>) -> Self {
        Self { root: Some(root.id()), is_left: Cell::new(false) }
    }

    /// Whether a selector looked beyond the root, so that the original may match differently.
    pub fn is_left(&self) -> bool {
        self.is_left.get()
    }
}

/// Each step that it takes is metered, and once the meter has run out it has no neighbours.
#[derive(Clone, Copy)]
pub struct Element<'a> {
    pub node: Node<'a, 'a>,
    pub scope: &'a Scope,
    pub meter: &'a Meter,
    /// The cost of a step, which is greater for a long selector.
    pub step: usize,
}

impl<'a> Element<'a> {
    fn is_scope_root(&self) -> bool {
        let is_root = self.scope.root == Some(self.node.id());
        self.scope.is_left.set(self.scope.is_left() || is_root);
        is_root
    }

    /// The first element along `next`, which also leads to text and comments.
    fn along(
        &self,
        first: Option<Node<'a, 'a>>,
        next: fn(&Node<'a, 'a>) -> Option<Node<'a, 'a>>,
    ) -> Option<Self> {
        let nodes = successors(first, next).inspect(|_| self.meter.spend(self.step));
        let node = nodes.take_while(|_| !self.meter.is_spent()).find(Node::is_element)?;
        Some(Self { node, ..*self })
    }

    fn outward(&self, next: fn(&Node<'a, 'a>) -> Option<Node<'a, 'a>>) -> Option<Self> {
        self.along(next(&self.node).filter(|_| !self.is_scope_root()), next)
    }

    fn attribute(&self, name: &str) -> Option<&'a str> {
        self.meter.spend(self.node.attributes().len() / 4);
        attribute(self.node, name).inspect(|value| self.meter.spend_on(value))
    }
}

impl fmt::Debug for Element<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.node.tag_name().fmt(f)
    }
}

impl selectors::Element for Element<'_> {
    type Impl = Svg;

    fn opaque(&self) -> OpaqueElement {
        // A key for caches. The root of a copy has another place among its siblings.
        let key =
            2 * self.node.id().get_usize() + usize::from(self.scope.root == Some(self.node.id()));
        OpaqueElement::from_ptr(NonNull::without_provenance(
            NonZero::<usize>::MIN.saturating_add(key),
        ))
    }

    fn parent_element(&self) -> Option<Self> {
        self.outward(Node::parent)
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.outward(Node::prev_sibling)
    }

    fn next_sibling_element(&self) -> Option<Self> {
        self.outward(Node::next_sibling)
    }

    fn first_element_child(&self) -> Option<Self> {
        self.along(self.node.first_child(), Node::next_sibling)
    }

    fn has_local_name(&self, name: &str) -> bool {
        self.node.tag_name().name() == name
    }

    fn has_namespace(&self, namespace: &str) -> bool {
        self.node.tag_name().namespace().unwrap_or_default() == namespace
    }

    fn is_same_type(&self, other: &Self) -> bool {
        self.node.tag_name() == other.node.tag_name()
    }

    fn attr_matches(
        &self,
        namespace: &NamespaceConstraint<&Name>,
        name: &Name,
        operation: &AttrSelectorOperation<&Name>,
    ) -> bool {
        self.meter.spend(self.node.attributes().len() / 4);
        self.node.attributes().filter(|it| it.name() == &*name.0).any(|it| {
            self.meter.spend_on(it.value());
            let is_elsewhere = |wanted: &Name| it.namespace().unwrap_or_default() != &*wanted.0;
            !matches!(namespace, NamespaceConstraint::Specific(wanted) if is_elsewhere(wanted))
                && operation.eval_str(it.value())
        })
    }

    fn has_id(&self, id: &Name, _: CaseSensitivity) -> bool {
        self.attribute("id") == Some(&id.0)
    }

    fn has_class(&self, name: &Name, _: CaseSensitivity) -> bool {
        self.attribute("class")
            .is_some_and(|all| all.split_ascii_whitespace().any(|it| it == &*name.0))
    }

    fn match_non_ts_pseudo_class(
        &self,
        class: &PseudoClass,
        _: &mut MatchingContext<'_, Svg>,
    ) -> bool {
        match class {
            PseudoClass::Link => self.is_link(),
            PseudoClass::Language(wanted) => {
                let mut outward = self.node.ancestors().inspect(|_| self.meter.spend(self.step));
                let language =
                    outward.find_map(|it| it.attributes().find(|it| it.name() == "lang"));
                let language = language.map_or("", |it| it.value());
                language.get(..wanted.len()).is_some_and(|start| start.eq_ignore_ascii_case(wanted))
                    && matches!(language.as_bytes().get(wanted.len()), None | Some(b'-'))
            }
            PseudoClass::State => false,
        }
    }

    fn is_link(&self) -> bool {
        self.has_local_name("a") && href(self.node).is_some()
    }

    fn is_empty(&self) -> bool {
        let mut children = self.node.children().inspect(|_| self.meter.spend(1));
        !children.any(|child| child.is_element() || child.is_text())
    }

    fn is_root(&self) -> bool {
        self.node.parent().is_some_and(|parent| parent.is_root()) && !self.is_scope_root()
    }

    // The rest is for HTML documents, shadow trees and restyling.

    fn parent_node_is_shadow_root(&self) -> bool {
        false
    }

    fn containing_shadow_host(&self) -> Option<Self> {
        None
    }

    fn is_pseudo_element(&self) -> bool {
        false
    }

    fn is_html_element_in_html_document(&self) -> bool {
        false
    }

    fn match_pseudo_element(&self, _: &PseudoElement, _: &mut MatchingContext<'_, Svg>) -> bool {
        false
    }

    fn apply_selector_flags(&self, _: ElementSelectorFlags) {}

    fn is_html_slot_element(&self) -> bool {
        false
    }

    fn has_custom_state(&self, _: &Name) -> bool {
        false
    }

    fn imported_part(&self, _: &Name) -> Option<Name> {
        None
    }

    fn is_part(&self, _: &Name) -> bool {
        false
    }

    fn add_element_unique_hashes(&self, _: &mut BloomFilter) -> bool {
        false
    }
}
