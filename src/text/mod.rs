//! Fonts, glyph runs and shaped strings.

mod face;
mod families;
mod fonts;

pub(crate) use face::{Face, Look};
pub use fonts::Fonts;
