//! What the mouse, touchpad and keys do.

use kurbo::{Point, Vec2};
use winit::event::{KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{Key, NamedKey};

use super::camera::Camera;

/// The notches of the wheel, or presses of a key, that double the zoom.
const STEPS_PER_DOUBLING: f64 = 4.0;
/// How far a touchpad scrolls for one notch, in logical pixels.
const PIXELS_PER_STEP: f64 = 40.0;
/// How far an arrow key pans, in logical pixels.
const ARROW_STEP: f64 = 50.0;

#[derive(Default)]
pub struct Controls {
    cursor: Option<Point>,
    is_dragging: bool,
}

impl Controls {
    pub fn steer(&mut self, camera: &mut Camera, event: &WindowEvent, scale_factor: f64) {
        match event {
            WindowEvent::CursorMoved { position, .. } => {
                let position = position.to_logical(scale_factor);
                let cursor = Point::new(position.x, position.y);
                if let Some(last) = self.cursor.replace(cursor).filter(|_| self.is_dragging) {
                    camera.pan(cursor - last);
                }
            }
            WindowEvent::MouseInput {
                state,
                button: MouseButton::Left | MouseButton::Middle,
                ..
            } => self.is_dragging = state.is_pressed(),
            // The release may go to another window.
            WindowEvent::Focused(false) => self.is_dragging = false,
            WindowEvent::MouseWheel { delta, .. } => {
                let steps = match delta {
                    MouseScrollDelta::LineDelta(_, notches) => f64::from(*notches),
                    MouseScrollDelta::PixelDelta(by) => by.y / scale_factor / PIXELS_PER_STEP,
                };
                camera.zoom(zoom_of(steps), self.cursor);
            }
            WindowEvent::PinchGesture { delta, .. } if delta.is_finite() => {
                camera.zoom(delta.exp(), self.cursor);
            }
            _ => match pressed_key(event) {
                Some(Key::Character("0") | Key::Named(NamedKey::Home)) => camera.reset(),
                Some(Key::Character("+" | "=")) => camera.zoom(zoom_of(1.0), None),
                Some(Key::Character("-")) => camera.zoom(zoom_of(-1.0), None),
                Some(Key::Named(NamedKey::ArrowLeft)) => camera.pan(Vec2::new(ARROW_STEP, 0.0)),
                Some(Key::Named(NamedKey::ArrowRight)) => camera.pan(Vec2::new(-ARROW_STEP, 0.0)),
                Some(Key::Named(NamedKey::ArrowUp)) => camera.pan(Vec2::new(0.0, ARROW_STEP)),
                Some(Key::Named(NamedKey::ArrowDown)) => camera.pan(Vec2::new(0.0, -ARROW_STEP)),
                _ => {}
            },
        }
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
