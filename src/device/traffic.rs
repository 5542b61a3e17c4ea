//! Counting the bytes that pass between the host and a device.

use std::sync::atomic::{AtomicU64, Ordering};

use super::Device;

/// The bytes that windrule has moved between the host and a device since it was opened.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Traffic {
    /// To the device, the parameters of launches aside.
    pub uploaded: u64,
    /// From the device: buffers, pixels, and the status of each frame.
    pub downloaded: u64,
}

/// Each transfer is added to this as it is recorded.
#[derive(Default)]
pub struct TrafficCounter {
    uploaded: AtomicU64,
    downloaded: AtomicU64,
}

impl TrafficCounter {
    pub fn count_upload(&self, bytes: usize) {
        self.uploaded.fetch_add(bytes as u64, Ordering::Relaxed);
    }

    pub fn count_download(&self, bytes: usize) {
        self.downloaded.fetch_add(bytes as u64, Ordering::Relaxed);
    }
}

impl Device {
    /// What has been moved so far. The CPU back end moves nothing.
    pub fn traffic(&self) -> Traffic {
        self.gpu().map(|gpu| &gpu.traffic).map_or_else(Traffic::default, |traffic| Traffic {
            uploaded: traffic.uploaded.load(Ordering::Relaxed),
            downloaded: traffic.downloaded.load(Ordering::Relaxed),
        })
    }
}
