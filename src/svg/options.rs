//! What an SVG file may use besides itself.

use std::path::PathBuf;

use crate::text::Fonts;

/// The fonts and files that a drawing may use. By default that is the embedded font and no file.
#[derive(Clone, Debug, Default)]
pub struct ParseOptions {
    pub(super) fonts: Fonts,
    /// Relative references start from the first.
    pub(super) folders: Vec<PathBuf>,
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

    /// Lets it read images in `folder` and below. Relative references start from the first
    /// folder, so give the file's own first.
    #[must_use]
    pub fn with_folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.folders.push(folder.into());
        self
    }
}
