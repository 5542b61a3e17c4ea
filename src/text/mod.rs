//! Fonts and text.
