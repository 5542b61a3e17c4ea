//! The CPU back end of `apply`.

use multiversion::multiversion;

use super::Op;
use crate::bitmap::{Format, Sample};
use crate::loops;

/// Pixels that go through the whole chain together, while they are in the nearest cache.
const BLOCK: usize = 512;

pub fn apply<T: Sample>(samples: &mut [T], format: Format, ops: &[Op]) {
    let block = BLOCK * format.channels.count();
    loops::chunks_mut(samples, 16 * block, |_, blocks| {
        blocks.chunks_mut(block).for_each(|block| apply_to_block(block, format, ops));
    });
}

#[multiversion(targets("x86_64+avx2+f16c"))]
fn apply_to_block<T: Sample>(block: &mut [T], format: Format, ops: &[Op]) {
    let channels = format.channels;
    let mut before = [[0.0; 4]; BLOCK];
    for (rgba, pixel) in before.iter_mut().zip(block.chunks(channels.count())) {
        *rgba = channels.load(pixel);
    }
    let mut after = before;
    for &op in ops {
        after.iter_mut().for_each(|rgba| *rgba = op.on(*rgba, format.is_premultiplied()));
    }
    for ((pixel, before), after) in block.chunks_mut(channels.count()).zip(&before).zip(&after) {
        for (sample, &lane) in pixel.iter_mut().zip(channels.lanes()) {
            // Converting back would make an untouched signalling NaN a quiet one.
            if !after[lane].is_nan() || after[lane].to_bits() != before[lane].to_bits() {
                *sample = T::from_value(after[lane]);
            }
        }
    }
}
