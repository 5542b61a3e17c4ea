//! SVG and SVGZ files as scenes.
//!
//! ```
//! use windrule::svg::Drawing;
//! use windrule::{Device, RenderOptions, Renderer, Target};
//!
//! let drawing = Drawing::parse(
//!     br#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 2"><circle r="1"/></svg>"#,
//! )?;
//! assert!(drawing.warnings().is_empty());
//!
//! let fit = drawing.fit(Some(400), None)?;
//! let device = Device::auto()?;
//! let mut target = Target::new(&device, fit.width, fit.height)?;
//! let options = RenderOptions::new().with_view(fit.view);
//! Renderer::new(&device).render(drawing.scene(), &mut target, &options)?;
//! assert_eq!(target.height(), 200);
//! # Ok::<(), windrule::Error>(())
//! ```
//!
//! The network is never read, and files only as [`ParseOptions`] allows.
//!
//! Parsing is done by usvg, which reports the malformed values that it skips through the `log`
//! crate. To put them among a drawing's warnings, the first parse installs a logger if the program
//! has none. A program that has one passes them on with [`forward_log`].

mod budget;
mod complexity;
mod convert;
mod css;
mod embedded;
mod expansion;
mod extent;
mod filter;
mod fit;
mod fonts;
mod image;
mod label;
mod links;
mod lint;
mod meter;
mod non_scaling;
mod options;
mod paint;
mod parser_log;
mod part;
mod references;
mod resources;
mod rewrite;
mod source;
mod warning;
mod web_fonts;
mod xml;

use kurbo::Size;

use self::complexity::Complexity;
use self::part::Selection;
use crate::{Result, Scene, Workload};

pub use fit::{Fit, FitOptions, Placement};
pub use options::{ColorScheme, ParseOptions};
pub use parser_log::{capture_log, forward_log};
pub use part::{Object, Part};
pub use source::MAX_SVG_BYTES;
pub use warning::Warning;

/// A parsed SVG file.
#[derive(Clone, Debug)]
pub struct Drawing {
    scene: Scene,
    size: Size,
    warnings: Vec<Warning>,
    objects: Vec<Object>,
    complexity: Complexity,
}

impl Drawing {
    /// Reads an SVG, or one compressed with gzip, using the embedded font and no file.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        Self::parse_with(bytes, &ParseOptions::new())
    }

    /// Reads an SVG with the fonts and files that `options` allow.
    pub fn parse_with(bytes: &[u8], options: &ParseOptions) -> Result<Self> {
        Self::parse_part(bytes, options, Part::Page)
    }

    /// The same for a part of the file, whose box then stands for the page.
    pub fn parse_part(bytes: &[u8], options: &ParseOptions, part: Part<'_>) -> Result<Self> {
        let (parsed, mut warnings) = references::parse_tree(bytes, options)?;
        let (tree, selection) = (&parsed.tree, Selection::find(&parsed.tree, part)?);
        let scene = convert::to_scene(&parsed, &selection, &mut warnings);
        let (complexity, mut objects) = (Complexity::of(tree.root(), selection.area), Vec::new());
        part::list_objects(tree.root(), &mut objects);
        let (size, warnings) = (selection.area.size(), warnings.into_iter().collect());
        Ok(Self { scene, size, warnings, objects, complexity })
    }

    /// The drawing, in CSS pixels from its top left. Nothing shows beyond its [`size`](Self::size).
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The size that the file asks for, in CSS pixels.
    pub fn size(&self) -> Size {
        self.size
    }

    /// Every element of the file that has an id and is drawn, in order.
    pub fn objects(&self) -> &[Object] {
        &self.objects
    }

    /// Each way in which the scene falls short of the file, once.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// Drawing it once in `fit`, and reading the pixels back.
    pub fn workload(&self, fit: &Fit) -> Workload {
        self.complexity.workload(fit)
    }

    /// A frame of the given sides. The aspect ratio is kept: a missing side follows from the
    /// other, and with both the drawing is fitted at the top left.
    pub fn fit(&self, width: Option<u32>, height: Option<u32>) -> Result<Fit> {
        self.fit_with(&FitOptions::new().with_size(width, height))
    }

    /// A frame as `options` ask for.
    pub fn fit_with(&self, options: &FitOptions) -> Result<Fit> {
        options.fit(self.size)
    }
}
