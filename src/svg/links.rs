//! What each element refers to.

use simplecss::{AttributeOperator, PseudoClass, StyleSheet};
use usvg::roxmltree::{Document, Node};

use super::xml::{self, Ids, href, links_to_element, style_sheet};

/// A property or an `href` that names an element.
pub struct Link<'a> {
    pub property: &'a str,
    pub id: &'a str,
    /// Whether a paint names a colour to use if the element is missing.
    pub has_fallback: bool,
}

/// It takes no account of which of several styles wins.
pub struct Links<'a> {
    ids: Ids<'a>,
    /// The rules that refer to something.
    styles: StyleSheet<'a>,
}

/// The style sheets that [`Links`] has a use for.
pub fn style_sheets(document: &Document<'_>) -> Vec<String> {
    document.descendants().filter_map(style_sheet).filter(|sheet| sheet.contains("url(")).collect()
}

impl<'a> Links<'a> {
    pub fn new(document: &'a Document<'a>, sheets: &'a [String]) -> Self {
        let mut styles = StyleSheet::new();
        sheets.iter().for_each(|sheet| styles.parse_more(sheet));
        styles.rules.retain(|rule| rule.declarations.iter().any(|it| it.value.contains("url(")));
        Self { ids: xml::ids(document), styles }
    }

    pub fn element(&self, id: &str) -> Option<Node<'a, 'a>> {
        self.ids.get(id).copied()
    }

    /// The id in the `href` of an element that takes another's contents or attributes.
    pub fn href(&self, element: Node<'a, 'a>) -> Option<&'a str> {
        href(element).filter(|url| links_to_element(element, url))?.strip_prefix('#')
    }

    /// Each `url(#id)` in the properties of `element`.
    pub fn urls(&self, element: Node<'a, 'a>) -> Vec<Link<'a>> {
        let mut found = Vec::new();
        let mut search = |property, value: &'a str| {
            found.extend(value.split("url(").skip(1).filter_map(|rest| {
                let (url, rest) = rest.split_once(')')?;
                let id = url.trim_matches([' ', '"', '\'']).strip_prefix('#')?;
                let has_fallback = matches!(property, "fill" | "stroke") && !rest.trim().is_empty();
                Some(Link { property, id, has_fallback })
            }));
        };
        for attribute in element.attributes() {
            match (attribute.name(), attribute.value()) {
                ("d" | "points" | "href" | "transform", _) => {}
                (_, value) if !value.contains("url(") => {}
                ("style", style) => {
                    // Plain styles need no tokenizer, which would be most of the time taken here.
                    let linking = style.split(';').filter(|it| it.contains('('));
                    linking
                        .filter_map(|it| it.split_once(':'))
                        .for_each(|(name, value)| search(name.trim(), value));
                }
                (name, value) => search(name, value),
            }
        }
        let rules = self.styles.rules.iter().filter(|rule| rule.selector.matches(&Styled(element)));
        rules.flat_map(|rule| &rule.declarations).for_each(|it| search(it.name, it.value));
        found
    }
}

struct Styled<'a>(Node<'a, 'a>);

impl simplecss::Element for Styled<'_> {
    fn parent_element(&self) -> Option<Self> {
        self.0.parent_element().map(Self)
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.0.prev_sibling_element().map(Self)
    }

    fn has_local_name(&self, name: &str) -> bool {
        self.0.tag_name().name() == name
    }

    fn attribute_matches(&self, name: &str, test: AttributeOperator<'_>) -> bool {
        self.0.attribute(name).is_some_and(|value| test.matches(value))
    }

    fn pseudo_class_matches(&self, class: PseudoClass<'_>) -> bool {
        class == PseudoClass::FirstChild && self.0.prev_sibling_element().is_none()
    }
}
