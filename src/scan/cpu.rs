//! The CPU back end. Blocks have a fixed size, so a float sum does not depend on the thread count.

use super::{Element, Kind};
use crate::loops;

const BLOCK: usize = 1 << 15;

pub fn scan<T: Element>(input: &[T], output: &mut [T], kind: Kind) {
    let mut starts = block_totals(input);
    let mut sum = T::Sum::default();
    for start in &mut starts {
        sum = T::add(sum, std::mem::replace(start, sum));
    }
    loops::chunks_mut(&mut output[..input.len()], BLOCK, |block, output| {
        let mut sum = starts[block];
        for (value, slot) in input[block * BLOCK..].iter().zip(output) {
            let before = sum;
            sum = T::add(sum, value.widen());
            *slot = T::narrow(if kind == Kind::Inclusive { sum } else { before });
        }
    });
}

pub fn reduce<T: Element>(input: &[T]) -> T {
    T::narrow(block_totals(input).into_iter().fold(T::Sum::default(), T::add))
}

fn block_totals<T: Element>(input: &[T]) -> Vec<T::Sum> {
    let total =
        |block: &[T]| block.iter().map(|value| value.widen()).fold(T::Sum::default(), T::add);
    loops::map_ranges(input.len(), BLOCK, &|block| total(&input[block]))
}
