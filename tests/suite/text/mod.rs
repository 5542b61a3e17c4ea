//! Choosing fonts, shaping strings and drawing glyphs. Every font in this file is a DejaVu.

mod color;
mod lines;

use proptest::prelude::*;
use windrule::kurbo::{Affine, BezPath, Point, Rect, Shape, Stroke};
use windrule::peniko::{Color, FontData};
use windrule::text::{Align, Baseline, Fonts, Glyph, GlyphRun, Text, TextStyle};
use windrule::{Error, Scene};

use crate::support::*;

/// At this size a scene unit is one of DejaVu's own units, so positions are exact.
const EM: f64 = 2048.0;
/// From the tables of DejaVu Sans.
const ASCENT: f64 = 1901.0;
const DESCENT: f64 = 483.0;
const CAPITAL: f64 = 1493.0;
/// Its `I` is a rectangle.
const I_GLYPH: u32 = 44;
const I_SHAPE: Rect = Rect::new(201.0, -CAPITAL, 403.0, 0.0);

fn set(string: &str, style: TextStyle) -> Text {
    Fonts::new().shape(string, &style).unwrap()
}

fn plain(string: &str) -> Text {
    set(string, TextStyle::new(EM))
}

fn font_data(bytes: &[u8]) -> FontData {
    FontData::new(bytes.to_vec().into(), 0)
}

fn with_fonts(files: &[&'static [u8]]) -> Fonts {
    files.iter().fold(Fonts::new(), |fonts, &file| fonts.with_bytes(file).unwrap())
}

/// The outlines of `texts`, side by side from the left.
fn row(texts: impl IntoIterator<Item = Text>) -> BezPath {
    let (mut outline, mut x) = (BezPath::new(), 0.0);
    for text in texts {
        outline.extend(Affine::translate((x, 0.0)) * text.outline());
        x += text.bounds().width();
    }
    outline
}

/// `string` from the left, with no shaping between its characters.
fn one_by_one(string: &str) -> BezPath {
    row(string.chars().map(|character| plain(&character.to_string())))
}

/// Asserts that `style` selects the font in `file`.
#[track_caller]
fn assert_selects(fonts: &Fonts, style: TextStyle, file: &[u8]) {
    let expected = GlyphRun::new(&font_data(file), EM, [Glyph::new(I_GLYPH, Point::ZERO)]).unwrap();
    assert_eq!(fonts.shape("I", &style).unwrap().outline(), expected.outline(), "{style:?}");
}

fn family(families: &str) -> TextStyle {
    TextStyle::new(EM).with_family(families)
}

/// DejaVu Sans with more tables, each given as 16-bit words.
fn with_tables(extra: &[(&[u8; 4], &[i16])]) -> Vec<u8> {
    let file = dejavu::sans::regular();
    let (old_count, growth) = (usize::from(file[5]), 16 * extra.len());
    let (header, rest) = file.split_at(12);
    let (directory, mut body) = (&rest[..16 * old_count], rest[16 * old_count..].to_vec());

    // Each record is a tag, a checksum, an offset and a length.
    let mut records = Vec::from_iter(directory.as_chunks().0.as_chunks().0.iter().map(|record| {
        let [tag, sum, offset, length] = record.map(u32::from_be_bytes);
        [tag, sum, offset + growth as u32, length]
    }));
    for (tag, words) in extra {
        let offset = header.len() + directory.len() + growth + body.len();
        records.push([u32::from_be_bytes(**tag), 0, offset as u32, 2 * words.len() as u32]);
        body.extend(words.iter().flat_map(|word| word.to_be_bytes()));
    }
    records.sort();
    let mut bytes = header.to_vec();
    bytes[5] = records.len() as u8;
    bytes.extend(records.into_iter().flatten().flat_map(u32::to_be_bytes).chain(body));
    bytes
}

/// A font with a weight axis from 400 to 900, along which `I` moves 100 units to the right.
fn variable_font() -> Vec<u8> {
    let tag = [*b"wg", *b"ht"].map(i16::from_be_bytes);
    let fvar = [1, 0, 16, 2, 1, 20, 0, 8, tag[0], tag[1], 400, 0, 400, 0, 900, 0, 0, 256];
    // One tuple peaking at 1.0. Its x deltas are 100 for 4 points and 0 for 4 phantom points.
    let deltas = [1, 14, 8, 0xa000_u16 as i16, 0x4000, 0, 0, 0x0003, 0x6464, 0x6464, -0x7c79];
    let glyphs = I_GLYPH as i16 + 1;
    let mut gvar = vec![1, 0, 1, 0, 0, 0, glyphs, 0, 0, 20 + 2 * (glyphs + 1)];
    gvar.extend(std::iter::repeat_n(0, glyphs as usize).chain([deltas.len() as i16]).chain(deltas));
    with_tables(&[(b"fvar", &fvar), (b"gvar", &gvar)])
}

#[test]
fn every_family_resolves_with_no_fonts_at_all() {
    for families in ["", "serif", "monospace", "cursive", "fantasy", "Arial", "Nonesuch, Other"] {
        assert_selects(&Fonts::new(), family(families), dejavu::sans::regular());
        assert_selects(&Fonts::new(), family(families).with_weight(700), dejavu::sans::bold());
    }
}

#[test]
fn families_resolve_by_name_then_by_kind() {
    let (sans, serif, mono) =
        (dejavu::sans::regular(), dejavu::serif::regular(), dejavu::sans_mono::regular());
    let fonts = with_fonts(&[mono, serif]);
    for (families, file) in [
        ("dejavu serif", serif),
        ("DejaVuSansMono", mono),
        ("Nonesuch, 'DejaVu Serif', monospace", serif),
        ("DejaVu Sans, serif", sans),
        ("serif", serif),
        ("monospace", mono),
        ("sans-serif", sans),
        ("Times", serif),
        ("Courier", mono),
        ("JetBrains Mono", mono),
        ("Nonesuch", sans),
    ] {
        assert_selects(&fonts, family(families), file);
    }
}

#[test]
fn the_nearest_face_of_a_family_is_chosen_as_in_css() {
    use dejavu::sans::{bold, bold_oblique, extra_light, oblique, regular};
    let condensed = dejavu::sans_condensed::regular();
    let fonts =
        with_fonts(&[condensed, bold_oblique(), oblique(), bold(), extra_light(), regular()]);
    for (weight, italic, file) in [
        (100, false, extra_light()),
        (399, false, extra_light()),
        (400, false, regular()),
        (500, false, regular()),
        (501, false, bold()),
        (900, false, bold()),
        (200, true, oblique()),
        (700, true, bold_oblique()),
    ] {
        let style = family("DejaVu Sans").with_weight(weight).with_italic(italic);
        let alone = with_fonts(&[file]).shape("Ig", &style).unwrap();
        assert_eq!(fonts.shape("Ig", &style).unwrap().outline(), alone.outline(), "{style:?}");
    }
}

#[test]
#[cfg(feature = "cli")]
fn folders_are_searched_to_any_depth_and_a_lost_file_is_passed_over() {
    let folder = tempfile::TempDir::new().unwrap();
    let file = folder.path().join("deep/serif.ttf");
    std::fs::create_dir(file.parent().unwrap()).unwrap();
    std::fs::write(&file, dejavu::serif::regular()).unwrap();
    std::fs::write(folder.path().join("broken.ttf"), "not a font").unwrap();

    let [early, late] = [(); 2].map(|()| Fonts::new().with_folder(folder.path()).unwrap());
    assert_selects(&early, family("serif"), dejavu::serif::regular());
    std::fs::remove_file(file).unwrap();
    assert_selects(&late, family("serif"), dejavu::sans::regular());
}

#[test]
#[cfg(feature = "cli")]
fn svg_text_warns_only_of_characters_that_no_font_has() {
    let folder = tempfile::TempDir::new().unwrap();
    std::fs::write(folder.path().join("serif.ttf"), dejavu::serif::regular()).unwrap();
    let complaints = |family: &str, string: &str| {
        let svg = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 99 20">
                <text y="15" font-family="{family}">{string}</text></svg>"#
        );
        std::fs::write(folder.path().join("in.svg"), svg).unwrap();
        let output = std::process::Command::new(env!("CARGO_BIN_EXE_windrule"))
            .args("render in.svg -o out.png --backend cpu --fonts . --no-system-fonts".split(' '))
            .current_dir(folder.path())
            .output()
            .unwrap();
        String::from_utf8(output.stderr).unwrap()
    };
    assert_eq!(complaints("Nonesuch", "label"), "");
    assert_eq!(complaints("serif", "snow \u{2603}"), "");
    assert!(complaints("serif", "本").contains("U+672C"));
}

#[test]
fn bad_fonts_and_numbers_are_errors() {
    #[track_caller]
    fn assert_says<T: std::fmt::Debug>(result: Result<T, Error>, message: &str) {
        let error = result.unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
    let (fonts, file) = (Fonts::new(), dejavu::sans::regular());
    assert_says(Fonts::new().with_folder("no/such/folder"), "no/such/folder");
    assert_says(Fonts::new().with_bytes(b"wOF2 and so on"), "WOFF");
    assert_says(Fonts::new().with_bytes(&file[..1000]), "damaged");
    assert_says(fonts.shape("a", &TextStyle::new(f64::NAN)), "font size");
    assert_says(fonts.shape("a", &TextStyle::new(-1.0)), "negative");
    assert_says(fonts.shape("a", &TextStyle::new(1.0).with_line_height(f64::NAN)), "line height");
    assert_says(GlyphRun::new(&font_data(b"text"), 10.0, []), "no face 0");
    let past_the_end = [Glyph::new(60_000, Point::ZERO)];
    assert_says(GlyphRun::new(&font_data(file), 10.0, past_the_end), "glyph 60000");
}

#[test]
fn pairs_are_kerned_and_ligatures_formed() {
    let width = |string| plain(string).bounds().width();
    assert!(width("AV") < width("A") + width("V") - 100.0);
    assert_eq!(plain("fi").outline(), plain("\u{fb01}").outline());
    assert_eq!(plain("e\u{301}").outline(), plain("é").outline());
}

#[test]
fn right_to_left_and_mixed_lines_are_put_in_visual_order() {
    for (string, from_left) in [
        ("\u{5d0}\u{5d1}\u{5d2}", "\u{5d2}\u{5d1}\u{5d0}"),
        ("I \u{5d0}\u{5d1} 12 H", "I 12 \u{5d1}\u{5d0} H"),
        ("\u{5d0} (IH)!", "!(IH) \u{5d0}"),
        // Beh, beh and alef take their joined forms, also in a run that began as Hebrew.
        ("\u{5d0}\u{628}\u{628}\u{627}", "\u{fe8e}\u{fe92}\u{fe91}\u{5d0}"),
    ] {
        assert_eq!(*plain(string).outline(), one_by_one(from_left), "{string}");
    }
}

#[test]
fn what_a_font_lacks_comes_from_another() {
    let fonts = with_fonts(&[dejavu::serif::regular()]);
    let serif = |string| fonts.shape(string, &family("serif")).unwrap();
    let mixed = serif("I\u{5d0}\u{5d1}H");
    assert_eq!(*mixed.outline(), row([serif("I"), plain("\u{5d0}\u{5d1}"), serif("H")]));
    assert_eq!(mixed.missing(), []);

    let gappy = serif("本\u{2603}日本");
    assert_eq!(gappy.missing(), ['日', '本']);
    assert_eq!(*gappy.outline(), row([serif("本"), plain("\u{2603}"), serif("日本")]));
    assert!(serif("本").ink_bounds().area() > 0.0);
    assert_eq!(serif("a\u{200d}\u{fe0f}\u{2066}b\tc").missing(), []);
}

#[test]
fn texts_and_runs_can_cross_threads_and_panics() {
    fn check<T: Send + Sync + Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe>() {}
    check::<(Text, GlyphRun)>();
}

#[test]
fn lines_are_stacked_and_aligned_about_the_anchor() {
    let (line, width) = (ASCENT + DESCENT, plain("I").bounds().width());
    assert_eq!(plain("").bounds(), Rect::new(0.0, -ASCENT, 0.0, DESCENT));
    assert_eq!(plain("I").ink_bounds(), I_SHAPE);
    assert_eq!(
        plain("I\r\nII\n").bounds(),
        Rect::new(0.0, -ASCENT, 2.0 * width, 2.0 * line + DESCENT)
    );
    assert_eq!(set("\nI", TextStyle::new(EM).with_line_height(1.5)).ink_bounds().y1, 1.5 * EM);

    for (align, share) in [(Align::Left, 0.0), (Align::Center, 0.5), (Align::Right, 1.0)] {
        let text = set("I\n      ", TextStyle::new(EM).with_align(align));
        assert_eq!(text.bounds().x0, -share * text.bounds().width());
        assert_eq!(text.ink_bounds().x0, I_SHAPE.x0 - share * width);
    }
    let anchored = |baseline| set("I\nI", TextStyle::new(EM).with_baseline(baseline));
    assert_eq!(anchored(Baseline::Alphabetic).baseline(), 0.0);
    assert_eq!(
        (anchored(Baseline::Top).bounds().y0, anchored(Baseline::Top).baseline()),
        (0.0, ASCENT)
    );
    assert_eq!(anchored(Baseline::Middle).ink_bounds().center().y, 0.0);
    assert_eq!(anchored(Baseline::Bottom).bounds().y1, 0.0);
}

#[test]
fn variable_fonts_follow_their_coordinates_and_the_weight() {
    let font = font_data(&variable_font());
    let fonts = Fonts::new().with_bytes(variable_font()).unwrap();
    for (coordinate, weight, shift) in [(0, 400, 0.0), (8192, 650, 50.0), (16_384, 900, 100.0)] {
        let glyph = [Glyph::new(I_GLYPH, Point::ZERO)];
        let run = GlyphRun::variable(&font, EM, &[coordinate], glyph).unwrap();
        assert_eq!(run.outline().bounding_box().x0, I_SHAPE.x0 + shift);
        let text = fonts.shape("I", &TextStyle::new(EM).with_weight(weight)).unwrap();
        assert_eq!(text.outline(), run.outline());
    }
}

#[test]
fn text_and_glyphs_draw_as_their_outlines_do() {
    let (size, at, turn) = (32.0, Point::new(20.25, 30.5), Affine::rotate(0.2));
    let text = set("I", TextStyle::new(size));
    let glyph = [Glyph::new(I_GLYPH, at)];
    let run = GlyphRun::new(&font_data(dejavu::sans::regular()), size, glyph).unwrap();
    let (bar, pen) = (I_SHAPE.scale_from_origin(size / EM) + at.to_vec2(), Stroke::new(1.5));

    let [mut by_text, mut by_glyphs, mut by_shape] = [(); 3].map(|()| Scene::new());
    by_text.fill_text(&text, at, Color::BLACK).opacity(0.5);
    by_text.stroke_text(&text, at, &pen, Color::WHITE).transform(turn);
    by_glyphs.fill_glyphs(&run, Color::BLACK).opacity(0.5);
    by_glyphs.stroke_glyphs(&run, &pen, Color::WHITE).transform(turn);
    by_shape.fill(&bar, Color::BLACK).opacity(0.5);
    by_shape.stroke(&bar, &pen, Color::WHITE).transform(turn);
    for device in devices() {
        let expected = draw(device, &by_shape, (48, 48));
        assert!(expected.area() > 50.0);
        draw(device, &by_text, (48, 48)).assert_like(&expected, BLEND_LEVELS);
        draw(device, &by_glyphs, (48, 48)).assert_like(&expected, BLEND_LEVELS);
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_string_is_shaped(string in "(.|[\0-~\u{300}-\u{36f}\u{590}-\u{6ff}\u{900}-\u{97f}\u{2000}-\u{206f}]){0,24}") {
        let fonts = with_fonts(&[dejavu::serif::regular(), dejavu::sans_mono::regular()]);
        let text = fonts.shape(&string, &family("serif")).unwrap();
        prop_assert!(text.outline().is_finite() && text.bounds().height() > 0.0);
        prop_assert!(text.missing().iter().all(|&character| string.contains(character)));
    }
}
