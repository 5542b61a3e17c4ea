//! Heat maps, contours, surfaces and streamlines, from a matrix or from a row for each cell.

use super::groups::Group;
use super::roles::Roles;
use super::{ChartKind, Content, Series, Tally};
use crate::chart::Plot;
use crate::table::Table;
use crate::table::cell::{Kind, quoted};
use crate::table::data::{ColumnData, Meaning, all_rows};
use crate::table::error::{ErrorKind, Result, option};

const MAX_CELLS: usize = 1 << 24;

/// `groups` has one for each panel.
pub fn build(table: &Table, named: Roles, kind: ChartKind, groups: &[Group]) -> Result<Content> {
    let has_roles = named.x.or(named.z).or(named.color).or(named.facet).is_some();
    if has_roles
        || !named.ys.is_empty()
        || kind == ChartKind::Streamlines
        || has_a_row_for_each_cell(table)?
    {
        from_rows(table, &named.complete(table, Some(kind))?, kind, groups)
    } else {
        from_matrix(table, kind)
    }
}

/// Whether the first two columns look like places on a grid.
fn has_a_row_for_each_cell(table: &Table) -> Result<bool> {
    let first = table.index_columns();
    let width = table.width() - first;
    if width < 3 || !table.is_named(first + 2) {
        return Ok(false);
    }
    let count =
        |column| ColumnData::any(table, column).map(|data| data.distinct(&all_rows(table)).0.len());
    let (across, rows) = (count(first)?, table.len());
    let is_grid = || Ok((rows..=2 * rows).contains(&(across * count(first + 1)?)));
    // A matrix has an index too, and its values may repeat.
    Ok(across < rows && (table.width() == 3 || is_grid()?))
}

/// The first column may label the rows, and the header labels the columns.
fn from_matrix(table: &Table, kind: ChartKind) -> Result<Content> {
    let (first, rows) = (ColumnData::any(table, 0)?, all_rows(table));
    let has_header = (0..table.width()).any(|column| table.is_named(column));
    let is_scale = first.is_in_order(&rows) && first.distinct(&rows).0.len() == rows.len();
    let has_labels = table.kind(0) != Kind::Number || has_header && is_scale;
    let columns = usize::from(has_labels && table.width() > 1)..table.width();

    let drawn = format!("{} columns", columns.len());
    table.note(match columns.start {
        0 => format!("drew {drawn} as a matrix"),
        _ => format!("drew {drawn} as a matrix, with a row for each {}", quoted(&first.name)),
    });
    let y = if columns.start == 1 { first } else { ColumnData::row_numbers(rows.len()) };
    y.warn_of_gaps(table, false);
    let names: Vec<_> = columns.clone().map(|column| table.name(column)).collect();
    let numbers = names.iter().map(|name| name.parse().ok().filter(|at: &f64| at.is_finite()));
    let x = match numbers.collect() {
        _ if !has_header => {
            ColumnData { title: "column".into(), ..ColumnData::row_numbers(names.len()) }
        }
        Some(numbers) => ColumnData::numbers("", numbers),
        None => {
            let values = (0..names.len()).map(|name| name as f64).collect();
            ColumnData { values, meaning: Meaning::Names(names), ..ColumnData::default() }
        }
    };
    let mut grid = Grid::new(&x, &y, 1)?;
    for (column, &across) in columns.zip(&x.values) {
        let values = ColumnData::numeric(table, column)?.values;
        for (row, (&up, value)) in y.values.iter().zip(values).enumerate() {
            grid.set([across, up], value, table.line(row))?;
        }
    }
    let runs_down = kind == ChartKind::Heatmap && (!has_labels || y.meaning != Meaning::Numbers);
    let z = (kind == ChartKind::Surface).then(ColumnData::default);
    let series = vec![grid.into_series("matrix", kind, None)?];
    Ok(Content { series, x, y, z, runs_down, ..Content::default() })
}

fn from_rows(table: &Table, roles: &Roles, kind: ChartKind, groups: &[Group]) -> Result<Content> {
    // The vectors' two parts, or the values and a surface's own colours.
    let mut columns = [roles.u, roles.v, roles.z, roles.color].into_iter().flatten();
    let (Some(x), &[y], Some(first)) = (roles.x, &roles.ys[..], columns.next()) else {
        let ([x, y, color], all) = (["x", "y", "color"].map(option), table.listing());
        let fault = format!("a grid needs {x}, {y} and {color}; the columns are {all}");
        return Err(ErrorKind::MissingColumn.because(fault));
    };
    let read = if kind == ChartKind::Heatmap { ColumnData::any } else { ColumnData::numeric };
    let (x, y) = (ColumnData::positions(table, x)?, ColumnData::any(table, y)?);
    let (first, second) =
        (read(table, first)?, columns.next().map(|at| read(table, at)).transpose()?);
    [&x, &y, &first].into_iter().chain(&second).for_each(|data| data.warn_of_gaps(table, false));
    let empty = Grid::new(&x, &y, groups.len())?;
    let panel = |group: &Group| {
        let fill = |data: &ColumnData| {
            let mut grid = empty.clone();
            for row in group.rows.iter().map(|&row| row as usize) {
                grid.set([x.values[row], y.values[row]], data.values[row], table.line(row))?;
            }
            Ok(grid)
        };
        let more = second.as_ref().map(fill).transpose()?.map(|grid| grid.values);
        fill(&first)?.into_series(&first.name, kind, more)
    };
    let series = groups.iter().map(panel).collect::<Result<_>>()?;
    let runs_down = kind == ChartKind::Heatmap && y.categories().is_some();
    let z = (kind == ChartKind::Surface).then(|| first.clone());
    let color = if kind == ChartKind::Streamlines {
        ColumnData::default()
    } else {
        second.unwrap_or(first)
    };
    Ok(Content { series, x, y, z, color, runs_down, ..Content::default() })
}

#[derive(Clone)]
struct Grid {
    /// The centres of the cells along x and y, rising.
    centres: [Vec<f64>; 2],
    values: Vec<f64>,
    /// The line that gave each cell, or zero.
    lines: Vec<u32>,
    left_out: i64,
}

impl Grid {
    /// It is one of so many `panels`, which share the limit.
    fn new(x: &ColumnData, y: &ColumnData, panels: usize) -> Result<Self> {
        let centres =
            [x, y].map(|axis| axis.distinct(&Vec::from_iter(0..axis.values.len() as u32)).0);
        let [across, up] = centres.each_ref().map(Vec::len);
        let most = MAX_CELLS / panels;
        if across.saturating_mul(up) > most {
            return Err(ErrorKind::limit(most).because(format!(
                "{across} by {up} cells are over the limit of {most} in a grid; \
                 for points on no grid, give {} scatter or density",
                option("kind")
            )));
        }
        let (values, lines) = (vec![f64::NAN; across * up], vec![0; across * up]);
        Ok(Self { centres, values, lines, left_out: 0 })
    }

    fn set(&mut self, place: [f64; 2], value: f64, line: u32) -> Result<()> {
        if !place.iter().all(|at| at.is_finite()) {
            self.left_out += 1;
            return Ok(());
        }
        let [column, row] =
            [0, 1].map(|axis| self.centres[axis].partition_point(|&at| at < place[axis]));
        let cell = row * self.centres[0].len() + column;
        let fault = match std::mem::replace(&mut self.lines[cell], line) {
            0 => {
                self.values[cell] = value;
                return Ok(());
            }
            same if same == line => {
                format!("two columns are named {}", quoted(&place[0].to_string()))
            }
            other => format!("lines {other} and {line} are both for the same cell of the grid"),
        };
        Err(ErrorKind::Malformed.because(fault).on_line(line))
    }

    /// `more` has the vectors' second parts, or a surface's colours.
    fn into_series(self, name: &str, kind: ChartKind, more: Option<Vec<f64>>) -> Result<Series> {
        let Self { centres: [across, up], values, lines, left_out } = self;
        let (columns, rows) = (across.len(), up.len());
        // These are drawn between neighbours, of which scattered points would have none.
        let given = lines.iter().filter(|&&line| line > 0).count();
        if kind != ChartKind::Heatmap && 4 * given < lines.len() {
            return Err(ErrorKind::UnsuitableColumn.because(format!(
                "its {given} points lie on no grid, as they have {columns} places along x and \
                 {rows} along y; give {} scatter, scatter3d or field",
                option("kind")
            )));
        }
        let mut plot = match (kind, more) {
            (ChartKind::Streamlines, Some(v)) => Plot::streamlines(values, v, columns, rows),
            (ChartKind::Surface, colors) => colors
                .into_iter()
                .fold(Plot::surface(values, columns, rows), Plot::with_color_values),
            (ChartKind::Contour, _) => Plot::contours(values, columns, rows).with_labels(true),
            (ChartKind::FilledContour, _) => Plot::filled_contours(values, columns, rows),
            _ => Plot::heatmap(values, columns, rows),
        };
        if !lines.is_empty() {
            plot = plot.with_x_centres(across).with_y_centres(up);
        }
        Ok(Series::new(name.into(), plot, Tally::Offset([0, left_out])))
    }
}
