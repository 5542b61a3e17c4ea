//! Loading an SVG together with everything that was said against it.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::Path;

use windrule::svg::{Drawing, MAX_SVG_BYTES};

use crate::files;

/// A broken file can have a complaint for every element. The first few are enough to act on.
const MAX_PARSER_WARNINGS: usize = 20;

/// The size of the frame.
#[derive(clap::Args)]
pub struct FrameSize {
    /// Width in pixels. The aspect ratio is kept
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    pub width: Option<u32>,

    /// Height in pixels. With --width too, the drawing is fitted at the frame's top left
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    pub height: Option<u32>,
}

pub fn load(path: &Path) -> anyhow::Result<(Drawing, Vec<String>)> {
    if log::set_logger(&ParserLog).is_ok() {
        log::set_max_level(log::LevelFilter::Warn);
    }
    let drawing = Drawing::parse(&files::read(path, MAX_SVG_BYTES)?);
    let complaints = COMPLAINTS.take();
    let drawing = drawing?;
    let warnings = drawing.warnings().iter().map(ToString::to_string).chain(complaints).collect();
    Ok((drawing, warnings))
}

thread_local! {
    static COMPLAINTS: RefCell<BTreeSet<String>> = const { RefCell::new(BTreeSet::new()) };
}

/// usvg tells of the values that it skips through `log` alone.
struct ParserLog;

impl log::Log for ParserLog {
    fn enabled(&self, metadata: &log::Metadata<'_>) -> bool {
        ["usvg", "simplecss"].iter().any(|parser| metadata.target().starts_with(parser))
    }

    fn log(&self, record: &log::Record<'_>) {
        COMPLAINTS.with_borrow_mut(|complaints| {
            if self.enabled(record.metadata()) && complaints.len() < MAX_PARSER_WARNINGS {
                complaints.insert(record.args().to_string());
            }
        });
    }

    fn flush(&self) {}
}
