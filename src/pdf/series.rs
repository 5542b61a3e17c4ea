//! Marks and lines from device buffers, which are read back if they are few enough.

use kurbo::{Affine, BezPath, Cap, Join, PathEl, Point, Vec2};
use peniko::{Color, Fill};

use super::draw::Pen;
use super::geometry;
use super::layers::{Converted, Converter};
use super::paint::Ink;
use super::tree::Placed;
use crate::raster::clip::clip_line;
use crate::scene::{Draw, StrokeRef};
use crate::{Buffer, Result, Series};

/// A longer series is a picture. Viewers take seconds over this many paths.
const MAX_POINTS: usize = 100_000;

/// One point of a series.
struct Row<'a> {
    /// On the page.
    position: Point,
    size: f64,
    axis: Option<Vec2>,
    ink: Ink<'a>,
}

/// Each is `None` if it is skipped. There are none if the series has to be a picture.
fn read<'a>(
    series: &Series,
    transform: Affine,
    ink: Ink<'a>,
) -> Result<Option<Vec<Option<Row<'a>>>>> {
    let tints_gradient = series.colors.is_some() && !matches!(ink, Ink::Solid(_));
    if series.positions.len() > MAX_POINTS || tints_gradient {
        return Ok(None);
    }
    let sizes = series.sizes.as_ref().map(Buffer::read).transpose()?;
    let axes = series.axes.as_ref().map(Buffer::read).transpose()?;
    let colors = series.colors.as_ref().map(Buffer::read).transpose()?;
    let vector = |[x, y]: [f32; 2]| Vec2::new(x.into(), y.into());
    let rows = series.positions.read()?.into_iter().enumerate().map(|(at, position)| {
        let ink = match (ink, &colors) {
            (Ink::Solid(brush), Some(colors)) => {
                let tint =
                    |lane: usize| brush.components[lane] * f32::from(colors[at][lane]) / 255.0;
                Ink::Solid(Color::new(std::array::from_fn(tint)))
            }
            _ => ink,
        };
        let position = transform * vector(position).to_point();
        let size = sizes.as_ref().map_or(1.0, |sizes| f64::from(sizes[at]));
        let axis = axes.as_ref().map(|axes| vector(axes[at]));
        (position.is_finite() && size.is_finite() && size > 0.0).then_some(Row {
            position,
            size,
            axis,
            ink,
        })
    });
    Ok(Some(rows.collect()))
}

impl Converter<'_> {
    pub fn instances(
        &self,
        placed: &Placed<'_, Draw>,
        series: &Series,
        pen: Option<Pen<'_>>,
        ink: Ink<'_>,
    ) -> Converted {
        let Some(rows) = read(series, self.view * placed.transform, ink)? else { return Ok(None) };
        let (region, mut items) = (&placed.call.region, Vec::new());
        for Row { position, size, axis, ink } in rows.into_iter().flatten() {
            let axis = axis.unwrap_or(Vec2::new(size, 0.0));
            let across = axis.turn_90() * (size / axis.length());
            let own = Affine::new([axis.x, axis.y, across.x, across.y, 0.0, 0.0]);
            let place = (self.view * own).with_translation(position.to_vec2());
            if !place.is_finite() {
                continue;
            }
            let dashes = pen.iter().flat_map(|pen| pen.stroke.dash_pattern);
            let dash_pattern = &Vec::from_iter(dashes.map(|length| length * size));
            let pen = pen.map(|pen| {
                let dash_offset = pen.stroke.dash_offset * size;
                Pen { stroke: StrokeRef { dash_pattern, dash_offset, ..pen.stroke }, ..pen }
            });
            let outline = geometry::placed(placed.scene.path(region), place);
            let Some(mark) = self.shape(&outline, region.fill_rule, pen, ink) else {
                return Ok(None);
            };
            items.extend(mark);
        }
        Ok(Some(items))
    }

    pub fn polygon(&self, series: &Series, transform: Affine, ink: Ink<'_>) -> Converted {
        let Some(rows) = read(series, transform, ink)? else { return Ok(None) };
        let mut corners = rows.into_iter().flatten().map(|row| row.position);
        let start = corners.next().map(PathEl::MoveTo);
        let outline = start.into_iter().chain(corners.map(PathEl::LineTo)).collect();
        Ok(self.shape(&outline, Fill::NonZero, None, ink))
    }

    pub fn polyline(
        &self,
        series: &Series,
        transform: Affine,
        pen: Pen<'_>,
        ink: Ink<'_>,
    ) -> Converted {
        let has_links = series.sizes.is_some() || series.colors.is_some();
        // Round caps are the only way for separate links to meet in round joins.
        if has_links && pen.stroke.start_cap != Cap::Round {
            return Ok(None);
        }
        let Some(rows) = read(series, transform, ink)? else { return Ok(None) };
        let links =
            rows.array_windows().filter_map(|[from, to]| Some((from.as_ref()?, to.as_ref()?)));
        // Points may lie anywhere, so lines are cut off where no more of them can show.
        let visible_part = |from: &Row<'_>, to: &Row<'_>, pen: Pen<'_>| {
            clip_line([from.position, to.position], self.visible.inflate(pen.reach(), pen.reach()))
        };
        if has_links {
            let items = links.map(|(from, to)| {
                let stroke = StrokeRef {
                    width: pen.stroke.width * from.size,
                    join: Join::Round,
                    ..pen.stroke
                };
                let pen = Pen { stroke, ..pen };
                let ends = visible_part(from, to, pen).into_iter();
                let line =
                    ends.flat_map(|[start, end]| [PathEl::MoveTo(start), PathEl::LineTo(end)]);
                self.shape(&line.collect(), Fill::NonZero, Some(pen), from.ink)
            });
            return Ok(items
                .collect::<Option<Vec<_>>>()
                .map(|all| all.into_iter().flatten().collect()));
        }
        let mut line = BezPath::new();
        for [start, end] in links.filter_map(|(from, to)| visible_part(from, to, pen)) {
            if line.elements().last() != Some(&PathEl::LineTo(start)) {
                line.move_to(start);
            }
            line.line_to(end);
        }
        Ok(self.shape(&line, Fill::NonZero, Some(pen), ink))
    }
}
