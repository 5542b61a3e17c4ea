//! Ticks of a logarithmic axis.

use super::Tick;
use super::decimal::{self, Step, plain, power, scientific};

/// Exponents whose numbers are written out.
const PLAIN: std::ops::RangeInclusive<i32> = -3..=4;
/// The least pixels to a decade at which its nine lines stay apart.
const MINOR_DECADE: f64 = 90.0;
/// A limit that has been through a logarithm and back may be off by this factor.
const ROUNDING: f64 = 1.0 + 1e-13;

pub fn choices(min: f64, max: f64, most: f64) -> impl Iterator<Item = Vec<Tick>> {
    let ticks = move |digits: &[i64], stride: i32| {
        let kept = |step: &Step| step.exponent % stride == 0;
        label(&steps(min, max, digits).filter(kept).collect::<Vec<_>>())
    };
    // Under three round values, it is nearly a linear axis.
    let is_narrow = steps(min, max, &[1, 2, 5]).count() < 3;
    let linear = decimal::choices(min, max, most).take_while(move |_| is_narrow);

    let strides = Step { digit: 1, exponent: 0 }.and_up().map(|step| step.times(1) as i32);
    let decades = strides.map(move |stride| ticks(&[1], stride));
    let all = [ticks(&[1, 2, 5], 1), ticks(&[1, 3], 1)].into_iter().chain(decades);
    linear.chain(all.skip_while(move |ticks| ticks.len() as f64 > most + 1.0))
}

pub fn minor(min: f64, max: f64, length: f64) -> Vec<f64> {
    let decades = max.log10() - min.log10();
    let is_clear = decades > 1.0 && length / decades >= MINOR_DECADE;
    let steps = steps(min, max, &[2, 3, 4, 5, 6, 7, 8, 9]).take_while(|_| is_clear);
    steps.map(|step| step.times(1)).collect()
}

/// Each of `digits` in each decade, from `min` to `max`.
fn steps(min: f64, max: f64, digits: &[i64]) -> impl Iterator<Item = Step> {
    (min.log10().floor() as i32..=max.log10().ceil() as i32)
        .flat_map(move |exponent| digits.iter().map(move |&digit| Step { digit, exponent }))
        .filter(move |step| min / ROUNDING <= step.times(1) && step.times(1) / ROUNDING <= max)
}

fn label(steps: &[Step]) -> Vec<Tick> {
    // Among multiples, 100000 reads better than 10⁵.
    let reach = PLAIN.end() + i32::from(steps.iter().any(|step| step.digit > 1));
    let are_plain = steps.iter().all(|step| (*PLAIN.start()..=reach).contains(&step.exponent));
    let write = |Step { digit, exponent }| match digit {
        _ if are_plain || matches!(exponent, 0 | 1) => plain(digit, exponent),
        1 => power(exponent),
        _ => scientific(digit, exponent),
    };
    steps.iter().map(|&step| Tick::new(step.times(1), write(step))).collect()
}

#[test]
fn a_limit_that_rounding_has_moved_keeps_its_tick() {
    let [min, max] = [10_f64.next_up(), 1e4_f64.next_down()];
    assert!(steps(min, max, &[1]).map(|step| step.exponent).eq(1..=4));
}
