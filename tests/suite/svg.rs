//! SVG files as scenes.

mod css;
mod files;
mod fonts;
mod labels;
pub mod support;

use windrule::bitmap::{Channels, FileFormat, Image};
use windrule::svg::{Drawing, ParseOptions, Warning};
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
fn a_non_scaling_stroke_keeps_its_width_however_it_is_asked_for() {
    let line = |attributes: &str| format!(r#"<path id="p" d="M2 0V5" {attributes}/>"#);
    let (effect, style) =
        (r#"vector-effect="non-scaling-stroke""#, "vector-effect:non-scaling-stroke");
    let masked = r#"<rect width="9" height="9" stroke="none" mask="url(#m)"/>"#;
    for (body, half_width) in [
        (line(effect), 1),
        (line(&format!(r#"style="{style}" stroke-linecap="round""#)), 1),
        (format!("<style>.a {{ {style} }}</style>{}", line(r#"class="a""#)), 1),
        (format!(r##"<defs>{}</defs><use href="#p"/>"##, line(effect)), 1),
        (format!(r#"<mask id="m" stroke="white">{}</mask>{masked}"#, line(effect)), 1),
        (format!(r#"<g {effect} stroke-linecap="square">{}</g>"#, line("")), 4),
        (format!("<style>path {{ {style} }}</style>{}", line(r#"style="vector-effect:none""#)), 4),
    ] {
        let body = format!(r#"<g transform="scale(4)" stroke="black" stroke-width="2">{body}</g>"#);
        for picture in pictures(&body) {
            picture.assert_covers(|x, _| (8 - half_width..8 + half_width).contains(&x));
        }
    }
}

#[test]
fn a_non_scaling_stroke_within_an_image_warns() {
    let inner = "%3Csvg xmlns='http://www.w3.org/2000/svg'%3E%3Cpath d='M0 0L9 9' stroke='red' \
        vector-effect='non-scaling-stroke'/%3E%3C/svg%3E";
    let drawing =
        parse(&format!(r#"<image width="9" height="9" href="data:image/svg+xml,{inner}"/>"#));
    assert!(matches!(drawing.warnings(), [it] if it.to_string().contains("non-scaling-stroke")));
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
fn masks_patterns_and_filter_functions_apply() {
    let body = r#"<mask id="m"><rect width="5" height="9" fill="white"/><rect x="5" width="5" height="9"/></mask>
        <pattern id="p" x="1" width="4" height="4" patternUnits="userSpaceOnUse"><rect width="2" height="4" fill="blue"/></pattern>
        <rect width="10" height="9" fill="red" mask="url(#m)"/>
        <rect y="10" width="20" height="9" fill="url(#p)"/>
        <rect x="30" width="9" height="9" fill="yellow" filter="invert(1) drop-shadow(0 3 0 red)"/>"#;
    for picture in pictures(body) {
        let probes =
            [(2, 4), (7, 4), (5, 14), (7, 14), (34, 4), (34, 10)].map(|(x, y)| picture.at(x, y));
        assert_eq!(probes, [RED, CLEAR, BLUE, CLEAR, BLUE, RED]);
    }
}

#[test]
fn blending_stops_at_an_isolated_group() {
    let blend = |x| {
        format!(
            r#"<rect x="{x}" width="9" height="9" fill="blue" style="mix-blend-mode:multiply"/>"#
        )
    };
    let body = format!(
        r#"<clipPath id="c"><rect width="40" height="20"/></clipPath><rect width="40" height="20" fill="red"/>
        <g>{}</g><g style="isolation:isolate">{}</g><g clip-path="url(#c)">{}</g>"#,
        blend(0),
        blend(10),
        blend(20),
    );
    pictures(&body)
        .for_each(|picture| assert_eq!([4, 14, 24].map(|x| picture.at(x, 4)), [BLACK, BLUE, BLUE]));
}

#[test]
fn text_draws_with_no_fonts_installed() {
    let picture = pictures(r#"<text y="18" font-size="20" font-family="No Such Font">Hi</text>"#)
        .next()
        .unwrap();
    assert!((40.0..160.0).contains(&picture.area()));
}

#[test]
fn images_come_only_from_the_folders_that_are_allowed() {
    let root = tempfile::tempdir().unwrap();
    let (own, other) = (root.path().join("own"), root.path().join("other"));
    let red = Image::from_samples(1, 1, Channels::Rgba, &RED).unwrap();
    let nested = r#"<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"><rect width="9" height="9" fill="red"/></svg>"#;
    for folder in [&own, &other] {
        std::fs::create_dir(folder).unwrap();
        std::fs::write(folder.join("a dot.png"), red.encode(FileFormat::Png).unwrap()).unwrap();
    }
    std::fs::write(own.join("dot.webp"), red.encode(FileFormat::WebP).unwrap()).unwrap();
    std::fs::write(own.join("dot.svg"), nested).unwrap();
    std::fs::write(own.join("cut.png"), &red.encode(FileFormat::Png).unwrap()[..45]).unwrap();

    let outcome = |href: &str, options: &ParseOptions| {
        let svg = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="8" height="4"><image href="{href}" width="4" height="4"/></svg>"#
        );
        let drawing = Drawing::parse_with(svg.as_bytes(), options).unwrap();
        let picture = draw(cpu(), drawing.scene(), (8, 4));
        assert_eq!(
            [picture.at(2, 2), picture.at(6, 2)],
            [if drawing.warnings().is_empty() { RED } else { CLEAR }, CLEAR]
        );
        drawing.warnings().iter().map(ToString::to_string).collect::<String>()
    };
    let options = ParseOptions::new().with_folder(&own);
    for href in ["a dot.png", "a%20dot.png", "../own/dot.webp", "dot.svg"] {
        assert_eq!(outcome(href, &options), "");
    }
    let absolute = other.join("a dot.png").display().to_string();
    for (href, cause) in [
        ("../other/a dot.png", "outside"),
        (&absolute, "outside"),
        ("http://localhost/a.png", "network"),
        (".", "not a file"),
    ] {
        let warning = outcome(href, &options);
        assert!(warning.contains(href) && warning.contains(cause), "{warning}");
    }
    assert!(
        outcome("cut.png", &options).contains("not drawn")
            && outcome("a dot.png", &ParseOptions::new()).contains("no files")
    );
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&absolute, own.join("link.png")).unwrap();
        assert!(outcome("link.png", &options).contains("outside"));
    }
    assert_eq!(outcome("../other/a dot.png", &options.with_folder(&other)), "");
}

#[test]
fn what_is_not_drawn_is_named() {
    let square = r#"<rect width="9" height="9"/>"#;
    for (body, name) in [
        ("<g><set/></g>".into(), "<set>"),
        (format!("<flowRoot>{square}</flowRoot>"), "<flowRoot>"),
    ] {
        assert_eq!(parse(&body).warnings(), [Warning::Unsupported(name.into())]);
    }
}

#[test]
fn numbers_beyond_f32_are_named() {
    for number in ["1e39", "-.5E+400", &"9".repeat(40)] {
        let drawing = parse(&format!(r#"<path d="M0 0L1e2-3 {number},5Z"/>"#));
        let (ours, usvgs) = drawing.warnings().split_at(1);
        assert_eq!(ours, [Warning::NumberTooLarge { attribute: "d".into() }]);
        assert!(matches!(usvgs, [] | [Warning::Parser(_)]), "{usvgs:?}");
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

#[test]
fn what_the_parser_skips_is_a_warning_of_that_drawing_alone() {
    let parse = |fill: &str| {
        let rect = format!(r#"<rect width="1" height="1" fill="{fill}"/>"#);
        let text = format!(r#"<svg xmlns="http://www.w3.org/2000/svg">{rect}</svg>"#);
        Drawing::parse(text.as_bytes()).unwrap()
    };
    let ((bad, good), outside) = windrule::svg::capture_log(|| (parse("blurple"), parse("red")));
    let [windrule::svg::Warning::Parser(message)] = bad.warnings() else {
        panic!("{:?}", bad.warnings())
    };
    assert!(message.contains("blurple"), "{message}");
    assert!(good.warnings().is_empty() && outside.is_empty());
}
