//! Reading selectors, with the `selectors` crate.

use std::borrow::Borrow;
use std::collections::HashMap;
use std::fmt;
use std::hash::BuildHasher;
use std::rc::Rc;

use cssparser::{ParseError, Parser, ToCss};
use foldhash::fast::FixedState;
use precomputed_hash::PrecomputedHash;
use selectors::parser::{self, NonTSPseudoClass, ParseRelative, SelectorParseErrorKind};
use selectors::{SelectorImpl, SelectorList};

use super::{Parsed, unexpected};

/// Matching takes stack for each part of a selector.
const MAX_SELECTOR_BYTES: usize = 8192;

/// They are valid, and match nothing in a picture.
const STATES: &str = "hover active focus focus-visible focus-within visited target checked \
    disabled enabled indeterminate read-write required optional valid invalid fullscreen modal open";
const PSEUDO_ELEMENTS: &str = "before after first-line first-letter selection marker placeholder \
    backdrop";

pub struct Selector {
    pub parsed: parser::Selector<Svg>,
    /// Its length, with each `&` written out.
    pub bytes: usize,
}

/// Those of one rule.
pub struct Selectors(pub Vec<Rc<Selector>>);

impl Selectors {
    /// `outer` are those of the rule that this one is nested in.
    pub fn parse(
        input: &mut Parser<'_>,
        namespaces: &Namespaces,
        outer: Option<&Self>,
    ) -> Parsed<Self> {
        let outer_bytes = outer.map_or(0, |outer| outer.0.iter().map(|it| it.bytes).sum());
        if outer_bytes > MAX_SELECTOR_BYTES {
            return unexpected();
        }
        let outer =
            outer.map(|it| SelectorList::from_iter(it.0.iter().map(|it| it.parsed.clone())));
        let relative = if outer.is_some() { ParseRelative::ForNesting } else { ParseRelative::No };
        let selectors = input.parse_comma_separated(|input| {
            let start = input.position();
            let Ok(list) = SelectorList::parse(namespaces, input, relative) else {
                return unexpected();
            };
            let text = input.slice_from(start);
            let bytes = text.len() + text.matches('&').count().max(1) * outer_bytes;
            if bytes > MAX_SELECTOR_BYTES {
                return unexpected();
            }
            let list =
                outer.as_ref().map(|outer| list.replace_parent_selector(outer)).unwrap_or(list);
            Ok(Rc::new(Selector { parsed: list.slice()[0].clone(), bytes }))
        });
        selectors.map(Self)
    }
}

/// By prefix. The default namespace has the empty one.
#[derive(Default)]
pub struct Namespaces(pub HashMap<String, Name>);

type Rejected = ParseError<SelectorParseErrorKind>;

fn unknown<T>() -> Result<T, Rejected> {
    Err(ParseError::custom(SelectorParseErrorKind::UnsupportedPseudoClassOrElement))
}

fn is_among(name: &str, names: &str) -> bool {
    names.split_ascii_whitespace().any(|it| it.eq_ignore_ascii_case(name))
}

impl<'i> parser::Parser<'i> for Namespaces {
    type Impl = Svg;
    type Error = SelectorParseErrorKind;

    fn parse_nth_child_of(&self) -> bool {
        true
    }

    fn parse_is_and_where(&self) -> bool {
        true
    }

    fn parse_has(&self) -> bool {
        true
    }

    fn parse_parent_selector(&self) -> bool {
        true
    }

    fn parse_host(&self) -> bool {
        true
    }

    fn parse_non_ts_pseudo_class(&self, name: &str) -> Result<PseudoClass, Rejected> {
        match name {
            _ if is_among(name, "link any-link") => Ok(PseudoClass::Link),
            _ if is_among(name, STATES) => Ok(PseudoClass::State),
            _ => unknown(),
        }
    }

    fn parse_non_ts_functional_pseudo_class(
        &self,
        name: &str,
        input: &mut Parser<'i>,
        _after_part: bool,
    ) -> Result<PseudoClass, Rejected> {
        match name.eq_ignore_ascii_case("lang") {
            true => Ok(PseudoClass::Language(input.expect_ident_or_string()?.to_ascii_lowercase())),
            false => unknown(),
        }
    }

    fn parse_pseudo_element(&self, name: &str) -> Result<PseudoElement, Rejected> {
        let is_known = is_among(name, PSEUDO_ELEMENTS) || name.starts_with("-webkit-");
        if is_known { Ok(PseudoElement) } else { unknown() }
    }

    fn default_namespace(&self) -> Option<Name> {
        self.0.get("").cloned()
    }

    fn namespace_for_prefix(&self, prefix: &Name) -> Option<Name> {
        self.0.get(&*prefix.0).cloned()
    }
}

#[derive(Clone, Debug)]
pub struct Svg;

impl SelectorImpl for Svg {
    type ExtraMatchingData<'a> = ();
    type AttrValue = Name;
    type Identifier = Name;
    type LocalName = Name;
    type NamespaceUrl = Name;
    type NamespacePrefix = Name;
    type BorrowedNamespaceUrl = str;
    type BorrowedLocalName = str;
    type NonTSPseudoClass = PseudoClass;
    type PseudoElement = PseudoElement;
}

/// Any string in a selector.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Name(pub Box<str>);

impl From<&str> for Name {
    fn from(name: &str) -> Self {
        Self(name.into())
    }
}

impl Borrow<str> for Name {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl AsRef<str> for Name {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl PrecomputedHash for Name {
    fn precomputed_hash(&self) -> u32 {
        FixedState::default().hash_one(&self.0) as u32
    }
}

impl ToCss for Name {
    fn to_css<W: fmt::Write>(&self, out: &mut W) -> fmt::Result {
        cssparser::serialize_identifier(&self.0, out)
    }
}

#[derive(Clone, PartialEq, Eq)]
pub enum PseudoClass {
    Link,
    /// In lower case.
    Language(String),
    /// One of [`STATES`].
    State,
}

impl NonTSPseudoClass for PseudoClass {
    fn is_active_or_hover(&self) -> bool {
        *self == Self::State
    }

    fn is_user_action_state(&self) -> bool {
        *self == Self::State
    }
}

impl ToCss for PseudoClass {
    fn to_css<W: fmt::Write>(&self, out: &mut W) -> fmt::Result {
        match self {
            Self::Link => out.write_str(":link"),
            Self::Language(language) => write!(out, ":lang({language})"),
            Self::State => out.write_str(":hover"),
        }
    }
}

/// One of [`PSEUDO_ELEMENTS`].
#[derive(Clone, PartialEq, Eq)]
pub struct PseudoElement;

impl parser::PseudoElement for PseudoElement {}

impl ToCss for PseudoElement {
    fn to_css<W: fmt::Write>(&self, out: &mut W) -> fmt::Result {
        out.write_str("::before")
    }
}
