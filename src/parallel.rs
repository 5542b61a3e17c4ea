//! Sharing a millisecond or less of work among threads.
//!
//! A parallel iterator puts its caller to sleep and wakes rayon's threads, and later the reverse.
//! That took 0.3 ms on a server, which is longer than most scenes take to encode. Here the caller
//! starts at once, and the others join in as they wake.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use parking_lot::Mutex;
use web_time::Instant;

/// How long the caller spins for the workers' last jobs before it sleeps.
const SPIN_TIME: Duration = Duration::from_micros(300);
/// Fewer jobs than this are done before another thread could help.
const MIN_JOBS: usize = 4;
/// A copy of this many bytes makes one job.
pub const COPY_BYTES: usize = 128 << 10;

/// Copies between equally long slices. One thread reaches a fraction of memory's speed.
pub fn copy(from: &[u8], to: &mut [u8]) {
    let parts = from.chunks(COPY_BYTES).zip(to.chunks_mut(COPY_BYTES));
    for_each(parts, |(from, to)| to.copy_from_slice(from));
}

/// Groups `parts`, cut where need be, into runs of `bytes`. The last run may be shorter.
pub fn regroup<'a>(parts: &[&'a [u8]], bytes: usize) -> Vec<Vec<&'a [u8]>> {
    let (mut runs, mut room) = (Vec::<Vec<_>>::new(), 0);
    for mut rest in parts.iter().copied() {
        while !rest.is_empty() {
            if room == 0 {
                runs.push(Vec::new());
                room = bytes;
            }
            let part;
            (part, rest) = rest.split_at(room.min(rest.len()));
            room -= part.len();
            runs.last_mut().expect("there is one by now").push(part);
        }
    }
    runs
}

pub fn total_bytes(parts: &[&[u8]]) -> usize {
    parts.iter().map(|part| part.len()).sum()
}

/// Calls `work` with each of `jobs`, which should take some tens of microseconds each.
pub fn for_each<J: ExactSizeIterator + Send>(jobs: J, work: impl Fn(J::Item) + Sync) {
    if jobs.len() < MIN_JOBS || rayon::current_num_threads() == 1 {
        return jobs.for_each(work);
    }
    let unspawned = AtomicUsize::new(rayon::current_num_threads().min(jobs.len()) - 1);
    let queue = JobQueue { jobs: Mutex::new(jobs), work, unspawned, running: AtomicUsize::new(0) };
    rayon::in_place_scope(|scope| {
        queue.work_in(scope);
        let began = Instant::now();
        while queue.running.load(Ordering::Relaxed) > 0 && began.elapsed() < SPIN_TIME {
            std::hint::spin_loop();
        }
    });
}

struct JobQueue<J, W> {
    jobs: Mutex<J>,
    work: W,
    /// How many more workers may be spawned.
    unspawned: AtomicUsize,
    /// The workers that were spawned and are not done.
    running: AtomicUsize,
}

impl<J: ExactSizeIterator + Send, W: Fn(J::Item) + Sync> JobQueue<J, W> {
    fn work_in<'a>(&'a self, scope: &rayon::Scope<'a>) {
        let take = || self.jobs.lock().next();
        let Some(first) = take() else { return };
        // Waking a thread is slow for the waker too, so each wakes only two.
        for _ in 0..2 {
            let claim = |unspawned: usize| unspawned.checked_sub(1);
            if self.unspawned.try_update(Ordering::Relaxed, Ordering::Relaxed, claim).is_ok() {
                self.running.fetch_add(1, Ordering::Relaxed);
                scope.spawn(|scope| {
                    self.work_in(scope);
                    self.running.fetch_sub(1, Ordering::Relaxed);
                });
            }
        }
        std::iter::once(first).chain(std::iter::from_fn(take)).for_each(&self.work);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_are_cut_and_joined_into_equal_runs() {
        let runs = regroup(&[b"ab", b"", b"cdefgh", b"i", b"j"], 3);
        assert_eq!(
            runs.iter().map(|run| run.concat()).collect::<Vec<_>>(),
            ["abc", "def", "ghi", "j"].map(str::as_bytes)
        );
    }

    #[test]
    fn each_job_is_done_once_whatever_the_pool() {
        for (threads, jobs) in [(1, 100), (3, 0), (3, 3), (3, 4), (8, 1000)] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let mut visits = vec![0; jobs];
            pool.install(|| for_each(visits.iter_mut(), |count| *count += 1));
            for_each(visits.iter_mut(), |count| *count += 1);
            assert_eq!(visits, vec![2; jobs]);
        }
    }
}
