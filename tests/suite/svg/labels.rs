//! HTML labels in `foreignObject`.

use windrule::svg::ParseOptions;

use super::support::*;
use crate::support::*;

const XHTML: &str = r#"xmlns="http://www.w3.org/1999/xhtml""#;

fn draw_label(body: &str) -> (Picture, String) {
    let body = body.replace("<H", &format!("<div {XHTML}"));
    render(
        document((160, 100), &format!("<g font-family='DejaVu Sans' font-size='16'>{body}</g>")),
        &ParseOptions::new(),
    )
}

#[test]
fn labels_lie_where_chromium_puts_them() {
    let lines = include_str!("labels.txt").lines().filter_map(|line| line.split_once(' '));
    let mut failures = String::new();
    for (result, body) in lines.filter(|&(result, _)| result != "#") {
        let (picture, warnings) = draw_label(body);
        let found = bounds_of(&picture, |[.., alpha]| alpha > 64);
        // Chromium's glyphs are smoothed differently, and its boxes lie on whole pixels.
        let is_near =
            result.split(',').zip(found).all(|(a, b)| b.abs_diff(a.parse().unwrap()) <= 1);
        if !is_near || !warnings.is_empty() {
            failures += &format!("{result} {body}\n{found:?} {warnings}\n");
        }
    }
    assert!(failures.is_empty(), "{failures}");
}

#[test]
fn a_label_has_its_own_colours_and_none_of_the_drawings_paint() {
    let (picture, _) = draw_label(
        "<foreignObject width='160' height='40' fill='green' stroke='green' color='blue'>
        <H style='font-size: 30px'>█<font color='red'>█</font><span style='background: black'>&#160;&#160;</span></div></foreignObject>",
    );
    assert_eq!([10, 34, 56].map(|x| picture.at(x, 16)), [BLUE, RED, BLACK]);
    assert!(!picture.pixels.contains(&GREEN));
}

#[test]
fn a_labels_text_stays_text() {
    let with = |text: &str| {
        draw_label(&format!(
            "<foreignObject width='160' height='40'><H>{text}</div></foreignObject>"
        ))
    };
    let expected = draw_label("<text y='15'>&lt;/g>&amp;lt;\"</text>");
    with("&lt;/g>&amp;lt;\"").0.assert_like(&expected.0, BLEND_LEVELS);
}

#[test]
fn anything_richer_warns_and_a_switch_shows_its_fallback() {
    let label = |html: &str| {
        format!("<foreignObject width='160' height='100'><H>{html}</div></foreignObject>")
    };
    for (html, name) in [
        ("<table><tr><td>a</td></tr></table>", "<table>"),
        ("<img src='a.png'/>", "<img>"),
        ("<ul><li>a</li></ul>", "<ul>"),
        ("<math xmlns='http://www.w3.org/1998/Math/MathML'/>", "<math>"),
    ] {
        let (picture, warnings) =
            draw_label(&format!("<switch>{}<R fill='red'/></switch>", label(html)));
        assert!(warnings.contains(name) && picture.at(1, 1) == RED, "{warnings}");
    }
    for style in [
        "position: absolute",
        "float: left",
        "display: grid",
        "transform: scale(2)",
        "text-shadow: 0 0 red",
    ] {
        let (picture, warnings) = draw_label(&label(&format!("<p style='{style}'>a</p>")));
        assert!(
            warnings.contains(style.split(':').next().unwrap()) && picture.area() > 0.0,
            "{warnings}"
        );
    }
}
