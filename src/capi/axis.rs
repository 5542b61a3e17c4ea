//! The axes of a chart.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use bytemuck::CheckedBitPattern;

use super::args::{Extensible, array, known, optional_string, read_struct, strings};
use super::plot::Refine;
use super::status::{Result, WrStatus};
use crate::chart::Axis;

/// A setting whose default depends on the chart.
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
#[repr(u32)]
pub enum WrToggle {
    Auto = 0,
    On = 1,
    Off = 2,
}

pub fn toggled(toggle: MaybeUninit<WrToggle>) -> Result<Option<bool>> {
    Ok(match known(toggle)? {
        WrToggle::Auto => None,
        WrToggle::On => Some(true),
        WrToggle::Off => Some(false),
    })
}

#[derive(Clone, Copy, Debug, CheckedBitPattern)]
#[repr(u32)]
pub enum WrAxisKind {
    /// Numbers, times or names, as its columns are.
    Auto = 0,
    Linear = 1,
    /// Values that are not above zero count as missing.
    Log = 2,
    /// Dates and times in UTC. Numbers on it, and its limits, are Unix seconds.
    Time = 3,
    /// 0, 1, 2 and so on stand for its `names`.
    Names = 4,
}

/// An axis of a chart.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct WrAxis<'a> {
    struct_size: usize,
    title: *const c_char,
    /// Each limit that is null follows the data.
    min: Option<&'a f64>,
    max: Option<&'a f64>,
    names: *const *const c_char,
    name_count: usize,
    kind: MaybeUninit<WrAxisKind>,
    /// Whether values grow leftwards or downwards.
    reversed: MaybeUninit<WrToggle>,
    grid: MaybeUninit<WrToggle>,
    /// Ticks at these values alone, unless it is null.
    ticks: *const f64,
    /// Null, or a label for each of those.
    tick_labels: *const *const c_char,
    tick_count: usize,
    /// Unless it is null, labels are numbers with so many decimals, up to 17, and then `suffix`.
    decimals: Option<&'a u32>,
    suffix: *const c_char,
    hidden: bool,
}

// SAFETY: Zeros are numbers, null pointers and `None`.
unsafe impl Extensible for WrAxis<'_> {}

/// # Safety
///
/// `axis` must be as [`read_struct`] requires, with strings that are valid or null.
pub unsafe fn read_axis(axis: *const WrAxis<'_>) -> Result<Axis> {
    // SAFETY: The caller vouches for the struct and its strings.
    let (axis, title, names) = unsafe {
        let axis = read_struct(axis)?;
        (axis, optional_string(axis.title, "title")?, strings(axis.names, axis.name_count)?)
    };
    // SAFETY: As above.
    let (ticks, labels, suffix) = unsafe {
        let label_count = if axis.tick_labels.is_null() { 0 } else { axis.tick_count };
        (
            array(axis.ticks, axis.tick_count, "ticks")?,
            strings(axis.tick_labels, label_count)?,
            optional_string(axis.suffix, "suffix")?,
        )
    };
    if axis.decimals.map_or(suffix.is_some(), |&decimals| decimals > 17) {
        return Err(
            WrStatus::BadArgument.because("`decimals` is at most 17, and `suffix` needs it")
        );
    }
    let suffix = suffix.unwrap_or_default().to_owned();
    let plain = match known(axis.kind)? {
        WrAxisKind::Names => Axis::categories(names),
        _ if !names.is_empty() => {
            return Err(WrStatus::BadArgument.because("only WR_AXIS_KIND_NAMES takes names"));
        }
        WrAxisKind::Auto => Axis::new(),
        WrAxisKind::Linear => Axis::linear(),
        WrAxisKind::Log => Axis::log(),
        WrAxisKind::Time => Axis::time(),
    };
    Ok(plain
        .with_some((!axis.ticks.is_null()).then(|| ticks.to_vec()), Axis::with_ticks)
        .with_nonzero(labels, |it, labels| {
            it.with_labelled_ticks(ticks.iter().copied().zip(labels))
        })
        .with_some(axis.decimals.map(|&it| it as usize), |it, decimals| {
            it.with_format(move |value| format!("{value:.decimals$}{suffix}"))
        })
        .with_visible(!axis.hidden)
        .with_some(title, Axis::with_title)
        .with_some(axis.min.copied(), Axis::with_min)
        .with_some(axis.max.copied(), Axis::with_max)
        .with_some(toggled(axis.reversed)?, Axis::with_reversed)
        .with_some(toggled(axis.grid)?, Axis::with_grid))
}
