//! Small files that ask for huge drawings.

use std::io::Write;

use windrule::bitmap::{Channels, FileFormat, Image};
use windrule::svg::Drawing;
use windrule::{Error, RenderOptions, Result};

use super::assert_over_limit;
use crate::support::*;
use crate::svg::support::{data_url, to_woff};

const SQUARE: &str = r#"<rect width="9" height="9"/>"#;

fn document(body: &str) -> String {
    format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9">{body}</svg>"#)
}

/// Parses with the stack that a program's main thread has.
fn parse_document(text: &str) -> Result<Drawing> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(8 << 20);
        thread.spawn_scoped(scope, || Drawing::parse(text.as_bytes())).unwrap().join().unwrap()
    })
}

fn parse(body: &str) -> Result<Drawing> {
    parse_document(&document(body))
}

/// Elements that each hold `copies` of `child`, where `@` is the id of the one before.
fn tower(element: &str, child: &str, copies: usize, levels: usize) -> String {
    let (name, _) = element.split_once(' ').unwrap_or((element, ""));
    let on = |level| child.replace('@', &format!("a{level}"));
    let level = |level: usize| {
        let contents = if level == 0 { SQUARE.into() } else { on(level - 1).repeat(copies) };
        format!(r#"<{element} id="a{level}">{contents}</{name}>"#)
    };
    (0..=levels).map(level).collect::<String>() + &on(levels)
}

fn image(id: usize, file: &[u8]) -> String {
    use base64::Engine;
    let data = base64::engine::general_purpose::STANDARD.encode(file);
    format!(r#"<image id="i{id}" width="9" height="9" href="data:image/png;base64,{data}"/>"#)
}

#[test]
fn references_of_every_kind_may_nest_but_not_multiply_without_end() {
    let sheet: String = (0..10).map(|n| format!(".a{n} {{ mask: url('#a{n}') }}")).collect();
    for (element, child) in [
        ("g", r##"<use href="#@"/>"##),
        ("mask", r#"<rect width="9" height="9" mask="url(#@)"/>"#),
        ("mask", r#"<rect width="9" height="9" class="@"/>"#),
        ("clipPath", r#"<rect width="9" height="9" style="clip-path: url(#@)"/>"#),
        (r#"pattern width="1" height="1""#, r#"<rect width="9" height="9" fill="url(#@)"/>"#),
        ("marker", r#"<g marker-mid="url(#@)"><path d="M0 0L5 5L9 0"/></g>"#),
    ] {
        let of = |levels| format!("<style>{sheet}</style>{}", tower(element, child, 10, levels));
        parse(&of(2)).unwrap();
        assert_over_limit(parse(&of(9)), "elements and characters");
        assert_over_limit(
            parse(&tower(element, &child.replace("class=\"@", "mask=\"url(#@)"), 1, 2000)),
            "nested",
        );
    }
}

#[test]
fn copies_count_by_their_bytes_and_characters() {
    let copies = r##"<use href="#a"/>"##.repeat(10_000);
    let path = format!(r#"<path id="a" d="M0 0{}"/>{copies}"#, "L1 2".repeat(20_000));
    assert_over_limit(parse(&path), "bytes of paths");
    let text = format!(r#"<text id="a">{}</text>{copies}"#, "word".repeat(1000));
    assert_over_limit(parse(&text), "characters");
}

#[test]
fn a_shared_hatch_is_counted_once() {
    let hatch = format!(
        r##"<pattern id="base" patternUnits="userSpaceOnUse" width="9" height="9">{}</pattern>
        <pattern id="hatch" href="#base"/><g fill="url(#hatch)">{}</g>"##,
        SQUARE.repeat(2100),
        SQUARE.repeat(2100)
    );
    assert_eq!(parse(&hatch).unwrap().warnings(), []);
}

#[test]
fn elements_nest_as_deep_as_the_limit() {
    let nested =
        |depth| format!("{}{SQUARE}{}", "<g opacity='.9'>".repeat(depth), "</g>".repeat(depth));
    parse(&nested(1022)).unwrap();
    parse(&format!("<style>g g {{ fill: red }}</style>{}", nested(1022))).unwrap();
    assert_over_limit(parse(&nested(1023)), "nested");
    assert_over_limit(parse(&"<g/>".repeat(1_000_000)), "elements in an SVG");
}

#[test]
fn entities_may_add_only_so_much() {
    let with = |references: usize| {
        let (inner, outer) = ("x".repeat(10_000), "&inner;".repeat(100));
        let body = document(&format!("<desc>{}</desc>", "&outer;".repeat(references)));
        parse_document(&format!(
            "<!DOCTYPE svg [<!ENTITY outer '{outer}'><!ENTITY inner \"{inner}\">]>{body}"
        ))
    };
    with(2).unwrap();
    assert_over_limit(with(40), "entities");
}

#[test]
fn images_count_towards_the_limits() {
    let sprawl = document(&tower("g", r##"<use href="#@"/>"##, 10, 9));
    assert_over_limit(parse(&image(0, sprawl.as_bytes())), "elements and characters");

    let wrap = |inner: Vec<u8>| {
        let mut gzip = flate2::write::GzEncoder::new(Vec::new(), Default::default());
        gzip.write_all(document(&image(0, &inner)).as_bytes()).unwrap();
        gzip.finish().unwrap()
    };
    let wrapped = |times| (0..times).fold(document(SQUARE).into_bytes(), |inner, _| wrap(inner));
    assert_eq!(parse(&image(0, &wrapped(3))).unwrap().warnings(), []);
    assert_over_limit(parse(&image(0, &wrapped(20))), "nested");

    // A JPEG's size has no checksum.
    let dot = Image::from_samples(1, 1, Channels::Rgb, &[0_u8; 3]).unwrap();
    let mut jpeg = dot.encode(FileFormat::Jpeg).unwrap();
    let size = 5 + jpeg.windows(2).position(|marker| marker == [0xff, 0xc0]).unwrap();
    let huge = (0..10).map(|id| {
        jpeg[size..][..4].copy_from_slice(&[0x20, 0, 0x20, id as u8]);
        image(id, &jpeg)
    });
    assert_over_limit(parse(&huge.collect::<String>()), "pixels of images");
}

#[test]
fn a_frame_has_a_largest_area() {
    let drawing = parse(SQUARE).unwrap();
    drawing.fit(Some(1 << 17), None).unwrap();
    assert_over_limit(drawing.fit(Some((1 << 17) + 1), None), "pixels in a frame");
}

#[test]
fn a_filter_may_keep_only_so_many_results() {
    let each =
        |element: &str| (0..3000).map(|n| element.replace('@', &n.to_string())).collect::<String>();
    let drawing = parse(&format!(
        r#"<filter id="f">{}<feMerge>{}</feMerge></filter><rect width="9" height="9" filter="url(#f)"/>"#,
        each(r#"<feColorMatrix in="SourceGraphic" result="r@"/>"#),
        each(r#"<feMergeNode in="r@"/>"#),
    ));
    let drawing = drawing.unwrap();
    let options = RenderOptions::new().with_view(drawing.fit(Some(600), None).unwrap().view);
    for device in devices() {
        let error = try_draw(device, drawing.scene(), (600, 600), options).err();
        assert!(matches!(error, Some(Error::FrameTooComplex { .. })), "{error:?}");
    }
}

#[test]
fn variables_may_not_multiply_or_nest_without_end() {
    let chain = |links: usize, copies: usize| {
        let link = |n| format!("--a{}: {};", n + 1, format!("var(--a{n})").repeat(copies));
        parse(&format!("<g style='--a0: 1; {}'/>", String::from_iter((0..links).map(link))))
    };
    chain(3, 10).unwrap();
    assert_over_limit(chain(9, 10), "bytes of a CSS value");
    assert_over_limit(chain(10_000, 1), "nested CSS");
    let tower = tower("g", r##"<use href="#@" fill="var(--a)"/>"##, 10, 9);
    assert_over_limit(parse(&tower), "elements and characters");
}

#[test]
fn selectors_may_take_only_so_many_steps() {
    let rules = format!("[{}] ~ g {{ fill: red }}", "a".repeat(8000));
    let siblings = |count| parse(&format!("<style>{rules}</style>{}", "<g/>".repeat(count)));
    siblings(100).unwrap();
    assert_over_limit(siblings(2000), "steps");

    let nested =
        |opening: &str| format!("<style>a {{ {} fill: red }}</style><a/>", opening.repeat(100));
    assert_over_limit(parse(&nested("@media all {")), "nested CSS");
    // Each level doubles the selector, until it is too long to be read.
    assert_eq!(parse(&nested(":is(&amp;, &amp;) {")).unwrap().warnings().len(), 1);
}

#[test]
fn imports_may_not_multiply_without_end() {
    let folder = tempfile::tempdir().unwrap();
    for level in 0..9 {
        let imports = format!("@import '{}.css';", level + 1).repeat(10);
        std::fs::write(folder.path().join(format!("{level}.css")), imports).unwrap();
    }
    let options = windrule::svg::ParseOptions::new().with_folder(folder.path());
    let file = document("<style>@import '0.css';</style>");
    assert_over_limit(Drawing::parse_with(file.as_bytes(), &options), "links to");
}

#[test]
fn a_font_may_unpack_to_only_so_much() {
    // One table, of four bytes at offset 28.
    let font = [1 << 16, 1 << 16, 0, u32::from_be_bytes(*b"head"), 0, 28, 4, 0];
    let mut woff = to_woff(font.map(u32::to_be_bytes).as_flattened());
    woff[56..60].fill(0xff);
    let rule =
        format!("<style>@font-face {{ font-family: F; src: url({}) }}</style>", data_url(&woff));
    assert_over_limit(parse(&rule), "bytes of the fonts");
}

#[test]
fn labels_nest_only_so_deep() {
    let html = format!("{}a{}", "<b>".repeat(100), "</b>".repeat(100));
    let label = format!(
        "<foreignObject><p xmlns='http://www.w3.org/1999/xhtml'>{html}</p></foreignObject>"
    );
    assert_over_limit(parse(&label), "nested HTML");
}
