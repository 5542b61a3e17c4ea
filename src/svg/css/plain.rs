//! Telling the CSS that usvg reads as a browser does, which most files keep to.

use simplecss::DeclarationTokenizer;

use super::shorthand::Shorthand;
use super::variables::has_variables;
use super::{Context, Property, Role, compute, is_neutral};

/// usvg tries every rule on every element, and reads a style again for each copy that `use` makes.
const MAX_DECLARATIONS: usize = 256;
/// It also copies a rule's values for each element.
const MAX_RULE_BYTES: usize = 1024;

pub fn is_plain_attribute(name: &str, value: &str, context: &Context) -> bool {
    match Property::named(name).map(|property| (property, property.role())) {
        Some((property, Role::Presentation)) => is_plain_value(property, value, context),
        // It may be a list, and usvg itself warns of what is no length at all.
        Some((property, Role::Geometry | Role::Coordinate)) => {
            value.ends_with(|c: char| c.is_ascii_digit())
                || !has_variables(value)
                    && compute(property, value, context).is_none_or(|it| it == value)
        }
        _ => true,
    }
}

/// Whether usvg reads all of these declarations, and rightly.
pub fn is_plain_block(text: &str, context: &Context) -> bool {
    plain_declarations(text, context).is_some_and(|count| count <= MAX_DECLARATIONS)
}

/// Whether it has only plain blocks for names, classes and ids. `declarations` counts them.
pub fn is_plain_sheet(text: &str, context: &Context, declarations: &mut usize) -> bool {
    let mut rules = text.split('}');
    rules.next_back().is_some_and(|rest| rest.trim().is_empty())
        && rules.all(|rule| {
            let Some((selectors, block)) =
                rule.split_once('{').filter(|_| rule.len() <= MAX_RULE_BYTES)
            else {
                return false;
            };
            let Some(count) = plain_declarations(block, context) else { return false };
            selectors.split(',').all(|selector| {
                *declarations += count.max(1);
                *declarations <= MAX_DECLARATIONS && is_plain_selector(selector.trim())
            })
        })
}

fn is_plain_selector(selector: &str) -> bool {
    let is_name = |name: &str| {
        name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
    };
    selector == "*" || selector.strip_prefix(['.', '#']).unwrap_or(selector).split('.').all(is_name)
}

/// How many there are, if all are plain.
fn plain_declarations(text: &str, context: &Context) -> Option<usize> {
    let is_separator = |c: char| c == ';' || c.is_ascii_whitespace();
    let (mut rest, mut count) = (text.trim_start_matches(is_separator), 0);
    // The tokenizer stops at what it cannot read, so what it gives must add up to the text.
    for simplecss::Declaration { name, value, .. } in DeclarationTokenizer::from(text) {
        let after = rest.strip_prefix(name)?.trim_start().strip_prefix(':')?;
        let after = after.trim_start().strip_prefix(value)?.trim_start();
        let is_whole = after.is_empty() || after.starts_with(';');
        if !is_whole || !is_plain_declaration(name, value, context) {
            return None;
        }
        (rest, count) = (after.trim_start_matches(is_separator), count + 1);
    }
    rest.is_empty().then_some(count)
}

fn is_plain_declaration(name: &str, value: &str, context: &Context) -> bool {
    let Some(property) = Property::named(name) else {
        return match Shorthand::named(name) {
            Some(Shorthand::Marker) => is_plain_value(Property::MarkerStart, value, context),
            Some(Shorthand::Background | Shorthand::Font) => false,
            _ => !name.contains(|c: char| c.is_ascii_uppercase()),
        };
    };
    match property.role() {
        Role::Presentation | Role::Style if property.name() == name => {
            is_plain_value(property, value, context)
        }
        Role::Label | Role::UnsupportedInLabel | Role::Coordinate => true,
        Role::Geometry => false,
        _ => {
            !matches!(property, Property::Transform | Property::D | Property::Scale)
                && is_neutral(value)
        }
    }
}

fn is_plain_value(property: Property, value: &str, context: &Context) -> bool {
    match property {
        Property::TransformOrigin => value.parse::<svgtypes::TransformOrigin>().is_ok(),
        _ => {
            !matches!(value, "inherit" | "initial" | "unset" | "revert")
                && (!value.contains('(')
                    || !has_variables(value) && value.split("url(").skip(1).all(is_local))
                && compute(property, value, context).is_some_and(|computed| computed == value)
        }
    }
}

/// Whether a URL names an element of this file, with no escapes.
fn is_local(url: &str) -> bool {
    url.trim_start_matches(['"', '\'']).starts_with('#') && !url.contains('%')
}
