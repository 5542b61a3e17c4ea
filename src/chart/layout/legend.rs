//! Placing a legend outside the area, or in a corner of it.

use std::sync::Arc;

use kurbo::{Point, Rect, Shape, Size, Stroke};

use super::canvas::Canvas;
use super::keys::{Key, Sample, keys};
use crate::Result;
use crate::chart::LegendPlace;
use crate::chart::drawing::Item;
use crate::chart::measure::Measured;
use crate::chart::typeset::{Label, Style};
use crate::text::Align;

/// In ems: from a sample to its name, and from one entry or column to the next.
const GAP: f64 = 0.5;
const SPACING: f64 = 1.4;
/// No figure has room for more entries than this.
const MAX_ENTRIES: usize = 300;

/// An entry, or the title of a key.
struct Row {
    sample: Option<Sample>,
    label: Arc<Label>,
    /// From its left side to its label.
    indent: f64,
    size: Size,
    /// What it leaves free above, unless it starts a column.
    lead: f64,
}

/// Adds the legend in one line that ends at `top` if it fits there, and else in `beside`.
/// Returns how far up the chart now reaches.
pub fn add(
    measured: &Measured<'_>,
    area: Rect,
    top: f64,
    beside: Rect,
    canvas: &mut Canvas<'_>,
) -> Result<f64> {
    let (keys, em) = (keys(measured, canvas, MAX_ENTRIES), canvas.em);
    let entries: usize = keys.iter().map(|key| key.count).sum();
    let is_plain = matches!(keys.as_slice(), [Key { title, .. }] if title.is_empty());
    let rows = rows(keys, 0.8 * beside.width(), canvas)?;

    if rows.iter().filter(|row| row.sample.is_some()).count() == entries
        && add_inside(&rows, measured.chart.legend_place, area, canvas)
    {
        return Ok(top);
    }
    let width = rows.iter().map(|row| row.size.width + SPACING * em).sum::<f64>() - SPACING * em;
    if is_plain && !measured.chart.is_pie() && width <= area.width() && rows.len() == entries {
        let height = rows.iter().map(|row| row.size.height).fold(0.0, f64::max);
        let mut x = area.center().x - width / 2.0;
        for row in &rows {
            row.add(Point::new(x, top - height / 2.0), canvas);
            x += row.size.width + SPACING * em;
        }
        return Ok(top - height - 0.3 * em);
    }

    let mut placed = flow(&rows, beside, em);
    let shown =
        |placed: &[(&Row, Point)]| placed.iter().filter(|(row, _)| row.sample.is_some()).count();
    if shown(&placed) < entries
        && let Some((last, at)) = placed.pop()
    {
        let more = canvas
            .typesetter
            .set(&format!("and {} more", entries - shown(&placed)), canvas.style(Align::Left))?;
        canvas.place_below(&more, (at.x, at.y - last.size.height / 2.0), canvas.theme.muted);
    }
    placed.into_iter().for_each(|(row, at)| row.add(at, canvas));
    Ok(top)
}

/// Adds the rows as one column in a corner of `area`, if that is their place and they fit.
fn add_inside(rows: &[Row], place: LegendPlace, area: Rect, canvas: &mut Canvas<'_>) -> bool {
    let (em, theme) = (canvas.em, canvas.theme);
    let placed = flow(rows, Rect::new(0.0, 0.0, f64::MAX, f64::MAX), em);
    let corners =
        placed.iter().map(|(row, at)| Size::new(row.size.width, at.y + row.size.height / 2.0));
    let (size, room) = (corners.fold(Size::ZERO, Size::max), area.inset(-1.1 * em));
    let (left, top, right, bottom) =
        (room.x0, room.y0, room.x1 - size.width, room.y1 - size.height);
    let corner = Point::from(match place {
        _ if rows.is_empty() || right < left || bottom < top => return false,
        LegendPlace::Outside => return false,
        LegendPlace::TopLeft => (left, top),
        LegendPlace::TopRight => (right, top),
        LegendPlace::BottomLeft => (left, bottom),
        LegendPlace::BottomRight => (right, bottom),
    });
    let panel = Rect::from_origin_size(corner, size).inflate(0.55 * em, 0.3 * em).round();
    let outline = panel.inset(-canvas.rule / 2.0).to_rounded_rect(0.25 * em).to_path(0.01);
    canvas.add(Item::Fill(outline.clone(), theme.background.multiply_alpha(0.88)), panel);
    canvas.add(Item::Stroke(outline, Stroke::new(canvas.rule), theme.axis.with_alpha(0.5)), panel);
    placed.into_iter().for_each(|(row, at)| row.add(at + corner.to_vec2(), canvas));
    true
}

fn rows(keys: Vec<Key>, width: f64, canvas: &mut Canvas<'_>) -> Result<Vec<Row>> {
    let (mut rows, style, em) = (Vec::new(), canvas.style(Align::Left), canvas.em);
    for Key { title, entries, .. } in keys {
        let mut lead = 0.9 * em;
        let mut add = |sample: Option<Sample>, name: &str, style, indent: f64| -> Result<()> {
            let label = canvas.typesetter.wrap(name, style, (width - indent).max(5.0 * em), 3)?;
            let height = label
                .bounds
                .height()
                .max(sample.as_ref().map_or(0.0, |sample| sample.size().height));
            let size = Size::new(indent + label.bounds.width(), height + 0.3 * em);
            rows.push(Row { sample, label, indent, size, lead: std::mem::take(&mut lead) });
            Ok(())
        };
        if !title.is_empty() {
            add(None, &title, Style { is_bold: true, ..style }, 0.0)?;
        }
        let indent =
            entries.iter().map(|(sample, _)| sample.size().width).fold(0.0, f64::max) + GAP * em;
        entries
            .into_iter()
            .try_for_each(|(sample, name)| add(Some(sample), &name, style, indent))?;
    }
    Ok(rows)
}

/// The left middle of each row, down one column after another, for as many as `room` holds.
fn flow(rows: &[Row], room: Rect, em: f64) -> Vec<(&Row, Point)> {
    let (mut placed, mut at, mut right) = (Vec::new(), room.origin(), room.x0);
    for (index, row) in rows.iter().enumerate() {
        // A title stays with its first entry.
        let kept = rows
            .get(index + 1)
            .filter(|_| row.sample.is_none())
            .map_or(0.0, |next| next.size.height);
        if index > 0 {
            let fits = at.y + row.lead + row.size.height + kept <= room.y1;
            at =
                if fits { at + (0.0, row.lead) } else { Point::new(right + SPACING * em, room.y0) };
        }
        if at.x > room.x0 && at.x + row.size.width > room.x1 {
            break;
        }
        placed.push((row, at + (0.0, row.size.height / 2.0)));
        (at.y, right) = (at.y + row.size.height, right.max(at.x + row.size.width));
    }
    placed
}

impl Row {
    fn add(&self, left_middle: Point, canvas: &mut Canvas<'_>) {
        if let Some(sample) = &self.sample {
            sample.add(left_middle + ((self.indent - GAP * canvas.em) / 2.0, 0.0), canvas);
        }
        canvas.place(&self.label, left_middle + (self.indent, 0.0), canvas.theme.text);
    }
}
