//! What a value may depend on besides its own text.

use std::cell::Cell;

use kurbo::Size;
use peniko::color::DynamicColor;
use peniko::color::palette::css::BLACK;

/// The viewer and the page, which are the same for every element.
#[derive(Clone, Copy)]
pub struct Media {
    /// The size that the file asks for.
    pub page: Size,
    pub dpi: f64,
    pub prefers_dark: bool,
    /// What `medium` is.
    pub font_size: f64,
    /// Whether the file keeps to SVG 1, in which CSS cannot set positions and sizes.
    pub is_svg_1: bool,
}

/// What an element's relative values are relative to.
#[derive(Clone, Copy)]
pub struct Basis {
    pub font_size: f64,
    pub root_font_size: f64,
    pub viewport: Size,
    pub color: DynamicColor,
    pub is_dark: bool,
}

impl Basis {
    pub fn initial(media: &Media) -> Self {
        Self {
            font_size: media.font_size,
            root_font_size: media.font_size,
            viewport: media.page,
            color: DynamicColor::from_alpha_color(BLACK),
            is_dark: false,
        }
    }
}

/// It notes whether its basis was asked for. A value that did not ask is the same everywhere.
pub struct Context {
    pub media: Media,
    basis: Basis,
    is_used: Cell<bool>,
}

impl Context {
    pub fn new(media: Media, basis: Basis) -> Self {
        Self { media, basis, is_used: Cell::new(false) }
    }

    /// For a value that belongs to no element yet.
    pub fn initial(media: Media) -> Self {
        Self::new(media, Basis::initial(&media))
    }

    pub fn basis(&self) -> &Basis {
        self.is_used.set(true);
        &self.basis
    }

    pub fn is_used(&self) -> bool {
        self.is_used.get()
    }
}
