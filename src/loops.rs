//! Parallel loops over large arrays, which cost little to compile.
//!
//! Each parallel iterator instantiates all of rayon's splitting, joining and unwinding anew, some
//! hundreds of functions. Here one instance hands out blocks through `dyn`, and only the loop within
//! a block is generic. For work of under a millisecond, see [`parallel`](crate::parallel).

use std::ops::Range;
use std::slice;
use std::sync::atomic::{AtomicPtr, Ordering};

use parking_lot::Mutex;
use rayon::prelude::*;

/// Elements that make one task.
const BLOCK: usize = 1 << 12;
/// Fewer elements than this are done before other threads are awake.
const MIN_SHARED: usize = 1 << 15;

#[inline(never)]
fn run(tasks: usize, task: &(dyn Fn(usize) + Sync)) {
    (0..tasks).into_par_iter().for_each(task);
}

fn block_len(len: usize) -> usize {
    if len < MIN_SHARED { MIN_SHARED } else { BLOCK }
}

/// Calls `work` with the number and the elements of each chunk of `size`.
pub fn chunks_mut<T: Send>(slice: &mut [T], size: usize, work: impl Fn(usize, &mut [T]) + Sync) {
    let (len, first) = (slice.len(), AtomicPtr::new(slice.as_mut_ptr()));
    run(len.div_ceil(size), &|index| {
        let (first, start) = (first.load(Ordering::Relaxed), index * size);
        // SAFETY: `run` gives each index once, so the chunks are disjoint parts of `slice`, which
        // is borrowed until it returns. `T` may be sent to the thread that takes one.
        work(index, unsafe { slice::from_raw_parts_mut(first.add(start), size.min(len - start)) });
    });
}

/// What `work` makes of each range of `size` indices below `len`, in order.
pub fn map_ranges<R: Send>(
    len: usize,
    size: usize,
    work: &(dyn Fn(Range<usize>) -> R + Sync),
) -> Vec<R> {
    let results: Vec<_> = (0..len.div_ceil(size)).map(|_| Mutex::new(None)).collect();
    run(results.len(), &|index| {
        *results[index].lock() = Some(work(index * size..len.min((index + 1) * size)));
    });
    results.into_iter().filter_map(Mutex::into_inner).collect()
}

/// The same for ranges that suit work of some nanoseconds for each index.
pub fn map_blocks<R: Send>(len: usize, work: &(dyn Fn(Range<usize>) -> R + Sync)) -> Vec<R> {
    map_ranges(len, block_len(len), work)
}

/// Calls `work` with each index below `len`.
pub fn for_each(len: usize, work: impl Fn(usize) + Sync) {
    map_blocks(len, &|block| block.for_each(&work));
}

/// Calls `work` with each index and its element.
pub fn update<T: Send>(slice: &mut [T], work: impl Fn(usize, &mut T) + Sync) {
    let size = block_len(slice.len());
    chunks_mut(slice, size, |block, elements| {
        for (offset, element) in elements.iter_mut().enumerate() {
            work(block * size + offset, element);
        }
    });
}

/// `value` at each index below `len`.
pub fn tabulate<T: Send>(len: usize, value: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let mut values = Vec::with_capacity(len);
    update(&mut values.spare_capacity_mut()[..len], |index, slot| _ = slot.write(value(index)));
    // SAFETY: `update` has returned, so it has written each of the first `len` slots.
    unsafe { values.set_len(len) };
    values
}

/// The first index below `len` that passes `test`.
pub fn position(len: usize, test: impl Fn(usize) -> bool + Sync) -> Option<usize> {
    map_blocks(len, &|mut block| block.find(|&index| test(index))).into_iter().flatten().next()
}

/// How many indices below `len` pass `test`.
pub fn count(len: usize, test: impl Fn(usize) -> bool + Sync) -> usize {
    map_blocks(len, &|block| block.filter(|&index| test(index)).count()).into_iter().sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_index_is_visited_once_and_results_keep_their_order() {
        for len in [0, 1, MIN_SHARED - 1, MIN_SHARED, MIN_SHARED + BLOCK + 1] {
            let mut values = tabulate(len, |index| index);
            update(&mut values, |index, value| *value += index);
            assert!(values.into_iter().eq((0..len).map(|index| 2 * index)));
            assert!(map_blocks(len, &|block| block).into_iter().flatten().eq(0..len));
            assert_eq!(count(len, |index| index % 2 == 0), len.div_ceil(2));
            assert_eq!(position(len, |index| index >= len / 2), (len > 0).then_some(len / 2));
        }
    }
}
