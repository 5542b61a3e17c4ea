//! What of an SVG is drawn, and how large: pages, parts, filters and the flags of `render`.

use base64::prelude::*;
use windrule::Scene;
use windrule::bitmap::{Channels, FileFormat, Image};
use windrule::kurbo::{Affine, Rect, Size};
use windrule::svg::{Drawing, ParseOptions, Part};

use crate::cli::{Desk, decode};
use crate::support::*;

const SHEET: &str = r#"<g transform="translate(10 2)" fill="blue"><rect id="a" width="8" height="6"/>
    <g id="b,c" transform="scale(2)"><rect x="10" y="4" width="8" height="2" fill="red"/></g></g>"#;

fn svg(body: &str) -> String {
    format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20">{body}</svg>"#)
}

fn pictures(body: &str) -> impl Iterator<Item = Picture> {
    let drawing = Drawing::parse(svg(body).as_bytes()).unwrap();
    assert_eq!(drawing.warnings(), []);
    devices().map(move |device| draw(device, drawing.scene(), (40, 20)))
}

fn filtered(primitives: &str) -> String {
    format!(
        r#"<filter id="f" filterUnits="userSpaceOnUse" x="0" y="0" width="40" height="20">{primitives}</filter>
        <rect x="4" y="4" width="8" height="8" filter="url(#f)"/>"#
    )
}

/// Renders `body` with the command.
fn rendered(body: &str, flags: &str) -> Picture {
    let desk = Desk::new();
    desk.write("in.svg", svg(body));
    desk.write("user.css", "\u{feff}rect { fill: red }");
    desk.expect(&format!("render in.svg -o out.png --strict --backend cpu {flags}"), 0, "");
    decode(&desk.read("out.png"))
}

#[test]
fn nothing_shows_beyond_the_page() {
    for body in [
        r#"<rect width="40" height="20"/><circle cx="50" cy="10" r="30"/>"#,
        r#"<g transform="translate(-9)"><rect width="49" height="20"/><rect x="9" width="5" height="5"/></g>"#,
        r#"<rect width="40" height="20" stroke="black" stroke-width="6" vector-effect="non-scaling-stroke"/>"#,
        r#"<g opacity="0.9999"><rect width="40" height="20" style="filter:drop-shadow(3px 3px 2px)"/></g>"#,
    ] {
        let mut scene = Scene::new();
        scene.append(
            Drawing::parse(svg(body).as_bytes()).unwrap().scene(),
            Affine::translate((5.0, 5.0)),
        );
        for device in devices() {
            draw(device, &scene, (64, 32))
                .assert_covers(|x, y| (5..45).contains(&x) && (5..25).contains(&y));
        }
    }
}

#[test]
fn filter_functions_are_not_cropped() {
    let shadow =
        r#"<rect x="2" y="2" width="4" height="4" style="filter:drop-shadow(20px 10px 0 blue)"/>"#;
    pictures(shadow)
        .for_each(|picture| assert_eq!([picture.at(3, 3), picture.at(23, 13)], [BLACK, BLUE]));
    let blurred = r#"<g filter="opacity(1)"><rect x="18" y="8" width="4" height="4" filter="blur(2.5px)"/></g>"#;
    pictures(blurred)
        .for_each(|picture| assert!((picture.area() - 16.0).abs() < 0.2, "{}", picture.area()));
}

#[test]
fn the_primitives_that_move_and_make_pixels_are_drawn() {
    type Covers = fn(u32, u32) -> bool;
    let cases: [(&str, Covers); 5] = [
        (r#"<feMorphology operator="dilate" radius="3 0"/>"#, |x, y| {
            (1..15).contains(&x) && (4..12).contains(&y)
        }),
        (r#"<feOffset x="0" y="0" width="10" height="10"/><feTile/>"#, |x, y| {
            x % 10 >= 4 && y % 10 >= 4
        }),
        (r#"<feConvolveMatrix order="3 1" kernelMatrix="0 0 7"/>"#, |x, y| {
            (5..13).contains(&x) && (4..12).contains(&y)
        }),
        (r##"<feImage href="#r" x="20"/>"##, |x, y| (21..24).contains(&x) && y < 5),
        (
            r#"<feFlood flood-color="red"/><feDisplacementMap in="SourceGraphic" scale="4" xChannelSelector="G" yChannelSelector="R"/>"#,
            |x, y| (6..14).contains(&x) && (2..10).contains(&y),
        ),
    ];
    for (primitives, is_covered) in cases {
        let body =
            filtered(primitives) + r#"<defs><rect id="r" x="1" width="3" height="5"/></defs>"#;
        pictures(&body).for_each(|picture| picture.assert_covers(is_covered));
    }
}

#[test]
fn a_filter_element_keeps_its_region_however_it_is_named() {
    let body = r#"<filter id="filter1" x="-50%" y="-50%" width="200%" height="200%" color-interpolation-filters="sRGB">
        <feDropShadow dx="9" dy="0" stdDeviation="0"/></filter><rect width="8" height="20" filter="url(#filter1)"/>"#;
    pictures(body).for_each(|picture| picture.assert_covers(|x, _| x < 12 && x != 8));
}

#[test]
fn a_blur_reads_beyond_its_region_as_its_edge_mode_says() {
    for (mode, level) in [("none", 154), ("duplicate", 255), ("wrap", 154), ("mirror", 255)] {
        let body = format!(
            r#"<filter id="f" filterUnits="userSpaceOnUse" x="0" y="0" width="40" height="20">
            <feGaussianBlur stdDeviation="1.9 0" edgeMode="{mode}"/></filter><rect width="20" height="20" filter="url(#f)"/>"#
        );
        for picture in pictures(&body) {
            // Half of a Gaussian, and half of its middle weight.
            picture.assert_at(0, 9, [0, 0, 0, level], BLEND_LEVELS);
            assert_eq!(picture.alpha(39, 9) > 0, mode == "wrap");
        }
    }
}

#[test]
fn a_kernel_that_does_not_fit_its_order_warns() {
    let drawing =
        Drawing::parse(svg(&filtered(r#"<feConvolveMatrix kernelMatrix="1 2"/>"#)).as_bytes())
            .unwrap();
    assert!(matches!(drawing.warnings(), [it] if it.to_string().contains("order")));
}

#[test]
fn an_embedded_photo_is_turned_and_fitted_once() {
    let pixels =
        [[[255, 0, 0, 255]; 4], [[0, 0, 255, 255]; 4]].as_flattened().as_flattened().to_vec();
    let mut png = Image::from_samples::<u8>(4, 2, Channels::Rgba, &pixels)
        .unwrap()
        .encode(FileFormat::Png)
        .unwrap();
    // Orientation 6: the top row is to be shown on the right.
    let chunk = b"eXIfMM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let framed = [
        &(chunk.len() as u32 - 4).to_be_bytes(),
        &chunk[..],
        &crc32fast::hash(chunk).to_be_bytes(),
    ];
    png.splice(33..33, framed.concat());
    let href = BASE64_STANDARD.encode(png);
    for size in [r#"width="10" height="20""#, r#"height="20""#] {
        let body = format!(
            r#"<image {size} image-rendering="optimizeSpeed" href="data:image/png;base64,{href}"/>"#
        );
        for picture in pictures(&body) {
            picture.assert_covers(|x, _| x < 10);
            assert_eq!([picture.at(1, 18), picture.at(8, 1)], [BLUE, RED]);
        }
    }
}

#[test]
fn a_part_has_its_own_box_and_objects_list_theirs() {
    let part = |part| Drawing::parse_part(svg(SHEET).as_bytes(), &ParseOptions::new(), part);
    let objects = part(Part::Page)
        .unwrap()
        .objects()
        .iter()
        .map(|it| (it.id.clone(), it.bounds))
        .collect::<Vec<_>>();
    let [a, b] = [Rect::new(10.0, 2.0, 18.0, 8.0), Rect::new(30.0, 10.0, 46.0, 14.0)];
    assert_eq!(objects, [("a".into(), a), ("b,c".into(), b)]);
    for (wanted, size, area) in [
        (Part::Page, (40.0, 20.0), 48.0 + 40.0),
        (Part::Drawing, (36.0, 12.0), 48.0 + 64.0),
        (Part::Object("b,c"), (16.0, 4.0), 64.0),
        (Part::ObjectOnPage("a"), (40.0, 20.0), 48.0),
    ] {
        let drawing = part(wanted).unwrap();
        assert_eq!(
            (drawing.size(), draw(cpu(), drawing.scene(), (64, 32)).area()),
            (Size::from(size), area)
        );
    }
    assert!(part(Part::Object("d")).unwrap_err().to_string().contains(r#""d""#));
}

#[test]
fn the_command_exports_and_queries_objects() {
    let object = rendered(SHEET, "--export-id a --zoom 2.5");
    assert_eq!(
        (object.width, object.height, object.at(0, 0), object.at(19, 14)),
        (20, 15, BLUE, BLUE)
    );
    assert_eq!(rendered(SHEET, "--export-area-drawing").width, 36);
    assert_eq!(rendered(SHEET, "--export-id a --export-area-page").width, 40);

    let desk = Desk::new();
    desk.write("in.svg", svg(SHEET));
    assert_eq!(
        desk.expect("render in.svg --query-all", 0, "").stdout,
        b"a,10,2,8,6\n\"b,c\",30,10,16,4\n"
    );
    desk.expect("render good.svg --query-all", 1, "has an id");
    desk.expect("render in.svg --query-all -o out.png", 2, "--query-all");
    desk.expect("render in.svg -o out.png --export-id nope", 1, "nope");
    desk.expect("render in.svg -o out.png --zoom 0", 2, "above 0");
    desk.expect("render in.svg -o out.png --zoom 2 --width 9", 2, "--width");
}

#[test]
fn the_command_places_a_drawing_in_a_box() {
    let placed = |placement| {
        rendered(
            r#"<rect width="99" height="99"/>"#,
            &format!("--width 20 --height 21 {placement}"),
        )
    };
    placed("").assert_covers(|_, y| y < 10);
    placed("--placement center").assert_covers(|_, y| (5..15).contains(&y));
    let tight = placed("--placement tight");
    assert_eq!((tight.width, tight.height, tight.area()), (20, 10, 200.0));
}

#[test]
fn the_command_passes_on_the_viewers_preferences() {
    assert_eq!(rendered(r#"<rect width="1in" height="0.5in"/>"#, "--dpi 10").area(), 50.0);
    assert_eq!(rendered(r#"<rect width="2em" height="1em"/>"#, "--font-size 5").area(), 50.0);
    assert_eq!(rendered(r#"<rect width="9" height="9"/>"#, "--stylesheet user.css").at(1, 1), RED);
    let switch = r#"<switch><rect systemLanguage="de" width="9" height="9"/><rect width="2" height="2"/></switch>"#;
    assert_eq!(["", "--languages fr,de"].map(|flags| rendered(switch, flags).area()), [4.0, 81.0]);
    Desk::new().expect("render good.svg -o out.png --quality 50", 0, "--quality has no effect");
    Desk::new().expect("render good.svg -o out.png --stylesheet none.css", 1, "none.css");
}
