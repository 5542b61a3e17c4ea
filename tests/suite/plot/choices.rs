//! Which columns are drawn when none is named, and how their rows are joined.

use super::*;

const HOUR: f64 = 3600.0;

/// How far the x axis reaches, without its margins.
fn span(plotted: &Plotted) -> f64 {
    let [start, end] = plotted.range("x");
    ((end - start) / 1.08).round()
}

#[test]
fn a_note_says_what_is_drawn_and_what_is_left_out() {
    for (table, flags, note) in [
        ("x,a,b\n1,2,3\n2,3,4\n", "", "drew `a`, `b` against `x`"),
        ("n\n5\n7\n", "", "drew `n` against the row's number"),
        ("sky\nblue\ngrey\n", "", "counted `sky`"),
        ("temp,date\n4,2024-01-01\n3,2024-01-02\n", "", "drew `temp` against `date`"),
        ("temp,date\n4,2024-01-01\n3,2024-01-02\n", "--y temp", "drew `temp` against `date`"),
        ("temp,at\n4,23:00\n3,01:00\n", "", "drew `temp` against `at`"),
        ("lap,time\n1,1:12\n2,1:15\n", "", "drew `time` against `lap`"),
        ("who,time\nAl,2:03:59\nBo,2:10:00\n", "", "drew `time` against `who`"),
        (
            "id,site,day,n,why\n1,A,2024-01-01,4,\n2,A,2024-01-02,3,\n",
            "",
            "drew `n` against `day`; left out `id` (row numbers) and `site` (names) and `why` (empty)",
        ),
        (
            "day,sunrise,n\n2024-01-01,8:01,4\n2024-01-02,8:00,3\n",
            "",
            "drew `n` against `day`; left out `sunrise` (times of day)",
        ),
        (
            "x,a,b,c\n1,2,3,4\n2,3,4,5\n",
            "--color c",
            "drew `a` against `x`, with `c` as colour; left out `b` (not asked for with --y)",
        ),
        (",t,y\n0,0.5,1\n1,1.5,2\n", "", "drew `y` against `t`; left out `column 1` (row numbers)"),
        (",t,y\n7,0.5,1\n2,1.5,2\n", "--kind histogram", "counted `t`; left out `column 1` (row"),
        (",y\n0,5\n1,7\n", "", "drew `y` against `column 1`"),
        (",a,b\n2019,5,1\n2020,7,1\n", "", "drew `a`, `b` against `column 1`"),
        (
            ",x,y,z\n0,1,1,5\n1,1,2,6\n2,2,1,7\n3,2,2,8\n",
            "--kind heatmap",
            "drew `y` against `x`, with",
        ),
    ] {
        let notes = plot(table, &format!("--strict {flags}")).notes;
        assert!(notes.starts_with(&format!("note: t.csv: {note}")), "{notes}");
    }
    assert_eq!(plot("x,a,b\n1,2,3\n2,3,4\n", "--x x --y a").notes, "");
}

#[test]
fn a_date_and_the_time_beside_it_are_one_axis() {
    let whole = plot("at,n\n2024-01-31 06:00,1\n2024-01-31 24:00,5\n2024-02-02 03:00,2\n", "");
    assert_eq!(span(&whole), 45.0 * HOUR);
    for (table, flags) in [
        ("Date,Time,n\n2024-01-31,06:00,1\n2024-01-31,24:00,5\n2024-02-02,03:00,2\n", ""),
        ("Date,Time,n\n2024-01-31,06:00,1\n2024-02-01,00:00,5\n2024-02-02,03:00,2\n", "--x Date"),
        ("n;Zeit;Tag\n1;06:00;31.01.2024\n5;00:00;01.02.2024\n2;03:00;02.02.2024\n", ""),
        ("# n\n2024-01-31 06:00 1\n2024-02-01 00:00 5\n2024-02-02 03:00 2\n", ""),
    ] {
        assert_eq!(plot(table, flags).description["x"], whole.description["x"], "{table}");
    }
}

#[test]
fn a_clock_runs_on_past_midnight() {
    for (rows, flags, hours) in [
        ("22:00,1,a\n23:30,2,a\n01:00,3,a\n", "", 3.0),
        ("01:00,1,a\n23:30,2,a\n22:00,3,a\n", "", 3.0),
        ("18:00,1,a\n03:00,2,a\n12:00,3,a\n21:00,3,a\n06:00,3,a\n", "", 36.0),
        ("23:00,1,a\n01:00,2,a\n23:00,3,b\n01:00,4,b\n", "--color set", 2.0),
    ] {
        let plotted = plot(&format!("at,n,set\n{rows}"), flags);
        assert!(span(&plotted) == hours * HOUR && plotted.notes.contains("midnight"), "{rows}");
        assert!(plotted.ticks("x").contains(&"00:00 day 2"), "{:?}", plotted.ticks("x"));
    }
    for (rows, flags) in [
        ("02:00,1,a\n10:00,1,a\n20:00,2,a\n02:00,3,b\n10:00,1,b\n20:00,4,b\n", "--color set"),
        ("20:00,1,a\n02:00,2,a\n09:00,3,a\n04:00,4,a\n", ""),
    ] {
        let plotted = plot(&format!("at,n,set\n{rows}"), flags);
        assert!(span(&plotted) == 18.0 * HOUR && !plotted.notes.contains("midnight"), "{rows}");
    }
}

#[test]
fn a_blank_line_breaks_the_line_of_a_whitespace_table() {
    for gap in [" ", "\t"] {
        for blank in ["\n", "\r\n\r\n", "\n# next\n"] {
            let plotted = plot(&format!("x,y\n4,1\n5,2\n{blank}0,1\n1,3\n").replace(',', gap), "");
            assert_eq!(plotted.series(), [("y", 4, 0)]);
            let [left, right] = &plotted.runs()[..] else { panic!("{:?}", plotted.runs()) };
            assert_in_proportion(
                &[left.left, left.right, right.left, right.right],
                &[0., 1., 4., 5.],
            );
        }
    }
    for unbroken in ["x,y\n0,1\n1,3\n\n4,1\n5,2\n", "x y\n\n0 1\n\n1 3\n\n4 1\n\n5 2\n"] {
        assert_eq!(plot(unbroken, "").runs().len(), 1);
    }
}

#[test]
fn bars_that_others_cover_are_counted_and_not_drawn() {
    let rows: String =
        (0..3000).map(|row| format!("{},{}\n", ["a", "b"][row % 2], row as i32 % 8 - 3)).collect();
    let many = plot(&format!("name,n\n{rows}b,\n"), "");
    assert_eq!(many.series(), [("n", 3000, 1)]);
    assert!(many.picture == plot("name,n\na,-3\nb,-2\na,3\nb,4\n", "").picture);
}
