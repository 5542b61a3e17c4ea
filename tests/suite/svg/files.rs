//! What a drawing reads: its own bytes, and what it refers to.

use windrule::svg::{Drawing, ParseOptions};

use super::support::*;
use crate::support::*;

/// A folder `own` with these files, and one beside it that may not be read.
fn folder(files: &[(&str, &str)]) -> (tempfile::TempDir, ParseOptions) {
    let root = tempfile::tempdir().unwrap();
    std::fs::create_dir_all(root.path().join("own/sub")).unwrap();
    for (name, text) in files {
        std::fs::write(root.path().join("own").join(name), text).unwrap();
    }
    let options = ParseOptions::new().with_folder(root.path().join("own"));
    (root, options)
}

#[test]
fn style_sheets_come_only_from_the_folders_that_are_allowed() {
    let (_root, options) = folder(&[
        ("sub/a.css", "\u{feff}@import url(b.css?v=2); @import 'a.css'; rect { fill: var(--a) }"),
        ("sub/b.css", "@import '../sub/a.css'; :root { --a: green }"),
        ("../secret.css", "rect { fill: red }"),
    ]);
    let import = |href: &str| format!("<style>@import '{href}';</style><R fill='blue'/>");
    assert_eq!(middle(&import("sub/a.css"), &options), (GREEN, String::new()));
    for (media, color) in [("screen", GREEN), ("print", BLACK)] {
        let link = format!("<?xml-stylesheet href='sub/a.css' media='{media}'?>");
        assert_eq!(render(link + &document((16, 16), "<R/>"), &options).0.at(8, 8), color);
    }
    for (href, cause) in
        [("../secret.css", "outside"), ("https://localhost/a.css", "network"), ("no.css", "")]
    {
        let (color, warnings) = middle(&import(href), &options);
        assert!(color == BLUE && warnings.contains(href) && warnings.contains(cause), "{warnings}");
    }
    let inner = data_url(document((16, 16), &import("sub/a.css")).as_bytes());
    let (color, warnings) =
        middle(&format!("<image width='16' height='16' href='{inner}'/>"), &options);
    assert!(color == BLUE && warnings.contains("may read no files"), "{warnings}");
}

#[test]
fn elements_of_other_files_keep_their_own_ids_styles_and_folder() {
    let sprite = document(
        (16, 16),
        r##"<style>.a { fill: url(#g) }</style><linearGradient id="g"><stop stop-color="green"/></linearGradient>
        <symbol id="painted"><R class="a"/></symbol><R id="plain" stroke="var(--a)" stroke-width="20"/>
        <use id="nested" href="dot.svg#dot"/><image id="image" width="16" height="16" href="dot.svg"/>
        <use id="loop" href="sprite.svg#loop"/>"##,
    );
    let dot = document((16, 16), "<R id='dot' fill='green'/>");
    let (_root, options) =
        folder(&[("sub/sprite.svg", &sprite), ("sub/dot.svg", &dot), ("../secret.svg", &dot)]);
    let own = "<style>.a { fill: red }</style><linearGradient id='g'><stop stop-color='red'/></linearGradient>";
    for body in [
        "<use href='sub/sprite.svg#painted'/>",
        "<use href='sub/sprite.svg#plain' fill='green'/>",
        "<use href='sub/sprite.svg#plain' style='--a: green'/>",
        "<use href='sub/sprite.svg#nested'/>",
        "<use href='sub/sprite.svg#image'/>",
        "<use href='sub/dot.svg'/>",
        "<R fill='url(sub/sprite.svg#g)'/>",
    ] {
        assert_eq!(middle(&format!("{own}{body}"), &options), (GREEN, String::new()), "{body}");
    }
    for (href, cause) in [
        ("../secret.svg#dot", "outside"),
        ("sub/sprite.svg#nope", "sprite.svg#nope"),
        ("sub/sprite.svg#loop", "its own target"),
        ("gone.svg#a", "gone.svg"),
    ] {
        let (color, warnings) = middle(&format!("<use href='{href}'/>"), &options);
        assert!(color == CLEAR && warnings.contains(cause), "{warnings}");
    }
}

#[test]
fn faults_in_what_is_drawn_are_named() {
    let properties =
        ["fill", "stroke", "filter", "clip-path", "mask", "marker-start", "marker-end"];
    let linked = properties.into_iter().flat_map(|it| {
        [
            format!("<R {it}='url(#nope)'/>"),
            format!("<R style='{it}: url(\"#nope\")'/>"),
            format!("<style>rect {{ {it}: url(#nope) }}</style><R/>"),
            format!("<style>:root {{ --a: url(#nope) }}</style><R {it}='var(--a)'/>"),
        ]
    });
    let others = [
        ("<use href='#nope'/>", "nope"),
        ("<text><textPath href='#nope'>a</textPath></text>", "nope"),
        ("<linearGradient id='g' href='#nope'/><R fill='url(#g)'/>", "nope"),
        ("<filter id='f'><feImage href='#nope'/></filter><R filter='url(#f)'/>", "nope"),
        ("<g id='group'/><R clip-path='url(#group)'/>", "group"),
        ("<polyline points='0,0 4,4 8,NaN 9,9'/>", "NaN"),
        ("<polygon points='0,0 4,4 8,0 Infinity,9'/>", "Infinity"),
        ("<text x='1 NaN'>ab</text>", "NaN"),
        ("<R stroke-dasharray='1 NaN'/>", "NaN"),
        ("<R transform='scale(NaN)'/>", "NaN"),
        ("<rect width='-1' height='1'/>", "negative"),
        ("<circle r='NaN'/>", "NaN"),
        ("<defs><set attributeName='x'/></defs>", "<set>"),
        ("<g xmlns=''><R/></g>", "no namespace"),
        (
            "<R xmlns='http://www.w3.org/1999/xhtml' style='fill: var(--a)'/><g style='--a: 1'/>",
            "xhtml",
        ),
    ];
    for (body, cause) in linked.map(|body| (body, "nope")).chain(others.map(|(a, b)| (a.into(), b)))
    {
        let (_, warnings) = middle(&body, &ParseOptions::new());
        assert!(warnings.contains(cause), "{body}: {warnings}");
    }
}

#[test]
fn what_draws_nothing_anyway_does_not_warn() {
    for body in [
        "<defs><linearGradient id='g' href='#nope'/><R fill='url(#nope)'/></defs>",
        "<style>.unused { fill: url(#nope) } @keyframes a { to { fill: red } }</style>",
        "<style>@font-face { font-family: Unused; src: url(gone.woff) }</style><text>a</text>",
        "<R display='none' fill='url(#nope)'/>",
        "<metadata><text xmlns=''/></metadata><x:path-effect xmlns:x='x'/>",
        "<foreignObject width='9' height='9'><p xmlns='http://www.w3.org/1999/xhtml'/></foreignObject>",
        "<polyline points='1e0,0 4-4.5.5 1'/>",
        "<rect/><circle r='0'/>",
    ] {
        assert_eq!(middle(body, &ParseOptions::new()).1, "", "{body}");
    }
}

#[test]
fn a_file_is_read_in_its_own_encoding() {
    let text = document((64, 16), "<text y='12'>Größe €</text>");
    let declared = |label: &str| format!("<?xml version='1.0' encoding=\"{label}\"?>\n{text}");
    let utf16 = |text: String, bytes: fn(u16) -> [u8; 2]| {
        Vec::from_iter(text.encode_utf16().flat_map(bytes))
    };
    let (expected, _) = render(&text, &ParseOptions::new());
    for file in [
        encoding_rs::WINDOWS_1252.encode(&declared("ISO-8859-1")).0.into_owned(),
        encoding_rs::ISO_8859_15.encode(&declared("iso-8859-15")).0.into_owned(),
        utf16(format!("\u{feff}{text}"), u16::to_le_bytes),
        utf16(format!("\u{feff}{}", declared("UTF-16")), u16::to_be_bytes),
        utf16(declared("UTF-16LE"), u16::to_le_bytes),
        declared("utf-16").into(),
        format!("\u{feff}\r\n\r\n  {}", declared("UTF-8")).into(),
    ] {
        assert!(render(&file, &ParseOptions::new()) == (expected.clone(), String::new()));
    }
    for (file, cause) in [
        (encoding_rs::WINDOWS_1252.encode(&declared("EBCDIC")).0.into_owned(), "EBCDIC"),
        (encoding_rs::WINDOWS_1252.encode(&text).0.into_owned(), "not UTF-8"),
        (text.replace("http:", "https:").into(), "namespace \"https://www.w3.org/2000/svg\""),
    ] {
        let error = Drawing::parse(&file).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
