//! `windrule view` and the embedding example, in real windows under Xvfb.

mod desktop;
mod figures;

use std::path::Path;
use std::process::Command;

use windrule::kurbo::{Affine, Circle, Point, Rect, Shape};
use windrule::window::Viewer;
use windrule::{Error, Scene};

use self::desktop::{Desktop, Window, skip, wait_for};
use crate::support::*;

/// The speck is a hundredth of a pixel wide, and the last rectangle is off the page.
const DRAWING: &str = r##"<svg xmlns="http://www.w3.org/2000/svg" width="400" height="300">
    <rect x="40" y="30" width="80" height="60" fill="#c86432"/>
    <circle cx="300" cy="200" r="0.005" fill="blue"/>
    <rect x="400" width="50" height="300" fill="red"/>
</svg>"##;
const PAGE: Rect = Rect::new(0.0, 0.0, 400.0, 300.0);
const BRICK: Rect = Rect::new(40.0, 30.0, 120.0, 90.0);
const SPECK: Circle = Circle { center: Point::new(300.0, 200.0), radius: 0.005 };

fn view(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_windrule"));
    command.arg("view").args(arguments.split_whitespace());
    command
}

/// `None`, with an announcement, if it is not built.
fn example(name: &str) -> Option<Command> {
    let path = Path::new(env!("CARGO_BIN_EXE_windrule")).with_file_name("examples").join(name);
    if !path.exists() {
        skip("the example is not built; a plain `cargo test` builds it");
        return None;
    }
    Some(Command::new(path))
}

/// The back ends that can draw into a window.
fn backends() -> impl Iterator<Item = &'static str> {
    ["cpu"].into_iter().chain(wgpus().next().map(|_| "wgpu"))
}

/// Opens the drawing on each back end in turn.
fn with_viewers(scale_factor: u32, test: impl Fn(Window<'_>, &str)) {
    let Some(desktop) = Desktop::start() else { return };
    std::fs::write(desktop.folder.path().join("brick.svg"), DRAWING).unwrap();
    for backend in backends() {
        let mut command = view(&format!("brick.svg --width 400 --backend {backend}"));
        test(desktop.open(&mut command, scale_factor), backend);
    }
}

/// The colour of the drawing at `point`, and of what is around its page.
fn color_at(point: Point) -> [u8; 4] {
    match point {
        _ if BRICK.contains(point) => [200, 100, 50, 255],
        _ if SPECK.contains(point) => BLUE,
        _ if PAGE.contains(point) => WHITE,
        _ => [64, 64, 64, 255],
    }
}

/// Waits until the window has `size` and shows the drawing under `view`. Each pixel must be exact
/// unless an edge passes within a quarter of a pixel of it.
#[track_caller]
fn assert_shows(window: &Window<'_>, size: (u32, u32), view: Affine) {
    let to_drawing = view.inverse();
    wait_for(&format!("{view:?}"), || {
        let picture = window.screenshot();
        if (picture.width, picture.height) != size {
            return Err(format!("the size is {}x{}", picture.width, picture.height));
        }
        let is_wrong = |&(x, y): &(u32, u32)| {
            let corners = [(-0.25, -0.25), (1.25, -0.25), (-0.25, 1.25), (1.25, 1.25)];
            let colors = corners.map(|(dx, dy)| {
                color_at(to_drawing * Point::new(f64::from(x) + dx, f64::from(y) + dy))
            });
            colors == [colors[0]; 4] && picture.at(x, y) != colors[0]
        };
        match picture.positions().find(is_wrong) {
            Some((x, y)) => Err(format!("({x}, {y}) is {:?}", picture.at(x, y))),
            None => Ok(()),
        }
    });
}

/// Waits for a title such as `brick.svg | 100% | 1.25 ms on cpu`.
#[track_caller]
fn assert_title(window: &Window<'_>, zoom: &str, backend: &str) {
    wait_for("the title", || {
        let title = window.title();
        let time = (title.strip_prefix(&format!("brick.svg | {zoom} | ")))
            .and_then(|rest| rest.strip_suffix(&format!(" ms on {backend}"))?.parse::<f64>().ok());
        time.filter(|&time| time > 0.0).ok_or(title)
    });
}

/// Turns the wheel at a pixel. Four notches double the zoom, and negative ones zoom out.
fn scroll(window: &Window<'_>, (x, y): (u32, u32), notches: i32) {
    let button = if notches > 0 { 4 } else { 5 };
    // winit takes both the press and the release of a simulated wheel for a notch.
    let clicks = notches.abs() / 2;
    window.act(&format!("mousemove {x} {y} click --repeat {clicks} --delay 1 {button}"));
}

#[test]
fn the_viewer_pans_zooms_resizes_resets_and_quits() {
    with_viewers(1, |window, backend| {
        let size = (400, 300);
        assert_shows(&window, size, Affine::IDENTITY);
        assert_title(&window, "100%", backend);

        window.act("mousemove 100 100 mousedown 1 mousemove 90 120 mousemove 70 150 mouseup 1");
        let mut view = Affine::translate((-30.0, 50.0));
        assert_shows(&window, size, view);

        scroll(&window, (60, 100), 4);
        view = view.then_scale_about(2.0, (60.0, 100.0));
        assert_shows(&window, size, view);
        assert_title(&window, "200%", backend);

        scroll(&window, (300, 200), -8);
        view = view.then_scale_about(0.25, (300.0, 200.0));
        assert_shows(&window, size, view);

        window.act("key Right Up plus plus plus plus");
        view = view.then_translate((-50.0, 50.0).into()).then_scale_about(2.0, (200.0, 150.0));
        assert_shows(&window, size, view);

        // A view that was moved keeps its middle and its scale. A fitted one stays fitted.
        window.act("windowsize ID 700 450");
        assert_shows(&window, (700, 450), view.then_translate((150.0, 75.0).into()));
        window.act("key 0");
        assert_shows(&window, (700, 450), Affine::scale(1.5).then_translate((50.0, 0.0).into()));
        window.act("windowsize ID 200 250");
        assert_shows(&window, (200, 250), Affine::scale(0.5).then_translate((0.0, 50.0).into()));

        assert!(window.quit_with("q").success());
    });
}

#[test]
fn a_speck_is_round_and_under_the_cursor_when_zoomed_16384_times() {
    with_viewers(1, |window, backend| {
        scroll(&window, (300, 200), 56);
        let view = Affine::scale_about(16_384.0, SPECK.center);
        assert_title(&window, "1638400%", backend);
        assert_shows(&window, (400, 300), view);

        window.act("mousedown 1 mousemove 123 157 mouseup 1");
        assert_shows(&window, (400, 300), view.then_translate((-177.0, -43.0).into()));
    });
}

#[test]
fn a_scale_factor_of_two_doubles_the_pixels_and_keeps_the_cursor_true() {
    with_viewers(2, |window, backend| {
        assert_shows(&window, (800, 600), Affine::scale(2.0));
        assert_title(&window, "100%", backend);
        scroll(&window, (150, 100), 4);
        window.act("mousedown 1 mousemove 250 160 mouseup 1");
        let view = Affine::scale(2.0).then_scale_about(2.0, (150.0, 100.0));
        assert_shows(&window, (800, 600), view.then_translate((100.0, 60.0).into()));
        assert!(window.quit_with("Escape").success());
    });
}

#[test]
fn by_default_the_window_follows_the_drawing_and_no_software_gpu_is_used() {
    let Some(desktop) = Desktop::start() else { return };
    std::fs::write(desktop.folder.path().join("brick.svg"), DRAWING).unwrap();
    let window = desktop.open(&mut view("brick.svg"), 1);
    assert_shows(&window, (640, 480), Affine::scale(1.6));
    // Whether a hardware GPU can present to Xvfb depends on its driver.
    if !gpus().any(|device| device.info().is_hardware_gpu) {
        assert_title(&window, "160%", "cpu");
    }
}

#[test]
fn the_example_plays_its_texture_and_drags_what_is_under_the_pointer() {
    let (Some(desktop), Some(_)) = (Desktop::start(), wgpus().next()) else { return };
    let Some(mut embed) = example("embed") else { return };
    let window = desktop.open(&mut embed, 1);

    window.act("windowsize ID 500 400");
    let with_note_at = |y: u32| {
        let picture = window.screenshot();
        let is_there = picture.width == 500 && (50..220).all(|x| picture.at(x, y) == [255; 4]);
        is_there.then_some(picture).ok_or("no card")
    };
    let first = wait_for("the note", || with_note_at(220)).at(400, 150);
    wait_for("the texture to change", || {
        (with_note_at(220)?.at(400, 150) != first).then_some(()).ok_or("still")
    });
    window.act("mousemove --window ID 100 210 mousedown 1 mousemove --window ID 100 360 mouseup 1");
    let moved = wait_for("the note to move", || with_note_at(370));
    assert_eq!(moved.at(100, 381), [0, 90, 255, 255], "it is outlined");
    assert!(window.title().contains("50000 shapes"));
    assert!(window.quit_with("Escape").success());
}

#[test]
fn with_no_display_it_says_so() {
    let mut command = view("compass.svg");
    command.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/examples"));
    for variable in ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"] {
        command.env_remove(variable);
    }
    let output = command.output().unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && stderr.contains("no display"), "{stderr}");
}

#[test]
fn settings_that_cannot_be_shown_are_errors() {
    let show = |viewer: Viewer| viewer.show(&Scene::new()).unwrap_err();
    assert!(matches!(show(Viewer::new(Rect::ZERO)), Error::Window(_)));
    assert!(matches!(show(Viewer::new(PAGE.inset(f64::INFINITY))), Error::NotFinite(_)));
    assert!(matches!(show(Viewer::new(PAGE).with_size(0, 9)), Error::EmptySize { .. }));
    assert!(matches!(show(Viewer::new(PAGE).with_size(70_000, 9)), Error::LimitExceeded { .. }));
}
