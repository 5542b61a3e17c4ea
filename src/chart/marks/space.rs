//! The plots of a 3D chart, which become one picture.

use kurbo::Size;

use super::{Painter, line_stroke};
use crate::Result;
use crate::chart::axis::{X, Y, Z};
use crate::chart::camera::Projection;
use crate::chart::drawing::Mark;
use crate::chart::geometry::{Channel, Form, GeometryBuilder, Rows, Solid};
use crate::chart::layout::fit;
use crate::chart::measure::{Derived, Measured};
use crate::chart::plot::PlotKind;
use crate::chart::scale::Map;

/// A pixel has up to three by three samples, as long as an area has no more than this many.
const MOST_SAMPLES: f64 = (1 << 24) as f64;

/// Collects the solids of one chart.
pub struct Solids {
    /// In pixels, each of which has `factor` samples across and down.
    size: Size,
    factor: f64,
    view: Projection,
    all: Vec<Solid>,
}

impl Solids {
    pub fn new(chart: &Measured<'_>, size: Size, em: f64) -> Self {
        let factor = (MOST_SAMPLES / size.area()).sqrt().floor().clamp(1.0, 3.0);
        let (sides, room) = fit(chart, size.to_rect(), em);
        Self {
            size,
            factor,
            view: Projection::new(chart.camera, sides, room.scale_from_origin(factor)),
            all: Vec::new(),
        }
    }

    pub async fn finish(self, builder: &mut GeometryBuilder<'_>) -> Result<Mark> {
        let size = [self.size.width as u32, self.size.height as u32];
        Ok(Mark::Picture(
            builder.solids(&self.all, &self.view, size, self.factor as u32).await?,
            1.0,
        ))
    }
}

impl Painter<'_, '_> {
    pub fn add_solids(&mut self, solids: &mut Solids) -> Result<()> {
        let (measured, plot) = (self.measured, &self.measured.plot);
        if measured.summary.points == 0 {
            return Ok(());
        }
        let maps = [X, Y, Z]
            .map(|axis| self.chart.view[axis].map(1.0))
            .map(|map| map.shifted(-map.span / 2.0));
        let channels = |first: usize, maps: [Map; 3]| {
            [0, 1, 2].map(|axis| Channel::new(&plot.coordinates[first + axis], maps[axis]))
        };
        let ((colors, _), color) = (self.tints()?, measured.color.to_rgba8().to_u8_array());
        let (view, samples) = (&solids.view, self.unit * solids.factor);
        let sizes = plot
            .shown_marker()
            .map(|marker| self.marker_sizes().map(|sizes| (marker, sizes)))
            .transpose()?;
        let mut add = |rows: Rows<'_>, forms: Vec<Form>, width: f64| -> Result<()> {
            let vertices = self.builder.project(rows, view, color, colors.as_ref())?;
            solids.all.extend(forms.into_iter().map(|form| Solid {
                vertices: vertices.clone(),
                form,
                width: width as f32,
            }));
            Ok(())
        };

        match &measured.derived {
            Derived::Nodes(nodes, _) => {
                let places = [X, Y]
                    .map(|axis| nodes[axis].iter().map(|&node| maps[axis].apply(node)).collect());
                add(
                    Rows::Surface(Channel::new(&plot.coordinates[0], maps[Z]), &places),
                    vec![Form::Mesh(nodes[X].len())],
                    0.0,
                )?;
            }
            &Derived::Vectors(bound) => {
                let bound = if bound > 0.0 { bound } else { 1.0 };
                // About the distance between neighbours, if the points fill the box.
                let side = view.least_side() / view.sides.into_iter().fold(1.0, f64::min);
                let reach = plot
                    .size
                    .map_or((1.1 / (measured.summary.points as f64).cbrt()).min(0.2), |size| {
                        size * samples / side
                    });
                let full_size = if plot.is_normalized {
                    0.0
                } else {
                    plot.full_size.map_or(1.0, |size| size / bound)
                };
                let parts = channels(3, maps.map(|along| Map::ratio(bound, along.span.signum())));
                let width = plot
                    .width
                    .map_or((0.05 * reach * side).clamp(samples, 2.2 * samples), |width| {
                        width * samples
                    });
                add(
                    Rows::Arrows { starts: channels(0, maps), parts, full_size, reach },
                    vec![Form::Darts, Form::Joints(plot.rows())],
                    width,
                )?;
            }
            _ if plot.kind == PlotKind::Line3d => {
                add(
                    Rows::Path(channels(0, maps)),
                    vec![Form::Strip, Form::Joints(plot.rows())],
                    line_stroke(plot, samples).width,
                )?;
            }
            _ => {}
        }
        sizes.map_or(Ok(()), |(marker, sizes)| {
            add(Rows::Spots(channels(0, maps)), vec![Form::Markers(marker, sizes)], 0.0)
        })
    }
}
