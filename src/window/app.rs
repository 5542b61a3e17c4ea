//! The event loop, and the life of the window in it.

use std::cell::Cell;
use std::sync::Arc;
use std::time::{Duration, Instant};

use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::error::EventLoopError;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::platform::run_on_demand::EventLoopExtRunOnDemand;
use winit::window::{Window, WindowId};

use super::controls::{Controls, Gesture, asks_to_close};
use super::failure;
use super::screen::Screen;
use crate::{Error, Result, Target};

/// Live contents are drawn this often at most. A swapchain waits for the display as well.
const LEAST_FRAME_TIME: Duration = Duration::from_millis(8);
/// While they stay as they are, they are asked this often whether they still do.
const POLL_TIME: Duration = Duration::from_millis(30);

/// What a window shows.
pub trait Contents {
    fn first_size(&self, event_loop: &ActiveEventLoop) -> LogicalSize<f64>;

    /// Chooses how frames reach the new window.
    fn attach(&mut self, window: &Arc<Window>) -> Result<Box<dyn Screen>>;

    /// Returns whether the picture has changed.
    fn apply_gesture(&mut self, gesture: Gesture) -> bool;

    fn draw(&mut self, target: &mut Target, scale_factor: f64) -> Result<()>;

    /// Goes back to the view of the last frame, since this one failed, as it may past a limit.
    /// A failure that the view did not cause comes again, and is then returned.
    fn revert_view(&mut self, error: Error) -> Result<()>;

    fn title(&self) -> String;

    /// Whether the picture changes by itself.
    fn is_live(&self) -> bool {
        false
    }

    /// Whether a live picture is due to be drawn again. An error closes the window.
    fn poll(&mut self) -> Result<bool> {
        Ok(true)
    }
}

thread_local! {
    /// winit tries only once in a process to make one, so the outcome is kept for the next window.
    static EVENT_LOOP: Cell<Option<Result<EventLoop<()>>>> = const { Cell::new(None) };
}

pub fn run(contents: &mut dyn Contents) -> Result<()> {
    let connected = EVENT_LOOP.take().unwrap_or_else(connect);
    let mut event_loop = connected.inspect_err(|error| EVENT_LOOP.set(Some(Err(error.clone()))))?;
    let mut app = App { contents, has_begun: false, open: None, outcome: Ok(()) };
    let ran = event_loop.run_app_on_demand(&mut app);
    EVENT_LOOP.set(Some(Ok(event_loop)));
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
    contents: &'a mut dyn Contents,
    has_begun: bool,
    open: Option<OpenWindow>,
    outcome: Result<()>,
}

impl ApplicationHandler for App<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if !std::mem::replace(&mut self.has_begun, true) {
            self.outcome =
                OpenWindow::new(event_loop, self.contents).map(|open| self.open = Some(open));
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        let Some(open) = self.open.as_mut().filter(|open| open.window.id() == id) else { return };
        if asks_to_close(&event) || event == WindowEvent::Destroyed {
            self.open = None;
        } else if let Err(error) = open.handle(&event, self.contents) {
            (self.open, self.outcome) = (None, Err(error));
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some(open) = &mut self.open else { return event_loop.exit() };
        if open.next_frame.take_if(|due| *due <= Instant::now()).is_some() {
            match self.contents.poll() {
                Ok(true) => open.window.request_redraw(),
                Ok(false) => {}
                Err(error) => {
                    (self.open, self.outcome) = (None, Err(error));
                    // The loop turns once more, which sends the window system the news.
                    return event_loop.set_control_flow(ControlFlow::Poll);
                }
            }
            // A hidden window is not redrawn, and must still be polled.
            open.next_frame = Some(Instant::now() + POLL_TIME);
        }
        event_loop
            .set_control_flow(open.next_frame.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }
}

struct OpenWindow {
    screen: Box<dyn Screen>,
    window: Arc<Window>,
    controls: Controls,
    title: String,
    next_frame: Option<Instant>,
}

impl OpenWindow {
    fn new(event_loop: &ActiveEventLoop, contents: &mut dyn Contents) -> Result<Self> {
        let (title, size) = (contents.title(), contents.first_size(event_loop));
        let attributes = Window::default_attributes().with_title(&title).with_inner_size(size);
        let window = Arc::new(event_loop.create_window(attributes).map_err(failure)?);
        let screen = contents.attach(&window)?;
        window.request_redraw();
        let next_frame = contents.is_live().then(|| Instant::now() + POLL_TIME);
        Ok(Self { screen, window, controls: Controls::default(), title, next_frame })
    }

    fn handle(&mut self, event: &WindowEvent, contents: &mut dyn Contents) -> Result<()> {
        let gesture = self.controls.read(event, self.window.scale_factor());
        match event {
            WindowEvent::RedrawRequested => self.redraw(contents)?,
            WindowEvent::Resized(_)
            | WindowEvent::ScaleFactorChanged { .. }
            | WindowEvent::Occluded(false) => self.window.request_redraw(),
            _ if gesture.is_some_and(|gesture| contents.apply_gesture(gesture)) => {
                self.window.request_redraw()
            }
            _ => {}
        }
        let title = contents.title();
        if self.title != title {
            self.window.set_title(&title);
            self.title = title;
        }
        Ok(())
    }

    fn redraw(&mut self, contents: &mut dyn Contents) -> Result<()> {
        let (pixels, scale_factor) = (self.window.inner_size(), self.window.scale_factor());
        // Windows gives a minimised window no pixels.
        if pixels.width == 0 || pixels.height == 0 {
            return Ok(());
        }
        let began = Instant::now();
        if let Err(error) =
            self.screen.present(pixels, &mut |target| contents.draw(target, scale_factor))
        {
            contents.revert_view(error)?;
            self.window.request_redraw();
        }
        self.next_frame = contents.is_live().then_some(began + LEAST_FRAME_TIME);
        Ok(())
    }
}
