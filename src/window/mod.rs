//! A window that shows a scene, with pan and zoom.
//!
//! ```no_run
//! use windrule::Scene;
//! use windrule::kurbo::{Circle, Rect};
//! use windrule::peniko::color::palette::css;
//! use windrule::window::Viewer;
//!
//! let mut scene = Scene::new();
//! scene.fill(&Circle::new((320.0, 240.0), 200.0), css::GOLD);
//! Viewer::new(Rect::new(0.0, 0.0, 640.0, 480.0)).with_title("Sun").show(&scene)?;
//! # Ok::<(), windrule::Error>(())
//! ```
//!
//! Drag or use the arrow keys to pan. Scroll, pinch or press `+` and `-` to zoom. `0` or Home fits
//! the scene again, and `Q` or Escape closes the window. To draw in a window of your own, see
//! `examples/embed.rs`.

mod app;
mod camera;
mod controls;
#[cfg(feature = "chart")]
mod figure;
mod scene;
mod screen;

use std::borrow::Cow;
use std::fmt::Display;

use kurbo::Rect;
use peniko::Color;

use crate::{Backend, Device, Error, MAX_FRAME_SIDE, Result, Scene};

/// The settings of a window.
#[derive(Clone, Debug)]
pub struct Viewer {
    bounds: Rect,
    title: String,
    size: Option<(u32, u32)>,
    background: Color,
    backend: Option<Backend>,
    adapter: Option<usize>,
}

impl Viewer {
    /// A viewer that starts with `bounds` of the scene fitted and centred in its window.
    pub fn new(bounds: Rect) -> Self {
        Self {
            bounds: bounds.abs(),
            title: "windrule".into(),
            size: None,
            background: Color::WHITE,
            backend: None,
            adapter: None,
        }
    }

    /// The start of the title. The zoom, the last frame's time and the back end follow it.
    #[must_use]
    pub fn with_title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// The window's first size, in logical pixels. By default it follows the bounds and the monitor.
    #[must_use]
    pub fn with_size(self, width: u32, height: u32) -> Self {
        Self { size: Some((width, height)), ..self }
    }

    /// The colour beneath the scene, white by default. Its alpha is ignored.
    #[must_use]
    pub fn with_background(self, background: Color) -> Self {
        Self { background: background.with_alpha(1.0), ..self }
    }

    /// Draws with `backend`, or fails. By default a hardware GPU is used if there is one, and
    /// else the CPU back end.
    #[must_use]
    pub fn with_backend(self, backend: Backend) -> Self {
        Self { backend: Some(backend), adapter: None, ..self }
    }

    /// Draws with the adapter that [`Backend::adapters`] lists at `index`, or fails.
    #[must_use]
    pub fn with_adapter(self, backend: Backend, index: usize) -> Self {
        Self { backend: Some(backend), adapter: Some(index), ..self }
    }

    /// Opens the window, and returns when it has been closed.
    ///
    /// # Panics
    ///
    /// Off the main thread, which some window systems insist on.
    pub fn show(&self, scene: &Scene) -> Result<()> {
        self.run(Box::new(|_| Ok(Cow::Borrowed(scene))))
    }

    /// Like [`show`](Self::show), for a scene whose buffers must be on the window's device.
    pub fn show_with(&self, build: impl FnOnce(&Device) -> Result<Scene>) -> Result<()> {
        self.run(Box::new(|device| build(device).map(Cow::Owned)))
    }

    fn run<'a>(&'a self, build: scene::Build<'a>) -> Result<()> {
        if !self.bounds.is_finite() {
            return Err(Error::NotFinite("viewer's rectangle"));
        }
        if self.bounds.is_zero_area() {
            return Err(failure("the rectangle to show has no area"));
        }
        if let Some((width, height)) = self.size {
            if width == 0 || height == 0 {
                return Err(Error::EmptySize { width, height });
            }
            let (side, limit) = (width.max(height).into(), MAX_FRAME_SIDE.into());
            Error::check_limit("pixels along one side of a window", side, limit)?;
        }
        app::run(&mut scene::SceneView::new(self, build))
    }
}

fn failure(cause: impl Display) -> Error {
    Error::Window(cause.to_string())
}
