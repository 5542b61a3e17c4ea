//! Writing an element's attributes, with its computed values among them.

use std::fmt::Write;

use kurbo::{Affine, Rect};
use usvg::roxmltree::{NS_XML_URI, Node};

use super::{Place, Writer};
use crate::svg::css::{self, Context, Property, Role, Style};
use crate::svg::xml::{Escaped, SVG_NAMESPACE, attribute};
use crate::svg::{Warning, label};

pub const TRANSFORMS: [Property; 4] =
    [Property::Transform, Property::Translate, Property::Rotate, Property::Scale];

impl<'a> Writer<'a> {
    /// All but the transform. A root that will be wrapped gets its size later.
    pub(super) fn attributes(
        &mut self,
        node: Node<'a, 'a>,
        id: Option<&str>,
        style: &Style,
        place: Place<'_, 'a>,
        is_wrapped: bool,
    ) {
        let (start, context) = (self.out.len(), Context::initial(self.media));
        let is_withheld = |name: &str| match name {
            "x" | "y" | "width" | "height" | "overflow" => is_wrapped,
            _ => name == transform_attribute(node) || name == "transform-origin",
        };
        if place.depth == 1 {
            self.attribute("xmlns", SVG_NAMESPACE);
        }
        if let Some(id) = id.or_else(|| attribute(node, "id").filter(|_| place.keeps_ids)) {
            self.attribute("id", id);
        }
        for it in node.attributes().filter(|it| it.namespace().is_none()) {
            let (name, value) = (it.name(), it.value());
            let is_replaced = match name {
                "id" | "class" | "style" | "href" | "xmlns" => true,
                "requiredFeatures" | "requiredExtensions" => label::is_met(value),
                _ => {
                    Property::named(name).is_some_and(|it| style.own(it).is_some())
                        || presented(name, value, &context).is_some()
                }
            };
            if !is_replaced && !is_withheld(name) {
                self.attribute(name, value);
            }
        }
        let keeps_spaces =
            matches!(style.own(Property::WhiteSpace), Some("pre" | "pre-wrap" | "break-spaces"));
        if let Some(space) =
            keeps_spaces.then_some("preserve").or(node.attribute((NS_XML_URI, "space")))
        {
            self.attribute("xml:space", space);
        }
        if node.tag_name().name() != "use" {
            self.href(node, place);
        }
        self.values(style.values().filter(|(property, _)| !is_withheld(property.name())), place);
        self.resources.meter.spend_on(&self.out[start..]);
    }

    fn values<'v>(
        &mut self,
        values: impl Iterator<Item = (Property, &'v str)>,
        place: Place<'_, 'a>,
    ) {
        let mut css = String::new();
        for (property, value) in values {
            let name = property.name();
            match (property.role(), property) {
                (Role::Style, _) | (_, Property::ImageRendering) => {
                    _ = write!(css, "{name}:{value};")
                }
                (Role::Presentation, _) if value.contains("url(") => {
                    let value = self.relink(value, place);
                    self.attribute(name, &value);
                }
                // `auto` is what saying nothing means.
                (Role::Geometry, _) if value.starts_with(char::is_alphabetic) => {}
                (Role::Presentation | Role::Geometry | Role::Coordinate, _) => {
                    self.attribute(name, value)
                }
                (_, Property::D) if value != "none" => self.attribute(name, value),
                (_, Property::BackgroundImage) if place.depth > 1 => {}
                (_, Property::Animation)
                    if !value.split([' ', ',']).any(|it| self.animations.contains(it)) => {}
                (Role::Unsupported, _) if !css::is_neutral(value) => {
                    self.resources.warn(Warning::unsupported(format!("the CSS property {name}")));
                }
                _ => {}
            }
        }
        if !css.is_empty() {
            self.attribute("style", &css);
        }
    }

    pub(super) fn attribute(&mut self, name: &str, value: &str) {
        _ = write!(self.out, r#" {name}="{}""#, Escaped(value));
    }

    /// The attributes for an element's transform. `bounds` is its reference box, unless that is
    /// the viewport.
    pub(super) fn transform(
        &self,
        node: Node<'_, '_>,
        style: &Style,
        bounds: Option<Rect>,
        is_root: bool,
    ) -> String {
        let name = transform_attribute(node);
        let written = attribute(node, name);
        if TRANSFORMS.iter().all(|&it| style.own(it).is_none()) {
            let has_origin =
                is_root || bounds.is_some() || style.own(Property::TransformOrigin).is_some();
            match written {
                None => return String::new(),
                Some(text) if !has_origin => return format!(r#" {name}="{}""#, Escaped(text)),
                Some(_) => {}
            }
        }
        let parsed = written.and_then(|text| {
            let warn = |_| self.resources.warn_of_value(Property::Transform, text);
            text.parse::<svgtypes::Transform>().map_err(warn).ok()
        });
        let written =
            parsed.map_or(Affine::IDENTITY, |it| Affine::new([it.a, it.b, it.c, it.d, it.e, it.f]));
        let reference =
            bounds.filter(|_| name == "transform").unwrap_or(style.viewport().to_rect());
        let origin = if is_root { "center" } else { "0 0" };
        let [a, b, c, d, e, f] = css::transform(style, written, reference, origin).as_coeffs();
        format!(r#" {name}="matrix({a:e} {b:e} {c:e} {d:e} {e:e} {f:e})" transform-origin="0 0""#)
    }
}

/// The property that an attribute declares, unless it is a length that can go to usvg as it is.
pub fn presented(name: &str, value: &str, context: &Context) -> Option<Property> {
    Property::named(name).filter(|property| match property.role() {
        Role::Presentation => property.name() == name,
        Role::Geometry | Role::Coordinate => !css::is_plain_attribute(name, value, context),
        _ => *property == Property::BackgroundColor,
    })
}

fn transform_attribute(node: Node<'_, '_>) -> &'static str {
    match node.tag_name().name() {
        "linearGradient" | "radialGradient" => "gradientTransform",
        "pattern" => "patternTransform",
        _ => "transform",
    }
}
