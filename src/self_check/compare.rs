//! How far a job's result may be from the CPU's.

use super::Verdict;

/// What a job gives: levels, integers or floats, each of which an `f64` holds exactly.
pub type Values = Vec<f64>;

#[derive(Clone, Copy)]
pub struct Tolerance {
    /// What any value may be off by.
    pub usual: f64,
    /// What one value in a hundred may be off by.
    pub rare: f64,
}

impl Tolerance {
    pub const EXACT: Self = Self::within(0.0);

    pub const fn within(difference: f64) -> Self {
        Self { usual: difference, rare: difference }
    }

    pub fn compare(self, found: &[f64], expected: &[f64]) -> (Verdict, String) {
        let count = expected.len();
        if found.len() != count {
            return (Verdict::Failed, format!("{} values, and the CPU has {count}", found.len()));
        }
        let difference = |at: usize| match (found[at].is_nan(), expected[at].is_nan()) {
            (false, false) if found[at] != expected[at] => (found[at] - expected[at]).abs(),
            (true, false) | (false, true) => f64::INFINITY,
            _ => 0.0,
        };
        let worst = (0..count).rev().max_by(|&a, &b| difference(a).total_cmp(&difference(b)));
        let Some(worst) = worst.filter(|&at| difference(at) > 0.0) else {
            return (Verdict::Passed, format!("{count} values, all equal"));
        };
        let unusual = (0..count).filter(|&at| difference(at) > self.usual).count();
        if difference(worst) <= self.rare && unusual <= count / 100 {
            return (
                Verdict::Passed,
                format!("{count} values, within {}", difference(worst) as f32),
            );
        }
        let detail = format!(
            "{unusual} of {count} values are more than {} off; number {worst} is {}, and {} on the CPU",
            self.usual, found[worst], expected[worst],
        );
        (Verdict::Failed, detail)
    }
}

#[test]
fn a_difference_fails_if_it_is_too_large_or_too_common() {
    let compare = |changes: &[f64]| {
        let mut found = vec![5.0; 200];
        found[7..][..changes.len()].copy_from_slice(changes);
        Tolerance { usual: 1.0, rare: 3.0 }.compare(&found, &[5.0; 200])
    };
    assert_eq!(compare(&[]), (Verdict::Passed, "200 values, all equal".into()));
    assert_eq!(compare(&[6.0, 8.0, 2.0]), (Verdict::Passed, "200 values, within 3".into()));
    assert_eq!(compare(&[8.0, 8.0, 8.0]).0, Verdict::Failed);
    assert_eq!(compare(&[f64::NAN]).0, Verdict::Failed);
    assert_eq!(
        compare(&[9.0]).1,
        "1 of 200 values are more than 1 off; number 7 is 9, and 5 on the CPU"
    );
    assert_eq!(Tolerance::EXACT.compare(&[], &[0.0]).0, Verdict::Failed);
}
