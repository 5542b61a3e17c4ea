//! Collecting what usvg and fontdb skip, which they report through the `log` crate alone.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::sync::Once;

/// A broken file can have a message for every element. The first few are enough to act on.
const MAX_MESSAGES: usize = 20;
const PARSERS: [&str; 3] = ["usvg", "simplecss", "fontdb"];

thread_local! {
    /// `None` outside [`capture_log`].
    static MESSAGES: RefCell<Option<BTreeSet<String>>> = const { RefCell::new(None) };
}

/// Runs `work`, and returns with its result the warnings that the SVG and font parsers logged on
/// this thread meanwhile, each once and at most 20.
///
/// [`Drawing::parse`](super::Drawing::parse) does this itself. It is for other calls, such as
/// [`Fonts::with_folder`](crate::text::Fonts::with_folder).
///
/// The first call installs a logger, unless the program has one: see [`forward_log`].
pub fn capture_log<T>(work: impl FnOnce() -> T) -> (T, Vec<String>) {
    let capture = Capture::begin();
    (work(), capture.messages())
}

/// For a program with a logger of its own: call this from its `log` method, with warnings enabled,
/// so that [`Drawing::warnings`](super::Drawing::warnings) includes the parsers'. Returns whether
/// the record was one of those.
///
/// A process has one logger, so install yours before the first drawing is parsed.
pub fn forward_log(record: &log::Record<'_>) -> bool {
    let keep = |messages: &mut BTreeSet<String>| {
        if messages.len() < MAX_MESSAGES {
            messages.extend(Some(record.args().to_string()).filter(|it| !is_of_empty_shape(it)));
        }
    };
    is_parser_warning(record.metadata())
        && MESSAGES.with_borrow_mut(|messages| messages.as_mut().map(keep).is_some())
}

/// Such a shape draws nothing anywhere, and Mermaid writes one in each label. A size that is
/// malformed or negative has a warning of its own.
fn is_of_empty_shape(message: &str) -> bool {
    let is_of_shape = ["Rect '", "Circle '", "Ellipse '"].iter().any(|it| message.starts_with(it));
    is_of_shape && message.ends_with("value. Skipped.")
}

fn is_parser_warning(metadata: &log::Metadata<'_>) -> bool {
    metadata.level() <= log::Level::Warn
        && PARSERS.iter().any(|parser| metadata.target().starts_with(parser))
}

/// Holds the messages of an enclosing capture, and puts them back even after a panic.
struct Capture(Option<BTreeSet<String>>);

impl Capture {
    fn begin() -> Self {
        static INSTALL: Once = Once::new();
        INSTALL.call_once(|| {
            if log::set_logger(&Logger).is_ok() {
                log::set_max_level(log::LevelFilter::Warn);
            }
        });
        Self(MESSAGES.replace(Some(BTreeSet::new())))
    }

    fn messages(self) -> Vec<String> {
        MESSAGES.take().into_iter().flatten().collect()
    }
}

impl Drop for Capture {
    fn drop(&mut self) {
        MESSAGES.set(self.0.take());
    }
}

struct Logger;

impl log::Log for Logger {
    fn enabled(&self, metadata: &log::Metadata<'_>) -> bool {
        is_parser_warning(metadata)
    }

    fn log(&self, record: &log::Record<'_>) {
        forward_log(record);
    }

    fn flush(&self) {}
}
