//! Finding in the XML what usvg would drop without a word.

use std::collections::HashSet;

use svgtypes::{LengthListParser, NumberListParser};
use usvg::roxmltree::{Document, Node};

use super::links::{Link, Links};
use super::warning::Warnings;
use super::xml::is_svg;
use super::{Warning, non_scaling};

/// A broken file can have a warning for every element. The first few are enough to act on.
const MAX_WARNINGS: usize = 40;

/// Elements that change the picture in a browser or an editor.
#[rustfmt::skip]
const UNSUPPORTED_ELEMENTS: &[&str] = &[
    "flowRoot", "meshgradient", "hatch", "solidcolor", "solidColor",
    "video", "iframe", "canvas", "animate", "animateColor", "animateMotion", "animateTransform", "set",
];

/// Elements that show only where something refers to them, or never.
#[rustfmt::skip]
const UNRENDERED_ELEMENTS: &[&str] = &[
    "symbol", "clipPath", "mask", "marker", "pattern", "linearGradient", "radialGradient",
    "filter", "meshgradient", "hatch", "solidcolor", "solidColor", "metadata", "foreignObject",
];

#[rustfmt::skip]
const DRAWN_ELEMENTS: &[&str] = &[
    "svg", "g", "a", "switch", "use", "image", "text", "tspan", "path", "rect", "circle", "ellipse",
    "line", "polyline", "polygon", "stop",
];

#[rustfmt::skip]
const LINKS: &[&str] = &[
    "href", "fill", "stroke", "clip-path", "mask", "filter", "marker", "marker-start", "marker-mid",
    "marker-end",
];

/// usvg reads these up to the first thing that is no number, or not at all, and says nothing.
#[rustfmt::skip]
const NUMBER_LISTS: &[&str] = &[
    "points", "x", "y", "dx", "dy", "offset", "stdDeviation", "pathLength",
];

#[rustfmt::skip]
const GEOMETRY_ATTRIBUTES: &[&str] = &[
    "d", "points", "transform", "x", "y", "x1", "y1", "x2", "y2", "cx", "cy", "r", "rx", "ry",
    "width", "height", "stroke-width",
];

/// The digits of the largest `f32`.
const F32_DIGITS: usize = 39;

/// Checks the elements that are drawn, and those that they refer to.
pub fn check<'a>(root: Node<'a, 'a>, links: &Links<'a>, warnings: &mut Warnings) {
    let mut warn = |warning| _ = warnings.len() < MAX_WARNINGS && warnings.insert(warning);
    let (mut pending, mut followed) = (vec![root], HashSet::new());
    while let Some(element) = pending.pop() {
        let name = element.tag_name().name();
        if name == "defs" {
            // An animation acts on the element that it names, wherever it lies itself.
            let is_animation = |it: &Node<'_, '_>| {
                it.has_attribute("attributeName") || it.tag_name().name() == "animateMotion"
            };
            pending.extend(element.children().filter(is_animation));
            continue;
        }
        if !is_svg(element) {
            let namespace = match element.tag_name().namespace().unwrap_or_default() {
                _ if !DRAWN_ELEMENTS.contains(&name) => continue,
                "" => "no namespace".into(),
                other => format!("the namespace {other:?}"),
            };
            warn(Warning::unsupported(format!("<{name}> in {namespace}")));
            continue;
        }
        if UNSUPPORTED_ELEMENTS.contains(&name) {
            warn(Warning::unsupported(format!("<{name}>")));
        }
        check_numbers(element, &mut warn);

        let href = links.href(element).map(|id| Link { property: "href", id, has_fallback: false });
        for Link { property, id, has_fallback } in links.urls(element).into_iter().chain(href) {
            match links.element(id).filter(|&target| suits(property, target)) {
                Some(target) => pending.extend(followed.insert(target.id()).then_some(target)),
                None if has_fallback || !LINKS.contains(&property) => {}
                None => {
                    let attribute =
                        if property == "href" { format!("{name} href") } else { property.into() };
                    warn(Warning::BrokenReference { attribute, id: id.into() });
                }
            }
        }
        let is_drawn = |child: &Node<'_, '_>| {
            child.is_element()
                && !UNRENDERED_ELEMENTS.contains(&child.tag_name().name())
                && child.attribute("display") != Some("none")
                && !child.attribute("style").is_some_and(|style| style.contains("display:none"))
        };
        // An element that is referred to as well as drawn is walked once.
        let is_new =
            |child: &Node<'_, '_>| !child.has_attribute("id") || followed.insert(child.id());
        pending.extend(element.children().filter(is_drawn).filter(is_new));
    }
}

/// Whether `target` is of the kind that `property` needs. usvg itself warns of a wrong paint.
fn suits(property: &str, target: Node<'_, '_>) -> bool {
    let name = target.tag_name().name();
    match property {
        "clip-path" => name == "clipPath",
        "mask" | "filter" => name == property,
        "marker" | "marker-start" | "marker-mid" | "marker-end" => name == "marker",
        _ => is_svg(target),
    }
}

fn check_numbers(element: Node<'_, '_>, warn: &mut impl FnMut(Warning)) {
    for attribute in element.attributes().filter(|it| it.namespace().is_none()) {
        let (name, value) = (attribute.name(), attribute.value());
        if GEOMETRY_ATTRIBUTES.contains(&name) && overflows_f32(value) {
            warn(Warning::NumberTooLarge { attribute: name.into() });
        } else if matches!(name, "width" | "height" | "r" | "rx" | "ry") && value.starts_with('-') {
            let element = element.tag_name().name();
            warn(Warning::Parser(format!("the `{name}` of a <{element}> is negative")));
        } else if NUMBER_LISTS.contains(&name)
            && let Some(fault) = first_fault(value, name != "points")
        {
            let element = element.tag_name().name();
            warn(Warning::Parser(format!(
                "the `{name}` of a <{element}> holds {fault:?}, which is no number"
            )));
        }
    }
}

/// The first item of a list that is not numbers.
fn first_fault(list: &str, takes_units: bool) -> Option<&str> {
    let is_usual = |byte: u8| byte.is_ascii_digit() | (byte <= b' ') | matches!(byte, b'+'..=b'.');
    if list.bytes().all(is_usual) && !list.contains(",,") {
        return None;
    }
    let is_readable = |item| match takes_units {
        true => LengthListParser::from(item).all(|it| it.is_ok()),
        false => NumberListParser::from(item).all(|it| it.is_ok()),
    };
    let fault = list.split([' ', ',', '\t', '\n', '\r']).find(|&item| !is_readable(item));
    fault.map(|it| &it[..it.floor_char_boundary(40)]).or(list.contains(",,").then_some(",,"))
}

pub fn has_non_scaling_strokes(document: &Document<'_>) -> bool {
    document.descendants().any(|node| {
        let style_sheet =
            node.text().filter(|_| node.parent().is_some_and(|it| it.has_tag_name("style")));
        let styles = [style_sheet, node.attribute("style"), node.attribute("vector-effect")];
        styles.into_iter().flatten().any(|style| style.contains(non_scaling::KEYWORD))
    })
}

/// Whether a list of numbers holds one that is infinite as an `f32`.
fn overflows_f32(list: &str) -> bool {
    // Most have no exponent, and too few digits in a row to fill one of these chunks.
    let mut chunks = list.as_bytes().as_chunks::<{ F32_DIGITS.div_ceil(2) }>().0.iter();
    if !list.contains('e')
        && !list.contains('E')
        && !chunks.any(|it| it.iter().all(u8::is_ascii_digit))
    {
        return false;
    }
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
