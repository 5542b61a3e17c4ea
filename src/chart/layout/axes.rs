//! Tick marks, and as many labels as stay apart.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, SQRT_2};
use std::sync::Arc;

use kurbo::{Affine, Rect, Size};

use super::canvas::Canvas;
use crate::Result;
use crate::chart::Axis;
use crate::chart::column::Meaning;
use crate::chart::scale::{Map, Scale};
use crate::chart::ticks::{self, Tick};
use crate::chart::typeset::{Label, Style};
use crate::text::Align;

/// In ems: the length of a tick mark, and the gap from there to its label.
const MARK: f64 = 0.32;
const GAP: f64 = 0.3;
/// The least distances between the ticks of numbers or times along x and y, and of names.
const SPACING: [f64; 2] = [5.0, 3.2];
const NAME_SPACING: f64 = 1.3;
/// Names that are too many for that are set smaller, down to this share of the type, and closer.
const SMALLEST_NAMES: f64 = 0.55;
const TIGHT_SPACING: f64 = 1.1;
/// With this many to choose from, every axis has at least two ticks where their labels fit.
const LEAST_CHOICE: usize = 5;
/// A steady layout has room for labels this wide, which is seven digits and a sign.
const STEADY_LABEL: f64 = 5.4;
/// The most of a chart's cell that a name may take across its axis.
const NAME_SHARE: f64 = 0.3;

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Left,
    Right,
}

/// One axis along a side of an area.
pub struct Ruler<'a> {
    pub axis: &'a Axis,
    pub scale: &'a Scale,
    pub area: Rect,
    /// About what its chart has together with its labels.
    pub cell: Size,
    pub has_labels: bool,
    /// Whether to leave room for the labels of later frames.
    pub is_steady: bool,
}

impl Ruler<'_> {
    /// Adds it as the x axis, with a title of at most `length`. Returns the ticks.
    pub fn below(&self, is_whole: bool, length: f64, canvas: &mut Canvas<'_>) -> Result<Vec<Tick>> {
        let (area, map, em) = (self.area, self.scale.map(self.area.width()), canvas.em);
        let (ticks, labels, angle) = if self.has_names() {
            let (ticks, size) = names(self.scale, map, em);
            let (labels, angle) =
                names_below(&ticks, map, size, NAME_SHARE * self.cell.height, canvas)?;
            (ticks, labels, angle)
        } else {
            let style = canvas.style(Align::Center);
            let set = |label: &str| canvas.typesetter.set(label, style);
            let is_whole = is_whole && self.axis.ticks.is_none();
            let choices = ticks::choices_for(self.axis, self.scale, most(map, 0, em))
                .filter(|ticks| !is_whole || ticks.iter().all(|tick| tick.value.fract() == 0.0));
            let (ticks, labels) = choose(choices, map, set, |bounds| bounds.width() + em)?;
            (ticks, labels, 0.0)
        };

        let (start, color) = (area.y1 + canvas.rule, canvas.theme.muted);
        let (end, mut bottom) = (start + (MARK * em).round(), start);
        for (tick, label) in ticks.iter().zip(labels) {
            let x = canvas.snap(area.x0 + map.apply(tick.value), [area.x0 - canvas.rule, area.x1]);
            canvas.fill(Rect::new(x, start, x + canvas.rule, end), canvas.theme.axis);
            let (x, top) = (x + canvas.rule / 2.0, end + GAP * em);
            if !self.has_labels {
                continue;
            }
            let bounds = if angle == 0.0 {
                canvas.place_below(&label, (x, top), color)
            } else {
                let anchor = (x, top + angle.cos() * label.bounds.height() / 2.0);
                canvas.place_transformed(
                    &label,
                    Affine::rotate(-angle).then_translate(anchor.into()),
                    color,
                )
            };
            bottom = bottom.max(bounds.y1);
        }

        // The offset shares a line with the title, unless they would meet.
        let (mut top, title) = (bottom + 0.45 * em, canvas.axis_title(&self.axis.title, length)?);
        if let Some(offset) = self.offset(&ticks, Align::Right, canvas)? {
            let placed = canvas.place_below(&offset, (area.x1, top), color);
            let meets = |title: &Arc<Label>| area.center().x + title.bounds.x1 + em > placed.x0;
            top = if title.as_ref().is_some_and(meets) { placed.y1 } else { top };
        }
        if let Some(title) = title {
            canvas.place_below(&title, (area.center().x, top), canvas.theme.text);
        }
        if self.is_steady && self.has_labels {
            let reach = STEADY_LABEL * em / 2.0 + canvas.rule;
            canvas.reserve(Rect::new(area.x0 - reach, top, area.x1 + reach, top + 1.3 * em));
        }
        Ok(ticks)
    }

    /// Adds it as a vertical axis, with a title of at most `length`. Returns the ticks, and the box
    /// that holds its title and its offset.
    pub fn beside(
        &self,
        side: Side,
        title: &str,
        length: f64,
        canvas: &mut Canvas<'_>,
    ) -> Result<(Vec<Tick>, Rect)> {
        let (area, map, em) = (self.area, self.scale.map_down(self.area.height()), canvas.em);
        let (start, outwards, align, opposite) = match side {
            Side::Left => (area.x0 - canvas.rule, -1.0, Align::Right, Align::Left),
            Side::Right => (area.x1, 1.0, Align::Left, Align::Right),
        };
        let style = canvas.style(align);
        let (ticks, labels) = if self.has_names() {
            let ((ticks, size), width) = (names(self.scale, map, em), NAME_SHARE * self.cell.width);
            let set = |tick: &Tick| {
                canvas.typesetter.wrap(&tick.label, Style { size, ..style }, width, 1)
            };
            let labels = ticks.iter().map(set).collect::<Result<_>>()?;
            (ticks, labels)
        } else {
            let set = |label: &str| canvas.typesetter.set(label, style);
            let choices = ticks::choices_for(self.axis, self.scale, most(map, 1, em));
            choose(choices, map, set, |bounds| bounds.height() + 1.0)?
        };

        let (end, is_steady) =
            (start + outwards * (MARK * em).round(), self.is_steady && self.has_labels);
        let mut width = if is_steady { (GAP + STEADY_LABEL) * em } else { 0.0 };
        for (tick, label) in ticks.iter().zip(labels) {
            let last = if side == Side::Left { area.y1 + canvas.rule } else { area.y1 };
            let y = canvas.snap(area.y0 + map.apply(tick.value), [area.y0, last]);
            canvas.fill(Rect::new(start, y, end, y + canvas.rule).abs(), canvas.theme.axis);
            if self.has_labels {
                let anchor = (end + outwards * GAP * em, y + canvas.rule / 2.0);
                width =
                    width.max(GAP * em + canvas.place(&label, anchor, canvas.theme.muted).width());
            }
        }

        let outer = end + outwards * width;
        let mut reach =
            Rect::new(start, area.y0 - if is_steady { 2.0 * em } else { 0.0 }, outer, area.y1)
                .abs();
        if let Some(offset) = self.offset(&ticks, opposite, canvas)? {
            reach =
                reach.union(canvas.place(&offset, (outer, area.y0 - 1.3 * em), canvas.theme.muted));
        }
        if let Some(title) = canvas.axis_title(title, length)? {
            let left = if side == Side::Left {
                outer - 0.6 * em - title.bounds.height()
            } else {
                outer + 0.5 * em
            };
            let placed = canvas.place_upright(&title, (left, area.center().y), canvas.theme.text);
            reach = reach.union(Rect { y0: area.y0, y1: area.y1, ..placed });
        }
        canvas.reserve(reach);
        Ok((ticks, reach))
    }

    fn has_names(&self) -> bool {
        matches!(self.scale.meaning, Meaning::Categories(_)) && self.axis.ticks.is_none()
    }

    fn offset(
        &self,
        ticks: &[Tick],
        align: Align,
        canvas: &mut Canvas<'_>,
    ) -> Result<Option<Arc<Label>>> {
        let offset = offset_of(ticks).filter(|_| self.has_labels);
        let style = canvas.style(align);
        offset.map(|offset| canvas.typesetter.set(offset, style)).transpose()
    }
}

/// What the labels of `ticks` are counted from, if not from zero.
pub fn offset_of(ticks: &[Tick]) -> Option<&str> {
    ticks.first()?.beside_offset.as_ref().map(|[_, offset]| offset.as_str())
}

/// How many ticks of numbers or times the x or y axis has room for.
fn most(map: Map, axis: usize, em: f64) -> usize {
    ((map.length / (SPACING[axis] * em)) as usize).clamp(LEAST_CHOICE, 40)
}

/// All the names in view if small type allows it, and else some of them. Returns their size too.
fn names(scale: &Scale, map: Map, em: f64) -> (Vec<Tick>, f64) {
    let size = (map.length / map.span.abs() / TIGHT_SPACING).min(em);
    let (most, size) = match size >= SMALLEST_NAMES * em {
        true => (usize::MAX, size),
        false => ((map.length / (NAME_SPACING * em)).max(1.0) as usize, em),
    };
    (ticks::choices(scale, most).next().unwrap_or_default(), size)
}

/// The densest ticks whose labels stay apart, where each `takes` so much of the axis.
pub fn choose(
    choices: impl Iterator<Item = Vec<Tick>>,
    map: Map,
    mut set: impl FnMut(&str) -> Result<Arc<Label>>,
    takes: impl Fn(Rect) -> f64,
) -> Result<(Vec<Tick>, Vec<Arc<Label>>)> {
    let mut sparsest = (Vec::new(), Vec::new());
    for ticks in choices.filter(|ticks| !ticks.is_empty()) {
        let labels: Vec<_> = ticks.iter().map(|tick| set(tick.text())).collect::<Result<_>>()?;
        let needed = labels.array_windows().map(|[a, b]| takes(a.bounds).midpoint(takes(b.bounds)));
        if needed.zip(gaps(&ticks, map)).all(|(needed, gap)| needed <= gap) {
            return Ok((ticks, labels));
        }
        sparsest = (ticks[..1].to_vec(), labels[..1].to_vec());
    }
    Ok(sparsest)
}

fn gaps(ticks: &[Tick], map: Map) -> impl Iterator<Item = f64> {
    ticks.array_windows().map(move |[a, b]| (map.apply(b.value) - map.apply(a.value)).abs())
}

/// Names stay level if all their words fit their slots. Otherwise they are turned, and at most
/// `depth` deep. Returns the angle too.
fn names_below(
    ticks: &[Tick],
    map: Map,
    size: f64,
    depth: f64,
    canvas: &mut Canvas<'_>,
) -> Result<(Vec<Arc<Label>>, f64)> {
    let (slot, em) = (gaps(ticks, map).fold(map.length, f64::min), canvas.em);
    let mut set_all = |align, width, lines| -> Result<Vec<_>> {
        let style = Style { size, ..canvas.style(align) };
        ticks.iter().map(|tick| canvas.typesetter.wrap(&tick.label, style, width, lines)).collect()
    };
    if slot > NAME_SPACING * em {
        let level = set_all(Align::Center, slot - 0.6 * em, 3)?;
        let is_whole = |(tick, label): (&Tick, &Arc<Label>)| {
            tick.label.split_whitespace().eq(label.string.split_whitespace())
                && label.bounds.width() <= slot - 0.6 * em
        };
        if ticks.iter().zip(&level).all(is_whole) {
            return Ok((level, 0.0));
        }
    }
    let lines = (slot / (SQRT_2 * NAME_SPACING * em)) as usize;
    Ok(match lines {
        0 => (set_all(Align::Right, depth, 1)?, FRAC_PI_2),
        _ => (set_all(Align::Right, SQRT_2 * depth, lines.min(2))?, FRAC_PI_4),
    })
}
