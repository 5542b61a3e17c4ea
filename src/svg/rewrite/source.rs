//! A document with its style sheets and fonts.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use kurbo::Size;
use usvg::roxmltree::{Document, Node};

use super::Writer;
use crate::svg::css::{Axis, Context, Length, Media, Origin, Rules, Sheets};
use crate::svg::xml::{self, Ids, XHTML_NAMESPACE, attribute, style_sheet};
use crate::svg::{ColorScheme, ParseOptions, label, web_fonts};

/// What usvg gives a file with no size, until it has measured the drawing.
const DEFAULT_PAGE: Size = Size::new(100.0, 100.0);
/// A browser's `medium`.
const BROWSER_FONT_SIZE: f64 = 16.0;

pub struct Source<'a> {
    pub document: &'a Document<'a>,
    pub ids: Ids<'a>,
    pub rules: Rules,
    /// `None` for the drawing itself.
    pub link: Option<Link>,
}

pub struct Link {
    /// From 1.
    pub number: usize,
    pub path: Option<PathBuf>,
    /// What turns a URL in it into one from the drawing.
    pub url_prefix: String,
}

impl Source<'_> {
    pub fn number(&self) -> usize {
        self.link.as_ref().map_or(0, |link| link.number)
    }

    pub fn path(&self) -> Option<&Path> {
        self.link.as_ref()?.path.as_deref()
    }
}

impl<'a> Writer<'a> {
    pub(super) fn read_source(
        &mut self,
        document: &'a Document<'a>,
        link: Option<Link>,
        stylesheet: Option<&str>,
    ) -> Rc<Source<'a>> {
        let path = link.as_ref().and_then(|link| link.path.as_deref());
        let mut sheets = Sheets::new(self.resources, self.media);
        if document.input_text().contains("foreignObject") {
            sheets.add(label::DEFAULT_STYLES, Origin::Browser, None);
        }
        sheets.add(stylesheet.unwrap_or_default(), Origin::Author, None);
        for node in document.descendants() {
            if let Some(text) = style_sheet(node) {
                if sheets.matches_media(attribute(node, "media").unwrap_or_default()) {
                    sheets.add(&text, Origin::Author, path);
                }
            } else if let Some((href, queries)) = linked_sheet(node)
                && sheets.matches_media(&queries)
            {
                sheets.link(&href, path);
            }
        }

        let mut faces = Vec::new();
        for rule in &sheets.font_faces {
            match web_fonts::load(rule, &self.fonts, self.resources) {
                Ok(face) => faces.push(face),
                Err(warning) => {
                    let family = rule.descriptors.family.to_ascii_lowercase();
                    self.missing_fonts.extend(warning.map(|warning| (family, warning)));
                }
            }
        }
        self.fonts = self.fonts.clone().with_declared(faces);
        self.animations.extend(sheets.animations.drain());
        Rc::new(Source { document, ids: xml::ids(document), rules: sheets.take_rules(), link })
    }
}

/// The URL and the media of an `xml-stylesheet` instruction or an HTML `link`.
fn linked_sheet(node: Node<'_, '_>) -> Option<(String, String)> {
    let link = |element: Node<'_, '_>| {
        let get = |name| attribute(element, name).unwrap_or_default();
        let applies = matches!(get("type"), "" | "text/css") && get("alternate") != "yes";
        // A fragment names a `style` element of this file, which is read anyway.
        (applies && !get("href").starts_with('#'))
            .then(|| (get("href").into(), get("media").into()))
    };
    match node.pi() {
        Some(it) if it.target == "xml-stylesheet" && node.parent()?.is_root() => {
            link(Document::parse(&format!("<link {}/>", it.value?)).ok()?.root_element())
        }
        _ if node.has_tag_name((XHTML_NAMESPACE, "link"))
            && attribute(node, "rel")? == "stylesheet" =>
        {
            link(node)
        }
        _ => None,
    }
}

/// The viewer, with a page of the size that usvg will give `root`.
pub fn media(root: Node<'_, '_>, options: &ParseOptions) -> Media {
    let view = view_box(root);
    let whole = view.unwrap_or(DEFAULT_PAGE);
    let media = Media {
        page: whole,
        dpi: options.dpi,
        prefers_dark: options.color_scheme == ColorScheme::Dark,
        font_size: options.font_size.unwrap_or(BROWSER_FONT_SIZE),
        is_svg_1: attribute(root, "version").is_some_and(|it| it.starts_with("1.")),
    };
    let context = Context::initial(Media { font_size: options.text_size(), ..media });
    let side = |name, whole| {
        Some(Length::parse(attribute(root, name)?, &context, Axis::Of(whole))?.of(whole))
    };
    let page = match (side("width", whole.width), side("height", whole.height), view) {
        (Some(width), None, Some(view)) => view * (width / view.width),
        (None, Some(height), Some(view)) => view * (height / view.height),
        (width, height, _) => {
            Size::new(width.unwrap_or(whole.width), height.unwrap_or(whole.height))
        }
    };
    Media { page, ..media }
}

/// Whether usvg takes the page's size from what is drawn on it.
pub fn is_sized_by_contents(root: Node<'_, '_>) -> bool {
    let is_relative = |name| attribute(root, name).is_none_or(|side| side.ends_with('%'));
    view_box(root).is_none() && (is_relative("width") || is_relative("height"))
}

pub fn view_box(node: Node<'_, '_>) -> Option<Size> {
    let view = attribute(node, "viewBox")?.parse::<svgtypes::ViewBox>().ok()?;
    Some(Size::new(view.w, view.h))
}
