use proptest::prelude::*;

use super::cell::Kind;
use super::*;

const DAY: f64 = 86_400.0;
/// 31 January 2024.
const JANUARY_31: f64 = 19_753.0 * DAY;

fn table(text: &str) -> Table {
    Table::parse(text.as_bytes()).unwrap()
}

fn flag(name: &str) -> String {
    format!("--{name}")
}

fn warnings(table: &Table) -> Vec<String> {
    table.take_warnings().iter().map(|warning| warning.message(flag)).collect()
}

/// The values of the last column.
fn values_with(text: &str, options: &ReadOptions) -> Result<Vec<f64>, String> {
    let read = || {
        let table = Table::parse_with(text.as_bytes(), options)?;
        table.positions(table.width() - 1)
    };
    read().map(|column| column.values).map_err(|error| error.message(flag))
}

fn values(text: &str) -> Result<Vec<f64>, String> {
    values_with(text, &ReadOptions::default())
}

#[track_caller]
fn assert_refused(text: &str, parts: &[&str]) {
    let message = values(text).unwrap_err();
    assert!(parts.iter().all(|part| message.contains(part)), "{message}");
}

#[test]
fn every_way_of_saving_gives_the_same_table() {
    let clean = "day,town,rain\n1,Oslo,1.5\n2,Rome,1200.25\n3,Lima,-3\n";
    let quiet = [
        clean.into(),
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        clean.replace('\n', "\r"),
        clean.trim_end().replace(',', "\t"),
        clean.replace(',', " | "),
        clean.replace(',', "   "),
        clean.replace(',', ";").replace('.', ","),
        clean.replace(',', ";").replace("1200.25", "1.200,25").replace("1.5", "1,5"),
        clean.replace("1200.25", "\"1,200.25\""),
        clean.replace("1200", "1\u{202f}200").replace("-3", "−3"),
        clean.replace("-3", "(3)").replace("1.5", "１．５"),
        clean.replace('\n', ",\n\n,,,\n  \n"),
        format!("\"{}", clean.replace(',', "\", \"").replace('\n', "\"\n\"")) + "\"",
        format!("sep=,\n{clean}"),
        format!("# {clean}"),
        format!("# {}", clean.replace(',', " ")),
    ];
    let told = [
        (format!("Rain, by town,,\n,,\n{clean}"), "line 1: left out above"),
        (format!("# From: a gauge\n# Height,12\n{clean}"), "lines 1 to 2: left out above"),
        (format!("Where,,Measured\n{clean}"), "line 1: left out above"),
        (format!("```csv\n{clean}```\n"), "line 6: left out as a remark"),
        (format!("{clean}Total,,1198.75\nSource: us,,\n"), "line 5: left out as a total"),
        (clean.replace("2,Rome", "day,town,rain\n2,Rome"), "line 3: left out as a remark"),
    ];
    for (text, warning) in quiet.map(|text| (text, "")).into_iter().chain(told) {
        let table = table(&text);
        assert_eq!(table.listing(), "`day`, `town`, `rain`", "{text}");
        assert_eq!(table.values(0).unwrap().values, [1.0, 2.0, 3.0], "{text}");
        assert_eq!(table.labels(1, 3).unwrap().names, ["Oslo", "Rome", "Lima"], "{text}");
        assert_eq!(table.values(2).unwrap().values, [1.5, 1200.25, -3.0], "{text}");
        let warnings = warnings(&table).join("\n");
        assert!(
            warnings.contains(warning) && warnings.is_empty() == warning.is_empty(),
            "{warnings}"
        );
    }
}

#[test]
fn an_encoding_comes_from_the_mark_or_the_flag() {
    let utf16: Vec<_> = "\u{feff}é\tb\n1\t2\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let mut options = ReadOptions::default();
    assert_eq!(Table::parse_with(&utf16, &options).unwrap().listing(), "`é`, `b`");
    for bytes in [&b"\xe9,b\n1,2\n"[..], b"a\0,\0b\0"] {
        assert!(Table::parse(bytes).unwrap_err().message(flag).contains("--encoding"));
    }
    options.encoding = Some(encoding_rs::WINDOWS_1252);
    assert_eq!(Table::parse_with(b"\xe9,b\n1,2\n", &options).unwrap().listing(), "`é`, `b`");
}

#[test]
fn headers_are_told_from_data() {
    for (text, listing, rows) in [
        ("1,2\n3,4\n", "`column 1`, `column 2`", 2),
        ("1,5;2,5\n3,5;4,5\n", "`column 1`, `column 2`", 2),
        ("Oslo,2\nRome,4\n", "`column 1`, `column 2`", 2),
        ("x y\n1 100\n2 200\n", "`x`, `y`", 2),
        ("x,y\n", "`x`, `y`", 0),
        ("x,y\nNA,NA\n1,\n2,3\n", "`x`, `y`", 3),
        ("x,y\n0,about 1\n1,2\n2,3\n", "`x`, `y`", 3),
        (";a;b\n0;1;2\n", "`column 1`, `a`, `b`", 1),
        ("town,land\nOslo,Norway\n\nRome,Italy\n", "`town`, `land`", 2),
        ("town,2019,2020\nOslo,1,2\nRome,3,4\n", "`town`, `2019`, `2020`", 2),
        ("hour,0,1\n5,1,2\n6,3,4\n", "`hour`, `0`, `1`", 2),
        ("day,0,6,12,18\nMon,1,5,9,2\n", "`day`, `0`, `6`, `12`, `18`", 1),
        (",0,1\n0,1,2\n1,3,4\n", "`column 1`, `0`, `1`", 2),
        ("#,score\n1,2\n", "`#`, `score`", 1),
        ("colour,n\n#f00,1\n#0f0,2\n", "`colour`, `n`", 2),
        ("Source,a gauge\n\nx,y\n1,2\n2,3\n3,4\n", "`x`, `y`", 3),
        ("Temp, C;Wind\n1,5;2\n2,5;3\n", "`Temp, C`, `Wind`", 2),
        ("tags,n\na;b,1\nc;d,2\n", "`tags`, `n`", 2),
        ("when\n31 Jan 2024\n1 Feb 2024\n", "`when`", 2),
        ("t,size\n(s),[mm]\n1,2\n2,3\n", "`t`, `size`", 2),
    ] {
        let table = table(text);
        assert_eq!((&*table.listing(), table.len()), (listing, rows), "{text}");
    }
    assert_refused("depth\n1,5\n2,25\n", &["line 1", "--delimiter ';'"]);
    let with = |header| ReadOptions { header: Some(header), ..ReadOptions::default() };
    assert_eq!(values_with("a,9\n\n1,2\n3,4\n", &with(Header::Line(3))), Ok(vec![4.0]));
    assert_eq!(values_with("a,2019\nb,4\n", &with(Header::None)), Ok(vec![2019.0, 4.0]));
}

#[test]
fn numbers_are_read_in_each_spelling() {
    for (cell, value, title) in [
        ("1.5E+03", 1500.0, "n"),
        ("1,5e-3", 0.0015, "n"),
        ("1,234,567", 1_234_567.0, "n"),
        ("12,34,567.5", 1_234_567.5, "n"),
        ("1.234.567", 1_234_567.0, "n"),
        ("1'234.5", 1234.5, "n"),
        ("0,125", 0.125, "n"),
        ("12.5-", -12.5, "n"),
        ("-$1,200.50", -1200.5, "n ($)"),
        ("$ (7.25)", -7.25, "n ($)"),
        ("12,5 %", 12.5, "n (%)"),
        ("3 EUR", 3.0, "n (EUR)"),
        ("9.8 m/s²", 9.8, "n (m/s²)"),
    ] {
        let column = table(&format!("i\tn\n1\t{cell}\n")).values(1).unwrap();
        assert_eq!((column.values, &*column.title), (vec![value], title), "{cell}");
    }
    for cell in ["1,23,4", "1.2.3", "10²", "5-10", "31 Jan", "<5", "--5", "1 2"] {
        assert_eq!(Kind::of(cell), Kind::Text, "{cell}");
    }
    assert_eq!(table("t,size\ns,[mm]\n1,2\n2,3\n").values(1).unwrap().title, "size (mm)");
}

#[test]
fn a_decimal_mark_is_never_guessed() {
    assert_refused("i;n\n1;1,234\n2;5,678\n", &["`1,234` on line 2", "--decimal"]);
    assert_refused("i;n\n1;1.234\n2;5.678\n", &["`1.234` on line 2", "--decimal"]);
    assert_refused("i;n\n1;1.5\n2;2,5\n", &["`1.5` on line 2 and `2,5` on line 3"]);
    assert_refused("i\tn\n0,5\t1.234\n", &["`1.234` on line 2"]);
    assert_eq!(values("i,n\n1,1.234\n"), Ok(vec![1.234]));
    assert_eq!(values("i;n\n1;1,234\n2;5,6\n"), Ok(vec![1.234, 5.6]));
    assert_eq!(values("i;n\n0,5;1.234\n"), Ok(vec![1234.0]));
    assert_eq!(values("i;n\n0.5;1,234\n"), Ok(vec![1234.0]));
    for (mark, value) in [(Decimal::Point, 1234.0), (Decimal::Comma, 1.234)] {
        let options = ReadOptions { decimal: Some(mark), ..ReadOptions::default() };
        assert_eq!(values_with("i;n\n1;1,234\n", &options), Ok(vec![value]));
    }
}

#[test]
fn dates_are_read_in_each_spelling() {
    #[rustfmt::skip]
    let days = [
        "2024-01-31", "2024/1/31", "2024.01.31", "31/01/2024", "1/31/2024", "1/31/24", "31.01.24",
        "31. 1. 2024", "31 Jan 2024", "31-JAN-24", "January 31st, 2024", "Wed, 31 Jan 2024",
        "2024-Jan-31", "2024年1月31日", "20240131",
    ];
    let others = [
        ("2024-02", DAY),
        ("Feb 2024", DAY),
        ("01.02.2024", DAY),
        ("2024-01-31T01:02:03.5", 3723.5),
        ("1/31/2024 1:02 PM", 46_920.0),
        ("2024-01-31 12:00:00am", 0.0),
        ("2024-01-31T01:00:00Z", 3600.0),
        ("2024-01-31 01:00+01:00", 0.0),
        ("2024-01-31 01:00:00+01", 0.0),
        ("Wed, 31 Jan 2024 01:00:00 -0130", 9000.0),
        ("06:30", 23_400.0 - JANUARY_31),
    ];
    for (cell, later) in days.map(|cell| (cell, 0.0)).into_iter().chain(others) {
        assert_eq!(
            values(&format!("i\tdate\n1\t{cell}\n")),
            Ok(vec![JANUARY_31 + later]),
            "{cell}"
        );
    }
}

#[test]
fn the_order_of_a_date_is_never_guessed() {
    assert_refused("d\n03/04/2020\n04/04/2020\n", &["`03/04/2020` on line 2", "--dates"]);
    assert_refused("d\n13/04/2020\n04/14/2020\n", &["two orders", "line 2", "line 3"]);
    assert_refused("d\n24-01-31\n", &["--dates"]);
    assert_eq!(values("d\n01/02/2024\n31/01/2024\n"), Ok(vec![JANUARY_31 + DAY, JANUARY_31]));
    for (dates, cell) in [
        (Dates::Dmy, "01/02/2024"),
        (Dates::Mdy, "02/01/2024"),
        (Dates::Ymd, "24/02/01"),
        (Dates::Unix, "1706745600"),
        (Dates::UnixMs, "1706745600000"),
        (Dates::Serial, "45323"),
    ] {
        let options = ReadOptions { dates: Some(dates), ..ReadOptions::default() };
        assert_eq!(values_with(&format!("d\n{cell}\n"), &options), Ok(vec![JANUARY_31 + DAY]));
    }
}

#[test]
fn faults_name_their_line() {
    assert_refused("a,b\r1,2\r\r3,4,5\r6,7\r", &["line 4 has 3 cells"]);
    assert_refused("a,b\r\n\"x\r\ny\",2\r\n\"open,4\r\nz,5\r\n", &["line 4", "never closed"]);
    assert_refused("a,b\n\"open,4\nz,5\n\"shut\",6\n", &["line 2", "never closed"]);
    assert_refused("a,b\n1,5 km\n2,300 m\n3,2 km\n4,7 m\n", &["one unit", "`5 km` on line 2"]);
    assert_refused(" \n\n", &["empty"]);
    assert_refused(&",x".repeat(20_000), &["16384 columns"]);
    assert_refused(&format!("{}\n{}", "x,".repeat(16_000), "1\n".repeat(9000)), &["cells"]);

    let table = table("a,b\n1,2\n2,n/a\n3,#DIV/0!\n4,about 5\n5\n6,7\n");
    let read = table.values(1).unwrap().values;
    assert_eq!(read.iter().filter(|value| value.is_nan()).count(), 4);
    let warnings = warnings(&table);
    assert!(
        warnings[0].starts_with("line 6: too few") && warnings[1].contains("`about 5` on line 5")
    );
}

#[test]
fn columns_are_found_by_name_or_number() {
    let table = table("Temp Max,temp_max,Wind Speed,1,b,b\n1,2,3,4,5,6\n");
    let found = ["temp_max", "wind_speed", "1", "6"].map(|name| table.find(name).unwrap());
    assert_eq!(found, [1, 2, 3, 5]);
    assert!(table.find("b").unwrap_err().to_string().contains("columns 5 and 6"));
    assert!(table.find("rain").unwrap_err().to_string().contains("`Wind Speed`, `1`"));
}

#[test]
fn names_that_look_equal_are_equal() {
    let table = table("n,town\n1,Orléans\n2,Orle\u{301}ans\n3,\"Le\nMans\"\n4,le mans\n");
    let labels = table.labels(1, 9).unwrap();
    assert_eq!(
        (labels.names[1].as_str(), labels.of_rows),
        ("Le Mans", [0, 0, 1, 2].map(Some).to_vec())
    );
    assert!(warnings(&table)[0].contains("`Le Mans` and `le mans`"));
}

#[test]
fn an_error_has_a_kind_and_a_line_and_spells_its_options() {
    let error = table("i;n\n1;2\n2;1,234\n").column("n").unwrap_err();
    assert_eq!((error.kind(), error.line()), (ErrorKind::Ambiguous, Some(3)));
    assert!(error.to_string().ends_with("give `decimal` point or `decimal` comma"), "{error}");

    let error = table("a,b\n1,2\n").column("\0x\0").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::MissingColumn);
    assert_eq!(error.message(flag), "there is no column `x`; the columns are `a`, `b`");
    assert!(ReadOptions::new().with_delimiter('é').is_err());
}

#[test]
fn threads_may_share_a_table() {
    let table = table("town,rain\nOslo,1\nRome,2\nOslo,3\n");
    let (towns, plots) = rayon::join(|| table.column("town"), || table.plots(&ChartOptions::new()));
    assert_eq!(towns.unwrap().values(), [0.0, 1.0, 0.0]);
    assert_eq!(plots.unwrap().series()[0].name(), "rain");
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(2018),
        failure_persistence: None,
        ..ProptestConfig::with_cases(1000)
    })]

    #[test]
    fn any_text_is_read_or_refused(
        text in r##"([0-9]{1,4}|[-,,,;.:/ "#\t\r\n\n\n+(e$T]|é|²|−|Jan|Total|sep=|2024-01-31){0,40}"##
    ) {
        if let Ok(table) = Table::parse(text.as_bytes()) {
            for column in 0..table.width() {
                prop_assert!(table.positions(column).iter().all(|read| read.values.len() == table.len()));
                prop_assert_eq!(table.labels(column, 99).unwrap().of_rows.len(), table.len());
            }
        }
    }
}
