//! Dividing a table's rows among panels, and among the names of a colour column.

use crate::table::Table;
use crate::table::cell::Kind;
use crate::table::data::{ColumnData, all_rows};
use crate::table::error::Result;

/// Past this, panels are too small to read.
const MAX_FACETS: usize = 64;

/// The rows of one series.
#[derive(Clone)]
pub struct Group {
    /// The number of its panel.
    pub panel: usize,
    /// That of its colour, if the rows are divided by those.
    pub name: Option<String>,
    pub rows: Vec<u32>,
}

/// A group for each panel, and the panels' titles. With no `facet` there is one, with no title.
pub fn facets(table: &Table, facet: Option<usize>) -> Result<(Vec<Group>, Vec<String>)> {
    let all = Group { panel: 0, name: None, rows: all_rows(table) };
    let Some(column) = facet.filter(|_| !table.is_empty()) else {
        return Ok((vec![all], Vec::new()));
    };
    let by =
        ColumnData::names(table, column, MAX_FACETS).map_err(|error| error.of_option("facet"))?;
    let mut groups = split(&[all], &by);
    let is_number = table.kind(column) == Kind::Number;
    if is_number {
        let numbers = table.values(column)?.values;
        let value = |group: &Group| numbers[group.rows[0] as usize];
        groups.sort_by(|a, b| value(a).total_cmp(&value(b)));
    }
    let title = |(panel, group): (usize, &mut Group)| {
        group.panel = panel;
        let name = group.name.take().unwrap_or_default();
        let has_value = by.values[group.rows[0] as usize].is_finite();
        if is_number && has_value { format!("{} = {name}", by.name) } else { name }
    };
    let titles = groups.iter_mut().enumerate().map(title).collect();
    Ok((groups, titles))
}

/// Divides each of `groups` by the names in `by`. Each panel gets a group for every name, even an
/// empty one, so that a name has one colour in all of them.
pub fn split(groups: &[Group], by: &ColumnData) -> Vec<Group> {
    let blank = by.values.iter().any(|name| name.is_nan()).then(|| format!("no {}", by.name));
    let names: Vec<_> = by.categories().unwrap_or_default().iter().chain(&blank).collect();
    let divide = |&Group { panel, ref rows, .. }: &Group| {
        let group = |&name: &&String| Group { panel, name: Some(name.clone()), rows: Vec::new() };
        let mut parts: Vec<_> = names.iter().map(group).collect();
        for (&row, name) in rows.iter().zip(by.at(rows)) {
            parts[if name.is_nan() { names.len() - 1 } else { name as usize }].rows.push(row);
        }
        parts
    };
    groups.iter().flat_map(divide).collect()
}
