//! The ways in which a scene can fall short of its file.

use std::collections::BTreeSet;
use std::fmt;

pub type Warnings = BTreeSet<Warning>;

/// Something in an SVG file that is not drawn as the file asks.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Warning {
    /// The named feature is left out.
    Unsupported(String),
    /// An image is left out, because it may not be read or cannot be.
    ImageSkipped {
        /// The reference as the file gives it, or `data:` for an embedded image.
        reference: String,
        /// Why.
        reason: String,
    },
    /// An attribute holds a number beyond `f32`, so its element is left out or misplaced.
    NumberTooLarge {
        /// The attribute's name.
        attribute: String,
    },
    /// The parser skipped something, such as a malformed value. These are its own words.
    Parser(String),
    /// A style sheet, a font or a part of another drawing is left out, because it may not be read
    /// or cannot be.
    #[non_exhaustive]
    FileSkipped {
        /// The reference as the file gives it, or `data:` for an embedded file.
        reference: String,
        /// Why.
        reason: String,
    },
    /// Something that is drawn refers to an id that no element of the right kind has.
    #[non_exhaustive]
    BrokenReference {
        /// The property, such as `fill`, or the element and its attribute, such as `use href`.
        attribute: String,
        /// The id, without its `#`.
        id: String,
    },
}

/// The most that is quoted of a piece of CSS.
const QUOTED_BYTES: usize = 120;

impl Warning {
    pub(super) fn unsupported(feature: impl Into<String>) -> Self {
        Self::Unsupported(feature.into())
    }

    pub(super) fn file_skipped(url: &str, reason: String) -> Self {
        let is_embedded = url.trim_start().starts_with("data:");
        Self::FileSkipped { reference: if is_embedded { "data:" } else { url }.into(), reason }
    }

    /// For a declaration or a selector that is dropped.
    pub(super) fn unreadable(css: &str) -> Self {
        let css = css.trim();
        let (start, rest) = css.split_at(css.floor_char_boundary(QUOTED_BYTES));
        let cut = if rest.is_empty() { "" } else { "..." };
        Self::Parser(format!(
            "the style {start:?}{cut} is invalid or not supported, so it is ignored"
        ))
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unsupported(feature) => write!(f, "{feature} is not drawn"),
            Self::ImageSkipped { reference, reason } => {
                write!(f, "the image {reference:?} is not drawn: {reason}")
            }
            Self::FileSkipped { reference, reason } => {
                write!(f, "{reference:?} is not read: {reason}")
            }
            Self::BrokenReference { attribute, id } => {
                write!(
                    f,
                    "a `{attribute}` refers to \"#{}\", but no element of the right kind has that id",
                    id.escape_debug()
                )
            }
            Self::Parser(message) => f.write_str(message),
            Self::NumberTooLarge { attribute } => {
                write!(
                    f,
                    "a `{attribute}` attribute holds a number beyond 3.4e38, so its element is not drawn as written"
                )
            }
        }
    }
}
