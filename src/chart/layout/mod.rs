//! Placing a figure's charts so that no label meets another or leaves the picture.
//!
//! Labels depend on the size of a chart's area, and that on the margins which the labels need. So
//! margins start at nothing and grow by whatever sticks out, until nothing does. Every
//! cell of the grid gets an equal part of what they leave.

mod annotations;
mod axes;
mod canvas;
mod chart;
mod color_bar;
mod grid;
mod keys;
mod legend;
mod pie;
mod space;

use kurbo::{Rect, Size};

use self::canvas::Canvas;
use self::chart::Surroundings;
use super::axis::{X, Y};
use super::drawing::Item;
use super::measure::Measured;
use super::typeset::Typesetter;
use super::{ChartError, Figure};
use crate::Result;

pub use chart::Frame;
pub use grid::Grid;
pub use space::fit;

/// Where the labels leave no room, all type is set smaller by these factors in turn.
const SHRINKING: [f64; 6] = [1.0, 0.85, 0.72, 0.6, 0.5, 0.4];
/// Margins mostly settle in three rounds.
const MAX_ROUNDS: usize = 32;
/// The least width and height of a chart's area, in ems.
const LEAST_AREA: f64 = 4.0;
/// What is sure to be free around a chart and its labels, in ems.
const PADDING: f64 = 1.0;

pub struct Layout {
    pub title: Vec<Item>,
    pub frames: Vec<Frame>,
    /// The size of tick labels, in pixels.
    pub em: f64,
}

/// What one frame's layout hands on to the next, if its charts are to hold still.
#[derive(Clone)]
pub struct Margins {
    /// Left and right for each column of charts, and top and bottom for each row.
    sides: [Vec<[f64; 2]>; 2],
    /// Whether they have room for the longest labels that are usual.
    are_roomy: bool,
}

/// Lays out one frame of a figure. A second call keeps what room the first one made.
pub struct LayoutSolver<'a> {
    figure: &'a Figure,
    grid: &'a Grid,
    size: [u32; 2],
    /// The pixels to a logical pixel.
    unit: f64,
    shrinking: &'static [f64],
    pub margins: Margins,
    /// Whether the margins are an earlier frame's, and have not grown since.
    are_kept: bool,
}

impl<'a> LayoutSolver<'a> {
    pub fn new(
        figure: &'a Figure,
        grid: &'a Grid,
        size: [u32; 2],
        unit: f64,
        are_roomy: bool,
    ) -> Self {
        let margins = Margins { sides: grid.counts.map(|count| vec![[0.0; 2]; count]), are_roomy };
        Self { figure, grid, size, unit, shrinking: &SHRINKING, margins, are_kept: false }
    }

    /// Starts from an earlier frame's margins. If they must grow, they become roomy at once, so
    /// that the charts need not move again.
    pub fn keep(&mut self, margins: Margins) {
        (self.margins, self.are_kept) = (margins, true);
    }

    pub fn arrange(
        &mut self,
        charts: &[Measured<'_>],
        typesetter: &mut Typesetter,
    ) -> Result<Layout> {
        typesetter.begin_figure(&self.figure.theme.font, self.figure.has_math);
        while let [shrink, rest @ ..] = self.shrinking {
            let mut canvas = Canvas::new(typesetter, &self.figure.theme, self.unit, *shrink);
            if let Some(layout) = self.settle(charts, &mut canvas)? {
                return Ok(layout);
            }
            // Room for later frames is given up before the type is made smaller.
            self.shrinking =
                if std::mem::take(&mut self.margins.are_roomy) { self.shrinking } else { rest };
            self.are_kept = false;
            self.margins.sides.iter_mut().for_each(|margins| margins.fill([0.0; 2]));
        }
        Err(ChartError::NoRoom { width: self.size[0], height: self.size[1] }.into())
    }

    fn settle(
        &mut self,
        charts: &[Measured<'_>],
        canvas: &mut Canvas<'_>,
    ) -> Result<Option<Layout>> {
        let is_bare =
            self.figure.title.is_empty() && charts.iter().all(|it| chart::is_bare(it, canvas));
        let em = if is_bare { 0.0 } else { canvas.em };
        let mut page =
            Rect::new(0.0, 0.0, self.size[0].into(), self.size[1].into()).inset(-0.5 * em);
        let heading = canvas.heading(&self.figure.title, 1.5, page.width() - em)?;
        if let Some(label) = heading {
            page.y0 = canvas
                .place_below(&label, (page.center().x, page.y0 + 0.5 * em), canvas.theme.text)
                .y1;
        }
        let (title, _) = canvas.take();
        let (page, gutter) = (page.inset(-0.6 * em).round(), (1.2 * em).round());
        let [columns, rows] = self.grid.counts.map(|count| count as f64);
        let cell = Size::new(page.width() / columns, page.height() / rows);

        for _ in 0..MAX_ROUNDS {
            let ends = [[page.x0, page.x1], [page.y0, page.y1]];
            let tracks = [X, Y].map(|axis| tracks(ends[axis], &self.margins.sides[axis], gutter));
            if tracks.iter().flatten().any(|[start, end]| end - start < (LEAST_AREA * em).max(1.0))
            {
                return Ok(None);
            }
            let (mut frames, mut grown) = (Vec::new(), self.margins.sides.clone());
            for (index, (chart, slot)) in charts.iter().zip(&self.grid.slots).enumerate() {
                let outer = slot.each_ref().map(|tracks| [tracks.start, tracks.end - 1]);
                let [[x0, x1], [y0, y1]] =
                    [X, Y].map(|axis| [0, 1].map(|side| tracks[axis][outer[axis][side]][side]));
                let is_shared = |axis: usize, other: usize| {
                    charts[other].groups[axis] == chart.groups[axis]
                        && charts[other].chart.shows(axis)
                };
                let surroundings = Surroundings {
                    room: Rect::new(x0, y0, x1, y1),
                    cell: Size::new(
                        cell.width * slot[X].len() as f64,
                        cell.height * slot[Y].len() as f64,
                    ),
                    has_labels: [X, Y].map(|axis| {
                        !self
                            .grid
                            .labelled_by(index, axis)
                            .is_some_and(|other| is_shared(axis, other))
                    }),
                    is_steady: self.margins.are_roomy,
                };
                let frame = Frame::new(chart, &surroundings, canvas)?;
                let excess = frame.bounds - surroundings.room;
                for (axis, side, excess) in
                    [(X, 0, excess.x0), (X, 1, excess.x1), (Y, 0, excess.y0), (Y, 1, excess.y1)]
                {
                    let margin = &mut grown[axis][outer[axis][side]][side];
                    // Labels may use up the padding before a chart that holds still is moved.
                    if excess > *margin + if self.are_kept { PADDING * em } else { 1e-6 } {
                        *margin = (excess - 1e-6).ceil();
                    }
                }
                frames.push(frame);
            }
            if grown == self.margins.sides {
                return Ok(Some(Layout { title, frames, em: canvas.em }));
            }
            self.margins.sides = grown;
            self.margins.are_roomy |= std::mem::take(&mut self.are_kept);
        }
        Ok(None)
    }
}

/// Where the areas of each column or row begin and end. All are equally long, in whole pixels.
fn tracks([start, end]: [f64; 2], margins: &[[f64; 2]], gutter: f64) -> Vec<[f64; 2]> {
    let count = margins.len() as f64;
    let free = end - start - margins.iter().flatten().sum::<f64>() - gutter * (count - 1.0);
    let (length, mut at) = ((free / count).floor(), start);
    let track = |[before, after]: &[f64; 2]| {
        let start = at + before;
        at = start + length + after + gutter;
        [start, start + length]
    };
    margins.iter().map(track).collect()
}
