//! A scene in a window.

use std::borrow::Cow;
use std::sync::Arc;
use std::time::Instant;

use kurbo::{Affine, Size};
use winit::dpi::LogicalSize;
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use super::Viewer;
use super::app::Contents;
use super::camera::{Camera, scale_to_fit};
use super::controls::Gesture;
use super::screen::{self, Screen};
use crate::{Device, Error, RenderOptions, Renderer, Result, Scene, Target};

/// A smaller scene is enlarged to fit this, in logical pixels.
const SMALL_WINDOW: Size = Size::new(640.0, 640.0);
/// However thin the scene, the window can be grabbed.
const LEAST_SIDE: f64 = 160.0;
/// The most of the monitor's width and height that a new window takes.
const MONITOR_SHARE: f64 = 0.8;

pub type Build<'a> = Box<dyn FnOnce(&Device) -> Result<Cow<'a, Scene>> + 'a>;

pub struct SceneView<'a> {
    viewer: &'a Viewer,
    /// Until the window has a device.
    build: Option<Build<'a>>,
    built: Option<(Cow<'a, Scene>, Renderer)>,
    camera: Camera,
    /// The camera of the last frame.
    shown: Option<Camera>,
    /// Why it went back there.
    refusal: Option<Error>,
    /// What the title says of the last frame.
    status: String,
}

impl<'a> SceneView<'a> {
    pub fn new(viewer: &'a Viewer, build: Build<'a>) -> Self {
        Self {
            viewer,
            build: Some(build),
            built: None,
            camera: Camera::new(viewer.bounds),
            shown: None,
            refusal: None,
            status: String::new(),
        }
    }
}

impl Contents for SceneView<'_> {
    fn first_size(&self, event_loop: &ActiveEventLoop) -> LogicalSize<f64> {
        self.viewer.size.map_or_else(
            || natural_size(event_loop, self.viewer.bounds.size()),
            |(width, height)| LogicalSize::new(width, height).cast(),
        )
    }

    fn attach(&mut self, window: &Arc<Window>) -> Result<Box<dyn Screen>> {
        let screen = match self.viewer.backend.zip(self.viewer.adapter) {
            Some((backend, index)) => {
                screen::open_for(window, &Device::open_adapter(backend, index)?)?
            }
            None => screen::open(window, self.viewer.backend)?,
        };
        let scene = self.build.take().map(|build| build(screen.device())).transpose()?;
        self.built = scene.map(|scene| (scene, Renderer::new(screen.device())));
        Ok(screen)
    }

    fn apply_gesture(&mut self, gesture: Gesture) -> bool {
        let before = self.camera;
        match gesture {
            Gesture::Pan(shift, _) => self.camera.pan(shift),
            Gesture::Zoom(factor, about) => self.camera.zoom(factor, about),
            Gesture::Reset => self.camera.reset(),
            Gesture::Hover(_) | Gesture::Save(_) | Gesture::Select { .. } => {}
        }
        self.camera != before
    }

    fn draw(&mut self, target: &mut Target, scale_factor: f64) -> Result<()> {
        let Some((scene, renderer)) = &mut self.built else { return Ok(()) };
        self.camera.window =
            Size::new(target.width().into(), target.height().into()) / scale_factor;
        let options = RenderOptions::new()
            .with_view(Affine::scale(scale_factor) * self.camera.view())
            .with_background(self.viewer.background);
        let start = Instant::now();
        renderer.render(scene, target, &options)?;

        let percent = 100.0 * self.camera.scale();
        let refusal = self.refusal.take().map(|error| format!(" | cannot go further: {error}"));
        self.status = format!(
            " | {percent:.*}% | {:.2} ms on {}{}",
            if percent < 10.0 { 2 } else { 0 },
            1e3 * start.elapsed().as_secs_f64(),
            target.device().info().backend,
            refusal.unwrap_or_default(),
        );
        self.shown = Some(self.camera);
        Ok(())
    }

    fn revert_view(&mut self, error: Error) -> Result<()> {
        let Some(shown) = self.shown.take() else { return Err(error) };
        (self.camera, self.refusal) = (shown, Some(error));
        Ok(())
    }

    fn title(&self) -> String {
        format!("{}{}", self.viewer.title, self.status)
    }
}

/// The scene's own size, unless that is tiny or more than the monitor holds.
fn natural_size(event_loop: &ActiveEventLoop, scene: Size) -> LogicalSize<f64> {
    // Wayland names no primary monitor.
    let monitor = event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
    let room = monitor.map_or(2.0 * SMALL_WINDOW, |monitor| {
        let size = monitor.size().to_logical(monitor.scale_factor());
        MONITOR_SHARE * Size::new(size.width, size.height)
    });
    let size = scene * scale_to_fit(scene, SMALL_WINDOW).max(1.0).min(scale_to_fit(scene, room));
    LogicalSize::new(size.width.max(LEAST_SIDE), size.height.max(LEAST_SIDE))
}
