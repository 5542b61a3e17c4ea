//! Threads that wait in a driver on behalf of futures.
//!
//! They never exit. NVIDIA's Vulkan driver can deadlock if a thread that has used it exits while
//! another closes a device, and a task that has just been woken may well do that.

use std::io;
use std::sync::mpsc::{Sender, channel};

use parking_lot::Mutex;

type Job = Box<dyn FnOnce() + Send>;

static IDLE: Mutex<Vec<Sender<Job>>> = Mutex::new(Vec::new());

/// Runs `job` at once, on an idle thread or else a new one.
pub fn spawn(job: impl FnOnce() + Send + 'static) -> io::Result<()> {
    let idle = IDLE.lock().pop();
    let thread = idle.map_or_else(start, Ok)?;
    thread.send(Box::new(job)).expect("the thread never exits");
    Ok(())
}

fn start() -> io::Result<Sender<Job>> {
    let (sender, jobs) = channel::<Job>();
    let own = sender.clone();
    std::thread::Builder::new().name("windrule fence".into()).spawn(move || {
        for job in jobs {
            job();
            IDLE.lock().push(own.clone());
        }
    })?;
    Ok(sender)
}

#[test]
fn jobs_run_side_by_side() {
    use std::sync::{Arc, Barrier};

    let (barrier, (sender, ended)) = (Arc::new(Barrier::new(3)), channel());
    // The second round finds idle threads.
    for _ in 0..2 {
        for (barrier, sender) in std::iter::repeat_n((barrier.clone(), sender.clone()), 3) {
            spawn(move || sender.send(barrier.wait().is_leader()).unwrap()).unwrap();
        }
        assert_eq!(ended.iter().take(3).filter(|&is_leader| is_leader).count(), 1);
    }
}
