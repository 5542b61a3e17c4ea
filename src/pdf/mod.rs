//! Scenes as PDF files.
//!
//! Paths, clips, groups, most gradients and images stay what they are, and glyphs stay text, with
//! their fonts embedded. What PDF cannot express is drawn by a [`Renderer`], and goes in as a picture.
//!
//! ```
//! use windrule::kurbo::Circle;
//! use windrule::pdf::Page;
//! use windrule::peniko::Color;
//! use windrule::{Device, Renderer, Scene};
//!
//! let mut scene = Scene::new();
//! scene.fill(&Circle::new((50.0, 50.0), 40.0), Color::BLACK);
//! let page = Page::in_mm(85.0, 60.0)?;
//! let file = page.encode(&mut Renderer::new(&Device::cpu()), &scene)?;
//! assert!(file.starts_with(b"%PDF"));
//! # Ok::<(), windrule::Error>(())
//! ```

mod draw;
mod geometry;
mod item;
mod layers;
mod paint;
mod picture;
mod series;
mod text;
mod tree;

use krilla::Document;
use krilla::error::KrillaError;
use krilla::page::PageSettings;
use kurbo::{Affine, Rect, Size};
use peniko::Color;

use self::item::Item;
use self::layers::Converter;
use crate::{Error, RenderOptions, Renderer, Result, Scene, TargetFormat};

const POINTS_PER_INCH: f64 = 72.0;
/// As in CSS.
const PIXELS_PER_INCH: f64 = 96.0;
const POINTS_PER_PIXEL: f64 = POINTS_PER_INCH / PIXELS_PER_INCH;
/// Acrobat's limit, which is 200 inches.
const MAX_SIDE_POINTS: u64 = 14_400;
/// A picture of the whole page has no more, whatever the resolution that is asked for.
const MAX_PICTURE_PIXELS: f64 = (1 << 26) as f64;

/// One page, and how a scene lies on it.
///
/// It is measured in CSS pixels of 96 to an inch, from its top left corner. Those are the scene's
/// units, unless it has a [view](Self::with_view).
#[derive(Clone, Copy, Debug)]
pub struct Page {
    size: Size,
    view: Affine,
    background: Color,
    pixels_per_inch: f64,
}

impl Page {
    /// A page of this many CSS pixels. Each side must be above zero, and at most 200 inches.
    pub fn in_pixels(width: f64, height: f64) -> Result<Self> {
        let size = Size::new(width, height);
        if !size.is_finite() {
            return Err(Error::NotFinite("page size"));
        }
        if size.min_side() < 1e-3 {
            return Err(Error::EmptySize { width: width as u32, height: height as u32 });
        }
        let side = (size.max_side() * POINTS_PER_PIXEL).round() as u64;
        Error::check_limit("points along one side of a PDF page", side, MAX_SIDE_POINTS)?;
        Ok(Self {
            size,
            view: Affine::IDENTITY,
            background: Color::TRANSPARENT,
            pixels_per_inch: 300.0,
        })
    }

    /// The same in inches.
    pub fn in_inches(width: f64, height: f64) -> Result<Self> {
        Self::in_pixels(width * PIXELS_PER_INCH, height * PIXELS_PER_INCH)
    }

    /// The same in millimetres.
    pub fn in_mm(width: f64, height: f64) -> Result<Self> {
        Self::in_inches(width / 25.4, height / 25.4)
    }

    /// Its size in CSS pixels.
    pub fn size(&self) -> Size {
        self.size
    }

    /// Maps the scene to the page's CSS pixels, as [`RenderOptions::with_view`] does to a target's.
    #[must_use]
    pub fn with_view(self, view: Affine) -> Self {
        Self { view, ..self }
    }

    /// The colour beneath the scene. By default there is none, and the paper shows.
    #[must_use]
    pub fn with_background(self, background: Color) -> Self {
        Self { background, ..self }
    }

    /// The pixels to an inch of what goes in as a picture: 300 by default, and at least 1. A large
    /// page gets as many as make 2²⁶ pixels in all.
    #[must_use]
    pub fn with_resolution(self, pixels_per_inch: f64) -> Self {
        Self { pixels_per_inch, ..self }
    }

    /// Makes a file of this one page. It fails for a scene that `renderer` could not draw.
    pub fn encode(&self, renderer: &mut Renderer, scene: &Scene) -> Result<Vec<u8>> {
        if !self.pixels_per_inch.is_finite() {
            return Err(Error::NotFinite("resolution"));
        }
        self.check(renderer, scene)?;
        let written = match self.write(&self.items(renderer, scene, true)?) {
            // Its outlines were read already, though it cannot be cut down to a subset.
            Err(KrillaError::Font(..)) => self.write(&self.items(renderer, scene, false)?),
            written => written,
        };
        written.map_err(|error| Error::Pdf(error.to_string()))
    }

    /// Draws it small, so that a faulty call is the same error as in any frame.
    fn check(&self, renderer: &mut Renderer, scene: &Scene) -> Result<()> {
        const SIDE: u32 = 256;
        let view = self.view.then_scale(f64::from(SIDE) / self.size.max_side().max(SIDE.into()));
        let options = RenderOptions::new().with_view(view).with_background(self.background);
        renderer.render_bands(scene, [SIDE; 2], TargetFormat::Rgba8, &options, |_| Ok(()))
    }

    /// In points, as all is from here on.
    fn area(&self) -> Rect {
        (self.size * POINTS_PER_PIXEL).to_rect()
    }

    fn items(
        &self,
        renderer: &mut Renderer,
        scene: &Scene,
        embeds_fonts: bool,
    ) -> Result<Vec<Item>> {
        let (area, view) = (self.area(), self.view.then_scale(POINTS_PER_PIXEL));
        let wanted = self.pixels_per_inch.max(1.0) / POINTS_PER_INCH;
        let density = wanted.min((MAX_PICTURE_PIXELS / area.area()).sqrt());
        Converter::new(renderer, view, area, density, embeds_fonts).page(scene, self.background)
    }

    fn write(&self, items: &[Item]) -> Result<Vec<u8>, KrillaError> {
        let (mut document, Size { width, height }) = (Document::new(), self.area().size());
        let settings = PageSettings::from_wh(width as f32, height as f32);
        let mut page = document.start_page_with(settings.expect("the size was checked"));
        let mut surface = page.surface();
        item::write(items, &mut surface);
        surface.finish();
        page.finish();
        document.finish()
    }
}
