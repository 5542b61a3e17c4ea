//! A short run of each fuzz target, on seeded mutations of good input.

mod targets;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::support::seeded;
use crate::svg::support::{BLOCKS_WOFF2, data_url, document};

const CSS_WORDS: &str = "( ) { } ; : , / * & \" \\ \\0 /* !important var(--a) calc( 1e39 -1 0 NaN 100% \
    1e30px none inherit url(#a) url( é @media";
const TABLES: [&str; 6] = [
    "day;rain;wind\n2024-01-30;1,5;3\n2024-01-31;0,25;n/a\n2024-02-01;2;4\n",
    "# remark\nx y u v\n0 0 1.0D+00 2\n0 1 3 4\n1 0 5 6\n1 1 7 8\n",
    "\u{feff}name,\"price, net\",when\r\n\"a \"\"b\"\"\",\"$1,200.50\",03/04/2021 10:00\r\nc,(3),13/04/2021 23:59\r\nTotal,1197.5,\r\n",
    "time\tspeed\ns\tm/s\n23:59:58\t1\n23:59:59\t2%\n00:00:01\tinf\n",
    "sep=|\n|a|b\nr1|1|2\nr2|3|4\n",
    "2020-01-01T00:00:00Z,1\n2020-01-01T00:00:01.5+01:00,-1e308\n",
];
const TABLE_WORDS: &str =
    ", ; \t \n \r \" - . : / # % 0 99999999999999999999 1e999 NaN é \u{feff} 2024-02-30 24:00";

/// One of `seeds`, with some stretches replaced by nothing, by one of `words`, by a stretch of
/// another seed or by any byte.
fn mutations(seeds: Vec<Vec<u8>>, words: &str) -> impl Strategy<Value = Vec<u8>> + use<> {
    let stretch =
        (select(seeds.clone()), any::<Index>(), 0..40_usize).prop_map(|(seed, at, length)| {
            seed[at.index(seed.len())..].iter().copied().take(length).collect()
        });
    let words = select(Vec::from_iter(words.split(' ').map(Vec::from)));
    let edit = (
        any::<Index>(),
        0..4_usize,
        prop_oneof![3 => words, 2 => stretch, 1 => vec(any::<u8>(), 0..2)],
    );
    (select(seeds), vec(edit, 1..4)).prop_map(|(mut input, edits)| {
        for (at, length, bytes) in edits {
            let start = at.index(input.len() + 1);
            input.splice(start..input.len().min(start + length), bytes);
        }
        input
    })
}

/// The cases of the tests of CSS, both whole and as their styles alone.
fn css_seeds() -> Vec<Vec<u8>> {
    let lines =
        include_str!("../svg/cascade.txt").lines().chain(include_str!("../svg/labels.txt").lines());
    let bodies = lines.filter_map(|line| line.split_once(' ')).filter(|&(result, _)| result != "#");
    let seeds = bodies.flat_map(|(_, body)| {
        let sheets = body.split("<style>").skip(1).filter_map(|rest| rest.split("</").next());
        let styles = body.split("style=\"").skip(1).filter_map(|rest| rest.split('"').next());
        let whole =
            document((16, 16), &body.replace("<H", "<div xmlns='http://www.w3.org/1999/xhtml'"));
        sheets.chain(styles).map(Vec::from).chain([whole.into()])
    });
    seeds.collect()
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn no_css_panics(input in mutations(css_seeds(), CSS_WORDS)) {
        targets::css(&input);
    }

    #[test]
    fn no_font_panics(at: Index, byte: u8) {
        let mut font = BLOCKS_WOFF2.to_vec();
        *at.get_mut(&mut font) = byte;
        let rule = format!("@font-face {{ font-family: F; src: url({}) }}", data_url(&font));
        targets::css(document((16, 16), &format!("<style>{rule}</style><text font-family='F'>A</text>")).as_bytes());
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn no_table_panics(choice: u8, text in mutations(TABLES.map(Vec::from).into(), TABLE_WORDS)) {
        targets::table(&[&[choice], &text[..]].concat());
    }
}
