//! Giving a finished list of steps as little memory as will do.

use super::crop::{EMPTY, grown, intersect, moved, union};
use crate::raster::filter::step::{Crop, FLOOD, FilterStep, Op, RESULT};

/// Keeps the steps that the last one depends on, and gives each a plane, reusing those that have
/// been read for the last time. Returns how many planes there are.
pub fn assign(steps: &mut Vec<FilterStep>) -> u32 {
    const UNREAD: u32 = RESULT - 1;
    steps.iter_mut().for_each(|step| step.output = UNREAD);
    steps.last_mut().expect("a program has a step").output = RESULT;
    // Going backwards, a plane is taken at its last reader and released at its writer.
    let (mut planes, mut free) = (0, Vec::new());
    for index in (0..steps.len()).rev() {
        let (earlier, [step, ..]) = steps.split_at_mut(index) else { unreachable!() };
        if step.output == UNREAD {
            continue;
        }
        for operand in step.operands.iter_mut().filter(|operand| operand.plane != FLOOD) {
            let writer = &mut earlier[operand.plane as usize];
            if writer.output == UNREAD {
                writer.output = free.pop().unwrap_or(planes);
                planes = planes.max(writer.output + 1);
            }
            operand.plane = writer.output;
        }
        if step.output != RESULT {
            free.push(step.output);
        }
    }
    steps.retain(|step| step.output != UNREAD);
    planes
}

/// Finds the part of `window` in which the steps have ink, and moves them to count from there.
pub fn trim(window: Crop, steps: &mut [FilterStep]) -> Crop {
    // The result is sampled with its edges repeated, so they must be transparent.
    let ink = grown(steps.iter().map(|step| step.crop).fold(EMPTY, union), [1; 2], [1; 2]);
    let kept = if ink == EMPTY { [0, 0, 1, 1] } else { intersect(ink, window) };
    let by = [-kept[0], -kept[1]];
    for step in steps {
        step.crop = moved(step.crop, by);
        step.operands.iter_mut().for_each(|operand| operand.crop = moved(operand.crop, by));
        if matches!(step.op, Op::Extend | Op::Noise | Op::Lighting) {
            step.terms = std::array::from_fn(|side| step.terms[side] + by[side % 2] as f32);
        }
    }
    kept
}
