//! Round values along an axis, and their labels.

mod decimal;
mod log;
mod time;

use super::Axis;
use super::column::Meaning;
use super::scale::Scale;

pub use decimal::Step;

/// No axis has room for more labels than this.
const MAX_OWN_TICKS: usize = 500;

#[derive(Clone, Debug, PartialEq)]
pub struct Tick {
    pub value: f64,
    pub label: String,
    /// Where labels are long: a short one, and the offset that the axis then shows.
    pub beside_offset: Option<[String; 2]>,
}

impl Tick {
    fn new(value: f64, label: String) -> Self {
        Self { value, label, beside_offset: None }
    }

    /// What stands at it.
    pub fn text(&self) -> &str {
        self.beside_offset.as_ref().map_or(&self.label, |[short, _]| short)
    }
}

/// The [`choices`] for an axis, which may have ticks or a format of its own.
pub fn choices_for<'a>(
    axis: &'a Axis,
    scale: &'a Scale,
    most: usize,
) -> Box<dyn Iterator<Item = Vec<Tick>> + 'a> {
    let format = axis.format.as_ref().filter(|_| !matches!(scale.meaning, Meaning::Categories(_)));
    let formatted =
        move |value: f64| format.map(|format| Tick::new(value, (*format.0)(value + scale.epoch())));
    let Some(own) = &axis.ticks else {
        let relabel = move |tick: Tick| formatted(tick.value).unwrap_or(tick);
        return Box::new(
            choices(scale, most).map(move |ticks| ticks.into_iter().map(relabel).collect()),
        );
    };
    let gap = own.array_windows().map(|[a, b]| b.0 - a.0).fold(scale.max() - scale.min(), f64::min);
    let tick = |(value, label): (f64, &Option<String>)| match (label, formatted(value)) {
        (Some(label), _) => Tick::new(value, label.clone()),
        (_, Some(tick)) => tick,
        _ if scale.meaning == Meaning::Numbers => Tick::new(value, number(value)),
        _ => Tick::new(value, read_out(scale, value, gap)),
    };
    let all: Vec<_> = own_in_view(own, scale).map(tick).collect();
    let (count, least_stride) = (all.len(), all.len().div_ceil(MAX_OWN_TICKS).max(1));
    let strides = std::iter::successors(Some(least_stride), move |&stride| {
        (stride < count).then_some(stride + 1 + stride / 4)
    });
    Box::new(strides.map(move |stride| all.iter().step_by(stride).cloned().collect()))
}

fn own_in_view<'a>(
    own: &'a [(f64, Option<String>)],
    scale: &'a Scale,
) -> impl Iterator<Item = (f64, &'a Option<String>)> {
    let all = own.iter().map(|(value, label)| (value - scale.epoch(), label));
    all.filter(|(value, _)| (scale.min()..=scale.max()).contains(value))
}

/// A label with the digits that `value` needs, up to twelve.
pub fn number(value: f64) -> String {
    let written = format!("{value:.11e}");
    let (mantissa, exponent) = written.split_once('e').unwrap_or(("0", "0"));
    let decimals = mantissa.trim_end_matches('0').split_once('.').map_or(0, |it| it.1.len());
    Step { digit: 1, exponent: exponent.parse().unwrap_or(0) - decimals as i32 }
        .label_nearest(value)
}

/// Ever sparser choices of rising ticks with distinct labels, of about `most` at first. The last
/// has one tick or none.
pub fn choices(scale: &Scale, most: usize) -> impl Iterator<Item = Vec<Tick>> + '_ {
    let (min, max, most) = (scale.min(), scale.max(), most as f64);
    let endless: Box<dyn Iterator<Item = Vec<Tick>>> = match &scale.meaning {
        Meaning::Categories(names) => Box::new(named(names, min, max, most)),
        Meaning::Times { epoch } => Box::new(time::choices(*epoch, min, max, most)),
        Meaning::Numbers if scale.is_log => Box::new(log::choices(min, max, most)),
        Meaning::Numbers => Box::new(decimal::choices(min, max, most)),
    };
    let mut is_over = false;
    endless.take_while(move |ticks| !std::mem::replace(&mut is_over, ticks.len() < 2))
}

/// The values that get a faint line between the labelled ones, if `length` pixels hold them.
pub fn minor(scale: &Scale, length: f64) -> Vec<f64> {
    if scale.is_log { log::minor(scale.min(), scale.max(), length) } else { Vec::new() }
}

/// A label for any `value`, exact to about `resolution`.
pub fn read_out(scale: &Scale, value: f64, resolution: f64) -> String {
    let number = || Step::at_least(resolution / 10.0).power_of_ten().label_nearest(value);
    match &scale.meaning {
        Meaning::Times { epoch } => time::read_out(*epoch, value, resolution),
        Meaning::Categories(names) if value > -0.5 => {
            names.get(value.round() as usize).cloned().unwrap_or_else(number)
        }
        _ => number(),
    }
}

/// How many names, or ticks of an axis' own, lie between its limits.
pub fn count_names(axis: &Axis, scale: &Scale) -> usize {
    if let Some(own) = &axis.ticks {
        return own_in_view(own, scale).count();
    }
    let Meaning::Categories(names) = &scale.meaning else { return 0 };
    in_view(names, scale.min(), scale.max()).len()
}

fn in_view(names: &[String], min: f64, max: f64) -> std::ops::Range<usize> {
    min.ceil() as usize..((max.floor() + 1.0) as usize).min(names.len())
}

/// Every name in view, or every second, third and so on.
fn named(names: &[String], min: f64, max: f64, most: f64) -> impl Iterator<Item = Vec<Tick>> {
    let shown = in_view(names, min, max);
    let least_stride = (shown.len() as f64 / most).ceil().max(1.0) as usize;
    std::iter::successors(Some(least_stride), |stride| Some(stride + 1 + stride / 4)).map(
        move |stride| {
            let kept = (shown.start.next_multiple_of(stride)..shown.end).step_by(stride);
            kept.map(|index| Tick::new(index as f64, names[index].clone())).collect()
        },
    )
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn labels(meaning: Meaning, is_log: bool, [start, end]: [f64; 2], most: usize) -> String {
        let ticks = choices(&Scale { meaning, is_log, start, end }, most).next().unwrap();
        ticks.iter().map(|tick| tick.label.replace('\n', "/")).collect::<Vec<_>>().join("|")
    }

    #[test]
    fn numbers_are_round_and_as_short_as_they_can_be() {
        let linear = |range| labels(Meaning::Numbers, false, range, 5);
        assert_eq!(linear([-0.25, 0.25]), "−0.2|−0.1|0.0|0.1|0.2");
        assert_eq!(linear([0.1, 0.3]), "0.10|0.15|0.20|0.25|0.30");
        assert_eq!(linear([0.0, 2e9]), "0|5×10⁸|1×10⁹|1.5×10⁹|2×10⁹");
        assert_eq!(linear([1.7e9, 1.7e9 + 19.0]), "1700000000|1700000005|1700000010|1700000015");
        assert_eq!(linear([0.0, 3e-7]), "0|1×10⁻⁷|2×10⁻⁷|3×10⁻⁷");
    }

    #[test]
    fn log_axes_fill_in_between_few_decades_and_skip_among_many() {
        let log = |range| labels(Meaning::Numbers, true, range, 8);
        assert_eq!(log([0.9, 120.0]), "1|2|5|10|20|50|100");
        assert_eq!(log([1.0, 1e6]), "1|10|10²|10³|10⁴|10⁵|10⁶");
        assert_eq!(log([1e-20, 1e10]), "10⁻²⁰|10⁻¹⁵|10⁻¹⁰|10⁻⁵|1|10⁵|10¹⁰");
        assert_eq!(log([31.0, 37.0]), "31|32|33|34|35|36|37");
    }

    #[test]
    fn times_follow_the_calendar() {
        let epoch = 1_704_067_200; // 2024-01-01
        let days = |range: [f64; 2]| {
            labels(Meaning::Times { epoch }, false, range.map(|days| days * 86_400.0), 5)
        };
        assert_eq!(days([-10.0, 1400.0]), "2024|2025|2026|2027");
        assert_eq!(days([-10.0, 380.0]), "Jan/2024|Apr|Jul|Oct|Jan/2025");
        assert_eq!(days([-10.0, 600.0]), "Jan/2024|Jul/2024|Jan/2025|Jul/2025");
        assert_eq!(days([57.5, 60.5]), "28 Feb/2024|29 Feb|1 Mar");
        assert_eq!(days([0.7, 1.3]), "18:00/1 Jan 2024|21:00|00:00/2 Jan 2024|03:00|06:00");
        assert_eq!(
            labels(Meaning::Times { epoch }, false, [0.0, 5e-8], 3),
            "00:00:00.00000000/1 Jan 2024|00:00:00.00000002|00:00:00.00000004"
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 2000,
            rng_seed: RngSeed::Fixed(6),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn every_choice_is_distinct_rising_and_within_its_limits(
            kind in 0..3,
            sign in prop_oneof![Just(-1.0), Just(0.0), Just(1.0)],
            size in prop_oneof![-300.0..300.0, -3.0..11.0],
            width in -14.0..3.0,
            most in 5_usize..30,
        ) {
            let meaning = if kind == 2 { Meaning::Times { epoch: 1_700_000_000 } } else { Meaning::Numbers };
            let start = sign * 10_f64.powf(size);
            let scale = Scale { meaning, is_log: kind == 1, start, end: start + 10_f64.powf(size + width) };
            if scale.fault().is_some() {
                return Ok(());
            }
            let all: Vec<_> = choices(&scale, most).collect();
            prop_assert!((2..=2 * most).contains(&all[0].len()), "{:?}", all[0]);
            for ticks in all {
                let labels: HashSet<_> = ticks.iter().map(|tick| &tick.label).collect();
                prop_assert_eq!(labels.len(), ticks.len());
                prop_assert!(ticks.is_sorted_by(|a, b| a.value < b.value));
                prop_assert!(ticks.iter().all(|tick| (scale.min()..=scale.max()).contains(&tick.value)));
            }
        }
    }
}
