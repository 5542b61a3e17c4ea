//! What an SVG file may use besides itself, and the viewer that it is shown in.

use std::path::PathBuf;

use super::source::invalid;
use crate::Result;
use crate::text::{Fonts, GenericFamily};

/// The colours that the viewer prefers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ColorScheme {
    /// Dark on light.
    #[default]
    Light,
    /// Light on dark.
    Dark,
}

/// The fonts and files that a drawing may use, and the viewer's preferences. By default it has the
/// embedded font and no file.
#[derive(Clone, Debug)]
pub struct ParseOptions {
    fonts: Fonts,
    generic_families: Vec<(GenericFamily, String)>,
    /// Relative references start from the first.
    pub(super) folders: Vec<PathBuf>,
    pub(super) color_scheme: ColorScheme,
    pub(super) dpi: f64,
    pub(super) stylesheet: Option<String>,
    pub(super) languages: Vec<String>,
    pub(super) font_family: String,
    pub(super) font_size: Option<f64>,
}

impl Default for ParseOptions {
    fn default() -> Self {
        Self {
            fonts: Fonts::new(),
            generic_families: Vec::new(),
            folders: Vec::new(),
            color_scheme: ColorScheme::Light,
            dpi: 96.0,
            stylesheet: None,
            languages: vec!["en".into()],
            font_family: "Times New Roman".into(),
            font_size: None,
        }
    }
}

impl ParseOptions {
    /// The default options.
    pub fn new() -> Self {
        Self::default()
    }

    /// The fonts for its text.
    #[must_use]
    pub fn with_fonts(self, fonts: Fonts) -> Self {
        Self { fonts, ..self }
    }

    /// Lets it read images, style sheets, fonts and other drawings in `folder` and below. Relative
    /// references start from the first folder, so give the file's own first.
    #[must_use]
    pub fn with_folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.folders.push(folder.into());
        self
    }

    /// What `prefers-color-scheme` matches, and what `light-dark()` gives where the file's
    /// `color-scheme` allows both. The default is light.
    #[must_use]
    pub fn with_color_scheme(self, color_scheme: ColorScheme) -> Self {
        Self { color_scheme, ..self }
    }

    /// The pixels in an inch, for lengths in `in`, `cm`, `mm`, `pt` and `pc`. The default is 96.
    #[must_use]
    pub fn with_dpi(self, dpi: f64) -> Self {
        Self { dpi, ..self }
    }

    /// CSS that is read before the file's own. It overrides attributes, and with `!important` the
    /// file's styles too. It does not reach into SVGs that are used as images.
    #[must_use]
    pub fn with_stylesheet(self, css: impl Into<String>) -> Self {
        Self { stylesheet: Some(css.into()), ..self }
    }

    /// The languages that `systemLanguage` matches, such as `en` or `pt-BR`. The default is `en`.
    #[must_use]
    pub fn with_languages(self, languages: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { languages: languages.into_iter().map(Into::into).collect(), ..self }
    }

    /// The family of text that names none. The default is Times New Roman.
    #[must_use]
    pub fn with_font_family(self, family: impl Into<String>) -> Self {
        Self { font_family: family.into(), ..self }
    }

    /// The size in pixels of text that gives none. The default is 12, and in an HTML label 16.
    #[must_use]
    pub fn with_font_size(self, font_size: f64) -> Self {
        Self { font_size: Some(font_size), ..self }
    }

    /// The family to try first for a generic one, such as `serif`.
    #[must_use]
    pub fn with_generic_family(
        mut self,
        generic: GenericFamily,
        family: impl Into<String>,
    ) -> Self {
        self.generic_families.push((generic, family.into()));
        self
    }

    pub(super) fn check(&self) -> Result<()> {
        for (name, value) in [("dpi", self.dpi), ("default font size", self.text_size())] {
            if !(value > 0.0 && (value as f32).is_finite()) {
                return Err(invalid(format!("the {name} must be a number above 0, not {value}")));
            }
        }
        Ok(())
    }

    pub(super) fn text_size(&self) -> f64 {
        self.font_size.unwrap_or(12.0)
    }

    pub(super) fn fonts(&self) -> Fonts {
        self.fonts.clone().with_generic_families(&self.generic_families)
    }

    pub(super) fn to_usvg(&self) -> usvg::Options {
        usvg::Options {
            dpi: self.dpi as f32,
            font_family: self.font_family.clone(),
            font_size: self.text_size() as f32,
            languages: self.languages.clone(),
            ..usvg::Options::default()
        }
    }
}
