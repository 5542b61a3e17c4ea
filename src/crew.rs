//! Sharing a millisecond or less of work among threads.
//!
//! A parallel iterator puts its caller to sleep and wakes rayon's threads, and later the reverse.
//! That took 0.3 ms on a server, which is longer than most scenes take to encode. Here the caller
//! starts at once, and the others join in as they wake.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

/// How long the caller polls for the others' last jobs before it sleeps.
const PATIENCE: Duration = Duration::from_micros(300);
/// Fewer jobs than this are done before another thread could help.
const MIN_JOBS: usize = 4;

/// Calls `work` with each of `jobs`, which should take some tens of microseconds each.
pub fn share<J: ExactSizeIterator + Send>(jobs: J, work: impl Fn(J::Item) + Sync) {
    if jobs.len() < MIN_JOBS {
        return jobs.for_each(work);
    }
    let vacancies = AtomicUsize::new(rayon::current_num_threads().min(jobs.len()) - 1);
    let crew = Crew { jobs: Mutex::new(jobs), work, vacancies, helpers: AtomicUsize::new(0) };
    rayon::in_place_scope(|scope| {
        crew.work_in(scope);
        let began = Instant::now();
        while crew.helpers.load(Ordering::Relaxed) > 0 && began.elapsed() < PATIENCE {
            std::hint::spin_loop();
        }
    });
}

struct Crew<J, W> {
    jobs: Mutex<J>,
    work: W,
    vacancies: AtomicUsize,
    /// Those that have been called and are not done.
    helpers: AtomicUsize,
}

impl<J: ExactSizeIterator + Send, W: Fn(J::Item) + Sync> Crew<J, W> {
    fn work_in<'a>(&'a self, scope: &rayon::Scope<'a>) {
        let take = || self.jobs.lock().next();
        let Some(first) = take() else { return };
        // Waking a thread is slow for the waker too, so each wakes only two.
        for _ in 0..2 {
            let fill = |vacancies: usize| vacancies.checked_sub(1);
            if self.vacancies.try_update(Ordering::Relaxed, Ordering::Relaxed, fill).is_ok() {
                self.helpers.fetch_add(1, Ordering::Relaxed);
                scope.spawn(|scope| {
                    self.work_in(scope);
                    self.helpers.fetch_sub(1, Ordering::Relaxed);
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
    fn each_job_is_done_once_whatever_the_pool() {
        for (threads, jobs) in [(1, 100), (3, 0), (3, 3), (3, 4), (8, 1000)] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let mut visits = vec![0; jobs];
            pool.install(|| share(visits.iter_mut(), |count| *count += 1));
            share(visits.iter_mut(), |count| *count += 1);
            assert_eq!(visits, vec![2; jobs]);
        }
    }
}
