//! References to elements, in this file and in others.

use std::fmt::Write;
use std::rc::Rc;

use percent_encoding::percent_decode_str;
use usvg::roxmltree::Node;

use super::element::area;
use super::source::{Link, Source};
use super::{MAX_DOCUMENTS, Place, Writer};
use crate::svg::budget::check_depth;
use crate::svg::css::{Scope, Style, map_urls};
use crate::svg::xml::{attribute, href, links_to_element};
use crate::svg::{Warning, source};
use crate::{Error, Result};

enum Target<'a> {
    Element(Rc<Source<'a>>, Node<'a, 'a>),
    /// An id that the drawing lacks. That is reported later, if what refers to it is drawn.
    Dangling,
    /// One that has been warned of.
    Unavailable,
}

impl<'a> Writer<'a> {
    /// A computed value, with each URL naming an element of the result.
    pub(super) fn relink(&mut self, value: &str, place: Place<'_, 'a>) -> String {
        map_urls(value, |url| self.local_url(url, place).ok_or(())).unwrap_or_else(|()| {
            let fallback = value.rsplit_once(") ").filter(|(_, rest)| !rest.ends_with(')'));
            fallback.map_or("none", |(_, color)| color).into()
        })
    }

    pub(super) fn href(&mut self, node: Node<'a, 'a>, place: Place<'_, 'a>) {
        let Some(url) = href(node) else { return };
        if !links_to_element(node, url) {
            self.attribute("href", &from_drawing(url, place.source));
        } else if let Some(url) = self.local_url(url, place) {
            self.attribute("href", &url);
        }
    }

    /// Writes the `href` of a `use`, ends its tag, and if need be adds a copy of its target.
    ///
    /// usvg's own copies inherit plain values rightly, but not variables or colour schemes. Ours
    /// lies within the `use`, where only that refers to it.
    pub(super) fn use_target(
        &mut self,
        node: Node<'a, 'a>,
        style: &Rc<Style>,
        place: Place<'_, 'a>,
    ) -> Result<()> {
        let url = href(node).unwrap_or_default();
        let Target::Element(source, target) = self.target(url, place) else {
            self.href(node, place);
            self.out.push('>');
            return Ok(());
        };
        let (key, is_linked) = ((source.number(), target.id()), source.link.is_some());
        let holds_it = node.ancestors().any(|it| it == target);
        if holds_it || self.copying.contains(&key) {
            let message =
                format!("a `use` of {url:?} lies within its own target, so it is skipped");
            self.resources.warn(Warning::Parser(message));
            self.out.push('>');
            return Ok(());
        }
        let (start, id) = (self.out.len(), self.new_id());
        _ = write!(self.out, r##" href="#{id}">"##);

        let mut parent = style.child();
        if matches!(target.tag_name().name(), "svg" | "symbol") {
            parent.inner_viewport = area(node, style, 100.0).size();
        }
        let (scope, elements, length) = (Scope::of_copy(target), self.elements, self.out.len());
        let was_contextual = std::mem::take(&mut self.is_contextual);
        self.copying.push(key);
        let inner = Place { source: &source, scope: &scope, keeps_ids: false, ..place };
        self.element(target, Some(&id), &Rc::new(parent), inner)?;
        self.copying.pop();
        let is_needed = self.is_contextual || scope.is_left() || is_linked || self.measuring > 0;
        self.is_contextual |= was_contextual;

        let is_written = self.out.len() > length;
        if !(is_needed && is_written) {
            self.out.truncate(start);
            self.elements = elements;
            if is_written {
                self.href(node, place);
            }
            self.out.push('>');
        }
        Ok(())
    }

    /// Writes the paints, clips and the like that were taken from other files.
    pub(super) fn imports(&mut self) -> Result<()> {
        while let Some((source, id)) = self.pending.pop() {
            let node = source.document.get_node(id).expect("the id is from this document");
            let place =
                Place { source: &source, scope: &Scope::default(), keeps_ids: false, depth: 2 };
            let ancestors = Vec::from_iter(node.ancestors().skip(1).filter(Node::is_element));
            check_depth(ancestors.len() as u32)?;
            let initial = Rc::new(Style::initial(self.media, &self.options.font_family));
            let parent =
                ancestors.into_iter().rfold(initial, |outer, it| self.style(it, &outer, place));
            let (opening, closing) = self.inheritance(&parent);
            let id = self.imported[&(source.number(), id)].clone();
            _ = write!(self.out, "<defs>{opening}");
            self.element(node, Some(&id), &parent, place)?;
            _ = write!(self.out, "{closing}</defs>");
        }
        Ok(())
    }

    /// `#id`, for the element of the result that `url` names.
    fn local_url(&mut self, url: &str, place: Place<'_, 'a>) -> Option<String> {
        let (source, node) = match self.target(url, place) {
            Target::Element(source, node) => (source, node),
            Target::Dangling => return Some(url.into()),
            Target::Unavailable => return None,
        };
        if source.link.is_none() {
            return Some(format!("#{}", attribute(node, "id")?));
        }
        let key = (source.number(), node.id());
        if !self.imported.contains_key(&key) {
            let id = self.new_id();
            self.imported.insert(key, id);
            self.pending.push((source, node.id()));
        }
        Some(format!("#{}", self.imported[&key]))
    }

    fn target(&mut self, url: &str, place: Place<'_, 'a>) -> Target<'a> {
        self.resources.meter.spend_on(url);
        let (file, id) = url.rsplit_once('#').unwrap_or((url, ""));
        let source = if file.is_empty() {
            Some(place.source.clone())
        } else {
            self.open(file, place.source)
        };
        let Some(source) = source else { return Target::Unavailable };
        let named = |id: &str| source.ids.get(id).copied();
        let node = match id {
            "" if !file.is_empty() => Some(source.document.root_element()),
            _ => named(id).or_else(|| named(&percent_decode_str(id).decode_utf8_lossy())),
        };
        match node {
            Some(node) => Target::Element(source, node),
            None if source.link.is_none() => Target::Dangling,
            None => {
                self.resources.warn(Warning::file_skipped(url, "no element has that id".into()));
                Target::Unavailable
            }
        }
    }

    fn open(&mut self, url: &str, referrer: &Source<'a>) -> Option<Rc<Source<'a>>> {
        let key = (referrer.path().map(ToOwned::to_owned), url.to_owned());
        if !self.linked.contains_key(&key) {
            let source = self.read_linked(url, referrer);
            self.linked.insert(key.clone(), source);
        }
        self.linked[&key].clone()
    }

    fn read_linked(&mut self, url: &str, referrer: &Source<'a>) -> Option<Rc<Source<'a>>> {
        let file = self.resources.load_or_warn(url, referrer.path())?;
        let mut known = self.linked.values().flatten();
        if let Some(source) =
            known.find(|it| file.path.is_some() && it.path() == file.path.as_deref())
        {
            return Some(source.clone());
        }
        let (meter, number) = (self.resources.meter, self.linked.len() + 1);
        let what = "other drawings that an SVG links to";
        meter.allows(what, number as u64, MAX_DOCUMENTS as u64).then_some(())?;
        let parsed = source::decode(&file.bytes).and_then(|text| {
            meter.spend(text.len());
            meter.check()?;
            (self.parse)(number - 1, text.into_owned())
        });
        let skip = |error| match error {
            Error::LimitExceeded { what, requested, limit } => {
                _ = meter.allows(what, requested, limit)
            }
            error => self.resources.warn(Warning::file_skipped(url, error.to_string())),
        };
        let document = parsed.map_err(skip).ok()?;
        let folder = url.rfind('/').filter(|_| file.path.is_some()).map_or("", |end| &url[..=end]);
        let link = Link { number, path: file.path, url_prefix: from_drawing(folder, referrer) };
        Some(self.read_source(document, Some(link), None))
    }
}

/// A URL in `source`, as the drawing would have to write it.
fn from_drawing(url: &str, source: &Source<'_>) -> String {
    let is_absolute =
        url.starts_with('/') || url.split('/').next().is_some_and(|it| it.contains(':'));
    let prefix = source.link.as_ref().filter(|_| !is_absolute).map_or("", |link| &link.url_prefix);
    format!("{prefix}{url}")
}
