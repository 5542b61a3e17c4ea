//! Small helpers for reading and writing XML.

use std::collections::HashMap;
use std::fmt;

use usvg::roxmltree::{Document, Node};

pub const SVG_NAMESPACE: &str = "http://www.w3.org/2000/svg";
pub const XHTML_NAMESPACE: &str = "http://www.w3.org/1999/xhtml";
const XLINK_NAMESPACE: &str = "http://www.w3.org/1999/xlink";

pub type Ids<'a> = HashMap<&'a str, Node<'a, 'a>>;

/// Of two elements with one id, the first counts.
pub fn ids<'a>(document: &'a Document<'a>) -> Ids<'a> {
    let named = document.descendants().rev().filter_map(|it| Some((attribute(it, "id")?, it)));
    named.collect()
}

/// A file that declares no namespace at all is taken for SVG.
pub fn is_svg(node: Node<'_, '_>) -> bool {
    node.is_element() && matches!(node.tag_name().namespace(), None | Some(SVG_NAMESPACE))
}

/// The attribute of this name in no namespace.
pub fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    node.attributes().find(|it| it.name() == name && it.namespace().is_none()).map(|it| it.value())
}

/// SVG 2's plain `href` goes before XLink's.
pub fn href<'a>(node: Node<'a, '_>) -> Option<&'a str> {
    attribute(node, "href").or_else(|| node.attribute((XLINK_NAMESPACE, "href"))).map(str::trim)
}

/// Whether the `href` of `node` names an element, as opposed to an image or a web page.
pub fn links_to_element(node: Node<'_, '_>, url: &str) -> bool {
    match node.tag_name().name() {
        "use" | "textPath" | "tref" | "linearGradient" | "radialGradient" | "pattern"
        | "filter" => true,
        "feImage" => url.starts_with('#'),
        _ => false,
    }
}

/// The text of a `style` element that holds CSS.
pub fn style_sheet(node: Node<'_, '_>) -> Option<String> {
    let is_css = |kind: &str| kind.is_empty() || kind.eq_ignore_ascii_case("text/css");
    (node.tag_name().name() == "style" && attribute(node, "type").is_none_or(is_css))
        .then(|| node.children().filter(Node::is_text).filter_map(|it| it.text()).collect())
}

/// Text that stays text, between tags or in double quotes.
pub struct Escaped<'a>(pub &'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // CSS escapes can make control characters, which XML cannot hold.
        let is_special =
            |byte: &u8| matches!(byte, b'&' | b'<' | b'>' | b'"' | ..=8 | 11 | 12 | 14..=31);
        let mut rest = self.0;
        while let Some(at) = rest.as_bytes().iter().position(is_special) {
            f.write_str(&rest[..at])?;
            f.write_str(match rest.as_bytes()[at] {
                b'&' => "&amp;",
                b'<' => "&lt;",
                b'>' => "&gt;",
                b'"' => "&quot;",
                _ => "\u{fffd}",
            })?;
            rest = &rest[at + 1..];
        }
        f.write_str(rest)
    }
}
