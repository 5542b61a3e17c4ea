//! Styles, and the viewer's options.

use windrule::peniko::Color;
use windrule::svg::{ColorScheme, Drawing, ParseOptions};
use windrule::text::{Fonts, GenericFamily};

use super::support::*;
use crate::support::*;

/// Chromium converts colours in other arithmetic.
const COLOR_LEVELS: u8 = 2;

#[test]
fn styles_come_out_as_in_chromium() {
    let lines = include_str!("cascade.txt").lines().filter_map(|line| line.split_once(' '));
    let mut failures = String::new();
    for (result, body) in lines.filter(|&(result, _)| result != "#") {
        let (picture, warnings) = render(document((16, 16), body), &ParseOptions::new());
        let is_right = match result.trim_start_matches('!').strip_prefix('#') {
            Some(hex) => {
                let [r, g, b, a] =
                    u32::from_str_radix(&format!("{hex:f<8}"), 16).unwrap().to_be_bytes();
                let expected = Color::from_rgba8(r, g, b, a).premultiply().to_rgba8().to_u8_array();
                picture.at(8, 8).iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= COLOR_LEVELS)
            }
            None => {
                ink(&picture).map(|side| side.to_string()).join(",")
                    == result.trim_start_matches('!')
            }
        };
        if !is_right || warnings.is_empty() == result.starts_with('!') {
            failures += &format!(
                "{result} {body}\n{:?} {:?} {warnings}\n",
                picture.at(8, 8),
                ink(&picture)
            );
        }
    }
    assert!(failures.is_empty(), "{failures}");
}

#[test]
fn each_use_has_its_own_variables() {
    let body = r##"<symbol id="s"><R style="fill: var(--a, green)"/></symbol>
        <use href="#s" style="--a: red"/><use href="#s" x="16"/><g style="--a: blue"><use href="#s" x="32"/></g>"##;
    let (picture, warnings) = render(document((48, 16), body), &ParseOptions::new());
    assert_eq!(([8, 24, 40].map(|x| picture.at(x, 8)), &*warnings), ([RED, GREEN, BLUE], ""));
}

#[test]
fn the_color_scheme_reaches_queries_and_colours_and_images() {
    let query =
        "<style>@media (prefers-color-scheme: dark) { rect { fill: blue } }</style><R fill='red'/>";
    let image = format!(
        "<image width='16' height='16' href='{}'/>",
        data_url(document((16, 16), query).as_bytes())
    );
    for (body, light, dark) in [
        (query, RED, BLUE),
        (&image, RED, BLUE),
        ("<R style='color-scheme: light dark; fill: light-dark(red, blue)'/>", RED, BLUE),
        ("<R style='fill: light-dark(red, blue)'/>", RED, RED),
        ("<style>:root { color-scheme: light dark }</style><R fill='currentColor'/>", BLACK, WHITE),
    ] {
        let schemes = [ColorScheme::Light, ColorScheme::Dark];
        let found = schemes.map(|it| middle(body, &ParseOptions::new().with_color_scheme(it)));
        assert_eq!(found, [(light, String::new()), (dark, String::new())], "{body}");
    }
}

#[test]
fn a_background_fills_the_page_around_the_view_box() {
    for size in [r#"width="32" height="16" viewBox="4 4 8 8""#, r#"width="32" height="16""#, ""] {
        let file = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" {size} style="background: blue">
            <rect x="6" y="6" width="26" height="10" fill="red"/></svg>"#
        );
        let (picture, _) = render(file, &ParseOptions::new());
        assert_eq!((picture.width, picture.height), (32, 16));
        assert_eq!([picture.at(0, 0), picture.at(31, 0), picture.at(16, 8)], [BLUE, BLUE, RED]);
    }
}

#[test]
fn a_users_style_sheet_comes_before_the_files_own() {
    let with = |css: &str, body| middle(body, &ParseOptions::new().with_stylesheet(css)).0;
    assert_eq!(with("rect { fill: blue }", "<R fill='red'/>"), BLUE);
    assert_eq!(with("rect { fill: blue }", "<style>rect { fill: red }</style><R/>"), RED);
    assert_eq!(with("rect { fill: blue !important }", "<R style='fill: red'/>"), BLUE);
    assert_eq!(with(":root { --a: blue }", "<R fill='var(--a, red)'/>"), BLUE);
}

#[test]
fn dpi_languages_and_default_fonts_apply() {
    let options = ParseOptions::new();
    let of = |body, options: ParseOptions| render(document((64, 64), body), &options).0;
    let inches = "<rect width='1in' height='calc(0.5in + 1px)'/>";
    assert_eq!(ink(&of(inches, options.clone().with_dpi(20.0))), [0, 0, 20, 11]);
    assert!(
        Drawing::parse_with(document((1, 1), "").as_bytes(), &options.clone().with_dpi(0.0))
            .is_err()
    );

    let switch = "<switch><R systemLanguage='de' fill='blue'/><R fill='red'/></switch>";
    assert_eq!(middle(switch, &options).0, RED);
    assert_eq!(middle(switch, &options.clone().with_languages(["fr", "de"])).0, BLUE);

    let options =
        options.with_fonts(Fonts::new().with_bytes(dejavu::sans_mono::regular()).unwrap());
    let expected =
        of("<text y='40' font-size='30' font-family='DejaVu Sans Mono'>il</text>", options.clone());
    let options = options.with_font_size(30.0);
    let (plain, fantasy) =
        ("<text y='40'>il</text>", "<text y='40' font-family='fantasy'>il</text>");
    assert!(of(plain, options.clone()) != expected && of(fantasy, options.clone()) != expected);
    assert!(of(plain, options.clone().with_font_family("DejaVu Sans Mono")) == expected);
    assert!(
        of(fantasy, options.with_generic_family(GenericFamily::Fantasy, "DejaVu Sans Mono"))
            == expected
    );
}

#[test]
fn styles_that_are_not_drawn_are_named() {
    for (body, name) in [
        (
            "<style>@keyframes a { to { opacity: 1 } }</style><R style='animation: a 1s'/>",
            "animation",
        ),
        ("<R style='all: unset'/>", "property all"),
        ("<R style='clip-path: circle(50%)'/>", "circle(50%)"),
        ("<text style='text-shadow: 1px 1px red'>a</text>", "text-shadow"),
        ("<style>svg { background: linear-gradient(red, blue) }</style>", "background-image"),
        ("<style>@container (width > 1px) { rect { fill: red } }</style>", "@container"),
    ] {
        let (_, warnings) = middle(body, &ParseOptions::new());
        assert!(warnings.contains(name), "{body}: {warnings}");
    }
}

#[test]
fn css_sets_geometry_only_from_svg_2_on() {
    let file = document((16, 16), "<R style='width: 4px'/>");
    let (picture, warnings) =
        render(file.replacen(' ', " version='1.1' ", 1), &ParseOptions::new());
    assert!(ink(&picture) == [0, 0, 16, 16] && warnings.contains("width"), "{warnings}");
}
