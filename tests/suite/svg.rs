//! SVG files as scenes.

use windrule::svg::{Drawing, Warning};
use windrule::{Error, RenderOptions};

use crate::support::*;

fn parse(body: &str) -> Drawing {
    Drawing::parse(
        format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20">{body}</svg>"#)
            .as_bytes(),
    )
    .unwrap()
}

fn pictures(body: &str) -> impl Iterator<Item = Picture> {
    let drawing = parse(body);
    assert_eq!(drawing.warnings(), []);
    devices().map(move |device| {
        try_draw(device, drawing.scene(), (40, 20), RenderOptions::new()).unwrap()
    })
}

#[test]
fn a_clip_of_several_shapes_is_their_union_however_they_are_wound() {
    let body = r#"<clipPath id="c"><path d="M0 0H20V10H0Z"/><path d="M10 0V10H30V0Z"/></clipPath>
        <rect width="40" height="20" clip-path="url(#c)"/>"#;
    pictures(body).for_each(|picture| picture.assert_covers(|x, y| x < 30 && y < 10));
}

#[test]
fn clips_on_clips_and_on_their_shapes_all_apply() {
    let body = r#"<clipPath id="top"><rect width="40" height="10"/></clipPath>
        <clipPath id="left"><rect width="20" height="20"/></clipPath>
        <clipPath id="c" clip-path="url(#top)" transform="translate(2)"><rect x="3" width="40" height="20" clip-path="url(#left)"/></clipPath>
        <rect width="40" height="20" clip-path="url(#c)" transform="translate(1)"/>"#;
    pictures(body).for_each(|picture| picture.assert_covers(|x, y| (6..23).contains(&x) && y < 10));
}

#[test]
fn paint_order_opacity_and_crisp_edges_apply() {
    let body = r#"<rect x="4" y="4" width="10" height="10" fill="red" stroke="blue" stroke-width="4" paint-order="stroke"/>
        <g opacity="0.4"><rect x="20" width="4" height="4"/><rect x="22" width="4" height="4"/></g>
        <rect x="30.4" width="4" height="4" shape-rendering="crispEdges"/>"#;
    for picture in pictures(body) {
        let probes = [(3, 8), (5, 8), (23, 1), (30, 1), (34, 1)].map(|(x, y)| picture.at(x, y));
        assert_eq!(probes, [BLUE, RED, [0, 0, 0, 102], BLACK, CLEAR]);
    }
}

#[test]
fn what_is_not_drawn_is_named() {
    let square = r#"<rect width="9" height="9"/>"#;
    for (body, name) in [
        ("<text>a</text>".into(), "<text>"),
        (r#"<image href="a.png"/>"#.into(), "<image>"),
        ("<foreignObject/>".into(), "<foreignObject>"),
        (format!(r#"<mask id="m">{square}</mask><g mask="url(#m)">{square}</g>"#), "<mask>"),
        (format!(r#"<g filter="blur(1)">{square}</g>"#), "<filter>"),
        (format!(r#"<g style="mix-blend-mode:screen">{square}</g>"#), "mix-blend-mode: screen"),
        (
            format!(
                r#"<pattern id="p" width="1" height="1">{square}</pattern><g fill="url(#p)">{square}</g>"#
            ),
            "<pattern>",
        ),
    ] {
        assert_eq!(parse(&body).warnings(), [Warning::Unsupported(name.into())]);
    }
}

#[test]
fn numbers_beyond_f32_are_named() {
    for number in ["1e39", "-.5E+400", &"9".repeat(40)] {
        let drawing = parse(&format!(r#"<path d="M0 0L1e2-3 {number},5Z"/>"#));
        assert_eq!(drawing.warnings(), [Warning::NumberTooLarge { attribute: "d".into() }]);
    }
    assert_eq!(
        parse(&format!(
            r#"<path d="M0 0L3e38 1e-99 0.{} 2Z"/><rect width="2em" height="1"/>"#,
            "9".repeat(50)
        ))
        .warnings(),
        []
    );
}

#[test]
fn unreadable_files_say_why() {
    for (bytes, cause) in [
        (&b""[..], "empty"),
        (b"<svg xmlns='http://www.w3.org/2000/svg'><rect", "cut short"),
        (b"<html></html>", "<html>"),
        (b"\x89PNG\r\n", "UTF-8"),
        (b"\x1f\x8b\x08\x00", "gzip"),
        (b"<svg xmlns='http://www.w3.org/2000/svg' width='0' height='5'/>", "size"),
    ] {
        let error = Drawing::parse(bytes).unwrap_err();
        assert!(matches!(&error, Error::InvalidSvg(message) if message.contains(cause)), "{error}");
    }
}

#[test]
fn fitting_keeps_the_aspect_ratio() {
    let fitted = |width, height| {
        parse("").fit(width, height).map(|fit| (fit.width, fit.height, fit.view.as_coeffs()[0]))
    };
    assert_eq!(fitted(None, None), Ok((40, 20, 1.0)));
    assert_eq!(fitted(Some(101), None), Ok((101, 51, 101.0 / 40.0)));
    assert_eq!(fitted(None, Some(10)), Ok((20, 10, 0.5)));
    assert_eq!(fitted(Some(80), Some(80)), Ok((80, 80, 2.0)));
    assert!(matches!(fitted(Some(0), None), Err(Error::EmptySize { .. })));
}
