//! Custom properties, and putting their text in place of `var()`.

use std::collections::HashMap;
use std::iter::successors;
use std::rc::Rc;

use cssparser::{Parser, Token};

use super::declaration::Value;
use super::{Parsed, parse_all, take_rest, unexpected};
use crate::svg::meter::Meter;

pub fn has_variables(text: &str) -> bool {
    text.as_bytes().windows(4).any(|it| it[3] == b'(' && it[..3].eq_ignore_ascii_case(b"var"))
}

/// Those that one element sets, with their own variables replaced. An invalid one is `None`.
#[derive(Default)]
pub struct Variables {
    own: HashMap<Rc<str>, Option<Rc<str>>>,
    outer: Option<Rc<Self>>,
}

impl Variables {
    /// These, and over them the ones that an element declares.
    pub fn with(self: &Rc<Self>, declared: &[(&Rc<str>, &Rc<str>)], meter: &Meter) -> Rc<Self> {
        if declared.is_empty() {
            return self.clone();
        }
        let mut inner = Self { own: HashMap::new(), outer: Some(self.clone()) };
        let pending = declared.iter().rev().map(|&(name, text)| (name.clone(), text.clone()));
        let mut resolver = Resolver::new(&inner, pending.collect(), meter);
        for (name, _) in declared {
            resolver.value(name);
        }
        inner.own = resolver.resolved;
        Rc::new(inner)
    }

    /// `None` if `text` names one that is not set, with no fallback.
    pub fn substitute(&self, text: &str, meter: &Meter) -> Option<String> {
        Resolver::new(self, HashMap::new(), meter).substitute(text)
    }
}

struct Resolver<'a> {
    inherited: &'a Variables,
    pending: HashMap<Rc<str>, Rc<str>>,
    resolved: HashMap<Rc<str>, Option<Rc<str>>>,
    /// Those that are being resolved, outermost first, and whether each was found to be in a cycle.
    active: Vec<(Rc<str>, bool)>,
    /// Of variables and brackets together.
    depth: u64,
    meter: &'a Meter,
}

impl<'a> Resolver<'a> {
    fn new(inherited: &'a Variables, pending: HashMap<Rc<str>, Rc<str>>, meter: &'a Meter) -> Self {
        Self { inherited, pending, resolved: HashMap::new(), active: Vec::new(), depth: 0, meter }
    }

    fn value(&mut self, name: &str) -> Option<Rc<str>> {
        if let Some(value) = self.resolved.get(name) {
            return value.clone();
        }
        if let Some(first) = self.active.iter().position(|(active, _)| **active == *name) {
            self.active[first..].iter_mut().for_each(|(_, is_cyclic)| *is_cyclic = true);
            return None;
        }
        let Some((name, text)) = self.pending.remove_entry(name) else { return self.inherit(name) };
        let value = match Value::keyword(&text) {
            Some(Value::Initial) => None,
            Some(_) => self.inherit(&name),
            None if !has_variables(&text) => Some(text),
            None => {
                self.active.push((name.clone(), false));
                let value = self.substitute(&text);
                let (_, is_cyclic) = self.active.pop()?;
                value.filter(|_| !is_cyclic).map(Rc::from)
            }
        };
        self.resolved.insert(name, value.clone());
        value
    }

    fn inherit(&self, name: &str) -> Option<Rc<str>> {
        let scopes = successors(Some(self.inherited), |it| it.outer.as_deref());
        scopes.inspect(|_| self.meter.spend_on(name)).find_map(|it| it.own.get(name))?.clone()
    }

    fn substitute(&mut self, text: &str) -> Option<String> {
        self.meter.spend(text.len());
        let mut out = String::new();
        parse_all(text, |input| self.copy(input, &mut out)).map(|()| out.trim().into())
    }

    fn copy(&mut self, input: &mut Parser<'_>, out: &mut String) -> Parsed<()> {
        self.depth += 1;
        let copied = self.copy_tokens(input, out);
        self.depth -= 1;
        copied
    }

    fn copy_tokens(&mut self, input: &mut Parser<'_>, out: &mut String) -> Parsed<()> {
        loop {
            if !self.meter.allows_value(out.len(), self.depth) {
                return unexpected();
            }
            let start = input.position();
            let closing = match input.next_including_whitespace_and_comments() {
                Err(_) => return Ok(()),
                Ok(Token::Function(name)) if name.eq_ignore_ascii_case("var") => {
                    // The spaces keep `var(--a)px` two tokens.
                    out.push(' ');
                    input.parse_nested_block(|input| self.copy_variable(input, out))?;
                    out.push(' ');
                    continue;
                }
                Ok(Token::Function(_) | Token::ParenthesisBlock) => Some(')'),
                Ok(Token::SquareBracketBlock) => Some(']'),
                Ok(Token::CurlyBracketBlock) => Some('}'),
                Ok(_) => None,
            };
            *out += input.slice_from(start);
            if let Some(closing) = closing {
                input.parse_nested_block(|input| self.copy(input, out))?;
                out.push(closing);
            }
        }
    }

    fn copy_variable(&mut self, input: &mut Parser<'_>, out: &mut String) -> Parsed<()> {
        let name = input.expect_ident_cloned()?;
        let Some(value) = self.value(&name) else {
            input.expect_comma()?;
            return self.copy(input, out);
        };
        self.meter.spend(value.len());
        *out += &value;
        take_rest(input);
        Ok(())
    }
}
