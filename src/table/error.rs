//! What is wrong with a table, and what was left out of it.

use std::fmt;

/// Stands on both sides of an option's name in a message. [`quoted`](super::cell::quoted) removes
/// control characters, so no text of a table can pass for an option.
const MARK: char = '\0';

pub type Result<T, E = TableError> = std::result::Result<T, E>;

/// Why a table cannot be read or plotted.
///
/// Where an option would settle it, the message says which. Options are named as the command's
/// flags are, such as `decimal` or `keep-total`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TableError {
    kind: ErrorKind,
    line: Option<u32>,
    message: String,
}

/// The category of a [`TableError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// It has no rows.
    Empty,
    /// It is not text in the expected encoding.
    Encoding,
    /// A row cannot be split into its cells, or repeats the cell of a heat map.
    Malformed,
    /// A name, a number or a date can be read in two ways.
    Ambiguous,
    /// No column has the given name, or none is left for a role.
    MissingColumn,
    /// A column does not hold what its role needs.
    UnsuitableColumn,
    /// An option is not valid, or does not go with another.
    InvalidOption,
    /// Something is more than the table reader allows.
    #[non_exhaustive]
    LimitExceeded {
        /// The most that is allowed. The message says of what.
        limit: u64,
    },
}

/// Something that was left out of a table, or taken in a way that its author may not mean. A
/// [note](super::Table::take_notes) has this type too.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning(pub(super) String);

impl TableError {
    /// Its category.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The line that shows it, counted from one, if it comes down to a line.
    pub fn line(&self) -> Option<u32> {
        self.line
    }

    /// Its message, with each option's name as `spell` writes it. `Display` puts them in backticks.
    pub fn message(&self, spell: impl Fn(&str) -> String) -> String {
        spelled(&self.message, &spell)
    }

    pub(super) fn on_line(self, line: u32) -> Self {
        Self { line: Some(line), ..self }
    }

    /// Blames the option of this name.
    pub(super) fn of_option(self, name: &str) -> Self {
        Self { message: format!("{}: {}", option(name), self.message), ..self }
    }
}

impl ErrorKind {
    pub(super) fn because(self, message: impl Into<String>) -> TableError {
        TableError { kind: self, line: None, message: message.into() }
    }

    pub(super) fn limit(limit: usize) -> Self {
        Self::LimitExceeded { limit: limit as u64 }
    }
}

impl Warning {
    /// Its message, as [`TableError::message`] gives one.
    pub fn message(&self, spell: impl Fn(&str) -> String) -> String {
        spelled(&self.0, &spell)
    }
}

impl fmt::Display for TableError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message(in_backticks))
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message(in_backticks))
    }
}

impl std::error::Error for TableError {}

/// An option's name within a message.
pub fn option(name: &str) -> String {
    format!("{MARK}{name}{MARK}")
}

fn in_backticks(name: &str) -> String {
    format!("`{name}`")
}

fn spelled(message: &str, spell: &dyn Fn(&str) -> String) -> String {
    let parts = message.split(MARK).enumerate();
    parts.map(|(at, part)| if at % 2 == 1 { spell(part) } else { part.into() }).collect()
}
