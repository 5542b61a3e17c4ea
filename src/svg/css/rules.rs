//! A document's style rules, and finding those that match an element.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use selectors::context::{MatchingForInvalidation, NeedsSelectorFlags, QuirksMode, SelectorCaches};
use selectors::matching::{MatchingContext, MatchingMode, matches_selector};
use selectors::parser::Component;
use usvg::roxmltree::Node;

use super::element::Element;
use super::selector::Selector;
use super::{Declaration, Origin, Scope};
use crate::svg::meter::Meter;
use crate::svg::xml::attribute;

pub struct Rule {
    pub selector: Rc<Selector>,
    pub declarations: Rc<[Declaration]>,
    pub origin: Origin,
    /// The place of its cascade layer among its siblings, at each level. Later layers are greater.
    pub layer: Rc<[u32]>,
}

/// Each is filed under the id, class or name that its subject must have, if there is one.
#[derive(Default)]
pub struct Rules {
    /// From the weakest to the strongest, unless they are important.
    rules: Vec<Rule>,
    by_id: Index,
    by_class: Index,
    by_name: Index,
    others: Vec<usize>,
    caches: RefCell<SelectorCaches>,
}

type Index = HashMap<Box<str>, Vec<usize>>;

impl Rules {
    /// `rules` are in the order of their sheets.
    pub(super) fn new(mut rules: Vec<Rule>) -> Self {
        rules.retain(|rule| !rule.selector.parsed.has_pseudo_element());
        rules.sort_by_key(|it| (it.origin, it.layer.clone(), it.selector.parsed.specificity()));
        let mut all = Self::default();
        for (index, rule) in rules.iter().enumerate() {
            let keys = rule.selector.parsed.iter().filter_map(|component| match component {
                Component::ID(id) => Some((0, id)),
                Component::Class(class) => Some((1, class)),
                Component::LocalName(name) => Some((2, &name.name)),
                _ => None,
            });
            let indexes = [&mut all.by_id, &mut all.by_class, &mut all.by_name];
            match keys.min_by_key(|&(kind, _)| kind) {
                Some((kind, key)) => indexes[kind].entry(key.0.clone()).or_default().push(index),
                None => all.others.push(index),
            }
        }
        Self { rules, ..all }
    }

    /// From the weakest to the strongest.
    pub(super) fn matching(&self, node: Node<'_, '_>, scope: &Scope, meter: &Meter) -> Vec<&Rule> {
        let mut classes =
            Vec::from_iter(attribute(node, "class").unwrap_or("").split_ascii_whitespace());
        classes.sort_unstable();
        classes.dedup();
        meter.spend(classes.len());
        let filed = (classes.into_iter().map(|class| self.by_class.get(class)))
            .chain([attribute(node, "id").and_then(|id| self.by_id.get(id))])
            .chain([self.by_name.get(node.tag_name().name()), Some(&self.others)]);

        let mut caches = self.caches.borrow_mut();
        let mut context = MatchingContext::new(
            MatchingMode::Normal,
            None,
            &mut caches,
            QuirksMode::NoQuirks,
            NeedsSelectorFlags::No,
            MatchingForInvalidation::No,
        );
        let candidates = filed.flatten().flatten().copied().take_while(|_| !meter.is_spent());
        let mut matching = Vec::from_iter(candidates.filter(|&index| {
            let selector = &self.rules[index].selector;
            let element = Element { node, scope, meter, step: 4 + selector.bytes / 16 };
            meter.spend(element.step);
            matches_selector(&selector.parsed, 0, None, element, &mut context)
        }));
        matching.sort_unstable();
        matching.into_iter().map(|index| &self.rules[index]).collect()
    }
}
