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
}

impl Warning {
    pub(super) fn unsupported(feature: impl Into<String>) -> Self {
        Self::Unsupported(feature.into())
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unsupported(feature) => write!(f, "{feature} is not drawn"),
            Self::ImageSkipped { reference, reason } => {
                write!(f, "the image {reference:?} is not drawn: {reason}")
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
