//! The limits on the work and memory that CSS, web fonts and linked files may ask for.

use std::cell::{Cell, OnceCell};

use crate::{Error, Result};

/// A step is about one selector's test of one element, or one byte of CSS.
const MAX_STEPS: u64 = 200_000_000;
/// Chromium's limit is twice this.
const MAX_VALUE_BYTES: u64 = 1 << 20;
const MAX_NESTING: u64 = 64;
const MAX_FILES: u64 = 4096;
const MAX_FONT_BYTES: u64 = 256 << 20;

/// One serves a drawing and all its SVG images.
///
/// CSS has no way to fail, only to skip. So work that passes a limit merely winds down, and
/// [`check`](Self::check) then gives the error.
#[derive(Default)]
pub struct Meter {
    steps: Cell<u64>,
    files: Cell<u64>,
    font_bytes: Cell<u64>,
    refusal: OnceCell<Error>,
}

impl Meter {
    pub fn check(&self) -> Result<()> {
        self.refusal.get().cloned().map_or(Ok(()), Err)
    }

    pub fn is_spent(&self) -> bool {
        self.refusal.get().is_some()
    }

    pub fn spend(&self, steps: usize) {
        self.add(&self.steps, steps as u64, "steps to work out the styles of an SVG", MAX_STEPS);
    }

    /// For a quick pass over `text`, such as a comparison or a copy.
    pub fn spend_on(&self, text: &str) {
        self.spend(1 + text.len() / 16);
    }

    /// Whether a value may be this long, and lie within this many blocks, imports and variables.
    pub fn allows_value(&self, bytes: usize, depth: u64) -> bool {
        self.allows(
            "bytes of a CSS value, with its variables replaced",
            bytes as u64,
            MAX_VALUE_BYTES,
        ) && self.allows("nested CSS blocks, imports and variables", depth, MAX_NESTING)
    }

    pub fn allows_file(&self) -> bool {
        self.add(&self.files, 1, "style sheets, fonts and drawings that an SVG links to", MAX_FILES)
    }

    pub fn allows_font(&self, bytes: u64) -> bool {
        self.add(
            &self.font_bytes,
            bytes,
            "bytes of the fonts in an SVG, once unpacked",
            MAX_FONT_BYTES,
        )
    }

    pub fn allows(&self, what: &'static str, requested: u64, limit: u64) -> bool {
        if requested > limit {
            self.refusal.get_or_init(|| Error::LimitExceeded { what, requested, limit });
        }
        !self.is_spent()
    }

    fn add(&self, total: &Cell<u64>, amount: u64, what: &'static str, limit: u64) -> bool {
        total.set(total.get().saturating_add(amount));
        self.allows(what, total.get(), limit)
    }
}
