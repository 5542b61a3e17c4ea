//! Ordinary tables that are easy to draw wrongly.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::*;

/// Runs the same job on each back end that draws charts.
fn everywhere(table: &str, flags: &str) -> impl Iterator<Item = Plotted> {
    backends().map(move |backend| plot_on(backend, table, flags))
}

fn backends() -> impl Iterator<Item = &'static str> {
    let mut names: Vec<_> = devices().map(|device| device.info().backend.name()).collect();
    names.dedup();
    names.into_iter().filter(|name| ["cpu", "wgpu"].contains(name))
}

fn assert_distinct(ticks: &[&str]) {
    let distinct: std::collections::HashSet<_> = ticks.iter().collect();
    assert!(ticks.len() >= 2 && distinct.len() == ticks.len(), "{ticks:?}");
}

#[test]
fn a_line_breaks_at_missing_values_and_a_lone_point_is_a_dot() {
    let table = "t,level\n0,12\n1,15\n2,\n3,11\n4,-inf\n5,NaN\n6,13\n7,10\n8,14\n";
    for plotted in everywhere(table, "--kind line") {
        assert_eq!(plotted.series(), [("level", 6, 3)]);
        assert!(plotted.warnings.contains("lines 4, 6, 7: skipped where `level`"));
        let [low, high] = plotted.range("y");
        assert!((9.4..=10.0).contains(&low) && (15.0..15.6).contains(&high));
        let [first, dot, last] = &plotted.runs()[..] else { panic!("{:?}", plotted.runs()) };
        let places = [first.left, first.right, dot.middle(), last.left, last.right];
        assert_in_proportion(&places, &[0.0, 1.0, 3.0, 6.0, 8.0]);
        assert!(dot.right - dot.left < 9.0 && dot.bottom - dot.top < 9.0);
    }
}

#[test]
fn a_constant_is_a_level_line_inside_a_range() {
    let plotted = plot("t,level\n0.001,-7\n0.002,-7\n0.003,-7\n", "--kind line");
    let [low, high] = plotted.range("y");
    assert!(low < -7.0 && -7.0 < high);
    ["x", "y"].iter().for_each(|axis| assert_distinct(&plotted.ticks(axis)));
    assert!(
        matches!(&plotted.runs()[..], [run] if run.bottom - run.top < 4.0 && run.right - run.left > 200.0)
    );
}

#[test]
fn a_header_alone_gives_empty_axes_and_a_warning() {
    for kind in ["scatter", "line", "bar", "histogram", "field", "heatmap", "density"] {
        let plotted = plot("a,b,c,d\n", &format!("--kind {kind} --no-legend"));
        assert!(plotted.warnings.contains("no rows") && plotted.runs().is_empty());
        assert!(plotted.series().iter().all(|&(_, points, skipped)| points + skipped == 0));
        assert_distinct(&plotted.ticks("x"));
    }
}

#[test]
fn times_that_are_one_value_in_f32_stay_evenly_spaced() {
    let rows: String =
        (0..13).map(|step| format!("{},{}\n", 1_900_000_000 + step, step % 2)).collect();
    for flags in ["--kind line", "--kind line --dates unix"] {
        for plotted in everywhere(&format!("t,on\n{rows}"), flags) {
            let top = plotted.runs()[0].top;
            let peaks: Vec<_> =
                plotted.runs_in(|y| y < top + 9.0).iter().map(Run::middle).collect();
            assert_in_proportion(&peaks, &[1.0, 3.0, 5.0, 7.0, 9.0, 11.0]);
            assert_distinct(&plotted.ticks("x"));
        }
    }
}

#[test]
fn a_line_is_clipped_and_not_clamped() {
    // It crosses 5 at x = 1, 3, 4 and 8.
    let table = "x,y\n0,0\n2,10\n4,0\n6,1e13\n8,1\n9,1\n";
    for plotted in everywhere(table, "--kind line --y-range 0,5") {
        assert_eq!((plotted.range("y"), plotted.series()), ([0.0, 5.0], vec![("y", 6, 0)]));
        let runs = plotted.runs();
        let exits = plotted.runs_in(|y| y < runs[0].top + 2.0);
        assert!(exits.iter().all(|exit| exit.right - exit.left < 5.0));
        let places: Vec<_> = exits.iter().map(Run::middle).collect();
        assert_in_proportion(&places, &[1.0, 3.0, 4.0, 8.0]);
    }
    let solid = plot(table, "--y-range 0,5").picture;
    for dashed in everywhere(table, "--y-range 0,5 --dashes 6,6") {
        let is_red = |&(x, y): &(u32, u32)| dashed.is_red(x, y);
        let red: Vec<_> = solid.positions().filter(is_red).collect();
        assert!(red.iter().all(|&(x, y)| solid.at(x, y) != WHITE));
        let whole = solid.pixels.iter().filter(|[red, green, ..]| red.saturating_sub(*green) > 100);
        assert!((0.4..0.8).contains(&(red.len() as f64 / whole.count() as f64)));
    }
}

#[test]
fn bars_on_a_log_axis_rise_from_its_floor_and_zero_has_none() {
    for plotted in everywhere("bin,n\n1,2\n2,0\n3,20\n4,2000\n", "--kind bar --log-y") {
        let bars = plotted.runs();
        assert_in_proportion(&bars.iter().map(Run::middle).collect::<Vec<_>>(), &[1.0, 3.0, 4.0]);
        assert_in_proportion(&bars.iter().map(|bar| bar.top).collect::<Vec<_>>(), &[0.0, 1.0, 3.0]);
        assert!(bars.iter().all(|bar| bar.bottom == bars[0].bottom && bar.bottom > bar.top + 4.0));
    }
}

#[test]
fn an_unnamed_first_column_is_x() {
    let plotted = plot(";left;right\n10;0,5;7\n20;1,5;6\n", "--kind line");
    assert_eq!(plotted.series(), [("left", 2, 0), ("right", 2, 0)]);
    assert!(plotted.range("x")[0] > 9.0 && plotted.range("y")[0] <= 0.5);
    assert_eq!(plotted.warnings, "");
}

#[test]
fn a_zero_vector_is_a_dot() {
    let table = "x,y,u,v,set\n0,0,3,0,a\n1,0,0,0,a\n2,0,-3,0,a\n";
    for flags in ["--kind field", "--kind field --normalize"] {
        for plotted in
            everywhere(table, &format!("{flags} --marker-size 40 --color set --no-legend"))
        {
            let [right, dot, left] = &plotted.runs()[..] else { panic!("{:?}", plotted.runs()) };
            assert!(
                dot.right - dot.left < 8.0 && (right.top, right.bottom) == (left.top, left.bottom)
            );
            assert!(
                [right, left]
                    .iter()
                    .all(|arrow| arrow.right - arrow.left > 1.5 * (arrow.bottom - arrow.top))
            );
        }
    }
}

#[test]
fn a_table_as_a_spreadsheet_saves_it_gives_the_same_picture() {
    let clean = "day,rain,sky\n2024-01-30,1200.5,grey\n2024-01-31,,blue\n2024-02-01,-3.25,grey\n";
    let saved = "\u{feff}Rain report;;\r\n;;\r\n\"day\";\"rain\";\"sky\"\r\n30/01/2024;1.200,5;grey\r\n\
                 31/01/2024;#N/A; blue\r\n;;\r\n01/02/2024;(3,25);grey\r\nTotal;1.197,25;\r\n";
    let [clean, saved] = [clean, saved].map(|table| plot(table, "--color sky"));
    assert!(clean.picture == saved.picture && clean.description == saved.description);
    assert_eq!(saved.warnings.lines().count(), 3, "{}", saved.warnings);
}

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn any_table_is_drawn_alike_everywhere_or_refused(
        rows in vec(prop::array::uniform4(select(&[
            "0", "0", "1", "1", "-1", "2.5", "", "nan", "inf", "1e-320", "1e30", "1e308", "-1e308",
        ])), 0..5),
        kind in select(&["line", "scatter --size c", "bar", "histogram", "field", "heatmap", "density"]),
        scales in select(&["", "--log-x --log-y", "--y-range 0,1", "--equal-scales"]),
    ) {
        let desk = Desk::new();
        let rows: String = rows.iter().map(|row| row.join(",") + "\n").collect();
        desk.write("t.csv", format!("a,b,c,d\n{rows}"));
        let outcome = |backend| {
            let page = "-o t.png --describe --width 300 --height 200";
            let arguments = format!("plot t.csv {page} --kind {kind} {scales} --backend {backend}");
            let output = desk.command(&arguments).output().unwrap();
            (output.status.code(), String::from_utf8(output.stdout).unwrap())
        };
        let outcomes: Vec<_> = backends().map(outcome).collect();
        prop_assert!(matches!(outcomes[0].0, Some(0 | 1)));
        prop_assert!(outcomes.iter().all(|outcome| *outcome == outcomes[0]), "{outcomes:?}");
    }
}
