//! Plain HTML labels in `foreignObject`, as Mermaid and draw.io write them.
//!
//! This is the little of CSS layout that those need: blocks, lines of styled text, boxes that
//! shrink to fit, and a flex row or a table cell that aligns its contents. The result is SVG text.

mod block;
mod inline;
mod span;
mod tree;

use std::borrow::Cow;
use std::rc::Rc;

use kurbo::Rect;
use usvg::roxmltree::Node;

use super::Warning;
use super::css::{Media, Property, Rules, Scope, Style};
use super::resources::Resources;
use super::xml::{XHTML_NAMESPACE, attribute, is_svg};
use crate::Result;
use crate::text::Fonts;

pub const DEFAULT_STYLES: &str = include_str!("defaults.css");

/// HTML inherits none of what these say of SVG text.
const RESET: &str = concat!(
    r#"stroke="none" fill-opacity="1" fill-rule="nonzero" text-anchor="start" "#,
    r#"dominant-baseline="auto" writing-mode="lr-tb" xml:space="preserve""#
);

/// Whether a `requiredFeatures` or `requiredExtensions` asks only for HTML, which usvg would deny.
pub fn is_met(requirement: &str) -> bool {
    matches!(
        requirement.trim(),
        XHTML_NAMESPACE | "http://www.w3.org/TR/SVG11/feature#Extensibility"
    )
}

/// Illustrator keeps its own data in a `foreignObject` that no browser shows.
pub fn is_shown(foreign_object: Node<'_, '_>) -> bool {
    attribute(foreign_object, "requiredExtensions").is_none_or(is_met)
}

/// What labels are styled and measured with.
pub struct Labels<'a> {
    pub rules: &'a Rules,
    pub scope: &'a Scope,
    pub resources: &'a Resources<'a>,
    pub fonts: &'a Fonts,
    pub media: Media,
}

pub struct Label {
    pub xml: String,
    /// Of its pieces of text.
    pub text_styles: Vec<Rc<Style>>,
}

impl Labels<'_> {
    /// The contents of a `foreignObject` that covers `area`. `None` if they are more than a label,
    /// and a `switch` has something to show in their place.
    pub fn draw(&self, node: Node<'_, '_>, style: &Rc<Style>, area: Rect) -> Result<Option<Label>> {
        let mut builder = tree::Builder::new(self);
        let root = builder.root(node, style, area.size())?;
        if let Some(name) = builder.rich_element {
            self.resources.warn(Warning::unsupported(format!("<{name}> in a <foreignObject>")));
            let is_in_switch =
                node.parent_element().is_some_and(|it| it.tag_name().name() == "switch");
            if is_in_switch && node.next_siblings().skip(1).any(is_svg) {
                return Ok(None);
            }
        }
        let mut xml = root.lay_out_root(area.size()).xml;
        if !xml.is_empty() {
            let is_clipped = style.get(Property::Overflow) != Some("visible");
            let contents =
                if is_clipped { block::clipped(&xml, area.size().to_rect()) } else { xml };
            xml = format!(
                r#"<g transform="translate({} {})" {RESET}>{contents}</g>"#,
                area.x0, area.y0
            );
        }
        Ok(Some(Label { xml, text_styles: builder.text_styles }))
    }
}

/// `text` as `text-transform` shows it.
pub fn transform_case<'t>(text: &'t str, style: &Style) -> Cow<'t, str> {
    let capitalize = |word: &str| {
        let mut letters = word.chars();
        String::from_iter(letters.next().into_iter().flat_map(char::to_uppercase).chain(letters))
    };
    match style.get(Property::TextTransform) {
        Some("uppercase") => text.to_uppercase().into(),
        Some("lowercase") => text.to_lowercase().into(),
        Some("capitalize") => text.split_inclusive(char::is_whitespace).map(capitalize).collect(),
        _ => text.into(),
    }
}
