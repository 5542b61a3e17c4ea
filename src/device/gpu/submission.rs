//! Work in flight, which is polled, awaited or waited for.

use std::marker::PhantomData;
use std::ops::Range;
use std::pin::{Pin, pin};
use std::sync::{Arc, LazyLock};
use std::task::{Context, Poll, Wake, Waker};
use std::time::Duration;

use bytemuck::Pod;
use parking_lot::Mutex;

use super::hal::{Fence, Timings};
use super::staging::Lease;
use super::{CAN_BLOCK, waiters};
use crate::{Result, StageTime};

/// Where some elements lie in a [`Report`].
pub struct Readback<T> {
    start: usize,
    len: usize,
    element: PhantomData<fn() -> T>,
}

impl<T> Readback<T> {
    pub(super) fn new(start: usize, len: usize) -> Self {
        Self { start, len, element: PhantomData }
    }
}

/// A recording on its way through the device. Dropping it does not stop the work.
pub struct Submission {
    fence: Arc<dyn Fence>,
    download: Option<Lease>,
    trailer: Range<usize>,
    /// Whom the thread that waits for the fence will wake, once there is one.
    watcher: Option<Arc<Mutex<Waker>>>,
}

impl Submission {
    pub(super) fn new(
        fence: Arc<dyn Fence>,
        download: Option<Lease>,
        trailer: Range<usize>,
    ) -> Self {
        Self { fence, download, trailer, watcher: None }
    }

    /// Whether awaiting it would be over at once.
    pub fn is_finished(&self) -> bool {
        self.fence.poll(None)
    }

    pub fn wait(self) -> Result<Report> {
        block_on(self)
    }

    fn report(&mut self) -> Result<Report> {
        let mut download = self.download.take();
        let trailer = match &mut download {
            Some(lease) => lease.reclaim().and_then(|()| Ok(&lease.read()?[self.trailer.clone()])),
            None => self.fence.wait().map(|()| &[][..]),
        };
        let Timings { stages: times, span } = self.fence.outcome(trailer?)?;
        Ok(Report { download, times, span })
    }

    /// Native drivers call nobody back unless a thread waits in them.
    fn watch(&mut self, waker: &Waker) {
        if let Some(watcher) = &self.watcher {
            return watcher.lock().clone_from(waker);
        }
        let watcher = Arc::new(Mutex::new(waker.clone()));
        let (fence, wakes) = (Arc::clone(&self.fence), Arc::clone(&watcher));
        let spawned = waiters::spawn(move || {
            // The task finds the failure for itself.
            fence.wait().ok();
            // The device is then the task's to close.
            drop(fence);
            let waker = wakes.lock().clone();
            waker.wake();
        });
        match spawned {
            Ok(()) => self.watcher = Some(watcher),
            Err(_) => waker.wake_by_ref(),
        }
    }
}

impl Future for Submission {
    type Output = Result<Report>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        let waker = context.waker();
        if waker.data() != BLOCKING.data() {
            // The waker is in place before the fence is looked at, so no signal is missed.
            if CAN_BLOCK && !self.is_finished() {
                self.watch(waker);
            }
            if !self.fence.poll(Some(waker)) {
                return Poll::Pending;
            }
        }
        Poll::Ready(self.report())
    }
}

/// What a finished submission has to say.
pub struct Report {
    download: Option<Lease>,
    pub times: Vec<StageTime>,
    /// From the start of the first timed launch to the end of the last, gaps included.
    pub span: Option<Duration>,
}

impl Report {
    /// The elements of one of its submission's read-backs.
    pub fn get<T: Pod>(&self, readback: &Readback<T>) -> Result<&[T]> {
        let Some(lease) = self.download.as_ref().filter(|_| readback.len > 0) else {
            return Ok(&[]);
        };
        Ok(bytemuck::cast_slice(&lease.read()?[readback.start..][..readback.len * size_of::<T>()]))
    }
}

/// The waker of [`block_on`], by which a [`Submission`] knows that it may block.
static BLOCKING: LazyLock<Waker> = LazyLock::new(|| {
    struct Blocking(#[expect(dead_code, reason = "it gives the waker an address")] u8);
    #[allow(unknown_lints, clippy::manual_noop_waker, reason = "any executor may use that one")]
    impl Wake for Blocking {
        fn wake(self: Arc<Self>) {}
    }
    Arc::new(Blocking(0)).into()
});

/// Runs a future on this thread. All blocking calls are this around their awaited forms.
///
/// The submissions that it awaits wait in the driver. With any other executor a second thread
/// does, and waking the first takes about as long as a frame.
pub fn block_on<F: Future>(future: F) -> F::Output {
    let (mut future, mut context) = (pin!(future), Context::from_waker(&BLOCKING));
    loop {
        match future.as_mut().poll(&mut context) {
            Poll::Ready(output) => return output,
            Poll::Pending if CAN_BLOCK => std::thread::yield_now(),
            Poll::Pending => panic!("a browser cannot block; use the awaited form of this call"),
        }
    }
}
