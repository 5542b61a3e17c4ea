//! What is fuzzed. Any input may be refused, but none may panic or hang.
//!
//! The crate in `fuzz/` runs these under libFuzzer.

use windrule::svg::Drawing;
use windrule::table::{ChartKind, ChartOptions, Dates, Decimal, Header, ReadOptions, Table};

/// Every kind of element that styles can reach, with `@` for the CSS.
const DRAWING: &str = r##"<svg xmlns="http://www.w3.org/2000/svg" width="16" height="16">
<style>@</style><linearGradient id="g"><stop class="a"/></linearGradient>
<symbol id="s"><path id="r" class="a" d="M0 0H9V9Z"/></symbol>
<g class="a b" style="@"><rect id="a" width="9" height="9"/><use href="#s"/><text>a<tspan>b</tspan></text></g>
<foreignObject width="16" height="16"><div xmlns="http://www.w3.org/1999/xhtml" style="@">a <b class="a">b</b><p>c<br/>d</p></div></foreignObject>
</svg>"##;

/// `input` is a whole SVG if it starts with `<`, and else a style sheet and a `style` attribute.
pub fn css(input: &[u8]) {
    if input.starts_with(b"<") {
        _ = Drawing::parse(input);
        return;
    }
    let css =
        String::from_utf8_lossy(input).replace(|c: char| !(' '..='\u{fffd}').contains(&c), " ");
    let css =
        css.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;");
    // CSS can pass a limit, but nothing in it can make the drawing unreadable.
    if let Err(error) = Drawing::parse(DRAWING.replace('@', &css).as_bytes()) {
        assert!(matches!(error, windrule::Error::LimitExceeded { .. }), "{error}");
    }
}

/// The first byte of `input` picks the options, and the rest is the table.
pub fn table(input: &[u8]) {
    use ChartKind::*;
    let Some((&choice, text)) = input.split_first() else { return };
    let options = match choice % 8 {
        0 => ReadOptions::new().with_header(Header::None),
        1 => ReadOptions::new().with_header(Header::Line(2)),
        2 => ReadOptions::new().with_decimal(Decimal::Comma).with_dates(Dates::Dmy),
        _ => ReadOptions::new(),
    };
    let Ok(table) = Table::parse_with(text, &options) else { return };
    for column in table.names().iter().filter_map(|name| table.column(name).ok()) {
        assert_eq!(column.values().len(), table.len());
    }
    let kind =
        [Line, Scatter, Bar, Histogram, Field, Heatmap, Density].get(usize::from(choice / 8 % 8));
    let options = kind.map_or(ChartOptions::new(), |&kind| ChartOptions::new().with_kind(kind));
    _ = table.plots(&options).map(|plots| plots.to_chart());
}
