//! Running the library's work for Python: without the GIL, with panics caught, and after `fork`.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicPtr, Ordering};

use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::{Error, Result};

/// Null in the process that imported the module. A forked child has none of the threads of rayon's
/// global pool, and would wait for them for ever, so it gets a pool of its own here.
static CHILD: AtomicPtr<Child> = AtomicPtr::new(std::ptr::null_mut());

#[derive(Default)]
struct Child {
    pool: std::sync::OnceLock<Result<ThreadPool, String>>,
}

/// Runs `job` with the GIL released. Every call into the library goes through this.
pub fn work<T: Send>(py: Python<'_>, job: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    py.detach(|| {
        // SAFETY: a `Child` is leaked when it is stored.
        let Some(child) = (unsafe { CHILD.load(Ordering::Acquire).as_ref() }) else {
            return catching(job);
        };
        let start = || ThreadPoolBuilder::new().build().map_err(|error| error.to_string());
        child.pool.get_or_init(start).as_ref().map_err(Error::runtime)?.install(|| catching(job))
    })
}

/// Whether this process was forked from the one that imported the module.
pub fn is_forked() -> bool {
    !CHILD.load(Ordering::Acquire).is_null()
}

fn catching<T>(job: impl FnOnce() -> Result<T>) -> Result<T> {
    // Work on another GPU must not change which one PyTorch or CuPy takes for current.
    let _callers = windrule::interop::CudaContextGuard::new();
    catch_unwind(AssertUnwindSafe(job)).unwrap_or_else(|panic| {
        let words = panic.downcast_ref::<String>().map(String::as_str);
        let words = words.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
        Err(Error::runtime(format_args!("a bug in windrule stopped this call: {words}")))
    })
}

#[pyfunction]
fn after_fork() {
    CHILD.store(Box::into_raw(Box::default()), Ordering::Release);
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(after_fork, module)?)
}
