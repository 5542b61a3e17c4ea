//! Telling whether a document needs rewriting at all.

use std::collections::HashSet;

use foldhash::fast::RandomState;
use usvg::roxmltree::Document;

use super::source::media;
use super::text::has_emoji_sequence;
use crate::svg::css::{Context, is_plain_attribute, is_plain_block, is_plain_sheet};
use crate::svg::xml::{XHTML_NAMESPACE, attribute, is_svg, links_to_element, style_sheet};
use crate::svg::{ParseOptions, label};

/// Most files repeat a few styles, so this many are remembered.
const KNOWN_STYLES: usize = 4096;

/// Whether usvg reads `document` as a browser does.
pub fn is_plain(document: &Document<'_>, options: &ParseOptions) -> bool {
    let context = Context::initial(media(document.root_element(), options));
    let (mut known, mut declarations) = (HashSet::<_, RandomState>::default(), 0);
    document.descendants().all(|node| {
        if let Some(instruction) = node.pi() {
            return instruction.target != "xml-stylesheet";
        }
        if node.is_text() {
            return !node.text().is_some_and(has_emoji_sequence);
        }
        if let Some(sheet) = style_sheet(node) {
            return attribute(node, "media").is_none()
                && is_plain_sheet(&sheet, &context, &mut declarations);
        }
        if !is_svg(node) {
            return !node.has_tag_name((XHTML_NAMESPACE, "link"));
        }
        let is_label = node.tag_name().name() == "foreignObject" && label::is_shown(node);
        !is_label
            && node.attributes().all(|it| match (it.name(), it.value()) {
                ("d" | "points" | "transform" | "id" | "class", _) => true,
                ("style", style) if known.contains(style) => true,
                ("style", style) => {
                    if known.len() < KNOWN_STYLES {
                        known.insert(style);
                    }
                    is_plain_block(style, &context)
                }
                ("href", url) => {
                    !links_to_element(node, url) || url.starts_with('#') && !url.contains('%')
                }
                ("requiredFeatures" | "requiredExtensions", value) => !label::is_met(value),
                (name, value) => {
                    it.namespace().is_some() || is_plain_attribute(name, value, &context)
                }
            })
    })
}
