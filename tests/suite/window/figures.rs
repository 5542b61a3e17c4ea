//! `windrule plot` and the chart examples, in windows.

use std::process::Command;

use super::desktop::{Desktop, Window, wait_for};
use super::{backends, example, scroll};
use crate::cli::decode;
use crate::support::*;

fn read(desktop: &Desktop, name: &str) -> Vec<u8> {
    std::fs::read(desktop.folder.path().join(name)).unwrap()
}

/// Runs a command that writes `saved.png`.
fn saved_by(desktop: &Desktop, command: &mut Command) -> Picture {
    assert!(
        command.arg("saved.png").current_dir(desktop.folder.path()).status().unwrap().success()
    );
    decode(&read(desktop, "saved.png"))
}

#[track_caller]
fn assert_shows(window: &Window<'_>, expected: &Picture) {
    wait_for("the figure", || (window.screenshot() == *expected).then_some(()).ok_or("another"));
}

/// The x and y that the title gives for a pixel.
fn read_out(window: &Window<'_>, (x, y): (u32, u32)) -> [f64; 2] {
    window.act("mousemove 1 1");
    wait_for("no read-out", || if window.title() == "Tide" { Ok(()) } else { Err(window.title()) });
    window.act(&format!("mousemove {x} {y}"));
    wait_for("a read-out", || {
        let title = window.title();
        let values = title.strip_prefix("Tide | x = ").and_then(|rest| rest.split_once(", y = "));
        values.map(|(x, y)| [x, y].map(|text| text.parse().unwrap())).ok_or(title.clone())
    })
}

/// Waits until a pixel reads as `expected`, to about a pixel.
#[track_caller]
fn assert_reads(window: &Window<'_>, pixel: (u32, u32), expected: [f64; 2]) {
    wait_for(&format!("{expected:?}"), || {
        let found = read_out(window, pixel);
        (0..2).all(|axis| (found[axis] - expected[axis]).abs() < 0.7).then_some(()).ok_or(found)
    });
}

#[test]
fn a_chart_reads_out_zooms_pans_saves_and_resets() {
    for backend in backends() {
        let Some(desktop) = Desktop::start() else { return };
        std::fs::write(desktop.folder.path().join("t.csv"), "x,y\n125,175\n190,110\n").unwrap();
        let plot = || {
            let flags = "plot t.csv --kind scatter --title Tide --palette red --width 400 \
                --height 300 --marker-size 21 --x-range 100,200 --y-range 100,200 --backend";
            let mut command = Command::new(env!("CARGO_BIN_EXE_windrule"));
            command.args(flags.split(' ')).arg(backend);
            command
        };
        let first = saved_by(&desktop, plot().arg("-o"));
        let window = desktop.open_titled(&mut plot(), 1, "Tide");
        assert_shows(&window, &first);

        let is_marker = |&(x, y): &(u32, u32)| x < 200 && first.at(x, y) == RED;
        let (xs, ys): (Vec<_>, Vec<_>) = first.positions().filter(is_marker).unzip();
        let mean = |all: Vec<u32>| all.iter().sum::<u32>() / all.len() as u32;
        let (marker, middle) = ((mean(xs), mean(ys)), (220, 150));
        assert_reads(&window, marker, [125.0, 175.0]);
        let [x, y] = read_out(&window, middle);

        scroll(&window, marker, 4);
        assert_reads(&window, middle, [x.midpoint(125.0), y.midpoint(175.0)]);
        assert_reads(&window, marker, [125.0, 175.0]);

        window.act("mousedown 1 mousemove 220 150 mouseup 1");
        assert_reads(&window, middle, [125.0, 175.0]);
        let moved = window.screenshot();
        assert_eq!(moved.at(middle.0, middle.1), RED);

        for (key, name) in [("s", "figure-1.png"), ("s", "figure-2.png"), ("S", "figure-1.svg")] {
            window.act(&format!("key {key}"));
            wait_for(name, || window.title().ends_with(name).then_some(()).ok_or(window.title()));
        }
        assert!(decode(&read(&desktop, "figure-1.png")) == moved);
        assert!(String::from_utf8(read(&desktop, "figure-1.svg")).unwrap().contains(">Tide<"));

        window.act("key 0");
        assert_shows(&window, &first);

        // Over the labels of x, the wheel zooms that alone.
        scroll(&window, (marker.0, 275), 4);
        assert_reads(&window, middle, [x.midpoint(125.0), y]);
        window.act("key 0");
        assert_shows(&window, &first);

        let [(x0, y0), (x1, y1)] = [(marker.0 - 20, marker.1 - 20), (marker.0 + 20, marker.1 + 20)];
        window.act(&format!("mousemove {x0} {y0} mousedown 3 mousemove {x1} {y1} mouseup 3"));
        assert_reads(&window, middle, [125.0, 175.0]);
        assert!(window.quit_with("q").success());
    }
}

#[test]
fn each_example_shows_in_a_window_what_it_saves() {
    let (Some(desktop), Some(_)) = (Desktop::start(), wgpus().next()) else { return };
    for (name, title, size) in [
        ("bubble_chart", "Bubble", (1000, 800)),
        ("vector_field", "Vector", (640, 480)),
        ("surface", "Surface", (1000, 800)),
    ] {
        let Some((mut saving, mut showing)) = example(name).zip(example(name)) else { return };
        let saved = saved_by(&desktop, &mut saving);
        assert_eq!((saved.width, saved.height), size);
        let is_colorful =
            |[red, green, blue, _]: &&[u8; 4]| red.abs_diff(*blue).max(red.abs_diff(*green)) > 100;
        assert!(saved.pixels.iter().filter(is_colorful).count() > 3000, "{name} has no plots");

        let window = desktop.open_titled(&mut showing, 1, title);
        assert_shows(&window, &saved);
        if name == "surface" {
            window.act("mousemove 400 400 mousedown 1 mousemove 450 425 mouseup 1");
            wait_for("a turn", || {
                window
                    .title()
                    .ends_with("azimuth = -80°, elevation = 40°")
                    .then_some(())
                    .ok_or(window.title())
            });
        }
        assert!(window.quit_with("Escape").success());
    }
}

#[test]
fn a_window_follows_a_buffer_that_another_thread_writes() {
    let (Some(desktop), Some(mut live)) = (Desktop::start(), example("live_chart")) else { return };
    let window = desktop.open_titled(&mut live, 1, "wave");
    let wave = || {
        let picture = window.screenshot();
        let line = picture.pixels.iter().filter(|&&pixel| pixel == RED).count();
        (line > 500).then_some(picture).ok_or("no wave")
    };
    let first = wait_for("a wave", wave);
    wait_for("it to move", || (wave()? != first).then_some(()).ok_or("still"));
    assert!(window.quit_with("q").success());
}
