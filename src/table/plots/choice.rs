//! The signs that a column's role is chosen by, and the note that says what was chosen.

use std::collections::HashSet;

use super::ChartKind;
use super::roles::Roles;
use crate::table::Table;
use crate::table::cell::{Kind, folded, quoted};
use crate::table::date::{ORDERS, Timestamp};
use crate::table::error::option;
use crate::table::infer::Form;
use crate::table::positions::across_midnights;

/// How the name of a column of times of day begins, in the commonest languages of tables.
const CLOCK_NAMES: [&str; 10] =
    ["time", "clock", "hour", "utc", "zeit", "uhrzeit", "heure", "hora", "tijd", "時"];

impl Table {
    /// How many columns at the left are the unnamed index that pandas and R write.
    pub(super) fn index_columns(&self) -> usize {
        let is_index = |&column: &usize| {
            let name = &self.names[column];
            let cells = self.columns[column].iter().map(|cell| cell.parse::<u32>().ok());
            let is_unnamed = name.is_empty() || name.starts_with("Unnamed: ");
            let Some(rows) = is_unnamed.then(|| cells.collect::<Option<Vec<_>>>()).flatten() else {
                return false;
            };
            // Filtering and sorting leave any numbers, but seldom years or long, even steps.
            let step = |pair: &[u32]| i64::from(pair[1]) - i64::from(pair[0]);
            let first_step = rows.windows(2).next().map_or(1, step);
            let is_scale = first_step > 1 && rows.windows(2).all(|pair| step(pair) == first_step);
            let are_years = rows.iter().all(|row| (1800..=2200).contains(row));
            !name.is_empty() || !is_scale && !are_years
        };
        let has_header = (0..self.width()).any(|column| self.is_named(column));
        (0..self.width()).take_while(|column| has_header && is_index(column)).count()
    }

    /// Whether it counts up from 0 or 1.
    pub(super) fn counts_rows(&self, column: usize) -> bool {
        let cells = &self.columns[column];
        let start = usize::from(cells.get(0) != "0");
        cells.iter().zip(start..).all(|(cell, count)| cell.parse() == Ok(count))
    }

    pub(super) fn has_repeats(&self, column: usize) -> bool {
        let mut seen = HashSet::new();
        !self.columns[column].iter().all(|cell| seen.insert(cell))
    }

    pub(super) fn varies(&self, column: usize) -> bool {
        let cells = &self.columns[column];
        cells.iter().any(|cell| cell != cells.get(0))
    }

    /// Whether its times of day are in order, as those of a log are.
    pub(super) fn is_running_clock(&self, column: usize) -> bool {
        let time = |cell| Timestamp::parse(cell)?.seconds(ORDERS[0]);
        let times = self.columns[column].iter().filter_map(time);
        self.varies(column) && across_midnights(times).is_some()
    }

    /// Whether `clock` gives the time on each of the `days`, and is no measure such as the sunrise.
    pub(super) fn go_together(&self, days: usize, clock: usize) -> bool {
        let name: String = folded(&self.names[clock]).collect();
        name.is_empty()
            || CLOCK_NAMES.iter().any(|start| name.starts_with(start))
            || self.has_repeats(days)
    }
}

impl Roles {
    /// Says which columns are drawn, and which are left out and why.
    pub fn describe(&self, table: &Table, kind: Option<ChartKind>) -> String {
        let name = |column| quoted(&table.name(column));
        let ys = table.quote_all(self.ys.iter().copied());
        let x = self.x.map_or("the row's number".into(), name);
        let x = self.clock.iter().fold(x, |days, &clock| format!("{days} and {}", name(clock)));
        let mut note = match kind {
            Some(ChartKind::Histogram) => format!("counted {ys}"),
            _ if self.ys.is_empty() => format!("counted {x}"),
            Some(ChartKind::Box) if self.x.is_none() => format!("drew {ys}"),
            Some(ChartKind::Box | ChartKind::Pie) => format!("drew {ys} for each {x}"),
            _ => format!("drew {ys} against {x}"),
        };
        let others = [
            ("z", self.z),
            ("u", self.u),
            ("v", self.v),
            ("w", self.w),
            ("size", self.size),
            ("colour", self.color),
        ];
        let others = others.into_iter().filter_map(|(role, column)| Some((role, column?)));
        for (at, (role, column)) in others.enumerate() {
            note += &format!(", {}{} as {role}", if at == 0 { "with " } else { "" }, name(column));
        }

        let mut left_out: Vec<(String, Vec<usize>)> = Vec::new();
        for column in (0..table.width()).filter(|at| self.indices.contains(at) || !self.has(*at)) {
            let Some(reason) = self.reason_to_leave(table, column) else { continue };
            match left_out.iter_mut().find(|(known, _)| *known == reason) {
                Some((_, columns)) => columns.push(column),
                None => left_out.push((reason, vec![column])),
            }
        }
        for (at, (reason, columns)) in left_out.into_iter().enumerate() {
            let lead = if at == 0 { "; left out" } else { " and" };
            note += &format!("{lead} {} ({reason})", table.quote_all(columns.into_iter()));
        }
        note
    }

    /// `None` for a column with neither a name nor a value.
    fn reason_to_leave(&self, table: &Table, column: usize) -> Option<String> {
        Some(match table.kind(column) {
            _ if self.indices.contains(&column) => "row numbers".into(),
            Kind::Missing => table.is_named(column).then_some("empty")?.into(),
            Kind::Text => "names".into(),
            Kind::Time if table.form(column) == Form::Clock => "times of day".into(),
            Kind::Time => "dates".into(),
            Kind::Number => format!("not asked for with {}", option("y")),
        })
    }
}
