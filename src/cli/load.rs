//! Loading an SVG with its fonts and resources.

use std::path::{Path, PathBuf};

use anyhow::ensure;
use windrule::svg::{Drawing, MAX_SVG_BYTES, ParseOptions, capture_log};
use windrule::text::Fonts;

use crate::files;

/// The size of the frame.
#[derive(clap::Args)]
pub struct FrameSize {
    /// Width in pixels. The aspect ratio is kept
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    pub width: Option<u32>,

    /// Height in pixels. With --width too, the drawing is fitted at the frame's top left
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    pub height: Option<u32>,
}

/// What a drawing may use besides its own folder.
#[derive(clap::Args)]
pub struct Resources {
    /// Use the fonts in this folder too
    #[arg(long, value_name = "DIR")]
    fonts: Vec<PathBuf>,

    /// Do not use the fonts that are installed
    #[arg(long)]
    no_system_fonts: bool,

    /// Let drawings read images in this folder too
    #[arg(long, value_name = "DIR")]
    resources: Vec<PathBuf>,
}

pub struct Loader<'a> {
    fonts: Fonts,
    folders: &'a [PathBuf],
    /// Of the files in `--fonts` that are not fonts.
    warnings: Vec<String>,
}

impl Resources {
    pub fn loader(&self) -> anyhow::Result<Loader<'_>> {
        for folder in &self.resources {
            ensure!(folder.is_dir(), "--resources {} is not a folder", folder.display());
        }
        let (fonts, warnings) =
            capture_log(|| self.fonts.iter().try_fold(Fonts::new(), Fonts::with_folder));
        let fonts = if self.no_system_fonts { fonts? } else { fonts?.with_system_fonts() };
        Ok(Loader { fonts, folders: &self.resources, warnings })
    }
}

impl Loader<'_> {
    /// The drawing, and its warnings together with the fonts'.
    pub fn load(&self, path: &Path) -> anyhow::Result<(Drawing, Vec<String>)> {
        let (drawing, mut warnings) = self.load_another(path)?;
        warnings.extend_from_slice(&self.warnings);
        Ok((drawing, warnings))
    }

    /// The drawing and its own warnings.
    pub fn load_another(&self, path: &Path) -> anyhow::Result<(Drawing, Vec<String>)> {
        let own_folder = path
            .parent()
            .filter(|_| !files::is_standard_stream(path))
            .map(|folder| Path::new(".").join(folder));
        let folders = own_folder.iter().chain(self.folders);
        let options = folders
            .fold(ParseOptions::new().with_fonts(self.fonts.clone()), ParseOptions::with_folder);
        let drawing = Drawing::parse_with(&files::read(path, MAX_SVG_BYTES)?, &options)?;
        let warnings = drawing.warnings().iter().map(ToString::to_string).collect();
        Ok((drawing, warnings))
    }
}
