//! What the flags choose, and what is chosen without them.

use super::*;

const TOWNS: &str = "town,land,area,people\nOslo,NO,450,0.7\nBergen,NO,460,0.3\nRome,IT,1280,2.8\n";
const DAYS: &str = "day,low,high\n2023-12-30,1,5\n2023-12-31,2,7\n2024-01-01,0,4\n";

#[test]
fn the_kind_follows_from_the_columns() {
    let sales = "year,shop,sold\n1,east,3\n1,west,4\n2,east,5\n2,west,1\n";
    for (table, flags, kind) in [
        (DAYS, "", "line"),
        (DAYS, "--x low --y high", "scatter"),
        (DAYS, "--y high --color low", "scatter"),
        (DAYS, "--x high --bins 3", "histogram"),
        (sales, "--color shop", "line"),
        (TOWNS, "--y people", "bar"),
        (TOWNS, "--x area --y people --size people", "scatter"),
        (DAYS, "--x low --y high --u low --v high", "field"),
    ] {
        let told = plot(table, &format!("{flags} --kind {kind}"));
        assert!(plot(table, flags).picture == told.picture, "{flags}");
    }
    assert_eq!(plot(sales, "--color shop").series(), [("east", 2, 0), ("west", 2, 0)]);
}

#[test]
fn the_first_column_is_x_and_the_other_numbers_are_y() {
    assert_eq!(plot(DAYS, "").series(), [("low", 3, 0), ("high", 3, 0)]);
    assert_eq!(plot(TOWNS, "--y PEOPLE").ticks("x"), ["Oslo", "Bergen", "Rome"]);
    assert_eq!(plot(TOWNS, "--kind scatter").series(), [("people", 3, 0)]);
    let alone = plot("depth\n50\n70\n60\n", "");
    assert!(alone.series() == [("depth", 3, 0)] && alone.range("x")[1] < 4.0);
    assert_eq!(plot("1 50\n2 70\n", "--y 2").series(), [("column 2", 2, 0)]);
}

#[test]
fn years_and_times_of_day_get_no_other_labels() {
    assert_eq!(plot("year,n\n2019,3\n2020,4\n2021,2\n", "").ticks("x"), ["2019", "2020", "2021"]);
    assert_eq!(
        plot("at,n\n00:00,3\n23:59,4\n", "").ticks("x"),
        ["00:00", "06:00", "12:00", "18:00", "24:00"]
    );
}

#[test]
fn bars_stand_on_the_axis_however_short_one_is() {
    assert_eq!(plot("n\n1\n900\n", "--kind bar").range("y")[0], 0.0);
}

#[test]
fn a_column_that_is_half_numbers_is_not_passed_over_in_silence() {
    let table = "day,sold,lost\n1,1.2k,5\n2,950,6\n3,3k,7\n4,800,8\n";
    assert!(
        plot(table, "").warnings.contains("`sold` is not drawn, since it has `1.2k` on line 2")
    );
    assert!(plot(table, "--x sold --y lost").warnings.contains("`sold` is taken as names"));
    assert_eq!(plot(table, "--text sold").warnings, "");
}

#[test]
fn a_table_from_markdown_is_read() {
    let marked = plot("| a | b |\n|:--|---:|\n| 1 | 2 |\n| 3 | 4 |\n", "");
    assert!(marked.picture == plot("a,b\n1,2\n3,4\n", "").picture && marked.warnings.is_empty());
}

#[test]
fn names_are_counted() {
    let plotted = plot(TOWNS, "--kind histogram --x land");
    let [two, one] = &plotted.runs()[..] else { panic!() };
    assert_in_proportion(&[one.bottom, one.top, two.top], &[0.0, 1.0, 2.0]);
    assert_eq!(plotted.ticks("x"), ["NO", "IT"]);
}

#[test]
fn size_is_area() {
    let table = "x,y,n\n0,0,1\n1,0,4\n2,0,-1\n3,0,1e-9\n";
    let plotted = plot(table, "--size n --marker-size 60 --no-legend --x-range -1,4");
    let widths: Vec<_> = plotted.runs().iter().map(|run| run.right - run.left).collect();
    assert_in_proportion(&[0.0, widths[0], widths[1]], &[0.0, 30.0, 60.0]);
    assert_eq!(plotted.series(), [("y", 3, 1)]);
    assert!((2.0..=4.0).contains(&widths[2]));
    assert!(plotted.warnings.contains("line 4: skipped where `n` is not above zero"));
}

#[test]
fn a_matrix_and_a_row_for_each_cell_give_the_same_heat_map() {
    let flags = "--kind heatmap --header 1 --x-title x --y-title y --color-title z";
    let matrix = plot("at,10,20,40\nam,1,2,3\npm,4,,6\n", flags);
    let cells = plot("x,y,z\n40,am,3\n10,am,1\n20,am,2\n10,pm,4\n40,pm,6\n", flags);
    assert!(matrix.picture == cells.picture);
    assert_eq!((cells.series(), cells.range("x")), (vec![("z", 5, 1)], [5.0, 50.0]));
    assert_fails("x,y,z\n1,1,1\n1,2,1\n1,1,2\n", "--kind heatmap", 1, "lines 2 and 4");
}

#[test]
fn the_cells_of_a_heat_map_on_a_log_axis_are_equally_wide() {
    let table = "x,y,z\n0.01,1,1\n1,1,2\n0.01,2,3\n1,2,4\n";
    let [start, end] = plot(table, "--kind heatmap --log-x").range("x");
    assert!((start / 1e-3 - 1.0).abs() < 1e-9 && (end / 10.0 - 1.0).abs() < 1e-9, "{start} {end}");
}

#[test]
fn what_a_chart_leaves_out_is_a_warning() {
    let rows: String = (0..300).map(|row| format!("town{row},1\n")).collect();
    assert_fails(&format!("town,n\n{rows}"), "--strict --width 300", 1, "of its 300 names");
}

#[test]
fn ranges_take_numbers_dates_and_open_ends() {
    const NEW_YEAR: f64 = 1_704_067_200.0;
    let plotted = plot(DAYS, "--x-range 2023-12-31,2024 --y-range -2.5,");
    assert_eq!(plotted.range("x"), [NEW_YEAR - 86_400.0, NEW_YEAR]);
    assert!(plotted.range("y")[0] == -2.5 && plotted.range("y")[1] >= 7.0);
    let reversed = plot(DAYS, "--y-range 0,8 --reverse-y").picture;
    assert!(reversed == plot(DAYS, "--y-range 8,0").picture);
    assert!(reversed != plot(DAYS, "--y-range 0,8").picture);
}

#[test]
fn each_flag_for_the_look_shows() {
    let base = "--kind line --y high --color low";
    let plain = plot(DAYS, base).picture;
    for flag in [
        "--title T",
        "--x-title T",
        "--y-title T",
        "--color-title T",
        "--theme dark",
        "--background ivory",
        "--color-map magma",
        "--color-range 0,9",
        "--marker star",
        "--marker-size 20",
        "--line-width 5",
        "--dashes 4,4",
        "--opacity 0.3",
        "--reverse-x",
        "--log-y",
        "--no-grid",
        "--font-size 9",
    ] {
        assert!(plot(DAYS, &format!("{base} {flag}")).picture != plain, "{flag}");
    }
    assert_eq!(plot(DAYS, "--scale 2").picture.width, 800);
}

#[test]
fn svg_goes_to_a_pipe_with_its_text_escaped() {
    let desk = Desk::new();
    desk.write("t.csv", "a<b,R&D\n1,2\n2,3\n");
    let mut command = desk.command("plot - -o - --format svg --backend cpu");
    let output = command.stdin(std::fs::File::open(desk.path().join("t.csv")).unwrap()).output();
    let svg = String::from_utf8(output.unwrap().stdout).unwrap();
    assert!(svg.contains("a&lt;b") && svg.contains("R&amp;D"));
    assert_eq!(windrule::svg::Drawing::parse(svg.as_bytes()).unwrap().size().width, 960.0);
}

#[test]
fn failures_name_their_cause() {
    for (table, flags, message) in [
        (TOWNS, "--y size", "the columns are `town`, `land`, `area`, `people`"),
        (TOWNS, "--x area --y land", "`NO` on line 2"),
        (TOWNS, "--y area --log-x", "`town` has none"),
        (TOWNS, "--kind field", "no column of numbers is left for --u"),
        (DAYS, "--y day --y low", "only one holds dates"),
        (DAYS, "--x-range 1/2/2024,", "ambiguous"),
        (DAYS, "--log-y --y-range 0,9", "above zero"),
        ("d,n\n03/04/2020,1\n", "", "--dates dmy"),
        ("d;n\n1;1,234\n", "", "--decimal comma"),
        ("x,y\n1,2\n2,\n", "--strict", "--strict"),
        ("", "", "empty"),
    ] {
        assert_fails(table, flags, 1, message);
    }
    for flags in
        ["--x-range 5", "--bins 0", "--kind bar --size low", "--kind line --u low", "--format svg"]
    {
        assert_fails(DAYS, flags, 2, "error");
    }
}
