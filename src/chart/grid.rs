//! Where the cells of a grid lie along one axis.

use std::sync::Arc;

use super::ChartError;
use super::scale::{unwarp, warp};

/// The centres in one row or column of a grid may differ by this share of the least gap to the next.
const SKEW: f64 = 0.01;

#[derive(Clone, Debug)]
pub enum Places {
    /// All of them, or the outer two.
    Edges(Arc<[f64]>),
    /// One for each column or row, or for each cell.
    Centres(Arc<[f64]>),
}

/// All the edges along `axis` of a grid that has `counts` cells, neither of them zero.
pub fn edges(
    places: Option<&Places>,
    counts: [usize; 2],
    axis: usize,
    is_log: bool,
) -> Result<Vec<f64>, ChartError> {
    let count = counts[axis];
    let check_sign = |places: &[f64], setting| {
        ChartError::check(
            !is_log || places.iter().all(|&at| at > 0.0),
            setting,
            "above zero on a log axis",
        )
    };
    let edges = match places {
        None => (0..=count).map(|edge| edge as f64 - 0.5).collect(),
        Some(Places::Edges(edges)) => {
            let is_sound = (edges.len() == 2 || edges.len() == count + 1) && is_in_order(edges);
            ChartError::check(
                is_sound,
                "edges of cells",
                "finite, in order, and two or one more than the cells",
            )?;
            match **edges {
                [first, last] => (0..=count)
                    .map(|edge| first + (last - first) * (edge as f64 / count as f64))
                    .collect(),
                _ => edges.to_vec(),
            }
        }
        Some(Places::Centres(centres)) => {
            let centres = one_line(centres, counts, axis)?;
            check_sign(&centres, "centres of cells")?;
            let warped: Vec<_> = centres.iter().map(|&centre| warp(centre, is_log)).collect();
            around(&warped).map(|edge| unwarp(edge, is_log)).collect()
        }
    };
    check_sign(&edges, "edges of cells").map(|()| edges)
}

/// The same for the centres of its cells.
pub fn centres(
    places: Option<&Places>,
    counts: [usize; 2],
    axis: usize,
    is_log: bool,
) -> Result<Vec<f64>, ChartError> {
    let edges = edges(places, counts, axis, is_log)?;
    match places {
        Some(Places::Centres(centres)) => one_line(centres, counts, axis),
        _ => Ok(edges
            .array_windows()
            .map(|[a, b]| unwarp(warp(*a, is_log).midpoint(warp(*b, is_log)), is_log))
            .collect()),
    }
}

/// How far along `nodes` a place lies, counted in nodes, or -1 if it lies beyond them.
pub fn locate(nodes: &[f64], place: f64) -> f32 {
    let sign = (nodes[nodes.len() - 1] - nodes[0]).signum();
    let next = nodes.partition_point(|node| sign * node <= sign * place).clamp(1, nodes.len() - 1);
    let share = (place - nodes[next - 1]) / (nodes[next] - nodes[next - 1]);
    if (0.0..=1.0).contains(&share) { (next as f64 - 1.0 + share) as f32 } else { -1.0 }
}

/// The centres along `axis`, from those or from every cell's.
fn one_line(centres: &[f64], counts: [usize; 2], axis: usize) -> Result<Vec<f64>, ChartError> {
    let check = |is_sound, rule| ChartError::check(is_sound, "centres of cells", rule);
    let (count, is_line) = (counts[axis], centres.len() == counts[axis]);
    check(
        is_line || centres.len() == counts[0] * counts[1],
        "one for each column or row, or one for each cell",
    )?;
    let stride = if is_line || axis == 0 { 1 } else { counts[0] };
    let line: Vec<_> = centres.iter().step_by(stride).take(count).copied().collect();

    let gap = line.array_windows().map(|[a, b]| (b - a).abs()).reduce(f64::min).unwrap_or(0.0);
    let is_off =
        |(cell, centre): (usize, &f64)| (centre - line[cell / stride % count]).abs() > SKEW * gap;
    check(
        !centres.iter().enumerate().any(is_off),
        "rectilinear, with one x for each column and one y for each row; a scatter plot or a density shows any points",
    )?;
    check(is_in_order(&line) && centres.iter().all(|at| at.is_finite()), "finite and in order")?;
    Ok(line)
}

/// Midway between neighbours, and as far beyond the ends.
fn around(centres: &[f64]) -> impl Iterator<Item = f64> {
    let between: Vec<_> = centres.array_windows().map(|[a, b]| a.midpoint(*b)).collect();
    let (first, last) = (centres[0], centres[centres.len() - 1]);
    let start = between.first().map_or(first - 0.5, |edge| 2.0 * first - edge);
    let end = between.last().map_or(last + 0.5, |edge| 2.0 * last - edge);
    [start].into_iter().chain(between).chain([end])
}

fn is_in_order(places: &[f64]) -> bool {
    places.iter().all(|place| place.is_finite())
        && (places.is_sorted_by(|a, b| a < b) || places.is_sorted_by(|a, b| a > b))
}
