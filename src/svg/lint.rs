//! Finding in the XML what usvg would drop without a word.

use usvg::roxmltree::{Document, Node};

use super::warning::Warnings;
use super::{Warning, non_scaling};

const SVG_NAMESPACE: &str = "http://www.w3.org/2000/svg";

/// Elements that change the picture in a browser or an editor.
#[rustfmt::skip]
const UNSUPPORTED_ELEMENTS: &[&str] = &[
    "foreignObject", "flowRoot", "meshgradient", "hatch", "solidcolor", "solidColor",
    "video", "iframe", "canvas", "animate", "animateColor", "animateMotion", "animateTransform", "set",
];

#[rustfmt::skip]
const GEOMETRY_ATTRIBUTES: &[&str] = &[
    "d", "points", "transform", "x", "y", "x1", "y1", "x2", "y2", "cx", "cy", "r", "rx", "ry",
    "width", "height", "stroke-width",
];

/// The digits of the largest `f32`.
const F32_DIGITS: usize = 39;

pub fn check(document: &Document<'_>, warnings: &mut Warnings) {
    let is_svg = |node: &Node<'_, '_>| {
        node.is_element() && matches!(node.tag_name().namespace(), None | Some(SVG_NAMESPACE))
    };
    for element in document.descendants().filter(is_svg) {
        let name = element.tag_name().name();
        if UNSUPPORTED_ELEMENTS.contains(&name) && !has_fallback(element) {
            warnings.insert(Warning::unsupported(format!("<{name}>")));
        }
        for attribute in element.attributes() {
            if GEOMETRY_ATTRIBUTES.contains(&attribute.name()) && overflows_f32(attribute.value()) {
                warnings.insert(Warning::NumberTooLarge { attribute: attribute.name().into() });
            }
        }
    }
}

pub fn has_non_scaling_strokes(document: &Document<'_>) -> bool {
    document.descendants().any(|node| {
        let style_sheet =
            node.text().filter(|_| node.parent().is_some_and(|it| it.has_tag_name("style")));
        let styles = [style_sheet, node.attribute("style"), node.attribute("vector-effect")];
        styles.into_iter().flatten().any(|style| style.contains(non_scaling::KEYWORD))
    })
}

/// Illustrator and draw.io offer a `foreignObject` in a `switch`, with plain SVG after it.
fn has_fallback(element: Node<'_, '_>) -> bool {
    let is_in_switch =
        element.parent_element().is_some_and(|parent| parent.tag_name().name() == "switch");
    element.tag_name().name() == "foreignObject"
        && is_in_switch
        && element.next_sibling_element().is_some()
}

/// Whether a list of numbers holds one that is infinite as an `f32`.
fn overflows_f32(list: &str) -> bool {
    let digits_from = |start: usize| {
        start + list.as_bytes()[start..].iter().take_while(|byte| byte.is_ascii_digit()).count()
    };
    let mut at = 0;
    while at < list.len() {
        let whole_end = digits_from(at);
        let mut end = if list.as_bytes().get(whole_end) == Some(&b'.') {
            digits_from(whole_end + 1)
        } else {
            whole_end
        };
        let has_exponent = end > at && matches!(list.as_bytes().get(end), Some(b'e' | b'E'));
        if has_exponent {
            end = digits_from(
                end + 1 + usize::from(matches!(list.as_bytes().get(end + 1), Some(b'+' | b'-'))),
            );
        }
        if (has_exponent || whole_end - at >= F32_DIGITS)
            && list[at..end].parse().is_ok_and(f32::is_infinite)
        {
            return true;
        }
        at = end.max(at + 1);
    }
    false
}
