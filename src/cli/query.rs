//! `windrule render --query-all`.

use std::fmt::Write;
use std::path::Path;

use anyhow::{Context, ensure};

use crate::load::Loader;
use crate::{files, report};

/// Prints `id,x,y,width,height` for each object, as CSV with no header.
pub fn run(loader: &Loader<'_>, input: &Path, is_strict: bool) -> anyhow::Result<()> {
    let name = input.display();
    let (drawing, warnings) = loader.load(input).with_context(|| name.to_string())?;
    warnings.iter().for_each(|warning| report(format_args!("warning: {name}: {warning}")));
    ensure!(!is_strict || warnings.is_empty(), "{name}: --strict allows no warnings");
    ensure!(!drawing.objects().is_empty(), "{name}: nothing that it draws has an id");

    let mut lines = String::new();
    for object in drawing.objects() {
        let (id, bounds) = (&object.id, object.bounds);
        if id.contains([',', '"', '\n', '\r']) {
            write!(lines, "\"{}\"", id.replace('"', "\"\""))?;
        } else {
            lines += id;
        }
        for length in [bounds.x0, bounds.y0, bounds.width(), bounds.height()] {
            write!(lines, ",{}", (1e3 * length).round() / 1e3 + 0.0)?;
        }
        lines.push('\n');
    }
    files::print(lines)
}
