//! `@font-face`, and text that needs several fonts.

use windrule::svg::ParseOptions;
use windrule::text::Fonts;

use super::support::*;

fn text(attributes: &str, contents: &str) -> String {
    format!("<text x='8' y='40' font-size='32' {attributes}>{contents}</text>")
}

#[test]
fn fonts_are_read_in_each_format_embedded_or_beside_the_file() {
    let (folder, mono) = (tempfile::tempdir().unwrap(), dejavu::sans_mono::regular());
    std::fs::write(folder.path().join("a.ttf"), mono).unwrap();
    std::fs::write(folder.path().join("a.woff"), to_woff(mono)).unwrap();
    std::fs::write(folder.path().join("a.woff2"), BLOCKS_WOFF2).unwrap();
    let options = ParseOptions::new().with_folder(folder.path());
    let with = |source: &str, contents| {
        let rule = format!("<style>@font-face {{ font-family: 'My Font'; src: {source} }}</style>");
        render(document((96, 48), &(rule + &text("font-family='My Font'", contents))), &options)
    };

    let added = ParseOptions::new().with_fonts(Fonts::new().with_bytes(mono).unwrap());
    let expected =
        render(document((96, 48), &text("font-family='DejaVu Sans Mono'", "il")), &added);
    for source in [
        "url(a.ttf)",
        "url(a.eot) format('embedded-opentype'), local(Nope), url(a.woff?v=1#a) format('woff')",
    ] {
        assert!(with(source, "il") == expected, "{source}");
    }
    for source in ["a.woff2".into(), data_url(BLOCKS_WOFF2)] {
        let (picture, warnings) = with(&format!("url({source})"), "AA");
        assert_eq!((ink(&picture), &*warnings), ([8, 8, 72, 40], ""));
    }
    for (source, cause) in
        [("url(https://localhost/a.woff)", "network"), ("url(data:,wOF2junk)", "no readable")]
    {
        let (picture, warnings) = with(source, "il");
        assert!(picture.area() > 0.0 && warnings.contains(cause), "{warnings}");
    }
}

#[test]
fn descriptors_choose_among_the_faces_of_a_family() {
    let blocks = data_url(BLOCKS_WOFF2);
    let is_block = |descriptors: &str, attributes: &str| {
        let rules = format!(
            "<style>@font-face {{ font-family: F; src: local(DejaVu Sans) }}
            @font-face {{ font-family: F; src: url({blocks}); {descriptors} }}</style>"
        );
        let body = rules + &text(&format!("font-family='F' {attributes}"), "A");
        render(document((96, 48), &body), &ParseOptions::new()).0.area() > 1000.0
    };
    assert!(is_block("", ""));
    assert!(
        is_block("font-weight: 600 900", "font-weight='bold'")
            && !is_block("font-weight: 600 900", "")
    );
    assert!(
        is_block("font-style: italic", "font-style='italic'")
            && !is_block("font-style: italic", "")
    );
    assert!(is_block("unicode-range: U+4?", "") && !is_block("unicode-range: U+30-39", ""));
}

/// Only DejaVu Sans has Hebrew and joins `fi`, and only the monospaced font has `⌒`. So each font
/// makes another number of glyphs, as with an emoji that has a skin tone.
#[test]
fn fonts_that_form_different_glyphs_still_fill_in_for_each_other() {
    let rule = format!(
        "<style>@font-face {{ font-family: Blocks; src: url({}) }}</style>",
        data_url(BLOCKS_WOFF2)
    );
    let options = ParseOptions::new()
        .with_fonts(Fonts::new().with_bytes(dejavu::sans_mono::regular()).unwrap());
    let of = |body: String| render(document((240, 48), &format!("{rule}{body}")), &options);
    let (start, warnings) =
        of(text("font-family='Blocks'", "A fi\n  <tspan fill='red'>ש⌒</tspan>A"));
    assert_eq!(warnings, "");
    let [left, _, right, _] = ink(&start);
    assert!(left == 8 && start.at(right - 2, 10) == crate::support::BLACK);
    assert!(start.pixels.contains(&crate::support::RED));

    let body =
        text("font-family='Blocks' text-anchor='end' transform='translate(224)'", "A fi ש⌒A");
    let (end, warnings) = of(body);
    let [end_left, _, end_right, _] = ink(&end);
    assert!(
        warnings.is_empty()
            && end_right == 232
            && (end_right - end_left).abs_diff(right - left) <= 1
    );

    // A character that no font has is the only box.
    let (_, warnings) = of(text("font-family='Blocks'", "\u{10fffd}A fi"));
    assert!(warnings.lines().count() == 1 && warnings.contains("10FFFD"), "{warnings}");
}

/// The variation selector leaves a glyph in one font and none in the other.
#[test]
fn an_emoji_sequence_may_lie_in_a_span_of_another_font() {
    let rule = format!(
        "<style>@font-face {{ font-family: Blocks; src: url({}) }}</style>",
        data_url(BLOCKS_WOFF2)
    );
    let spans = "a<tspan fill='red' font-family='Blocks'>A\u{fe0f}</tspan>b";
    let (picture, warnings) =
        render(document((96, 48), &(rule + &text("", spans))), &ParseOptions::new());
    let [_, top, right, bottom] = bounds_of(&picture, |pixel| pixel == crate::support::RED);
    assert_eq!((top, bottom, &*warnings), (8, 40, ""));
    assert!(ink(&picture)[2] > right + 10);
}
