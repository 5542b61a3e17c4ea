//! Opening CUDA or OpenCL beside the device that draws.

use windrule::interop::{Producer, Route};
use windrule::{Backend, Device, Result};

/// Says on standard error how the data will travel.
pub fn open(device: &Device, backend: Backend) -> Result<Producer> {
    let producer = Producer::open(device, backend)?;
    match producer.route() {
        Route::ThroughHost(reason) => eprintln!("copying through the host: {reason}"),
        _ => eprintln!("sharing memory on {}", producer.info().name),
    }
    Ok(producer)
}
