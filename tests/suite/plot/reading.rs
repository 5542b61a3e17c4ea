//! Numbers, times and headers as instruments and programs write them.

use std::io::Write;

use windrule::table::{ChartOptions, ErrorKind, ReadOptions, Table};

use super::*;

fn table(text: &str) -> Table {
    Table::parse(text.as_bytes()).unwrap()
}

/// The title and values of a column, below `name`, of these cells.
fn column(name: &str, cells: &[&str]) -> (String, Vec<f64>) {
    let rows: String = cells.iter().map(|cell| format!("1;{cell}\n")).collect();
    let read = table(&format!("i;{name}\n{rows}")).column("2").unwrap();
    assert!(!read.is_time() && read.categories().is_none(), "{cells:?}");
    (read.title().into(), read.values().into())
}

fn titles(table: &Table) -> Vec<String> {
    table.names().iter().map(|name| table.column(name).unwrap().title().into()).collect()
}

#[test]
fn fortran_exponents_are_read() {
    let cells = ["1.5D+02", "-2.5d-1", ".5D0", "1D+3", "1.0Q+01", "0.1250-100", "-1.000+101"];
    assert_eq!(column("e", &cells).1, [150.0, -0.25, 0.5, 1e3, 10.0, 0.125e-100, -1e101]);
    let names = table("i,id\n1,3D4\n2,1.5-100\n3,5d6\n").column("id").unwrap();
    assert_eq!(names.categories().unwrap().len(), 3);
}

#[test]
fn durations_are_seconds() {
    for (name, cells, seconds) in [
        ("t", &["1:12.480", "0:59,9", "58.5"][..], &[72.48, 59.9, 58.5][..]),
        ("t", &["3:00:00", "27:00:00", "-0:00:05"], &[10_800.0, 97_200.0, -5.0]),
        ("t", &["59:30", "1:02:11"], &[3570.0, 3731.0]),
        ("t (h:mm)", &["3:00", "27:30"], &[10_800.0, 99_000.0]),
        (
            "t",
            &["1 days 00:00:01.5", "-1 day, 23:59:59", "2-00:00:00"],
            &[86_401.5, -1.0, 172_800.0],
        ),
        ("t", &["45s", "1m30.5s", "1h 2m", "PT1H30M"], &[45.0, 90.5, 3720.0, 5400.0]),
    ] {
        assert_eq!(column(name, cells), ("t (s)".into(), seconds.into()));
    }
    let unclear = plot("n,t\n1,25:30\n2,19:10\n", "--y-range 19:00,26:00");
    assert!(unclear.warnings.contains("`25:30` on line 2 is taken as minutes and seconds"));
    assert_eq!(unclear.range("y"), [1140.0, 1560.0]);
}

#[test]
fn stamps_that_are_one_value_in_f64_stay_apart() {
    for start in ["1700000000000000", "1700000000.000000", "2024-01-31T01:02:03.000000"] {
        let rows = [(1, 0), (2, 1), (3, 0), (4, 1), (9, 0), (10, 1), (11, 0)];
        let rows: String = rows.map(|(at, on)| format!("{start}{at:03},{on}\n")).concat();
        let plotted = plot(&format!("t,on\n{rows}"), "");
        let top = plotted.runs()[0].top;
        let peaks: Vec<_> = plotted.runs_in(|y| y < top + 3.0).iter().map(Run::middle).collect();
        assert_in_proportion(&peaks, &[2.0, 4.0, 10.0]);
        assert!(plotted.notes.contains(&format!("`t` is counted from {start}001")));
        assert!(plot(&format!("t,on\n{rows}"), "--x on --y t").warnings.contains("`t` is rounded"));
    }
    let hour = "t,n\n1700000000000000000,1\n1700003600000000000,2\n";
    assert!(plot(hour, "").notes.contains("--dates unix-ns"));
    assert_eq!(plot(hour, "--dates unix-ns").range("x").map(|at| (at / 1e4).round()), [17e4; 2]);
}

#[test]
fn a_header_gives_each_column_a_name_and_a_unit() {
    for header in [
        "# Time (s)  Energy (J)",
        "#Time (s) Energy (J)",
        "Time (s) Energy (J)",
        "% Time (s), Energy (J)",
        "# Columns: Time (s)\tEnergy (J)",
        "# Time Energy\n# s J",
        "Time Energy\n[s] [J]",
        "# dt = 0.01\n# Time (s) Energy (J)\n# seed: 42",
    ] {
        for gap in [" ", "   "] {
            let table = table(&format!("{header}\n0{gap}1\n1{gap}2\n2{gap}4\n"));
            assert_eq!(titles(&table), ["Time (s)", "Energy (J)"], "{header}");
            assert_eq!(table.column("energy").unwrap().values(), [1.0, 2.0, 4.0], "{header}");
        }
    }
    let words = table("# Total time [s] Heat flow [kJ / mol]\n0 1\n1 2\n");
    assert_eq!(words.names(), ["Total time [s]", "Heat flow [kJ / mol]"]);
    assert_eq!(table("# t (s)\tE (J)\n0\t1\n1\t2\n").names(), ["t (s)", "E (J)"]);
}

#[test]
fn a_remark_is_no_header() {
    for remark in [
        "# dt = 0.01",
        "dt = 0.01",
        "% dt=0.01 N=3 k=1",
        "# seed: 4 runs",
        "# Run 7 done",
        "# My run",
    ] {
        let table = table(&format!("{remark}\n0 1 5\n1 2 6\n2 4 7\n"));
        assert_eq!((titles(&table).concat(), table.len()), (String::new(), 3), "{remark}");
        assert!(table.take_warnings()[1].to_string().contains("line 1: left out"));
    }
    assert_eq!(table("# x T=300 T=400\n0 1 5\n1 2 6\n").names(), ["x", "T=300", "T=400"]);
}

#[test]
fn a_row_of_units_does_not_replace_the_names() {
    for (header, expected) in [
        ("x-axis,1,2\nsecond,Volt,Volt", ["x-axis (second)", "1 (Volt)", "2 (Volt)"]),
        (",low,high\nms,°C,°C", ["", "low (°C)", "high (°C)"]),
        ("n,load,heat\nRecord,Volts,Deg C", ["n (Record)", "load (Volts)", "heat (Deg C)"]),
        ("a,b,c\n-,,-", ["a", "b", "c"]),
    ] {
        let table = table(&format!("{header}\n0.5,1,5\n1.5,2,6\n2.5,4,7\n"));
        assert_eq!((titles(&table), table.len()), (expected.map(String::from).into(), 3));
        assert_eq!(table.take_warnings(), []);
    }
}

#[test]
fn names_with_numbers_in_them_are_one_column() {
    for (text, rows) in [
        ("Product Name\niPhone 11\niPhone 12\niPhone 11\n", 3),
        ("Phone model\niPhone 12\nPixel 7\n", 2),
        ("# From: a shop\nModel\niPhone 12\nPixel 7\n", 2),
        ("model name\niPhone 12 Pro\nPixel 7\nGalaxy S21\nNokia 3310\n", 4),
        ("language\nPython 3.12\nRust 1.95\n", 2),
        ("Room 101\nRoom 102\nRoom 103\n", 3),
    ] {
        let table = table(text);
        assert_eq!((table.names().len(), table.len()), (1, rows), "{text}");
    }
    for text in ["town rain\nOslo 2\nRome 4\n", "set n\nA 1.5\nA 2.5\n", "set  n\nA    1\nA    2\n"]
    {
        assert_eq!(table(text).names().len(), 2, "{text}");
    }
    let options = ReadOptions::new().with_chart(&ChartOptions::new().with_y("n"));
    assert_eq!(Table::parse_with(b"set n\nA 1\nA 2\n", &options).unwrap().names(), ["set", "n"]);
}

#[test]
fn a_fault_of_many_columns_is_one_warning() {
    let row = |cell: &str| format!("1{}\n", format!(",{cell}").repeat(60));
    let names: String = (0..60).map(|at| format!(",c{at}")).collect();
    let table = format!("x{names}\n{}{}{}", row("1"), row("odd"), row("2").repeat(4));
    let warnings = plot(&table, "--no-legend").warnings;
    let [odd, skipped] = warnings.lines().collect::<Vec<_>>()[..] else { panic!("{warnings}") };
    assert!(odd.contains("`c0`: `odd` on line 3") && odd.ends_with("`c40` and 19 more"), "{odd}");
    assert!(skipped.contains("line 3: skipped where one of `c0`, `c1`,"), "{skipped}");
}

#[test]
fn a_table_may_be_gzipped() {
    let packed = |text: &str| {
        let mut encoder = flate2::write::GzEncoder::new(Vec::new(), Default::default());
        encoder.write_all(text.as_bytes()).unwrap();
        encoder.finish().unwrap()
    };
    let bytes = [packed("a,b\n1,2\n"), packed("3,4\n")].concat();
    assert_eq!(Table::parse(&bytes).unwrap().column("b").unwrap().values(), [2.0, 4.0]);
    assert_eq!(Table::parse(&bytes[..bytes.len() - 1]).unwrap_err().kind(), ErrorKind::Malformed);
    let endless = packed(&"\n".repeat(1 << 20)).repeat(513);
    let error = Table::parse(&endless).unwrap_err().to_string();
    assert!(error.contains("decompressed, it is over the limit of 512 MiB"), "{error}");
}
