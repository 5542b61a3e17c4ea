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
mod embedded;
mod expansion;
mod filter;
mod fonts;
mod image;
mod lint;
mod non_scaling;
mod options;
mod paint;
mod parser_log;
mod references;
mod source;
mod warning;

use kurbo::{Affine, Size};

use self::complexity::Complexity;
use crate::bitmap::MAX_SIDE;
use crate::{Error, Result, Scene, Workload};

pub use options::{ColorScheme, ParseOptions};
pub use parser_log::{capture_log, forward_log};
pub use source::MAX_SVG_BYTES;
pub use warning::Warning;

/// A frame this large is 64 GiB before compression. A file that asks for more is a mistake.
const MAX_FRAME_PIXELS: u64 = 1 << 34;

/// A parsed SVG file.
#[derive(Clone, Debug)]
pub struct Drawing {
    scene: Scene,
    size: Size,
    warnings: Vec<Warning>,
    complexity: Complexity,
}

/// A frame for a drawing, and the view that puts the drawing in it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fit {
    /// The frame's width in pixels.
    pub width: u32,
    /// The frame's height in pixels.
    pub height: u32,
    /// From the drawing to the frame.
    pub view: Affine,
}

impl Drawing {
    /// Reads an SVG in UTF-8, or one compressed with gzip, using the embedded font and no file.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        Self::parse_with(bytes, &ParseOptions::new())
    }

    /// Reads an SVG with the fonts and files that `options` allow.
    pub fn parse_with(bytes: &[u8], options: &ParseOptions) -> Result<Self> {
        let (parsed, logged) = capture_log(|| references::parse_tree(bytes, options));
        let (tree, non_scaling, mut warnings) = parsed?;
        warnings.extend(logged.into_iter().map(Warning::Parser));
        let scene = convert::to_scene(&tree, &non_scaling, &mut warnings);
        let size = Size::new(tree.size().width().into(), tree.size().height().into());
        let complexity = Complexity::of(tree.root(), size.to_rect());
        Ok(Self { scene, size, warnings: warnings.into_iter().collect(), complexity })
    }

    /// The drawing, in CSS pixels from its top left.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The size that the file asks for, in CSS pixels.
    pub fn size(&self) -> Size {
        self.size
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
        let scales = [(width, self.size.width), (height, self.size.height)]
            .map(|(side, natural)| side.map(|side| f64::from(side) / natural));
        let scale = scales.into_iter().flatten().reduce(f64::min).unwrap_or(1.0);
        // The file's sizes are f32, whose rounding must not add a row of pixels.
        let derived = |natural: f64| (natural * scale * (1.0 - 1e-6)).ceil() as u32;
        let (width, height) = (
            width.unwrap_or(derived(self.size.width)),
            height.unwrap_or(derived(self.size.height)),
        );
        if width == 0 || height == 0 {
            return Err(Error::EmptySize { width, height });
        }
        Error::check_limit(
            "pixels along one side of a frame",
            width.max(height).into(),
            MAX_SIDE.into(),
        )?;
        let pixels = u64::from(width) * u64::from(height);
        Error::check_limit("pixels in a frame", pixels, MAX_FRAME_PIXELS)?;
        Ok(Fit { width, height, view: Affine::scale(scale) })
    }
}
