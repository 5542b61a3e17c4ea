//! From all the declarations that apply to an element, to its style.

use std::borrow::Cow;
use std::iter::successors;
use std::rc::Rc;

use kurbo::Size;
use peniko::color::DynamicColor;
use peniko::color::palette::css::WHITE;
use usvg::roxmltree::Node;

use super::context::Basis;
use super::declaration::{Kind, Value};
use super::variables::{Variables, has_variables};
use super::{Axis, Context, Declaration, Length, Media, Origin, Property, Role, Rules, Scope};
use super::{color, compute, parse_all};
use crate::svg::Warning;
use crate::svg::resources::Resources;
use crate::svg::xml::{attribute, is_svg};

/// What it costs to set one on an element.
const VALUE_STEPS: usize = 8;
const VARIABLE_STEPS: usize = 48;

/// An element's computed values.
pub struct Style {
    parent: Option<Rc<Self>>,
    /// Those that it does not merely inherit.
    values: Vec<(Property, Rc<str>)>,
    variables: Rc<Variables>,
    media: Media,
    basis: Basis,
    /// What its children's percentages are of.
    pub inner_viewport: Size,
    /// Whether it could differ under another parent, beyond what usvg inherits by itself.
    pub is_contextual: bool,
}

impl Style {
    /// What a root element inherits.
    pub fn initial(media: Media, font_family: &str) -> Self {
        let (parent, variables) = Default::default();
        let mut family = String::new();
        _ = cssparser::serialize_string(font_family, &mut family);
        let values = vec![(Property::FontFamily, family.into())];
        let (basis, inner_viewport) = (Basis::initial(&media), media.page);
        Self { parent, values, variables, media, basis, inner_viewport, is_contextual: false }
    }

    /// The style of `node`, a child of this element. `hints` are what its attributes declare.
    pub fn cascade(
        self: &Rc<Self>,
        node: Node<'_, '_>,
        hints: &[Declaration],
        (rules, scope): (&Rules, &Scope),
        resources: &Resources<'_>,
    ) -> Self {
        let meter = resources.meter;
        let inline = attribute(node, "style").unwrap_or_default();
        meter.spend(inline.len());
        let inline = Declaration::parse_list(inline, self.media);
        let rules = rules.matching(node, scope, meter);
        let (browser, author) =
            rules.split_at(rules.partition_point(|it| it.origin == Origin::Browser));
        meter.spend(rules.iter().map(|rule| rule.declarations.len()).sum());

        // Importance reverses the order of layers, and nothing else.
        let by_layer = author.chunk_by(|a, b| a.layer == b.layer).rev().flatten();
        let important = by_layer.flat_map(|rule| &*rule.declarations).chain(&inline);
        let normal = author.iter().flat_map(|rule| &*rule.declarations).chain(&inline);
        // As in an image, the root's size is what its attributes say.
        let name = if self.parent.is_some() { node.tag_name().name() } else { "" };
        let applies = |declaration: &&Declaration| match declaration.kind {
            Kind::Standard(..) if !is_svg(node) => true,
            Kind::Standard(property, _) if !property.applies_to(name) => false,
            Kind::Standard(property, _)
                if self.media.is_svg_1 && property.role() == Role::Geometry =>
            {
                let feature =
                    format!("the CSS property {} in a file of SVG version 1", property.name());
                resources.warn(Warning::unsupported(feature));
                false
            }
            _ => true,
        };
        let styled =
            normal.filter(|it| !it.is_important).chain(important.filter(|it| it.is_important));
        let weakest_first = (browser.iter().flat_map(|rule| &*rule.declarations))
            .chain(hints)
            .chain(styled.filter(applies));

        let (mut winners, mut custom) = (Vec::new(), Vec::new());
        let mut is_decided = [false; Property::COUNT];
        for declaration in weakest_first.rev().take_while(|_| !meter.is_spent()) {
            match &declaration.kind {
                Kind::Custom(name, text) => custom.push((name, text)),
                Kind::Standard(property, _) if is_decided[*property as usize] => {}
                Kind::Standard(property, Value::Unreadable(text)) => {
                    resources.warn_of_value(*property, text);
                }
                Kind::Standard(property, value) => {
                    is_decided[*property as usize] = true;
                    winners.push((*property, value));
                }
            }
        }
        winners.sort_unstable_by_key(|&(property, _)| property);
        meter.spend(VALUE_STEPS * winners.len() + VARIABLE_STEPS * custom.len());

        let mut style = self.child();
        style.variables = self.variables.with(&custom, meter);
        for (property, value) in winners {
            if let Some(computed) = style.compute(property, value, resources) {
                style.set(property, computed);
            }
        }
        style
    }

    /// The style of a child that declares nothing.
    pub fn child(self: &Rc<Self>) -> Self {
        Self {
            parent: Some(self.clone()),
            values: Vec::new(),
            variables: self.variables.clone(),
            basis: Basis { viewport: self.inner_viewport, ..self.basis },
            is_contextual: false,
            ..**self
        }
    }

    /// `None` where saying nothing gives the right value.
    fn compute(
        &mut self,
        property: Property,
        value: &Value,
        resources: &Resources<'_>,
    ) -> Option<Rc<str>> {
        let (text, shorthand) = match value {
            Value::Computed(computed) => return Some(computed.clone()),
            Value::Deferred(text, shorthand) => (text, shorthand),
            Value::Inherit if !property.is_inherited() => {
                self.is_contextual = true;
                let inherited = self.parent.as_ref()?.get(property).map(Rc::from);
                return inherited.or_else(|| self.compute(property, &Value::Initial, resources));
            }
            // Markers and viewports are clipped unless something is said.
            Value::Initial if property == Property::Overflow => return Some("visible".into()),
            Value::Initial => {
                return compute(property, property.initial()?, &self.context()).map(Rc::from);
            }
            Value::Inherit | Value::Unset | Value::Unreadable(_) => return None,
        };
        self.is_contextual = true;
        let text = match has_variables(text) {
            // An unset variable is no fault: icons leave them for the page to set.
            true => Cow::Owned(self.variables.substitute(text, resources.meter)?),
            false => Cow::Borrowed(&**text),
        };
        resources.meter.spend(text.len());
        if let Some(keyword) = Value::keyword(&text) {
            return self.compute(property, &keyword, resources);
        }
        let context = self.context();
        let own = shorthand.map_or(Some(&*text), |shorthand| {
            let index = shorthand.longhands().iter().position(|&it| it == property)?;
            Some(shorthand.expand(&text, &context)?[index])
        });
        let computed = own.and_then(|text| compute(property, text, &context));
        if computed.is_none() && !text.is_empty() {
            resources.warn(Warning::unreadable(&format!("{}: {text}", property.name())));
        }
        computed.map(Rc::from)
    }

    fn set(&mut self, property: Property, value: Rc<str>) {
        let is_root = self.parent.as_ref().is_some_and(|parent| parent.parent.is_none());
        match property {
            Property::ColorScheme => {
                let allows = |scheme| {
                    value.split_ascii_whitespace().any(|it| it.eq_ignore_ascii_case(scheme))
                };
                self.basis.is_dark =
                    allows("dark") && (self.media.prefers_dark || !allows("light"));
                if is_root && self.basis.is_dark {
                    self.basis.color = DynamicColor::from_alpha_color(WHITE);
                    self.values.push((Property::Color, "white".into()));
                }
            }
            Property::FontSize => {
                self.basis.font_size = self.font_size_for(&value);
                if is_root {
                    self.basis.root_font_size = self.basis.font_size;
                }
            }
            Property::Color => {
                let context = self.context();
                let parsed = parse_all(&value, |input| color::parse(input, &context));
                self.basis.color = parsed.unwrap_or(self.basis.color);
                self.values.retain(|&(it, _)| it != Property::Color);
            }
            _ => {}
        }
        self.values.push((property, value));
    }

    /// Called while the basis still has the parent's size.
    fn font_size_for(&self, value: &str) -> f64 {
        let (outer, medium) = (self.basis.font_size, self.media.font_size / 16.0);
        let size = match value {
            "xx-small" => 9.0 * medium,
            "x-small" => 10.0 * medium,
            "small" => 13.0 * medium,
            "medium" => 16.0 * medium,
            "large" => 18.0 * medium,
            "x-large" => 24.0 * medium,
            "xx-large" => 32.0 * medium,
            "smaller" => outer / 1.2,
            "larger" => outer * 1.2,
            _ => Length::parse(value, &self.context(), Axis::FontSize)
                .map_or(outer, |it| it.of(outer)),
        };
        size.min(f32::MAX.into())
    }

    /// Its own value, or the one that it inherits.
    pub fn get(&self, property: Property) -> Option<&str> {
        let sources = if property.is_inherited() { usize::MAX } else { 1 };
        self.ancestors().take(sources).find_map(|style| style.own(property))
    }

    pub fn own(&self, property: Property) -> Option<&str> {
        self.values().find_map(|(it, value)| (it == property).then_some(value))
    }

    /// Its own values.
    pub fn values(&self) -> impl Iterator<Item = (Property, &str)> {
        self.values.iter().map(|(property, value)| (*property, &**value))
    }

    /// This and those that it inherits from, from the inside out.
    pub fn ancestors(&self) -> impl Iterator<Item = &Self> {
        successors(Some(self), |style| style.parent.as_deref())
    }

    /// `None` if the value is missing or is a keyword.
    pub fn length(&self, property: Property) -> Option<Length> {
        Length::parse(self.get(property)?, &self.context(), Axis::Diagonal)
    }

    /// A colour in hex, or `None` if it is missing or clear.
    pub fn color(&self, property: Property) -> Option<String> {
        let (context, is_current) = (self.context(), property == Property::Color);
        let value = if is_current { "currentColor" } else { self.get(property)? };
        let color = parse_all(value, |input| color::parse(input, &context))?;
        (color::to_rgba8(color).a > 0).then(|| color::to_hex(color))
    }

    pub fn font_size(&self) -> f64 {
        self.basis.font_size
    }

    /// What its own percentages are of.
    pub fn viewport(&self) -> Size {
        self.basis.viewport
    }

    pub fn context(&self) -> Context {
        Context::new(self.media, self.basis)
    }
}
