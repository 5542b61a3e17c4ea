//! The kinds and flags of a paper's figures: panels, stacks, errors, boxes and pies.

use super::*;

const SALES: &str =
    "year,shop,sold,off\n1,east,3,1\n2,east,5,2\n3,east,4,1\n1,west,1,1\n3,west,6,1\n";

#[test]
fn each_facet_gets_a_panel_on_the_same_axes() {
    let plotted = plot(SALES, "--y sold --facet shop");
    assert_eq!(plotted.series(), [("sold", 3, 0), ("sold", 2, 0)]);
    assert_eq!(plotted.description["series"][1]["facet"], "west");
    let [east, west] = &plotted.runs()[..] else { panic!("{:?}", plotted.runs()) };
    assert_in_proportion(&[west.bottom, east.bottom, east.top, west.top], &[1.0, 3.0, 5.0, 6.0]);

    let by_number =
        plot("n,x,y\n10,1,1\n9,1,2\n,1,3\n", "--facet n --kind heatmap --y y --color y");
    let titles = [0, 1, 2].map(|at| &by_number.description["series"][at]["facet"]);
    assert_eq!(titles, ["n = 9", "n = 10", "no n"]);
    let many: String = (0..65).map(|row| format!("{row},1,1\n")).collect();
    assert_fails(&format!("n,x,y\n{many}"), "--facet n", 1, "--facet: `n` has over 64");
}

#[test]
fn the_histograms_of_all_panels_have_the_same_bins() {
    let table = "n,set\n0.5,a\n9.5,a\n4.1,b\n4.2,b\n";
    let plotted = plot(table, "--kind histogram --x n --facet set");
    let widths: Vec<_> = plotted.runs().iter().map(|run| run.right - run.left).collect();
    assert_eq!(plotted.range("x"), [0.0, 10.0]);
    assert!(plotted.series() == [("n", 2, 0); 2] && widths[widths.len() - 1] > 50.0, "{widths:?}");
}

#[test]
fn a_name_has_one_colour_in_all_panels() {
    let table = "x,y,who,set\n0,0,a,1\n1,1,a,1\n0,1,b,1\n1,0,b,1\n0,1,b,2\n1,0,b,2\n";
    let plotted = plot(table, "--color who --facet set --no-legend");
    assert_eq!(plotted.series(), [("a", 2, 0), ("b", 2, 0), ("a", 0, 0), ("b", 2, 0)]);
    assert!(plotted.runs().iter().all(|run| run.right < 220.0));
}

#[test]
fn a_stack_of_groups_is_that_of_columns() {
    for kind in ["bar", "area"] {
        let flags = format!("--stack --kind {kind} --y-title n");
        let long = plot(SALES, &format!("{flags} --y sold --color shop"));
        let wide = plot("year,east,west\n1,3,1\n2,5,0\n3,4,6\n", &flags);
        assert!(long.picture == wide.picture && (10.0..11.0).contains(&long.range("y")[1]));
        assert_eq!(long.series(), [("east", 3, 0), ("west", 2, 0)]);
    }
    let summed = plot(SALES, "--x shop --y sold --stack");
    assert!(summed.notes.contains("added up") && (12.0..13.0).contains(&summed.range("y")[1]));
}

#[test]
fn error_bars_reach_as_far_as_their_column_says() {
    let plotted = plot("x,y,e\n0,5,1\n1,5,4\n2,5,2\n", "--y-error e --kind scatter");
    assert_eq!(plotted.series(), [("y", 3, 0)]);
    let [a, b, c] = &plotted.runs()[..] else { panic!("{:?}", plotted.runs()) };
    assert_in_proportion(&[a.top, c.top, b.top], &[6.0, 7.0, 9.0]);
}

#[test]
fn a_second_axis_has_its_own_scale() {
    let plotted = plot("x,a,b\n0,1,1000\n1,2,3000\n", "--y2 b --y2-range 0,4000");
    assert_eq!(plotted.series(), [("a", 2, 0), ("b", 2, 0)]);
    assert!(plotted.range("y")[1] < 3.0 && plotted.range("y2") == [0.0, 4000.0]);
}

#[test]
fn axes_make_room_for_reference_lines() {
    let plotted = plot("day,n\n2024-01-01,1\n2024-01-02,2\n", "--hline -5 --vline 2024-02-01");
    assert!(plotted.range("y")[0] <= -5.0 && plotted.range("x")[1] >= 1_706_745_600.0);
    let bars = "town,n\nOslo,1\nRome,2\n";
    assert!(plot(bars, "--vline Rome").picture == plot(bars, "--vline 1").picture);
    assert_fails(bars, "--vline Lima", 1, "--vline: `Lima`");
}

#[test]
fn boxes_stand_for_each_name_or_each_column() {
    let rows = [(1, 11), (2, 12), (3, 13), (4, 14), (9, 15)];
    let long: String = rows.map(|(a, b)| format!("a,{a}\nb,{b}\n")).concat();
    let wide: String = rows.map(|(a, b)| format!("{a},{b}\n")).concat();
    let tables = [format!("set,n\n{long}"), format!("a,b\n{wide}")];
    let [long, wide] = tables.map(|table| plot(&table, "--kind box --x-title x --y-title y"));
    assert!(long.picture == wide.picture && long.runs().len() == 2);
    assert_eq!((long.ticks("x"), long.series()), (vec!["a", "b"], vec![("n", 10, 0)]));
}

#[test]
fn a_pie_has_a_slice_for_each_name() {
    let flags = "--kind pie --no-legend";
    let counted = plot("fruit\nfig\nfig\nlime\nfig\n", flags);
    let summed = plot("n,fruit\n1,fig\n1,lime\n2,fig\n", flags);
    assert!(counted.picture == summed.picture && summed.series() == [("n", 3, 0)]);
    let count = |color| summed.picture.pixels.iter().filter(|&&pixel| pixel == color).count();
    let ratio = count([255, 0, 0, 255]) as f64 / count([0, 0, 255, 255]) as f64;
    assert!((2.8..3.3).contains(&ratio), "{ratio}");
}

#[test]
fn series_take_dashes_and_markers_in_turn() {
    let table = "x,a,b\n0,1,5\n1,1,5\n";
    let runs = |flags: &str| plot(table, &format!("--no-legend {flags}")).runs().len();
    assert!(runs("--dashes solid/6,6") == 1 && runs("--dashes 6,6/solid") > 10);
    assert!(plot(table, "--dashes 9 --dashes 3").picture == plot(table, "--dashes 9,3").picture);
    let [same, apart] = ["circle,circle", "circle,star"]
        .map(|markers| plot(SALES, &format!("--kind scatter --color shop --marker {markers}")));
    assert!(same.picture != apart.picture && apart.series().len() == 2);
}

#[test]
fn empty_lone_and_constant_rows_are_drawn_or_refused() {
    let kinds =
        ["area", "area --stack", "box", "pie", "bar --y-error c", "line --y2 c", "line --facet c"];
    for (kind, rows) in
        kinds.iter().flat_map(|kind| ["", "1,1,1\n", "1,,2\n1,0,\n"].map(|it| (kind, it)))
    {
        let desk = Desk::new();
        desk.write("t.csv", format!("a,b,c\n{rows}"));
        let arguments = format!("plot t.csv -o t.svg --backend cpu --kind {kind}");
        let code = desk.command(&arguments).output().unwrap().status.code();
        assert!(matches!(code, Some(0 | 1)), "{kind} of {rows:?}: {code:?}");
    }
    for flags in [
        "--kind pie --color shop",
        "--kind line --stack",
        "--stack --y-error off",
        "--y2 off --facet shop",
    ] {
        assert_fails(SALES, flags, 2, "error");
    }
}
