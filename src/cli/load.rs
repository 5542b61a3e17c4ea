//! Loading an SVG with its fonts and resources.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use windrule::svg::{ColorScheme, Drawing, MAX_SVG_BYTES, ParseOptions, Part, capture_log};
use windrule::text::{Fonts, GenericFamily};

use crate::files;

/// The size of the frame.
#[derive(clap::Args)]
pub struct FrameSize {
    /// Width in pixels. The aspect ratio is kept
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    pub width: Option<u32>,

    /// Height in pixels. With --width too, the drawing is fitted within both
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    pub height: Option<u32>,
}

/// What a drawing may use besides its own folder, and the preferences that it is read with.
#[derive(clap::Args)]
pub struct Resources {
    /// Use the fonts in this folder too
    #[arg(long, value_name = "DIR")]
    fonts: Vec<PathBuf>,

    /// Do not use the fonts that are installed
    #[arg(long)]
    no_system_fonts: bool,

    /// Let drawings read images, style sheets, fonts and other drawings in this folder too
    #[arg(long, value_name = "DIR")]
    resources: Vec<PathBuf>,

    /// A CSS file that is read before the drawing's own styles
    #[arg(long, value_name = "FILE")]
    stylesheet: Option<PathBuf>,

    /// What prefers-color-scheme and light-dark() see
    #[arg(long, value_enum, default_value_t)]
    color_scheme: Scheme,

    /// The pixels in an inch, for lengths in mm, cm, in, pt and pc [default: 96]
    #[arg(long, value_parser = positive)]
    pub dpi: Option<f64>,

    /// What systemLanguage matches, such as en,pt-BR
    #[arg(long, value_name = "LANG", value_delimiter = ',', default_value = "en")]
    languages: Vec<String>,

    #[command(flatten)]
    families: Families,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Scheme {
    #[default]
    Light,
    Dark,
}

#[derive(clap::Args)]
struct Families {
    /// The font of text that names none [default: Times New Roman]
    #[arg(long, value_name = "FAMILY")]
    font_family: Option<String>,

    /// The size in pixels of text that gives none [default: 12]
    #[arg(long, value_name = "SIZE", value_parser = positive)]
    font_size: Option<f64>,

    /// The font for serif
    #[arg(long, value_name = "FAMILY")]
    serif_family: Option<String>,

    /// The font for sans-serif
    #[arg(long, value_name = "FAMILY")]
    sans_serif_family: Option<String>,

    /// The font for cursive
    #[arg(long, value_name = "FAMILY")]
    cursive_family: Option<String>,

    /// The font for fantasy
    #[arg(long, value_name = "FAMILY")]
    fantasy_family: Option<String>,

    /// The font for monospace
    #[arg(long, value_name = "FAMILY")]
    monospace_family: Option<String>,
}

impl Families {
    fn apply(&self, options: ParseOptions) -> ParseOptions {
        let generic = [
            (GenericFamily::Serif, &self.serif_family),
            (GenericFamily::SansSerif, &self.sans_serif_family),
            (GenericFamily::Cursive, &self.cursive_family),
            (GenericFamily::Fantasy, &self.fantasy_family),
            (GenericFamily::Monospace, &self.monospace_family),
        ];
        let named =
            generic.into_iter().filter_map(|(generic, name)| Some((generic, name.as_ref()?)));
        let options =
            named.fold(options, |it, (generic, name)| it.with_generic_family(generic, name));
        let options = self.font_family.iter().fold(options, ParseOptions::with_font_family);
        self.font_size.into_iter().fold(options, ParseOptions::with_font_size)
    }
}

pub fn positive(text: &str) -> Result<f64, &'static str> {
    let number = text.parse().ok().filter(|&number: &f64| number > 0.0 && number.is_finite());
    number.ok_or("it must be a number above 0")
}

pub struct Loader<'a> {
    options: ParseOptions,
    pub part: Part<'a>,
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
        let mut options = (self.families.apply(ParseOptions::new()).with_fonts(fonts))
            .with_languages(self.languages.iter().map(|language| language.trim()))
            .with_color_scheme(match self.color_scheme {
                Scheme::Light => ColorScheme::Light,
                Scheme::Dark => ColorScheme::Dark,
            });
        options = self.dpi.into_iter().fold(options, ParseOptions::with_dpi);
        if let Some(path) = &self.stylesheet {
            let css = files::read(path, MAX_SVG_BYTES)
                .with_context(|| format!("--stylesheet {}", path.display()))?;
            options = options.with_stylesheet(encoding_rs::UTF_8.decode(&css).0);
        }
        Ok(Loader { options, part: Part::Page, folders: &self.resources, warnings })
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
        let options = folders.fold(self.options.clone(), ParseOptions::with_folder);
        let drawing = Drawing::parse_part(&files::read(path, MAX_SVG_BYTES)?, &options, self.part)?;
        let warnings = drawing.warnings().iter().map(ToString::to_string).collect();
        Ok((drawing, warnings))
    }
}
