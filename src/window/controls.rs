//! What the mouse, touchpad and keys do.

use kurbo::{Point, Rect, Vec2};
use winit::event::{KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{Key, NamedKey};

/// The notches of the wheel, or presses of a key, that double the zoom.
const STEPS_PER_DOUBLING: f64 = 4.0;
/// How far a touchpad scrolls for one notch, in logical pixels.
const PIXELS_PER_STEP: f64 = 40.0;
/// How far an arrow key pans, in logical pixels.
const ARROW_STEP: f64 = 50.0;

/// What the user asks for. Lengths are logical pixels.
#[derive(Clone, Copy)]
pub enum Gesture {
    /// Moves the picture by so much, having taken hold of it there.
    #[cfg_attr(not(feature = "chart"), expect(dead_code))]
    Pan(Vec2, Option<Point>),
    /// Enlarges the picture about a point, or about its middle.
    Zoom(f64, Option<Point>),
    /// A box is being dragged out from a point. Once it is let go, the picture should show just that.
    #[cfg_attr(not(feature = "chart"), expect(dead_code))]
    Select {
        area: Rect,
        grip: Point,
        is_done: bool,
    },
    Reset,
    /// The cursor is there, or has left.
    #[cfg_attr(not(feature = "chart"), expect(dead_code))]
    Hover(Option<Point>),
    /// As a file with this extension.
    #[cfg_attr(not(feature = "chart"), expect(dead_code))]
    Save(&'static str),
}

#[derive(Default)]
pub struct Controls {
    cursor: Option<Point>,
    is_dragging: bool,
    /// Where the drag began.
    grip: Option<Point>,
    /// Where the box that is being dragged out began.
    corner: Option<Point>,
}

impl Controls {
    pub fn read(&mut self, event: &WindowEvent, scale_factor: f64) -> Option<Gesture> {
        Some(match event {
            WindowEvent::CursorMoved { position, .. } => {
                let position = position.to_logical(scale_factor);
                let cursor = Point::new(position.x, position.y);
                match self.cursor.replace(cursor).filter(|_| self.is_dragging) {
                    Some(last) => Gesture::Pan(cursor - last, self.grip),
                    None => self.selection(false).unwrap_or(Gesture::Hover(Some(cursor))),
                }
            }
            WindowEvent::CursorLeft { .. } => Gesture::Hover(None),
            WindowEvent::MouseInput {
                state,
                button: MouseButton::Left | MouseButton::Middle,
                ..
            } => {
                (self.is_dragging, self.grip) = (state.is_pressed(), self.cursor);
                Gesture::Hover(self.cursor)
            }
            WindowEvent::MouseInput { state, button: MouseButton::Right, .. } => {
                let finished = self.selection(true);
                self.corner = self.cursor.filter(|_| state.is_pressed());
                finished?
            }
            // The release may go to another window.
            WindowEvent::Focused(false) => {
                self.is_dragging = false;
                let grip = self.corner.take()?;
                Gesture::Select { area: Rect::ZERO, grip, is_done: true }
            }
            WindowEvent::MouseWheel { delta, .. } => {
                let steps = match delta {
                    MouseScrollDelta::LineDelta(_, notches) => f64::from(*notches),
                    MouseScrollDelta::PixelDelta(by) => by.y / scale_factor / PIXELS_PER_STEP,
                };
                Gesture::Zoom(zoom_of(steps), self.cursor)
            }
            WindowEvent::PinchGesture { delta, .. } if delta.is_finite() => {
                Gesture::Zoom(delta.exp(), self.cursor)
            }
            _ => {
                let pan = |x, y| Gesture::Pan(ARROW_STEP * Vec2::new(x, y), None);
                match pressed_key(event)? {
                    Key::Character("0") | Key::Named(NamedKey::Home) => Gesture::Reset,
                    Key::Character("+" | "=") => Gesture::Zoom(zoom_of(1.0), None),
                    Key::Character("-") => Gesture::Zoom(zoom_of(-1.0), None),
                    Key::Character("s") => Gesture::Save("png"),
                    Key::Character("S") => Gesture::Save("svg"),
                    Key::Named(NamedKey::ArrowLeft) => pan(1.0, 0.0),
                    Key::Named(NamedKey::ArrowRight) => pan(-1.0, 0.0),
                    Key::Named(NamedKey::ArrowUp) => pan(0.0, 1.0),
                    Key::Named(NamedKey::ArrowDown) => pan(0.0, -1.0),
                    _ => return None,
                }
            }
        })
    }

    fn selection(&self, is_done: bool) -> Option<Gesture> {
        let grip = self.corner?;
        Some(Gesture::Select { area: Rect::from_points(grip, self.cursor?), grip, is_done })
    }
}

pub fn asks_to_close(event: &WindowEvent) -> bool {
    *event == WindowEvent::CloseRequested
        || matches!(
            pressed_key(event),
            Some(Key::Character("q" | "Q") | Key::Named(NamedKey::Escape))
        )
}

fn zoom_of(steps: f64) -> f64 {
    (steps / STEPS_PER_DOUBLING).exp2()
}

/// A key that was already down when the window got the focus does not count.
fn pressed_key(event: &WindowEvent) -> Option<Key<&str>> {
    match event {
        WindowEvent::KeyboardInput {
            event: KeyEvent { logical_key, state, .. },
            is_synthetic: false,
            ..
        } if state.is_pressed() => Some(logical_key.as_ref()),
        _ => None,
    }
}
