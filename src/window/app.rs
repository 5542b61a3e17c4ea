//! The event loop, and the life of the window in it.

use std::borrow::Cow;
use std::cell::Cell;
use std::sync::Arc;
use std::time::{Duration, Instant};

use kurbo::{Affine, Size};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::error::EventLoopError;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::platform::run_on_demand::EventLoopExtRunOnDemand;
use winit::window::{Window, WindowId};

use super::camera::{Camera, scale_to_fit};
use super::controls::{Controls, asks_to_close};
use super::screen::{self, Screen};
use super::{Viewer, failure};
use crate::{Device, Error, RenderOptions, Renderer, Result, Scene, Target};

/// A smaller scene is enlarged to fit this, in logical pixels.
const SMALL_WINDOW: Size = Size::new(640.0, 640.0);
/// However thin the scene, the window can be grabbed.
const LEAST_SIDE: f64 = 160.0;
/// The most of the monitor's width and height that a new window takes.
const MONITOR_SHARE: f64 = 0.8;

pub type Build<'a> = Box<dyn FnOnce(&Device) -> Result<Cow<'a, Scene>> + 'a>;

thread_local! {
    /// winit makes only one in a process, so it is kept for the next window.
    static EVENT_LOOP: Cell<Option<EventLoop<()>>> = const { Cell::new(None) };
}

pub fn run<'a>(viewer: &'a Viewer, build: Build<'a>) -> Result<()> {
    let mut event_loop = EVENT_LOOP.take().map_or_else(connect, Ok)?;
    let mut app = App { viewer, build: Some(build), open: None, outcome: Ok(()) };
    let ran = event_loop.run_app_on_demand(&mut app);
    EVENT_LOOP.set(Some(event_loop));
    app.outcome.and(ran.map_err(failure))
}

fn connect() -> Result<EventLoop<()>> {
    EventLoop::new().map_err(|error| match error {
        // winit's own words start with a path into its source.
        EventLoopError::Os(_) | EventLoopError::NotSupported(_) => {
            let variables = ["DISPLAY", "WAYLAND_DISPLAY"].map(|name| match std::env::var(name) {
                Ok(value) => format!("{name} is `{value}`"),
                Err(_) => format!("{name} is not set"),
            });
            failure(format_args!("no display can be reached ({})", variables.join(", ")))
        }
        error => failure(error),
    })
}

struct App<'a> {
    viewer: &'a Viewer,
    build: Option<Build<'a>>,
    open: Option<OpenWindow<'a>>,
    outcome: Result<()>,
}

impl ApplicationHandler for App<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let Some(build) = self.build.take() else { return };
        match OpenWindow::new(event_loop, self.viewer, build) {
            Ok(open) => self.open = Some(open),
            Err(error) => self.outcome = Err(error),
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        let Some(open) = self.open.as_mut().filter(|open| open.window.id() == id) else { return };
        if asks_to_close(&event) || event == WindowEvent::Destroyed {
            self.open = None;
        } else if let Err(error) = open.handle(&event) {
            (self.open, self.outcome) = (None, Err(error));
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if self.open.is_none() {
            event_loop.exit();
        }
    }
}

struct OpenWindow<'a> {
    viewer: &'a Viewer,
    scene: Cow<'a, Scene>,
    renderer: Renderer,
    screen: Box<dyn Screen>,
    window: Arc<Window>,
    controls: Controls,
    camera: Camera,
    /// The camera of the last frame, to go back to if the next fails, as it may past a limit.
    /// A failure that the view did not cause comes again, and then ends the loop.
    shown: Option<Camera>,
    /// Why it went back, for the title.
    refusal: Option<Error>,
}

impl<'a> OpenWindow<'a> {
    fn new(event_loop: &ActiveEventLoop, viewer: &'a Viewer, build: Build<'a>) -> Result<Self> {
        let size = viewer.size.map_or_else(
            || natural_size(event_loop, viewer.bounds.size()),
            |(width, height)| LogicalSize::new(width, height).cast(),
        );
        let attributes =
            Window::default_attributes().with_title(&viewer.title).with_inner_size(size);
        let window = Arc::new(event_loop.create_window(attributes).map_err(failure)?);
        let screen = screen::open(&window, viewer.backend)?;
        window.request_redraw();
        Ok(Self {
            viewer,
            scene: build(screen.device())?,
            renderer: Renderer::new(screen.device()),
            screen,
            window,
            controls: Controls::default(),
            camera: Camera::new(viewer.bounds),
            shown: None,
            refusal: None,
        })
    }

    fn handle(&mut self, event: &WindowEvent) -> Result<()> {
        let before = self.camera;
        self.controls.steer(&mut self.camera, event, self.window.scale_factor());
        match event {
            WindowEvent::RedrawRequested => self.redraw()?,
            WindowEvent::Resized(_)
            | WindowEvent::ScaleFactorChanged { .. }
            | WindowEvent::Occluded(false) => self.window.request_redraw(),
            _ if self.camera != before => self.window.request_redraw(),
            _ => {}
        }
        Ok(())
    }

    fn redraw(&mut self) -> Result<()> {
        let (pixels, scale_factor) = (self.window.inner_size(), self.window.scale_factor());
        // Windows gives a minimised window no pixels.
        if pixels.width == 0 || pixels.height == 0 {
            return Ok(());
        }
        self.camera.window = Size::new(pixels.width.into(), pixels.height.into()) / scale_factor;
        let options = RenderOptions::new()
            .with_view(Affine::scale(scale_factor) * self.camera.view())
            .with_background(self.viewer.background);

        let mut time = None;
        let presented = self.screen.present(pixels, &mut |target: &mut Target| {
            let start = Instant::now();
            self.renderer.render(&self.scene, target, &options)?;
            time = Some(start.elapsed());
            Ok(())
        });
        match (presented, self.shown.take()) {
            (Ok(()), _) => {
                self.shown = Some(self.camera);
                time.into_iter().for_each(|time| self.update_title(time));
            }
            (Err(error), Some(shown)) => {
                (self.camera, self.refusal) = (shown, Some(error));
                self.window.request_redraw();
            }
            (Err(error), _) => return Err(error),
        }
        Ok(())
    }

    fn update_title(&mut self, frame_time: Duration) {
        let percent = 100.0 * self.camera.scale();
        let refusal = self.refusal.take().map(|error| format!(" | cannot go further: {error}"));
        self.window.set_title(&format!(
            "{} | {percent:.*}% | {:.2} ms on {}{}",
            self.viewer.title,
            if percent < 10.0 { 2 } else { 0 },
            1e3 * frame_time.as_secs_f64(),
            self.screen.device().info().backend,
            refusal.unwrap_or_default(),
        ));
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
