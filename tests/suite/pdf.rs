//! PDF files, drawn by Poppler and compared with our own pixels.

use std::process::Command;

use windrule::filter::{Effect, Filter, Input};
use windrule::kurbo::{Affine, BezPath, Cap, Circle, Join, Line, Rect, Size, Stroke, Vec2};
use windrule::pdf::Page;
use windrule::peniko::color::ColorSpaceTag;
use windrule::peniko::color::palette::css;
use windrule::peniko::{
    Color, Compose, Fill, Gradient, ImageAlphaType, ImageBrush, ImageData, ImageFormat,
    ImageQuality, Mix,
};
use windrule::text::{Fonts, TextStyle};
use windrule::{
    Antialias, Buffer, Device, Error, MaskKind, Pattern, RenderOptions, Renderer, Scene, Series,
};

use crate::support::{cpu, devices, try_draw, unless_missing};

/// Of the page, in CSS pixels.
const SIDE: u32 = 96;
/// Poppler moves edges by up to a pixel and a half, so both draw this many times larger and are
/// then averaged.
const ZOOM: u32 = 8;
/// A corner that is off by that much both ways changes the average by a third of its contrast.
const WORST_LEVELS: f64 = 80.0;
/// Edges are a small part of a page, and elsewhere only rounding differs.
const MEAN_LEVELS: f64 = 2.0;

const SQUARE: Rect = Rect::new(12.0, 12.0, 60.0, 60.0);
const DISC: Circle = Circle { center: windrule::kurbo::Point::new(58.0, 58.0), radius: 30.0 };

fn page() -> Page {
    Page::in_inches(1.0, 1.0).unwrap().with_resolution(f64::from(SIDE * ZOOM))
}

/// What one of Poppler's programs prints for a file.
fn poppler(program: &str, arguments: &[&str], pdf: &[u8]) -> Option<Vec<u8>> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, pdf).unwrap();
    let to_stdout = (program == "pdftotext").then_some("-");
    let output = Command::new(program).args(arguments).arg(file.path()).args(to_stdout).output();
    let output = unless_missing("poppler", "the tests of PDF pages", output)?;
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    Some(output.stdout)
}

fn report(program: &str, arguments: &[&str], pdf: &[u8]) -> Option<String> {
    poppler(program, arguments, pdf).map(|bytes| String::from_utf8(bytes).unwrap())
}

/// Checks how the scene looks on white paper, and how many images its file has.
#[track_caller]
fn check_on(device: &Device, scene: &Scene, view: Affine, images: usize) -> Vec<u8> {
    let pdf = page().with_view(view).encode(&mut Renderer::new(device), scene).unwrap();
    let side = SIDE * ZOOM;
    let Some(ppm) = poppler("pdftoppm", &["-r", &side.to_string()], &pdf) else { return pdf };
    assert!(ppm.starts_with(format!("P6\n{side} {side}\n").as_bytes()));
    let theirs = &ppm[ppm.len() - 3 * (side * side) as usize..];
    let options = RenderOptions::new().with_view(view.then_scale(ZOOM.into()));
    let ours =
        try_draw(device, scene, (side, side), options.with_antialias(Antialias::Sampled)).unwrap();

    let mut sums = vec![0; (3 * SIDE * SIDE) as usize];
    for ((x, y), theirs) in ours.positions().zip(theirs.chunks(3)) {
        let (ours, cell) = (ours.at(x, y).map(i32::from), (y / ZOOM * SIDE + x / ZOOM) as usize);
        (0..3).for_each(|lane| {
            sums[3 * cell + lane] += ours[lane] + 255 - ours[3] - i32::from(theirs[lane])
        });
    }
    let levels = sums.iter().map(|sum| f64::from(sum.abs()) / f64::from(ZOOM * ZOOM));
    let (worst, mean) =
        (levels.clone().fold(0.0, f64::max), levels.sum::<f64>() / sums.len() as f64);
    assert!(
        worst <= WORST_LEVELS && mean <= MEAN_LEVELS,
        "off by up to {worst}, and {mean} on average"
    );
    assert!(ours.area() > 0.0);
    let listed = report("pdfimages", &["-list"], &pdf).unwrap();
    assert_eq!(
        listed.lines().filter(|line| line.split_whitespace().nth(2) == Some("image")).count(),
        images
    );
    pdf
}

#[track_caller]
fn check(images: usize, build: impl FnOnce(&mut Scene)) -> Vec<u8> {
    let mut scene = Scene::new();
    build(&mut scene);
    check_on(cpu(), &scene, Affine::IDENTITY, images)
}

fn zigzag() -> BezPath {
    BezPath::from_svg("M10 30L30 10L45 35Q60 0 85 30").unwrap()
}

fn blur() -> Filter {
    let mut filter = Filter::new(Rect::new(0.0, 0.0, 96.0, 96.0));
    filter.add(Effect::Blur { input: Input::SOURCE, deviation: Vec2::splat(3.0) });
    filter
}

#[test]
fn fills_and_strokes_stay_paths() {
    check(0, |scene| {
        let ring = BezPath::from_svg("M5 5h50v50h-50zM20 20h20v20h-20z").unwrap();
        scene.fill(&ring, css::TEAL).fill_rule(Fill::EvenOdd);
        scene.fill(&DISC, css::ORANGE).opacity(0.6);
    });
    check(0, |scene| {
        let dashed = Stroke::new(4.0).with_caps(Cap::Butt).with_dashes(-3.0, [9.0, 4.0, 2.0]);
        scene.stroke(&zigzag(), &dashed, css::NAVY);
        let mitred = Stroke::new(5.0).with_join(Join::Miter).with_caps(Cap::Square);
        let sheared = Affine::new([0.8, 0.1, 0.3, 1.6, 0.0, 25.0]);
        scene.stroke(&zigzag(), &mitred, css::RED).transform(sheared).opacity(0.5);
        scene.stroke(&Line::new((15.0, 86.0), (15.0, 86.0)), &mitred, css::BLACK);
        scene.stroke(&Line::new((35.0, 86.0), (35.0, 86.0)), &Stroke::new(9.0), css::BLACK);
        scene.stroke(&DISC, &Stroke::new(0.0), css::BLACK);
    });
}

#[test]
fn far_coordinates_lose_no_precision() {
    let (mut scene, far) = (Scene::new(), Vec2::splat(1e9));
    let fade =
        Gradient::new_linear((1e9, 1e9), (1e9 + 96.0, 1e9)).with_stops([css::RED, css::BLUE]);
    scene.fill(&(DISC + far), &fade);
    check_on(cpu(), &scene, Affine::translate(-far), 0);
    check(1, |scene| _ = scene.fill(&Circle::new((-1e7, 48.0), 1e7 + 40.0), css::TEAL));
}

#[test]
fn a_non_scaling_stroke_is_measured_in_the_pixels_of_the_page() {
    for caps in [Cap::Butt, Cap::Round] {
        let draw = |width, is_non_scaling| {
            let mut scene = Scene::new();
            let stroke = Stroke::new(width).with_caps(Cap::Butt).with_end_cap(caps);
            scene.stroke(&zigzag(), &stroke, css::NAVY).non_scaling(is_non_scaling);
            let page = page().with_view(Affine::scale(2.0));
            poppler("pdftoppm", &[], &page.encode(&mut Renderer::new(cpu()), &scene).unwrap())
        };
        let ink = |ppm: Vec<u8>| ppm.into_iter().map(|level| f64::from(!level)).sum::<f64>();
        let Some((fixed, scaled)) = draw(8.0, true).zip(draw(4.0, false)) else { return };
        assert!((ink(fixed) / ink(scaled) - 1.0).abs() < 0.01);
    }
}

#[test]
fn gradients_are_shadings_where_pdf_has_them() {
    check(0, |scene| {
        let line =
            Gradient::new_linear((20.0, 0.0), (50.0, 20.0)).with_stops([css::RED, css::BLUE]);
        scene.fill(&SQUARE, &line.clone().with_interpolation_cs(ColorSpaceTag::Oklab));
        let cone = Gradient::new_two_point_radial((50.0, 50.0), 4.0, (58.0, 58.0), 28.0);
        scene.fill(&DISC, &cone.with_stops([css::GOLD, Color::TRANSPARENT])).opacity(0.8);
        let squashed = Affine::scale_non_uniform(1.0, 0.5).then_translate(Vec2::new(0.0, 72.0));
        scene.stroke(&zigzag(), &Stroke::new(8.0), &line).transform(squashed);
    });
    check(1, |scene| {
        let sweep = Gradient::new_sweep(DISC.center, 0.0, 6.0).with_stops([css::RED, css::BLUE]);
        scene.fill(&DISC, &sweep);
    });
}

#[test]
fn clips_groups_and_masks_stay_layers() {
    check(0, |scene| {
        scene.fill(&SQUARE, css::GOLD);
        scene.push_clip(&Rect::new(0.0, 0.0, 75.0, 75.0)).transform(Affine::rotate(0.1));
        scene.push_group(0.8).blend(Mix::Difference);
        scene.fill(&DISC, css::TEAL);
        scene.fill(&Rect::new(40.0, 40.0, 90.0, 50.0), css::RED);
        scene.pop_layer();
        scene.pop_layer();
    });
    for (kind, images) in [(MaskKind::Alpha, 0), (MaskKind::Luminance, 1)] {
        check(images, |scene| {
            scene.push_group(0.9);
            scene.fill(&SQUARE, css::NAVY);
            scene.begin_mask(kind);
            scene.fill(&DISC, css::LIME).opacity(0.8);
            scene.pop_layer();
        });
    }
}

#[test]
fn an_image_keeps_its_own_texels() {
    let texels: Vec<u8> =
        (0..6 * 4).flat_map(|at| [10 * at, 200, 255 - 10 * at, 255 - 5 * at]).collect();
    let (format, alpha_type) = (ImageFormat::Bgra8, ImageAlphaType::Alpha);
    let image = ImageData { data: texels.into(), format, alpha_type, width: 6, height: 4 };
    let brush = ImageBrush::new(image).with_quality(ImageQuality::Low);
    let pdf = check(1, |scene| {
        scene
            .fill(&Circle::new((3.0, 2.0), 1.9), &brush)
            .transform(Affine::scale(16.0))
            .opacity(0.7);
    });
    let is_six_by_four = |list: String| {
        list.split_whitespace().skip_while(|&it| it != "image").skip(1).take(2).eq(["6", "4"])
    };
    assert!(report("pdfimages", &["-list"], &pdf).is_none_or(is_six_by_four));
    // This reaches past the image.
    check(1, |scene| _ = scene.fill(&DISC, &brush).brush_transform(Affine::scale(9.0)));
}

#[test]
fn text_can_be_copied_and_its_font_is_embedded() {
    let text = Fonts::new().shape("office 7 °C\nΩmega", &TextStyle::new(15.0)).unwrap();
    let pdf = check(0, |scene| {
        scene.fill_text(&text, (4.0, 20.0), css::NAVY);
        scene
            .fill_text(&text, (0.0, 0.0), css::RED)
            .transform(Affine::rotate(-0.3).then_translate(Vec2::new(6.0, 72.0)));
    });
    let Some(copied) = report("pdftotext", &[], &pdf) else { return };
    assert!(copied.contains("office 7 °C\nΩmega"), "{copied}");
    let fonts = report("pdffonts", &[], &pdf).unwrap();
    assert!(fonts.contains("DejaVuSans") && fonts.contains("yes yes yes"), "{fonts}");
    assert!(pdf.len() < 20_000);
}

#[test]
fn what_pdf_cannot_express_is_a_picture_among_paths() {
    let cases: [fn(&mut Scene); _] = [
        |scene| {
            scene.push_filter(&blur(), Affine::IDENTITY);
            scene.stroke(&DISC, &Stroke::new(5.0), css::RED);
            scene.pop_layer();
        },
        |scene| _ = scene.fill_blurred_rect(SQUARE + Vec2::splat(20.0), 4.0, 3.0, css::BLACK),
        |scene| _ = scene.fill_backdrop(&DISC, &blur()),
        |scene| _ = scene.fill(&DISC, css::TEAL).invert(true).opacity(0.5),
        |scene| {
            let mut tile = Scene::new();
            tile.fill(&Circle::new((4.0, 4.0), 3.0), css::RED);
            scene.fill(&DISC, &Pattern::new(tile, Size::new(8.0, 8.0)));
        },
        |scene| {
            scene.push_group(1.0).blend(Compose::Xor);
            scene.fill(&DISC, css::RED);
            scene.pop_layer();
        },
        |scene| {
            scene.push_group(1.0).blend(Mix::ColorDodge);
            scene.fill(&DISC, css::BLUE);
            scene.pop_layer();
        },
        |scene| {
            scene.push_clip(&Rect::new(40.0, 0.0, 50.0, 96.0)).invert(true);
            scene.push_group(1.0).blend(Mix::Multiply);
            scene.fill(&DISC, css::CYAN);
            scene.pop_layer();
            scene.pop_layer();
        },
    ];
    for add in cases {
        check(1, |scene| {
            scene.fill(&SQUARE, css::GOLD);
            add(scene);
            scene.stroke(&zigzag(), &Stroke::new(3.0), css::NAVY);
        });
    }
}

#[test]
fn a_series_is_paths_until_it_is_long() {
    for device in devices() {
        let points =
            [[10.0, 10.0], [30.0, 40.0], [f32::NAN, 0.0], [20.0, 70.0], [40.0, 60.0], [1e9, 60.0]];
        let series = Series::new(&Buffer::from_slice(device, &points).unwrap());
        let sizes = Buffer::from_slice(device, &[1.0, 2.0, 1.0, 1.5, 1.0, 1.0]).unwrap();
        let colors =
            Buffer::from_slice(device, &[[255, 0, 0, 255], [0, 99, 255, 128]].repeat(3)).unwrap();
        let varied = series.clone().with_sizes(&sizes).unwrap().with_colors(&colors).unwrap();
        let mut scene = Scene::new();
        scene.stroke_polyline(&series, &Stroke::new(3.0), css::NAVY);
        scene
            .stroke_polyline(&varied, &Stroke::new(3.0), Color::WHITE)
            .transform(Affine::translate((0.0, 14.0)));
        let (mark, stretch) =
            (Rect::new(-3.0, -3.0, 3.0, 3.0), Affine::scale_non_uniform(2.0, 1.0));
        scene.fill_instances(&mark, &varied, Color::WHITE).transform(stretch);
        scene.stroke_instances(&mark, &varied, &Stroke::new(1.5), css::GRAY).transform(stretch);
        check_on(device, &scene, Affine::scale(1.1), 0);
    }
    let points: Vec<_> =
        (0..100_001).map(|at| [if at < 8 { 10.0 * at as f32 } else { f32::NAN }, 40.0]).collect();
    let series = Series::new(&Buffer::from_slice(cpu(), &points).unwrap());
    check(1, |scene| _ = scene.fill_instances(&Circle::new((0.0, 0.0), 4.0), &series, css::RED));
}

#[test]
fn too_many_pictures_become_one() {
    check(1, |scene| {
        for _ in 0..17 {
            scene.fill(&DISC, css::TEAL).invert(true).opacity(0.1);
            scene.fill(&SQUARE, css::GOLD).opacity(0.1);
        }
    });
}

#[test]
fn a_page_has_its_size_its_background_and_the_same_bytes_each_time() {
    let page = Page::in_mm(210.0, 297.0).unwrap().with_background(css::TEAL);
    let encode = || page.encode(&mut Renderer::new(cpu()), &Scene::new()).unwrap();
    assert!(encode() == encode());
    assert!(report("pdfinfo", &[], &encode()).is_none_or(|info| info.contains("(A4)")));
    let middle = poppler("pdftoppm", &["-x", "9", "-y", "9", "-W", "1", "-H", "1"], &encode());
    assert!(middle.is_none_or(|ppm| ppm.ends_with(&[0, 128, 128])));
}

#[test]
fn bad_pages_and_scenes_are_refused() {
    assert!(matches!(Page::in_inches(201.0, 1.0), Err(Error::LimitExceeded { .. })));
    assert!(matches!(Page::in_mm(0.0, 1.0), Err(Error::EmptySize { .. })));
    assert!(matches!(Page::in_pixels(f64::NAN, 1.0), Err(Error::NotFinite(_))));
    let (mut renderer, mut scene) = (Renderer::new(cpu()), Scene::new());
    scene.push_group(0.5);
    assert!(matches!(page().encode(&mut renderer, &scene), Err(Error::InvalidScene { .. })));
}

#[cfg(feature = "chart")]
#[test]
fn a_figure_is_a_page_of_its_size_with_real_text_and_vector_marks() {
    use windrule::chart::{Axis, Chart, Figure, OutputFormat, Plot, Plotter};

    let x = vec![0.0, 1.0, 2.0];
    let chart = Chart::new()
        .with_x(Axis::new().with_title("Time (s)"))
        .with_plot(
            Plot::band(x.clone(), vec![0.0; 3], vec![4.0; 3])
                .with_color(css::RED)
                .with_opacity(1.0),
        )
        .with_plot(Plot::scatter(x, vec![1.0, 3.0, 1.0]));
    let figure = Figure::in_inches(4.0, 3.0).with_chart(chart);
    for device in devices() {
        let (pdf, _) = Plotter::new(device).encode(&figure, OutputFormat::Pdf).unwrap();
        let Some(text) = report("pdftotext", &[], &pdf) else { return };
        assert!(text.contains("Time (s)"), "{text}");
        assert!(report("pdfinfo", &[], &pdf).unwrap().contains("288 x 216 pts"));
        assert_eq!(report("pdfimages", &["-list"], &pdf).unwrap().lines().count(), 2);
        let middle = poppler(
            "pdftoppm",
            &["-r", "100", "-x", "220", "-y", "150", "-W", "1", "-H", "1"],
            &pdf,
        );
        assert!(middle.unwrap().ends_with(&[255, 0, 0]));
    }
}

#[cfg(feature = "cli")]
#[test]
fn the_commands_write_pages_of_the_size_that_is_asked_for() {
    let desk = crate::cli::Desk::new();
    desk.write("a4.svg", r#"<svg xmlns="http://www.w3.org/2000/svg" width="210mm" height="297mm"><circle r="9"/></svg>"#);
    desk.write("runs.csv", "x,speed\n1,2\n2,5\n");
    for (command, size) in [
        ("render a4.svg", "(A4)"),
        ("render a4.svg --dpi 300", "(A4)"),
        ("render good.svg --width 96 --height 96", "72 x 72 pts"),
        ("plot runs.csv --width 400 --height 300", "300 x 225 pts"),
    ] {
        desk.expect(&format!("{command} -o out.pdf --backend cpu --strict"), 0, "");
        let Some(info) = report("pdfinfo", &[], &desk.read("out.pdf")) else { return };
        assert!(info.contains(size), "{command}: {info}");
    }
}
