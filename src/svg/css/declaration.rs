//! One property with its value.

use std::rc::Rc;

use cssparser::{
    AtRuleParser, CowRcStr, DeclarationParser, Delimiter, Parser, ParserState, QualifiedRuleParser,
    RuleBodyItemParser, RuleBodyParser, match_ignore_ascii_case, parse_important,
};

use super::shorthand::Shorthand;
use super::variables::has_variables;
use super::{Context, Media, Parsed, Property, Role, compute, take_rest, unexpected};

#[derive(Clone)]
pub struct Declaration {
    pub(super) kind: Kind,
    pub(super) is_important: bool,
}

#[derive(Clone)]
pub enum Kind {
    Standard(Property, Value),
    /// The name and text of a custom property.
    Custom(Rc<str>, Rc<str>),
}

#[derive(Clone)]
pub enum Value {
    /// The same on every element.
    Computed(Rc<str>),
    /// Text that depends on the element, of this property or of a shorthand for it.
    Deferred(Rc<str>, Option<Shorthand>),
    Inherit,
    Initial,
    Unset,
    /// Kept to be named in a warning, if it would have applied.
    Unreadable(Rc<str>),
}

impl Value {
    /// One of the keywords that every property takes.
    pub fn keyword(text: &str) -> Option<Self> {
        Some(match_ignore_ascii_case! { text,
            "inherit" => Self::Inherit,
            "initial" => Self::Initial,
            "unset" | "revert" | "revert-layer" => Self::Unset,
            _ => return None,
        })
    }

    fn new(property: Property, text: &str, media: Media) -> Self {
        if has_variables(text) {
            return Self::Deferred(text.into(), None);
        }
        // Its values are all keywords, and it must have one to be warned of.
        if property == Property::All {
            return Self::Computed(text.into());
        }
        let context = Context::initial(media);
        Self::keyword(text).unwrap_or_else(|| match compute(property, text, &context) {
            Some(_) if context.is_used() => Self::Deferred(text.into(), None),
            Some(computed) => Self::Computed(computed.into()),
            None => Self::Unreadable(text.into()),
        })
    }
}

impl Declaration {
    /// `property: text`, as an attribute gives it.
    pub fn new(property: Property, text: &str, media: Media) -> Self {
        Self {
            kind: Kind::Standard(property, Value::new(property, text.trim(), media)),
            is_important: false,
        }
    }

    /// Those of a `style` attribute.
    pub fn parse_list(text: &str, media: Media) -> Vec<Self> {
        let mut all = Vec::new();
        let malformed = for_each_declaration(&mut Parser::new(text), |name, input| {
            Self::parse(name, input, media, &mut all)
        });
        all.extend(malformed.into_iter().filter_map(Self::malformed));
        all
    }

    /// Adds what `name` sets, given what follows its colon. That is nothing if we do not know it.
    pub(super) fn parse(
        name: &str,
        input: &mut Parser<'_>,
        media: Media,
        all: &mut Vec<Self>,
    ) -> Parsed<()> {
        let stop = Delimiter::Bang | Delimiter::CurlyBracketBlock;
        let stop = if name.starts_with("--") { Delimiter::Bang } else { stop };
        let text = input.parse_until_before(stop, |input| Parsed::Ok(take_value(input)))?;
        let is_important = input.try_parse(parse_important).is_ok();
        if !input.is_exhausted() {
            return unexpected();
        }
        let mut add = |kind| all.push(Self { kind, is_important });
        let lower = name.to_ascii_lowercase();
        if name.starts_with("--") {
            add(Kind::Custom(name.into(), text.into()));
        } else if let Some(shorthand) = Shorthand::named(&lower) {
            let values = expand(shorthand, text, media);
            shorthand
                .longhands()
                .iter()
                .zip(values)
                .for_each(|(&it, value)| add(Kind::Standard(it, value)));
        } else if let Some(property) = Property::named(&lower)
            && property.role() != Role::Coordinate
        {
            add(Kind::Standard(property, Value::new(property, text, media)));
        }
        Ok(())
    }

    /// For text that is not `name: value` at all, if it starts like something that we would draw.
    pub(super) fn malformed(text: &str) -> Option<Self> {
        let end = text.find(|c: char| !c.is_ascii_alphabetic() && c != '-').unwrap_or(text.len());
        let value = Value::Unreadable(text[end..].trim_matches([' ', ':', ';']).into());
        Some(Self {
            kind: Kind::Standard(Property::named(&text[..end])?, value),
            is_important: false,
        })
    }

    pub(super) fn is_readable(&self) -> bool {
        !matches!(self.kind, Kind::Standard(_, Value::Unreadable(_)))
    }
}

/// All that is left, without the comments at its ends.
fn take_value<'i>(input: &mut Parser<'i>) -> &'i str {
    input.skip_whitespace();
    let mut rest = take_rest(input);
    while let Some((before, _)) = rest.strip_suffix("*/").and_then(|it| it.rsplit_once("/*")) {
        rest = before.trim_end();
    }
    rest
}

fn expand(shorthand: Shorthand, text: &str, media: Media) -> Vec<Value> {
    let longhands = shorthand.longhands();
    if has_variables(text) {
        return vec![Value::Deferred(text.into(), Some(shorthand)); longhands.len()];
    }
    if let Some(keyword) = Value::keyword(text) {
        return vec![keyword; longhands.len()];
    }
    match shorthand.expand(text, &Context::initial(media)) {
        Some(parts) => {
            longhands.iter().zip(parts).map(|(&it, part)| Value::new(it, part, media)).collect()
        }
        None => vec![Value::Unreadable(text.into())],
    }
}

/// Calls `take` with the name and the value of each, and returns whatever else there is.
pub fn for_each_declaration<'i>(
    input: &mut Parser<'i>,
    take: impl FnMut(&str, &mut Parser<'i>) -> Parsed<()>,
) -> Vec<&'i str> {
    RuleBodyParser::new(input, &mut Declarations(take)).filter_map(|it| Some(it.err()?.1)).collect()
}

struct Declarations<F>(F);

impl<'i, F: FnMut(&str, &mut Parser<'i>) -> Parsed<()>> DeclarationParser<'i> for Declarations<F> {
    type Declaration = ();
    type Error = ();

    fn parse_value(
        &mut self,
        name: CowRcStr<'i>,
        input: &mut Parser<'i>,
        _: &ParserState,
    ) -> Parsed<()> {
        self.0(&name, input)
    }
}

impl<F> AtRuleParser<'_> for Declarations<F> {
    type Prelude = ();
    type AtRule = ();
    type Error = ();
}

impl<F> QualifiedRuleParser<'_> for Declarations<F> {
    type Prelude = ();
    type QualifiedRule = ();
    type Error = ();
}

impl<'i, F: FnMut(&str, &mut Parser<'i>) -> Parsed<()>> RuleBodyItemParser<'i, (), ()>
    for Declarations<F>
{
    fn parse_declarations(&self) -> bool {
        true
    }

    fn parse_qualified(&self) -> bool {
        false
    }
}
