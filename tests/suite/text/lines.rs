//! Wrapping, carets and selections. In DejaVu Sans Mono all these letters have one advance.

use std::sync::LazyLock;

use super::*;

const CELL: f64 = 1233.0;
const LINE: f64 = ASCENT + DESCENT;
/// Arabic letters that do not join, of two bytes each.
const RTL: [&str; 3] = ["\u{627}", "\u{62f}", "\u{631}"];

static FONTS: LazyLock<Fonts> = LazyLock::new(|| with_fonts(&[dejavu::sans_mono::regular()]));

/// With `A`, `B` and `C` standing for right-to-left letters.
fn bidi(string: &str) -> String {
    string.replace('A', RTL[0]).replace('B', RTL[1]).replace('C', RTL[2])
}

fn mono(string: &str, cells: f64, align: Align) -> Text {
    let style = family("monospace").with_max_width(cells * CELL).with_align(align);
    FONTS.shape(string, &style).unwrap()
}

fn lines_of<'a>(string: &'a str, text: &Text) -> Vec<&'a str> {
    text.lines().iter().map(|line| &string[line.range()]).collect()
}

/// Each line's carets, in cells.
fn carets(text: &Text) -> Vec<Vec<f64>> {
    text.lines().iter().map(|line| line.carets().map(|(_, x)| x / CELL).collect()).collect()
}

#[test]
fn lines_break_where_unicode_allows() {
    for (string, cells, expected) in [
        ("one two three", 7.0, &["one two ", "three"][..]),
        ("one two three", 6.9, &["one ", "two ", "three"]),
        ("one     two   ", 3.0, &["one     ", "two   "]),
        ("  a well-known", 9.0, &["  a well-", "known"]),
        ("a 10\u{a0}kg", 5.0, &["a ", "10\u{a0}kg"]),
        ("a unbreakable b", 4.0, &["a ", "unbr", "eaka", "ble ", "b"]),
        ("e\u{301}e\u{301} x", 0.0, &["e\u{301}", "e\u{301} ", "x"]),
        ("ab", -1.0, &["a", "b"]),
        ("a b\r\n\nc\u{2028}d\te\r", 2.0, &["a ", "b", "", "c", "d\t", "e", ""]),
        ("", 1.0, &[""]),
        ("one two", f64::INFINITY, &["one two"]),
    ] {
        let text = mono(string, cells, Align::Left);
        assert_eq!(lines_of(string, &text), expected);
        assert_eq!(text.bounds().height(), expected.len() as f64 * LINE);
    }
    assert!(FONTS.shape("a", &family("serif").with_max_width(f64::NAN)).is_err());
}

#[test]
fn a_soft_hyphen_shows_only_at_a_break_and_only_if_it_fits() {
    let outline = |string, cells| mono(string, cells, Align::Left).outline().clone();
    assert_eq!(outline("ab\u{ad}cd\u{ad}ef", 6.0), outline("abcdef", 9.0));
    assert_eq!(outline("ab\u{ad}cd\u{ad}ef", 5.0), outline("abcd-\nef", 9.0));
    assert_eq!(outline("ab\u{ad}cd\u{ad}ef", 4.0), outline("ab-\ncdef", 9.0));
}

#[test]
fn spaces_hang_past_the_aligned_end_of_a_line() {
    for (align, left) in [(Align::Left, 0.0), (Align::Center, -1.0), (Align::Right, -2.0)] {
        let text = mono("ab cde", 3.0, align);
        assert_eq!(text.outline(), mono("ab\ncde", 3.0, align).outline());
        let first = Rect::new(left * CELL, -ASCENT, (left + 2.0) * CELL, DESCENT);
        assert_eq!((text.lines()[0].bounds(), text.lines()[1].baseline()), (first, LINE));
        assert_eq!(text.bounds().width(), 3.0 * CELL);

        let text = mono(&bidi("AB CAB"), 3.0, align);
        assert_eq!(text.outline(), mono(&bidi("AB\nCAB"), 3.0, align).outline());
        assert_eq!(carets(&text)[0], [2.0, 1.0, 0.0, -1.0].map(|x| x + left));
    }
}

#[test]
fn lines_are_broken_in_reading_order_and_keep_their_paragraphs_direction() {
    let text = mono(&bidi("x AB CA y!"), 5.0, Align::Left);
    assert_eq!(text.outline(), mono(&bidi("x AB\n\u{200e}CA y!"), 9.0, Align::Left).outline());
    let text = mono(&bidi("ABC xy!"), 3.0, Align::Left);
    assert_eq!(text.outline(), mono(&bidi("ABC\n!xy"), 9.0, Align::Left).outline());
    assert!(text.lines().iter().all(|line| line.is_rtl()));
}

#[test]
fn a_ligature_that_is_broken_is_shaped_again() {
    let style = TextStyle::new(EM).with_max_width(0.0);
    assert_eq!(set("fi", style).outline(), plain("f\ni").outline());
}

#[test]
fn each_offset_has_one_caret_also_where_the_direction_changes() {
    for (string, expected) in [
        ("ab", &[0.0, 1.0, 2.0][..]),
        ("ABC", &[3.0, 2.0, 1.0, 0.0]),
        ("xABCy", &[0.0, 1.0, 3.0, 2.0, 4.0, 5.0]),
        ("xAB", &[0.0, 1.0, 2.0, 3.0]),
        ("A123B", &[5.0, 4.0, 2.0, 3.0, 1.0, 0.0]),
        ("", &[0.0]),
    ] {
        let text = mono(&bidi(string), 9.0, Align::Left);
        assert_eq!(carets(&text), [expected], "{string}");
        for (offset, x) in text.lines()[0].carets() {
            assert_eq!(text.caret(offset), Rect::new(x, -ASCENT, x, DESCENT));
            assert_eq!([-0.4, 0.4].map(|off| text.offset_at((x + off * CELL, 0.0))), [offset; 2]);
        }
    }
}

#[test]
fn carets_divide_ligatures_and_never_graphemes() {
    let ligature = plain("fi");
    assert_eq!(ligature.caret(1).x0, ligature.bounds().width() / 2.0);
    let lam_alef = plain("\u{644}\u{627}");
    let width = lam_alef.bounds().width();
    assert_eq!([0, 2, 4].map(|offset| lam_alef.caret(offset).x0), [width, width / 2.0, 0.0]);

    let text = plain("e\u{301}\u{323}👩\u{200d}🚀x");
    assert!(text.lines()[0].carets().map(|(offset, _)| offset).eq([0, 5, 16, 17]));
    assert_eq!([2, 15, 99].map(|it| text.caret(it)), [0, 5, 17].map(|it| text.caret(it)));
}

#[test]
fn clicks_and_carets_agree_across_lines() {
    let text = mono("ab cd\r\n\nef", 3.0, Align::Left);
    let place = |offset| (text.caret(offset).x0 / CELL, (text.caret(offset).y0 + ASCENT) / LINE);
    let expected = [(2.0, 0.0), (0.0, 1.0), (2.0, 1.0), (2.0, 1.0), (0.0, 2.0), (0.0, 3.0)];
    assert_eq!([2, 3, 5, 6, 7, 8].map(place), expected);
    let ends = [-1e300, 1.0, 2.0, 1e300].map(|line| text.offset_at((f64::INFINITY, line * LINE)));
    assert_eq!(ends, [2, 5, 7, 10]);
    assert_eq!(text.offset_at((f64::NAN, f64::NAN)), 0);
}

#[test]
fn a_selection_has_a_box_for_each_stretch() {
    let text = mono(&bidi("xABCy z"), 5.0, Align::Left);
    let boxes = |bytes| {
        let cells = |it: Rect| [it.x0 / CELL, it.x1 / CELL, (it.y0 + ASCENT) / LINE];
        Vec::from_iter(text.selection(bytes).into_iter().map(cells))
    };
    assert_eq!(boxes(0..3), [[0.0, 1.0, 0.0], [3.0, 4.0, 0.0]]);
    assert_eq!(boxes(1..99), [[1.0, 6.0, 0.0], [0.0, 1.0, 1.0]]);
    assert!(boxes(2..2).is_empty());
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_string_wraps_within_its_width_and_loses_nothing(
        string in "([ a-fAVi1\n\u{ad}-]|[\0-~\u{300}-\u{36f}\u{590}-\u{6ff}\u{2000}-\u{206f}]|.){0,30}",
        width in 0.0..8.0 * EM,
    ) {
        let text = set(&string, TextStyle::new(EM).with_max_width(width));
        let is_break = |c| "\n\u{b}\u{c}\r\u{85}\u{2028}\u{2029}".contains(c);
        prop_assert_eq!(lines_of(&string, &text).concat(), string.replace(is_break, ""));
        for line in text.lines() {
            let carets = Vec::from_iter(line.carets());
            let starts = &carets[..carets.len() - 1];
            let letters = starts.windows(2).filter(|it| !string[it[1].0..line.range().end].trim().is_empty());
            prop_assert!(line.bounds().width() <= width || letters.count() == 0);
            for &(offset, x) in starts {
                let caret = text.caret(offset);
                prop_assert_eq!(caret.x0, x);
                let again = text.offset_at(caret.center());
                prop_assert!(again == line.range().end || (text.caret(again).center() - caret.center()).length() < 1e-6);
            }
        }
    }
}
