//! Hearing of the values that usvg skips, which it tells through `log` alone.
//!
//! A process has one logger, and the Rust library leaves that to its caller. So this file is not a
//! part of `svg`: the command and the C interface each include it.

use std::cell::RefCell;
use std::collections::BTreeSet;

/// A broken file can have a complaint for every element. The first few are enough to act on.
const MAX_PARSER_WARNINGS: usize = 20;

thread_local! {
    static COMPLAINTS: RefCell<BTreeSet<String>> = const { RefCell::new(BTreeSet::new()) };
}

pub fn listen() {
    if log::set_logger(&ParserLog).is_ok() {
        log::set_max_level(log::LevelFilter::Warn);
    }
}

/// What this thread's parsers have complained of since it was last asked.
pub fn take() -> BTreeSet<String> {
    COMPLAINTS.take()
}

struct ParserLog;

impl log::Log for ParserLog {
    fn enabled(&self, metadata: &log::Metadata<'_>) -> bool {
        ["usvg", "simplecss", "fontdb"].iter().any(|parser| metadata.target().starts_with(parser))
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
