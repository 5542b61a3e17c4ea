//! Tensors to and from DLPack.
//!
//! On the way in, our stream waits on the device for the producer's current one. Every call then
//! waits for our stream before it returns, so what goes out is ready on any stream, and the caller
//! may overwrite what came in, which DLPack gives no way to order.

use std::ffi::c_void;

use dlpark::ffi::{DLDataType, DLDataTypeCode, DLDevice, DLDeviceType};
use dlpark::metadata::Dynamic;
use dlpark::python::consumer::stream;
use dlpark::python::{DlpackStream, ExportRequest, ImportRequest, ImportedDlpack, StreamArg};
use dlpark::{DlpackFlags, Managed, ManagedTensorBase};
use pyo3::exceptions::PyBufferError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use windrule::tensor::{Dtype, Tensor};
use windrule::{Backend, Device};

use crate::array::Array;
use crate::device;
use crate::error::{Error, Result};

fn data_type(dtype: Dtype) -> DLDataType {
    let code = match dtype {
        Dtype::Bool => DLDataTypeCode::BOOL,
        Dtype::Bf16 => DLDataTypeCode::BFLOAT,
        _ if dtype.is_float() => DLDataTypeCode::FLOAT,
        _ if dtype.is_signed_integer() => DLDataTypeCode::INT,
        _ => DLDataTypeCode::UINT,
    };
    DLDataType::scalar(code, 8 * dtype.bytes() as u8)
}

/// Where a result lies.
pub fn device_of(tensor: &Tensor) -> DLDevice {
    tensor.device().cuda_ordinal().map_or(DLDevice::CPU, |ordinal| DLDevice::cuda(ordinal as i32))
}

/// The stream of a CUDA device.
struct Stream(Device);

// SAFETY: The stream lives as long as its device, and is on the producer's GPU.
unsafe impl DlpackStream for Stream {
    fn as_python_arg(&self, _: Python<'_>, _: DLDevice) -> PyResult<StreamArg> {
        Ok(stream::cuda(self.0.cuda_stream().unwrap_or_default()))
    }

    unsafe fn wait_for_producer(&self, _: DLDevice, producer: *mut c_void) -> PyResult<bool> {
        // SAFETY: The caller has just had this stream from the producer.
        unsafe { self.0.wait_for_cuda_stream(producer) }.map_err(Error::from)?;
        Ok(true)
    }
}

/// Our device for memory at `place`, or `None` for the host's.
fn cuda_device(py: Python<'_>, name: &str, place: DLDevice) -> Result<Option<Device>> {
    match place.device_type {
        DLDeviceType::CPU | DLDeviceType::CUDAHOST | DLDeviceType::ROCMHOST => Ok(None),
        DLDeviceType::CUDA | DLDeviceType::CUDAMANAGED => {
            device::open(py, (Backend::Cuda, place.device_id as usize)).map(Some)
        }
        DLDeviceType(other) => Err(Error::value(format_args!(
            "`{name}` must be on the host or on CUDA, and is on DLPack's device type {other}; move it to the host"
        ))),
    }
}

/// Views an object that has `__dlpack__`. It is `None` for a host array that cannot go that way.
pub fn import(name: &str, object: &Bound<'_, PyAny>) -> Result<Option<Tensor>> {
    let py = object.py();
    let refusal = |error: &dyn std::fmt::Display| {
        Error::value(format_args!("`{name}` cannot be shared through DLPack: {error}"))
    };
    let request = ImportRequest::new(object.as_borrowed()).map_err(|error| refusal(&error))?;
    let stream = cuda_device(py, name, request.device().unwrap_or(DLDevice::CPU))?.map(Stream);
    let imported = (request.import(stream.as_ref().map(|it| it as _), None))
        .or_else(|error| import_unversioned(object, stream.as_ref()).map_err(|_| error));
    let imported = match imported {
        Err(_) if stream.is_none() && object.hasattr("__array__")? => return Ok(None),
        imported => imported.map_err(|error| refusal(&error))?,
    };

    let described = imported.validate().map_err(|error| refusal(&error))?;
    let dtype = Dtype::ALL.iter().copied().find(|&dtype| data_type(dtype) == described.dtype());
    let dtype = dtype.ok_or_else(|| {
        let found =
            object.getattr("dtype").map_or(format!("{:?}", described.dtype()), |it| it.to_string());
        Error::of_type(format_args!(
            "`{name}` must hold booleans, integers or real floats of 16 bits or more, not {found}"
        ))
    })?;
    let shape = Vec::from_iter(described.shape().iter().map(|&len| len as usize));
    // CuPy 14 divides a negative stride in bytes as if it were unsigned.
    let size = dtype.bytes() as isize;
    let signed = |&stride: &i64| (stride as isize).wrapping_mul(size) / size;
    let strides = described.strides().map(|all| Vec::from_iter(all.iter().map(signed)));
    let pointer =
        described.data_ptr().wrapping_byte_add(described.byte_offset() as usize).cast_mut();
    let device = cuda_device(py, name, described.device())?;
    let is_read_only = imported.flags().intersects(DlpackFlags::READ_ONLY | DlpackFlags::IS_COPIED);
    let (strides, owner) = (strides.as_deref(), imported.into_deleter());
    // SAFETY: DLPack promises these elements until the deleter runs.
    let tensor = unsafe {
        match device {
            Some(device) => Tensor::from_cuda(&device, pointer, dtype, &shape, strides, owner),
            None => Tensor::from_host(pointer, dtype, &shape, strides, owner),
        }
    };
    let tensor = tensor.map_err(|error| refusal(&error))?;
    Ok(Some(if is_read_only { tensor.read_only() } else { tensor }))
}

/// Producers from before DLPack 1.0 know no `max_version`.
fn import_unversioned(
    object: &Bound<'_, PyAny>,
    stream: Option<&Stream>,
) -> PyResult<ImportedDlpack> {
    let keywords = PyDict::new(object.py());
    if let Some(stream) = stream.and_then(|stream| stream.0.cuda_stream()) {
        keywords.set_item("stream", stream.addr())?;
    }
    let capsule = object.call_method("__dlpack__", (), Some(&keywords))?;
    dlpark::python::from_dlpack(capsule.as_borrowed(), None, None)
}

/// A capsule that shares `array`.
pub fn export<'py>(
    py: Python<'py>,
    array: &Array,
    request: &ExportRequest<'py>,
) -> PyResult<Py<PyAny>> {
    let (device, flags) = (device_of(array.tensor()), DlpackFlags::empty());
    request.export_zero_copy(py, device, flags, || managed(array), || managed(array))
}

fn managed<M: ManagedTensorBase>(array: &Array) -> PyResult<Managed<M>> {
    let tensor = array.tensor();
    let shape = Vec::from_iter(tensor.shape().iter().map(|&len| len as i64));
    let strides = Vec::from_iter(tensor.strides().iter().map(|&stride| stride as i64));
    let mut described = (Dynamic::new(shape, strides).initialize_as::<M>(Box::new(array.clone())))
        .map_err(|error| PyBufferError::new_err(error.to_string()))?;
    let pointer = if tensor.is_empty() { std::ptr::null_mut() } else { array.expose() };
    described.set_data(pointer).set_device(device_of(tensor)).set_dtype(data_type(tensor.dtype()));
    // SAFETY: It describes the array's elements, which the clone keeps alive.
    Ok(unsafe { described.finish() })
}
