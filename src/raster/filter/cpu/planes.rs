//! Reusing the memory of large planes. Faulting their pages in takes longer than filtering them.

use parking_lot::Mutex;

use crate::Result;
use crate::device::host_zeros;

/// The allocator recycles anything smaller by itself.
const LEAST_WORDS: usize = 1 << 15;

#[derive(Default)]
pub struct Planes {
    /// Whether planes outlast their frame.
    pub is_keeping: bool,
    /// Each with whether this frame has used it.
    spare: Mutex<Vec<(Vec<u32>, bool)>>,
}

impl Planes {
    /// Two words for each of `texels`, and whether they are zeros. Otherwise they hold anything.
    pub fn take(&self, what: &'static str, texels: usize) -> Result<(Vec<u32>, bool)> {
        let len = 2 * texels;
        if len < LEAST_WORDS {
            return Ok((host_zeros(what, len)?, true));
        }
        let mut spare = self.spare.lock();
        let fits = |(words, _): &(Vec<u32>, _)| (len..2 * len).contains(&words.capacity());
        if let Some(index) = spare.iter().position(fits) {
            let (mut words, _) = spare.swap_remove(index);
            words.resize(len, 0);
            return Ok((words, false));
        }
        // This holds the spare planes to about as much as was ever in use at once.
        spare.retain(|(words, _)| words.capacity() > len);
        drop(spare);
        // The next view's plane is often a row or a column larger.
        let mut words = host_zeros(what, len + len / 16)?;
        words.truncate(len);
        Ok((words, true))
    }

    pub fn put_back(&self, words: Vec<u32>) {
        if words.capacity() >= LEAST_WORDS {
            self.spare.lock().push((words, true));
        }
    }

    /// Ends a frame.
    pub fn drop_unused(&mut self) {
        self.spare.get_mut().retain_mut(|(_, is_used)| std::mem::take(is_used) && self.is_keeping);
    }
}
