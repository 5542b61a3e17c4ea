//! Choosing a few of a shader's forms that stand for all.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use itertools::Itertools;

use super::Kernel;

/// What the chosen forms have between them. The format of the image counts as a constant.
#[derive(Clone, Copy)]
pub enum Coverage {
    /// Every value of every constant.
    Values,
    /// Every pair of values that some form has.
    Pairs,
    /// Every form.
    All,
}

impl Coverage {
    /// A greedy set cover, which is the same on every run.
    pub fn select(self, forms: &[Kernel]) -> Vec<&Kernel> {
        let mut numbers = HashMap::new();
        let mut number = |setting| {
            let next = numbers.len();
            *numbers.entry(setting).or_insert(next)
        };
        let settings = forms.iter().map(|form| {
            let settings = form.constants.iter().copied().chain([("", form.format as u32)]);
            settings.map(&mut number).collect_vec()
        });
        let (settings, count) = (settings.collect_vec(), numbers.len());
        let covers = match self {
            Self::Values => settings,
            Self::Pairs => {
                let pairs = |own: &Vec<usize>| {
                    own.iter().flat_map(|a| own.iter().map(move |b| a * count + b)).collect()
                };
                settings.iter().map(pairs).collect()
            }
            Self::All => return forms.iter().collect(),
        };

        // A form's gain only falls, so it is counted again only when it comes to the top.
        let mut queue: BinaryHeap<_> =
            (0..forms.len()).map(|at| (usize::MAX, Reverse(at))).collect();
        let (mut is_covered, mut chosen) = (vec![false; count * count], Vec::new());
        while let Some((last_gain, Reverse(at))) = queue.pop() {
            let gain = covers[at].iter().filter(|&&it| !is_covered[it]).count();
            if gain == last_gain {
                covers[at].iter().for_each(|&it| is_covered[it] = true);
                chosen.push(&forms[at]);
            } else if gain > 0 {
                queue.push((gain, Reverse(at)));
            }
        }
        chosen
    }
}

#[test]
fn few_forms_cover_every_value_and_every_pair() {
    let form = |bits: u32| {
        let flags = ["A", "B", "C", "D", "E"].into_iter().zip(0..);
        flags.fold(Kernel::new("any"), |form, (name, bit)| form.with(name, bits >> bit & 1))
    };
    let forms = (0..32).map(form).collect_vec();
    assert_eq!(Coverage::Values.select(&forms), [&form(0), &form(31)]);

    let chosen = Coverage::Pairs.select(&forms);
    let pairs = chosen.iter().flat_map(|form| form.constants.iter().combinations(2));
    assert_eq!(pairs.unique().count(), 10 * 4);
    assert!(chosen.len() <= 8, "{} forms", chosen.len());
}
