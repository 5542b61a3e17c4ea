//! Asking usvg about one element that has just been written, in a document of its own.

use std::fmt::Write;

use kurbo::{Rect, Size};
use usvg::ImageHrefResolver;

use super::Writer;
use crate::svg::css::{ReferenceBox, Role, Style};
use crate::svg::xml::{Escaped, SVG_NAMESPACE};
use crate::svg::{capture_log, fonts, source};
use crate::text::Fonts;

/// usvg drops an element whose filter is missing.
const NO_FILTERS: &str = "* { filter: none }";
/// What parsing a byte costs. An element is measured again with each measured one around it.
const BYTE_STEPS: usize = 12;

impl Writer<'_> {
    /// The box of the element that was written from `start`, before its own transform.
    pub(super) fn bounds(&self, start: usize, parent: &Style, kind: ReferenceBox) -> Rect {
        let bounds = self.tree(start, parent, &self.fonts).and_then(|tree| match kind {
            ReferenceBox::Stroke => tree.root().stroke_bounding_box(),
            _ => tree.root().bounding_box(),
        });
        bounds.map_or(Rect::ZERO, |it| {
            Rect::new(it.left().into(), it.top().into(), it.right().into(), it.bottom().into())
        })
    }

    /// The element that was written from `start`, with no paints, markers, masks or filters.
    pub(super) fn tree(&self, start: usize, parent: &Style, fonts: &Fonts) -> Option<usvg::Tree> {
        let (opening, closing) = self.inheritance(parent);
        let Size { width, height } = parent.inner_viewport;
        // An image's box is its rectangle, whatever it holds.
        let element = self.out[start..].replace("<image", "<rect").replace("</image", "</rect");
        let element = element.replace("url(#", "url(#-").replace("url(&quot;#", "url(&quot;#-");
        let root = format!(r#"<svg xmlns="{SVG_NAMESPACE}" width="{width}" height="{height}">"#);
        let text = format!("{root}{opening}{element}{closing}</svg>");
        self.resources.meter.spend(BYTE_STEPS * text.len());
        self.resources.meter.check().ok()?;
        let document = source::parse_xml(&text).ok()?;
        let options =
            usvg::Options { style_sheet: Some(NO_FILTERS.into()), ..self.options.to_usvg() };
        let image_href = ImageHrefResolver {
            resolve_data: Box::new(|_, _, _, _| None),
            resolve_string: Box::new(|_, _, _| None),
        };
        let resolvers = usvg::Resolvers { image_href, font: &fonts::Resolver::new(fonts) };
        // The element's faults are reported when the whole is parsed.
        capture_log(|| usvg::Tree::from_xmltree(&document, &options, &resolvers)).0.ok()
    }

    /// The tags of groups that pass on what a child of `parent` inherits, but for references.
    pub(super) fn inheritance(&self, parent: &Style) -> (String, String) {
        let (mut opening, mut closing) = (String::new(), String::new());
        for style in Vec::from_iter(parent.ancestors()).into_iter().rev() {
            let inherited = style.values().filter(|(property, value)| {
                property.is_inherited()
                    && property.role() == Role::Presentation
                    && !value.contains("url(")
            });
            let attributes =
                inherited.map(|(it, value)| format!(r#" {}="{}""#, it.name(), Escaped(value)));
            let attributes = String::from_iter(attributes);
            if !attributes.is_empty() {
                _ = write!(opening, "<g{attributes}>");
                closing += "</g>";
            }
            self.resources.meter.spend_on(&attributes);
        }
        (opening, closing)
    }
}
