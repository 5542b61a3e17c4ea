//! Placing a figure's charts so that no label meets another or leaves the picture.
//!
//! Labels depend on the size of a chart's area, and that on the margins which the labels need. So
//! margins start at nothing and grow by whatever sticks out, until nothing does.

mod axes;
mod canvas;
mod chart;
mod color_bar;
mod keys;
mod legend;

use kurbo::{Insets, Rect};

use self::canvas::Canvas;
use super::drawing::Item;
use super::measure::Measured;
use super::typeset::Typesetter;
use super::{ChartError, Figure};
use crate::Result;

pub use chart::Frame;

/// Where the labels leave no room, all type is set smaller by these factors in turn.
const SHRINKING: [f64; 6] = [1.0, 0.85, 0.72, 0.6, 0.5, 0.4];
/// Margins mostly settle in three rounds.
const MAX_ROUNDS: usize = 32;
/// The least width and height of a chart's area, in ems.
const LEAST_AREA: f64 = 4.0;

pub struct Layout {
    pub title: Vec<Item>,
    pub frames: Vec<Frame>,
}

/// Lays out one frame of a figure. A second call keeps what room the first one made.
pub struct LayoutSolver<'a> {
    figure: &'a Figure,
    size: [u32; 2],
    /// The pixels to a logical pixel.
    unit: f64,
    shrinking: &'static [f64],
    /// Left and right for each column of charts, and top and bottom for each row.
    margins: [Vec<[f64; 2]>; 2],
}

impl<'a> LayoutSolver<'a> {
    pub fn new(figure: &'a Figure, size: [u32; 2], unit: f64) -> Self {
        let margins = grid(figure).map(|count| vec![[0.0; 2]; count]);
        Self { figure, size, unit, shrinking: &SHRINKING, margins }
    }

    pub fn arrange(
        &mut self,
        charts: &[Measured<'_>],
        typesetter: &mut Typesetter,
    ) -> Result<Layout> {
        typesetter.begin_figure(&self.figure.theme.font);
        while let [shrink, rest @ ..] = self.shrinking {
            let mut canvas = Canvas::new(typesetter, &self.figure.theme, self.unit, *shrink);
            if let Some(layout) = self.settle(charts, &mut canvas)? {
                return Ok(layout);
            }
            self.shrinking = rest;
            self.margins.iter_mut().for_each(|margins| margins.fill([0.0; 2]));
        }
        Err(ChartError::NoRoom { width: self.size[0], height: self.size[1] }.into())
    }

    fn settle(
        &mut self,
        charts: &[Measured<'_>],
        canvas: &mut Canvas<'_>,
    ) -> Result<Option<Layout>> {
        let em = canvas.em;
        let mut page =
            Rect::new(0.0, 0.0, self.size[0].into(), self.size[1].into()).inset(-0.5 * em);
        let heading = canvas.heading(&self.figure.title, 1.5, page.width() - em)?;
        if let Some(label) = heading {
            page.y0 = canvas
                .place_below(&label, (page.center().x, page.y0 + 0.5 * em), canvas.theme.text)
                .y1;
        }
        let (title, _) = canvas.take();
        if page.width() < 0.0 || page.height() < 0.0 {
            return Ok(None);
        }

        let [columns, rows] = grid(self.figure);
        let (width, height) = (page.width() / columns as f64, page.height() / rows as f64);
        for _ in 0..MAX_ROUNDS {
            let (mut frames, mut grown) = (Vec::new(), self.margins.clone());
            for (index, chart) in charts.iter().enumerate() {
                let (column, row) = (index % columns, index / columns);
                let corner = (page.x0 + column as f64 * width, page.y0 + row as f64 * height);
                let cell = Rect::from_origin_size(corner, (width, height)).inset(-0.6 * em).round();
                let ([left, right], [top, bottom]) =
                    (self.margins[0][column], self.margins[1][row]);
                if (cell.width() - left - right).min(cell.height() - top - bottom) < LEAST_AREA * em
                    || width.min(height) < LEAST_AREA * em
                {
                    return Ok(None);
                }
                let frame =
                    Frame::new(chart, cell, cell - Insets::new(left, top, right, bottom), canvas)?;
                let excess = frame.bounds - cell;
                let grow = |margins: &mut [f64; 2], old: [f64; 2], excess: [f64; 2]| {
                    *margins = [0, 1]
                        .map(|side| margins[side].max(old[side] + (excess[side] - 1e-6).ceil()));
                };
                grow(&mut grown[0][column], [left, right], [excess.x0, excess.x1]);
                grow(&mut grown[1][row], [top, bottom], [excess.y0, excess.y1]);
                frames.push(frame);
            }
            if grown == self.margins {
                return Ok(Some(Layout { title, frames }));
            }
            self.margins = grown;
        }
        Ok(None)
    }
}

/// How many charts stand across and down.
pub fn grid(figure: &Figure) -> [usize; 2] {
    let charts = figure.charts.len().max(1);
    let columns = figure.columns.clamp(1, charts);
    [columns, charts.div_ceil(columns)]
}
