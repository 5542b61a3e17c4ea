//! `windrule plot`.

mod arrays;
mod awkward;
mod choices;
mod figures;
mod flags;
mod reading;
mod space;

use serde_json::Value;

use crate::cli::{Desk, decode};
use crate::support::*;

/// What one run of the command made.
struct Plotted {
    picture: Picture,
    description: Value,
    /// The lines of standard error, without and with `note:`.
    warnings: String,
    notes: String,
}

/// Draws the first series in pure red, on the CPU back end.
#[track_caller]
fn plot(table: &str, flags: &str) -> Plotted {
    plot_on("cpu", table, flags)
}

#[track_caller]
fn plot_on(backend: &str, table: &str, flags: &str) -> Plotted {
    let desk = Desk::new();
    desk.write("t.csv", table);
    let page = "--width 400 --height 300 --palette red --palette blue";
    let arguments = format!("plot t.csv -o t.png --describe {page} --backend {backend} {flags}");
    let output = desk.expect(&arguments, 0, "");
    let errors = String::from_utf8(output.stderr).unwrap();
    let (notes, warnings) =
        errors.split_inclusive('\n').partition(|line| line.starts_with("note:"));
    Plotted {
        picture: decode(&desk.read("t.png")),
        description: serde_json::from_slice(&output.stdout).unwrap(),
        warnings,
        notes,
    }
}

#[track_caller]
fn assert_fails(table: &str, flags: &str, code: i32, message: &str) {
    let desk = Desk::new();
    desk.write("t.csv", table);
    desk.write("t.png", "precious");
    desk.expect(&format!("plot t.csv -o t.png --backend cpu {flags}"), code, message);
    assert_eq!(desk.read("t.png"), b"precious");
}

/// A stretch of columns that all hold red, and the rows that the red spans there.
#[derive(Debug)]
struct Run {
    left: f64,
    right: f64,
    top: f64,
    bottom: f64,
}

impl Run {
    fn middle(&self) -> f64 {
        self.left.midpoint(self.right)
    }
}

impl Plotted {
    /// The name, points and skipped rows of each series.
    fn series(&self) -> Vec<(&str, u64, u64)> {
        let all = self.description["series"].as_array().unwrap().iter();
        let count = |series: &Value, key| series[key].as_u64().unwrap();
        all.map(|it| (it["name"].as_str().unwrap(), count(it, "points"), count(it, "skipped")))
            .collect()
    }

    fn range(&self, axis: &str) -> [f64; 2] {
        ["min", "max"].map(|end| self.description[axis][end].as_f64().unwrap())
    }

    fn ticks(&self, axis: &str) -> Vec<&str> {
        let ticks = self.description[axis]["ticks"].as_array().unwrap();
        ticks.iter().map(|tick| tick.as_str().unwrap()).collect()
    }

    fn is_red(&self, x: u32, y: u32) -> bool {
        let [red, green, _, _] = self.picture.at(x, y);
        red.saturating_sub(green) > 100
    }

    /// From left to right, in the rows that `is_wanted`.
    fn runs_in(&self, is_wanted: impl Fn(f64) -> bool) -> Vec<Run> {
        let mut runs: Vec<Run> = Vec::new();
        for x in 0..self.picture.width {
            let rows =
                (0..self.picture.height).filter(|&y| is_wanted(y.into()) && self.is_red(x, y));
            let (x, rows) = (f64::from(x), rows.map(f64::from).collect::<Vec<_>>());
            let (Some(&top), Some(&last)) = (rows.first(), rows.last()) else { continue };
            let (right, bottom) = (x + 1.0, last + 1.0);
            match runs.last_mut().filter(|run| run.right == x) {
                Some(run) => {
                    (run.right, run.top, run.bottom) =
                        (right, top.min(run.top), bottom.max(run.bottom));
                }
                None => runs.push(Run { left: x, right, top, bottom }),
            }
        }
        runs
    }

    fn runs(&self) -> Vec<Run> {
        self.runs_in(|_| true)
    }
}

/// Asserts that `places`, in pixels, lie as `values` would along one axis.
#[track_caller]
fn assert_in_proportion(places: &[f64], values: &[f64]) {
    // Half a line's width, and a pixel for rounding.
    const PIXELS: f64 = 2.5;
    assert_eq!(places.len(), values.len(), "{places:?}");
    let last = values.len() - 1;
    let scale = (places[last] - places[0]) / (values[last] - values[0]);
    let is_near = |(place, value): (&f64, &f64)| {
        (places[0] + (value - values[0]) * scale - place).abs() <= PIXELS
    };
    assert!(places.iter().zip(values).all(is_near), "{places:?} do not lie as {values:?}");
}
