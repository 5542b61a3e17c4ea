//! Writing one element and what it holds.

use std::fmt::Write;
use std::rc::Rc;

use kurbo::{Rect, Size};
use usvg::roxmltree::Node;

use super::attributes::{TRANSFORMS, presented};
use super::source::{is_sized_by_contents, view_box};
use super::{Place, Writer};
use crate::svg::budget::check_depth;
use crate::svg::css::{self, Axis, Context, Declaration, Length, Property, ReferenceBox, Style};
use crate::svg::label::{self, Labels};
use crate::svg::source::MAX_ELEMENTS;
use crate::svg::xml::{Escaped, SVG_NAMESPACE, attribute, is_svg};
use crate::svg::{MAX_SVG_BYTES, Warning};
use crate::{Error, Result};

/// What an element costs besides its selectors and values.
const ELEMENT_STEPS: usize = 32;

impl<'a> Writer<'a> {
    /// `id` is for the root of a copy or an import.
    pub(super) fn element(
        &mut self,
        node: Node<'a, 'a>,
        id: Option<&str>,
        parent: &Rc<Style>,
        place: Place<'_, 'a>,
    ) -> Result<()> {
        self.charge(place.depth)?;
        let name = match node.tag_name().name() {
            // It is kept for the warning about content in the wrong namespace.
            name if !is_svg(node) => {
                let namespace = Escaped(node.tag_name().namespace().unwrap_or_default());
                _ = write!(self.out, r#"<{name} xmlns="{namespace}"/>"#);
                return Ok(());
            }
            "style" | "script" | "metadata" | "title" | "desc" => return Ok(()),
            "foreignObject" if !label::is_shown(node) => return Ok(()),
            "foreignObject" if !node.has_children() && node.attributes().len() == 0 => {
                self.resources
                    .warn(Warning::unsupported("a <foreignObject> with no size or contents"));
                return Ok(());
            }
            "foreignObject" => "g",
            name => name,
        };
        let style = self.style(node, parent, place);
        let is_root = place.depth == 1;
        let background = is_root.then(|| style.color(Property::BackgroundColor)).flatten();
        let is_measured = match is_root {
            true => background.is_some() && is_sized_by_contents(node),
            false => {
                ReferenceBox::of(&style) != ReferenceBox::View
                    && (TRANSFORMS.iter().any(|&it| style.own(it).is_some())
                        || node.has_attribute("transform"))
            }
        };

        let start = self.out.len();
        _ = write!(self.out, "<{name}");
        let after_name = self.out.len();
        self.attributes(node, id, &style, place, background.is_some());
        self.measuring += u32::from(is_measured);
        let is_drawn = self.contents(node, &style, place)?;
        self.measuring -= u32::from(is_measured);
        _ = write!(self.out, "</{name}>");
        if !is_drawn {
            self.out.truncate(start);
            return Ok(());
        }
        if name == "text" {
            self.divide_text(start, parent);
        }
        let bounds = is_measured.then(|| self.bounds(start, parent, ReferenceBox::of(&style)));
        let transform = self.transform(node, &style, bounds.filter(|_| !is_root), is_root);
        if let Some(color) = background {
            self.add_background(&color, &transform, bounds);
        } else if !transform.is_empty() {
            self.resources.meter.spend((self.out.len() - start) / 256);
            self.out.insert_str(after_name, &transform);
        }
        Ok(())
    }

    fn charge(&mut self, depth: u32) -> Result<()> {
        self.elements += 1;
        // Finding an inherited value takes a walk towards the root.
        self.resources.meter.spend(ELEMENT_STEPS + depth as usize / 2);
        check_depth(depth)?;
        let what = "elements in an SVG, with the copies that `use` makes";
        Error::check_limit(what, self.elements, MAX_ELEMENTS)?;
        let what = "bytes of SVG, with its styles worked out";
        Error::check_limit(what, self.out.len() as u64, MAX_SVG_BYTES)?;
        self.resources.meter.check()
    }

    pub(super) fn style(
        &mut self,
        node: Node<'a, 'a>,
        parent: &Rc<Style>,
        place: Place<'_, 'a>,
    ) -> Rc<Style> {
        let context = Context::initial(self.media);
        self.resources.meter.spend(node.attributes().len());
        let declared = node.attributes().filter(|it| it.namespace().is_none()).filter_map(|it| {
            let property = presented(it.name(), it.value(), &context)?;
            self.resources.meter.spend(it.value().len());
            Some(Declaration::new(property, it.value(), self.media))
        });
        let hints = Vec::from_iter(declared);
        let mut style =
            parent.cascade(node, &hints, (&place.source.rules, place.scope), self.resources);
        self.is_contextual |= style.is_contextual;
        if matches!(node.tag_name().name(), "svg" | "symbol") {
            let is_root = parent.ancestors().nth(1).is_none();
            let size = if is_root { style.viewport() } else { area(node, &style, 100.0).size() };
            style.inner_viewport = view_box(node).unwrap_or(size);
        }
        Rc::new(style)
    }

    /// Ends the open tag, and writes what follows it. Returns whether the element is to be kept.
    fn contents(
        &mut self,
        node: Node<'a, 'a>,
        style: &Rc<Style>,
        place: Place<'_, 'a>,
    ) -> Result<bool> {
        let inner = Place { depth: place.depth + 1, ..place };
        match node.tag_name().name() {
            "use" => self.use_target(node, style, inner)?,
            "foreignObject" => return self.label(node, style, inner),
            _ => self.out.push('>'),
        }
        let keeps_blanks = matches!(node.tag_name().name(), "text" | "tspan" | "textPath" | "a");
        for child in node.children() {
            self.resources.meter.spend(1);
            if child.is_element() {
                self.element(child, None, style, inner)?;
            } else if let Some(text) = child.text().filter(|_| child.is_text()) {
                self.resources.meter.spend_on(text);
                if keeps_blanks || !text.trim().is_empty() {
                    self.warn_of_fonts(style);
                    _ = write!(self.out, "{}", Escaped(&label::transform_case(text, style)));
                }
            }
        }
        if place.depth == 1 {
            self.imports()?;
        }
        Ok(true)
    }

    fn label(
        &mut self,
        node: Node<'a, 'a>,
        style: &Rc<Style>,
        place: Place<'_, 'a>,
    ) -> Result<bool> {
        self.is_contextual = true;
        self.out.push('>');
        if style.get(Property::Display) == Some("none") {
            return Ok(true);
        }
        let (rules, scope, fonts) = (&place.source.rules, place.scope, &self.fonts);
        let labels = Labels { rules, scope, fonts, resources: self.resources, media: self.media };
        let Some(label) = labels.draw(node, style, area(node, style, 0.0))? else {
            return Ok(false);
        };
        label.text_styles.iter().for_each(|style| self.warn_of_fonts(style));
        self.out += &label.xml;
        Ok(true)
    }

    fn warn_of_fonts(&mut self, style: &Style) {
        if self.missing_fonts.is_empty() {
            return;
        }
        let families = style.get(Property::FontFamily).unwrap_or_default();
        self.resources.meter.spend(families.len());
        for family in css::font_families(families) {
            if let Some(warning) = self.missing_fonts.remove(&family.to_ascii_lowercase()) {
                self.resources.warn(warning);
            }
        }
    }

    /// usvg paints a root's background over its view box alone, so the root goes within another.
    fn add_background(&mut self, color: &str, transform: &str, contents: Option<Rect>) {
        let measured = contents.map(|it| Size::new(it.x1, it.y1)).filter(|it| it.min_side() > 0.0);
        let Size { width, height } = measured.unwrap_or(self.media.page);
        let size = format!(r#"width="{width}" height="{height}""#);
        let outer = format!(r#"<svg xmlns="{SVG_NAMESPACE}" {size} background-color="{color}">"#);
        let tags = format!(r#"{outer}<svg {size} overflow="visible"{transform}"#);
        self.out.replace_range(.."<svg".len(), &tags);
        self.out += "</svg>";
    }
}

/// The rectangle that an element's style or attributes give. A missing side is `percent`.
pub fn area(node: Node<'_, '_>, style: &Style, percent: f64) -> Rect {
    let length = |property: Property, default, whole| {
        let written =
            || Length::parse(attribute(node, property.name())?, &style.context(), Axis::Of(whole));
        style.length(property).or_else(written).unwrap_or(Length::Percent(default)).of(whole)
    };
    let Size { width, height } = style.viewport();
    let size = [(Property::Width, width), (Property::Height, height)];
    let [across, down] = size.map(|(property, whole)| length(property, percent, whole).max(0.0));
    Rect::from_origin_size(
        (length(Property::X, 0.0, width), length(Property::Y, 0.0, height)),
        (across, down),
    )
}
