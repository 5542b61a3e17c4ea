//! The fonts that all text may use.

use std::cell::{Cell, RefCell};

use wasm_bindgen::prelude::*;
use windrule::text::{self, Fonts};

use crate::error::Result;

thread_local! {
    static FONTS: RefCell<Fonts> = RefCell::default();
    static ADDED: Cell<u32> = const { Cell::new(0) };
}

pub fn current() -> Fonts {
    FONTS.with_borrow(Fonts::clone)
}

/// It changes whenever [`current`] does.
pub fn generation() -> u32 {
    ADDED.get()
}

#[wasm_bindgen(js_name = setFallbackFont)]
pub fn set_fallback_font(regular: Vec<u8>, bold: Vec<u8>) -> Result<()> {
    Ok(text::set_fallback_font(regular, bold)?)
}

#[wasm_bindgen(js_name = addFont)]
pub fn add_font(bytes: Vec<u8>) -> Result<()> {
    FONTS.set(current().with_bytes(bytes)?);
    ADDED.set(ADDED.get() + 1);
    Ok(())
}

/// The warning for characters that were drawn as boxes, if any were.
pub fn missing_warning(characters: &[char]) -> Option<String> {
    const LISTED: usize = 20;
    let listed = String::from_iter(characters.iter().take(LISTED));
    let more = if characters.len() > LISTED { "…" } else { "" };
    (!listed.is_empty()).then(|| format!("no font has `{listed}{more}`"))
}
