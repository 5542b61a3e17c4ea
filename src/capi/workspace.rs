//! The working memory and the stopwatch of scans and of bitmap, point and mesh operations.

use std::mem::MaybeUninit;
use std::time::{Duration, Instant};

use parking_lot::RwLock;

use super::args::{Extensible, read_struct, required};
use super::device::{WrDevice, device_of};
use super::handle::{create, free, handle, read, write};
use super::status::{Result, WrStatus, call};
use crate::bitmap::Processor;
use crate::scan::Scanner;
use crate::{Device, mesh};

/// Runs scans and bitmap, point and mesh operations on one device, and keeps their working memory
/// from call to call. On a GPU a call may return once its work is queued.
pub struct WrWorkspace(RwLock<WorkspaceState>);
handle!(WrWorkspace(WorkspaceState), "workspace");

pub struct WorkspaceState {
    pub device: Device,
    pub scanner: Scanner,
    pub processor: Processor,
    pub meshes: mesh::Workspace,
    timing: bool,
    /// An operation sets it if the device timed the work.
    pub elapsed: Option<Duration>,
}

/// Runs one operation, and times it by the host's clock unless it knows better.
pub fn run<T>(
    workspace: Option<&WrWorkspace>,
    operation: impl FnOnce(&mut WorkspaceState) -> Result<T>,
) -> Result<T> {
    let mut tools = write(workspace)?;
    tools.elapsed = None;
    if !tools.timing {
        return operation(&mut tools);
    }
    tools.device.synchronize()?;
    let start = Instant::now();
    let result = operation(&mut tools)?;
    tools.device.synchronize()?;
    tools.elapsed.get_or_insert(start.elapsed());
    Ok(result)
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct WrWorkspaceOptions {
    struct_size: usize,
    /// Makes each call wait for its work, and set `wr_workspace_elapsed`.
    timing: bool,
}

// SAFETY: Zero is false.
unsafe impl Extensible for WrWorkspaceOptions {}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_workspace_new(
    device: Option<&WrDevice>,
    options: *const WrWorkspaceOptions,
    out: Option<&mut MaybeUninit<*mut WrWorkspace>>,
) -> WrStatus {
    create(out, || {
        // SAFETY: The caller lends a struct of the size that it states.
        let WrWorkspaceOptions { timing, .. } = unsafe { read_struct(options) }?;
        let device = device_of(device)?;
        Ok(WorkspaceState {
            scanner: Scanner::new(&device).with_timing(timing),
            processor: Processor::new(&device).with_timing(timing),
            meshes: mesh::Workspace::new(&device),
            device,
            timing,
            elapsed: None,
        })
    })
}

/// How many seconds the last call took. Scans and bitmap operations go by the GPU's timestamps
/// where it has them, and the rest by the host's clock, from an idle device to an idle device.
#[unsafe(no_mangle)]
pub extern "C" fn wr_workspace_elapsed(
    workspace: Option<&WrWorkspace>,
    seconds: Option<&mut MaybeUninit<f64>>,
) -> WrStatus {
    call(|| {
        let reason = "the workspace was made without `timing`, or its last call did not succeed";
        let elapsed = read(workspace)?.elapsed.ok_or(WrStatus::BadArgument.because(reason))?;
        required(seconds, "seconds")?.write(elapsed.as_secs_f64());
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn wr_workspace_free(workspace: Option<Box<WrWorkspace>>) {
    free(workspace);
}
