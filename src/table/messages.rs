//! The warnings and notes that reading a table collects.

use std::collections::BTreeSet;

use super::Table;
use super::cell::quoted;
use super::error::Warning;

/// The most names or line numbers in one message.
const LISTED: usize = 40;

#[derive(Default)]
pub struct Messages {
    warnings: Vec<Entry>,
    notes: Vec<Warning>,
}

struct Entry {
    text: String,
    /// What is wrong, and the column that the text is about.
    subject: Option<(Fault, usize)>,
    /// The other columns with that fault.
    others: BTreeSet<usize>,
}

/// What many columns of one table may have wrong with them.
#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    NotDrawn,
    TakenAsNames,
    OddCells,
    NoZone,
    UnclearDuration,
    TooManyDigits,
}

impl Table {
    /// The warnings since the last call. Reading a column may add some, and after an error they
    /// often explain it. A fault that several columns share is one warning.
    pub fn take_warnings(&self) -> Vec<Warning> {
        let entries = std::mem::take(&mut self.messages.lock().warnings);
        let summed = entries.into_iter().map(|Entry { text, others, .. }| match others.len() {
            0 => text,
            _ => format!("{text}; the same goes for {}", self.quote_all(others.into_iter())),
        });
        summed.map(Warning).collect()
    }

    /// The notes since the last call. They say what was chosen where the options left it open,
    /// such as the columns to draw. Unlike a warning, a note is no sign of a fault.
    pub fn take_notes(&self) -> Vec<Warning> {
        std::mem::take(&mut self.messages.lock().notes)
    }

    pub(super) fn note(&self, note: String) {
        let (note, notes) = (Warning(note), &mut self.messages.lock().notes);
        if !notes.contains(&note) {
            notes.push(note);
        }
    }

    pub(super) fn warn(&self, text: String) {
        let warnings = &mut self.messages.lock().warnings;
        if !warnings.iter().any(|known| known.text == text) {
            warnings.push(Entry { text, subject: None, others: BTreeSet::new() });
        }
    }

    /// Gives `text` for the first column with `fault`, and only the names of later ones.
    pub(super) fn warn_of_column(&self, fault: Fault, column: usize, text: String) {
        let (warnings, subject) = (&mut self.messages.lock().warnings, Some((fault, column)));
        match warnings.iter_mut().find(|known| known.subject.is_some_and(|it| it.0 == fault)) {
            Some(first) => first.others.extend((first.subject != subject).then_some(column)),
            None => warnings.push(Entry { text, subject, others: BTreeSet::new() }),
        }
    }

    pub(super) fn warn_of_lines(&self, lines: &[u32], what: &str) {
        match lines {
            [] => {}
            [line] => self.warn(format!("line {line}: {what}")),
            [first, .., last] if (last - first) as usize + 1 == lines.len() => {
                self.warn(format!("lines {first} to {last}: {what}"));
            }
            _ => self.warn(format!("lines {}: {what}", list(lines.iter().map(u32::to_string)))),
        }
    }

    pub(super) fn quote_all(&self, columns: impl ExactSizeIterator<Item = usize>) -> String {
        list(columns.map(|column| quoted(&self.name(column))))
    }
}

pub fn list(items: impl ExactSizeIterator<Item = String>) -> String {
    let unlisted = items.len().saturating_sub(LISTED);
    let listed = items.take(LISTED).collect::<Vec<_>>().join(", ");
    if unlisted > 0 { format!("{listed} and {unlisted} more") } else { listed }
}
