//! Colour glyphs, in the fonts of `tests/fonts/generate.py`.

use windrule::peniko::Gradient;
use windrule::{Device, Paint};

use super::*;

const LAYERS: &[u8] = include_bytes!("../../fonts/layers.ttf");
const CBDT: &[u8] = include_bytes!("../../fonts/cbdt.ttf");
const SBIX: &[u8] = include_bytes!("../../fonts/sbix.ttf");
const GREEN: [u8; 4] = [0, 255, 0, 255];
/// A gradient is compared at a pixel's centre with its formula, which is rounded once more.
const GRADIENT_LEVELS: u8 = 2;

fn color([red, green, blue, alpha]: [u8; 4]) -> Color {
    Color::from_rgba8(red, green, blue, alpha)
}

/// A letter that fills the square from the origin to (100, 100).
fn run(file: &[u8], letter: char) -> Result<GlyphRun, Error> {
    let id = u32::from(letter) - u32::from('A') + 2;
    GlyphRun::new(&font_data(file), 100.0, [Glyph::new(id, (0.0, 100.0))])
}

/// Over white, which an operator that leaked out of the glyph would erase.
fn picture(device: &Device, run: &GlyphRun, paint: impl Into<Paint>) -> Picture {
    let mut scene = Scene::new();
    scene.fill(&Rect::new(0.0, 0.0, 120.0, 120.0), Color::WHITE);
    scene.fill_glyphs(run, paint);
    draw(device, &scene, (120, 120))
}

fn red_to_blue(share: f64) -> [u8; 4] {
    let blue = (255.0 * share.clamp(0.0, 1.0)).round() as u8;
    [255 - blue, 0, blue, 255]
}

fn shape(file: &'static [u8], string: &str, style: TextStyle) -> Text {
    with_fonts(&[file]).shape(string, &style).unwrap()
}

#[test]
fn layers_take_the_first_palette_and_the_colour_of_the_paint() {
    let run = run(LAYERS, 'A').unwrap();
    let fade = Gradient::new_linear((0.0, 0.0), (9.0, 0.0)).with_stops([color(BLUE), Color::WHITE]);
    for device in devices() {
        let paints: [(Paint, _); 3] =
            [(color(GREEN).into(), GREEN), (Color::BLACK.into(), BLACK), ((&fade).into(), BLUE)];
        for (paint, expected) in paints {
            let picture = picture(device, &run, paint);
            assert_eq!([25, 75, 105].map(|x| picture.at(x, 50)), [RED, expected, WHITE]);
        }
    }
}

#[test]
fn gradients_transforms_and_operators_are_the_right_way_up() {
    for device in devices() {
        let [linear, cut, sweep, radial] = ['B', 'C', 'D', 'E']
            .map(|letter| picture(device, &run(LAYERS, letter).unwrap(), Color::BLACK));
        for (x, y) in [(10, 10), (30, 80), (45, 30), (90, 20), (70, 90)] {
            // In the font's units, with y pointing up.
            let point = Point::new(f64::from(x) + 0.5, 99.5 - f64::from(y));
            let in_clip_box = if x < 50 { red_to_blue(point.y / 100.0) } else { WHITE };
            linear.assert_at(x, y, in_clip_box, GRADIENT_LEVELS);
            cut.assert_at(x, y, if y < 50 { WHITE } else { BLUE }, 0);
            let turn = (point - Point::new(50.0, 50.0)).atan2().to_degrees().rem_euclid(360.0);
            sweep.assert_at(x, y, red_to_blue(turn / 180.0), GRADIENT_LEVELS);
            let distance = point.distance(Point::new(50.0, 30.0));
            radial.assert_at(x, y, red_to_blue(distance / 50.0), GRADIENT_LEVELS);
        }
        assert_eq!(cut.at(110, 110), WHITE);
    }
}

#[test]
fn bitmaps_come_from_the_largest_strike_and_sit_at_their_bearings() {
    for (file, name) in [(CBDT, "Bitmaps"), (SBIX, "Strikes")] {
        for device in devices() {
            let picture = picture(device, &run(file, 'A').unwrap(), Color::BLACK);
            assert_eq!([9, 10, 89, 90].map(|y| picture.at(50, y)), [WHITE, RED, BLUE, WHITE]);
            assert_eq!([9, 10, 89, 90].map(|x| picture.at(x, 20)), [WHITE, RED, RED, WHITE]);
        }
        let text = shape(file, " A", TextStyle::new(100.0).with_family(name));
        assert_eq!(text.bounds(), Rect::new(0.0, -100.0, 200.0, 0.0));
        assert_eq!(text.ink_bounds(), Rect::new(110.0, -90.0, 190.0, -10.0));
        assert_eq!(text.outline().bounding_box(), text.ink_bounds());
    }
}

#[test]
fn colour_glyphs_move_and_fade_with_their_text() {
    let text = shape(LAYERS, "IAH", TextStyle::new(10.0).with_family("Layers"));
    let (mut filled, mut stroked) = (Scene::new(), Scene::new());
    let fill = filled.fill_text(&text, (5.0, 10.0), color(GREEN));
    fill.transform(Affine::scale(9.0)).opacity(0.5).transform(Affine::scale(2.0));
    filled.fill(&Rect::new(0.0, 0.0, 2.0, 20.0), Color::BLACK);
    stroked.stroke_text(&text, (5.0, 10.0), &Stroke::new(2.0), color(GREEN));
    for device in devices() {
        let filled = draw(device, &filled, (80, 20));
        // `H` has a plain outline at its left, which must not show.
        let alphas = [1, 5, 20, 35, 45, 51, 65, 75].map(|x| filled.alpha(x, 10).div_ceil(2));
        assert_eq!(alphas, [128, 0, 64, 64, 64, 0, 64, 0]);
        let brightest = |x| (0..3).max_by_key(|&channel| filled.at(x, 10)[channel]).unwrap();
        assert_eq!([20, 35, 45, 65].map(brightest), [1, 0, 1, 2]);
        let stroked = draw(device, &stroked, (40, 10));
        assert_eq!([5, 10, 17].map(|x| stroked.at(x, 5)), [GREEN, CLEAR, RED]);
    }
}

#[test]
fn bounds_and_outlines_take_in_colour_glyphs() {
    let text = |string| shape(LAYERS, string, TextStyle::new(100.0).with_family("Layers"));
    assert_eq!(text("B").ink_bounds(), Rect::new(0.0, -100.0, 50.0, 0.0));
    assert_eq!(text("H").ink_bounds(), Rect::new(50.0, -100.0, 100.0, 0.0));
    assert_eq!(text("H").outline().bounding_box(), Rect::new(0.0, -100.0, 10.0, 0.0));
    assert_eq!(text("IA").ink_bounds(), Rect::new(0.0, -100.0, 200.0, 0.0));
    assert_eq!(text("IA").outline().area().abs(), 20_000.0);
}

#[test]
fn a_glyph_that_cannot_be_drawn_is_an_error_or_comes_from_another_font() {
    for (file, name, letter, reason) in [
        (LAYERS, "Layers", 'F', "glyph 7 uses colour 7"),
        (LAYERS, "Layers", 'G', "glyph 8 is only an SVG"),
        (CBDT, "Bitmaps", 'B', "glyph 3 has a damaged PNG"),
        (SBIX, "Strikes", 'B', "neither PNG nor BGRA"),
    ] {
        let error = run(file, letter).unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
        let text = shape(file, &letter.to_string(), family(name));
        assert_eq!(text.outline(), plain(&letter.to_string()).outline());
    }
    // This font has no box of its own.
    let lacking = shape(CBDT, "本", family("Bitmaps"));
    assert_eq!((lacking.missing(), lacking.outline()), (&['本'][..], plain("本").outline()));
}

#[test]
fn a_table_that_is_cut_short_does_not_blank_its_glyphs() {
    for (file, tag, length, reason) in [
        (LAYERS, b"COLR", 1, "`COLR` table is damaged"),
        (SBIX, b"sbix", 1, "`sbix` table is damaged"),
        (CBDT, b"CBDT", 1, "`CBDT` table is damaged"),
        (CBDT, b"CBDT", 20, "damaged"),
        (CBDT, b"CBLC", 66, "damaged"),
    ] {
        let (mut file, record) = (file.to_vec(), file.windows(4).position(|it| it == tag).unwrap());
        file[record + 12..][..4].copy_from_slice(&u32::to_be_bytes(length));
        let error = run(&file, 'A').unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
    }
}

#[test]
fn emoji_prefer_a_colour_font_unless_text_is_asked_for() {
    // DejaVu has all of these in outline.
    let is_colored =
        |string, style| shape(CBDT, string, style).outline() != plain(string).outline();
    let style = || family("DejaVu Sans");
    assert!(is_colored("😀", style()) && is_colored("\u{2764}\u{fe0f}", style()));
    assert!(!is_colored("\u{2764}", style()) && !is_colored("😀\u{fe0e}", style()));
    assert!(!is_colored("A", style()));
    assert!(!is_colored("A😀", family("Bitmaps").with_outlines_required(true)));

    let text = shape(CBDT, "\u{5d0}😀\u{5d1}", style());
    assert_eq!(text.caret(2).x0 - text.caret(6).x0, EM);
    assert_eq!(text.caret(6).x0, plain("\u{5d1}").bounds().width());
}

#[test]
#[cfg(feature = "chart")]
fn a_chart_draws_emoji_in_colour_and_keeps_them_as_text_in_svg() {
    use windrule::chart::{Axis, Chart, Figure, OutputFormat, Plotter};

    let chart = Chart::new().with_y(Axis::new().with_title("up 😀"));
    let (device, figure) = (Device::cpu(), Figure::new(320, 240).with_chart(chart));
    let mut plotter = Plotter::new(&device).with_fonts(with_fonts(&[CBDT]));
    let mut target = windrule::Target::new(&device, 320, 240).unwrap();
    plotter.render(&figure, &mut target).unwrap();
    // The title reads upwards, so the glyph's red top is at its left.
    let picture = Picture::of(&target);
    let [red, blue] =
        [RED, BLUE].map(|it| picture.positions().find(|&(x, y)| picture.at(x, y) == it).unwrap());
    assert!(red.0 < blue.0 && blue.0 < 40 && red.1 == blue.1, "{red:?} {blue:?}");
    let (svg, _) = plotter.encode(&figure, OutputFormat::Svg).unwrap();
    assert!(String::from_utf8(svg).unwrap().contains(">up 😀</text>"));
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_damaged_font_is_drawn_or_refused(font in 0..3_usize, at: prop::sample::Index, byte: u8) {
        let mut file = [LAYERS, CBDT, SBIX][font].to_vec();
        *at.get_mut(&mut file) = byte;
        let mut scene = Scene::new();
        for run in ('A'..='I').filter_map(|letter| run(&file, letter).ok()) {
            prop_assert!(run.outline().is_finite());
            scene.fill_glyphs(&run, Color::WHITE);
        }
        prop_assert!(try_draw(&Device::cpu(), &scene, (8, 8), Default::default()).is_ok());
    }
}
