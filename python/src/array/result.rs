//! The arrays that calls return.

use std::ffi::c_void;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use dlpark::ffi::DLDevice;
use dlpark::python::ExportRequest;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyAttributeError, PyBufferError};
use pyo3::prelude::*;
use pyo3::pyclass::CompareOp;
use pyo3::types::{IntoPyDict, PyDict, PyTuple};
use windrule::tensor::{Dtype, Tensor};

use crate::device::{self, PyDevice};
use crate::dlpack;
use crate::error::{Error, Result};
use crate::runtime::work;

/// A finished result, on the host or on CUDA.
///
/// `torch.from_dlpack`, `cupy.from_dlpack` and `jax.dlpack.from_dlpack` share its memory. So does
/// `numpy.asarray` on the host. From CUDA that makes a copy, as do indexing and comparing.
#[derive(Clone)]
#[pyclass(module = "windrule", frozen)]
pub struct Array(Arc<Shared>);

struct Shared {
    tensor: Tensor,
    /// Whether another library has had its address.
    is_exposed: AtomicBool,
}

impl Shared {
    /// Puts our later work after other libraries' work on it. Only the default stream can be
    /// waited for, since any other that they named may have been destroyed.
    fn follow_consumers(&self) -> windrule::Result<()> {
        if self.tensor.is_on_host() || !self.is_exposed.load(Ordering::Relaxed) {
            return Ok(());
        }
        // SAFETY: Null is the legacy default stream, which is always there.
        unsafe { self.tensor.device().wait_for_cuda_stream(std::ptr::null_mut()) }
    }
}

/// Its memory is reused next.
impl Drop for Shared {
    fn drop(&mut self) {
        if !device::are_gpus_inherited() {
            // A device that fails here fails again on its next job.
            self.follow_consumers().ok();
        }
    }
}

impl Array {
    /// `tensor` is on the host or on CUDA, and all work on it is done.
    pub fn new(tensor: Tensor) -> Self {
        Self(Arc::new(Shared { tensor, is_exposed: AtomicBool::new(false) }))
    }

    pub fn tensor(&self) -> &Tensor {
        &self.0.tensor
    }

    /// Its tensor, for work on its device.
    pub(super) fn for_use(&self) -> Result<Tensor> {
        device::check_usable(self.tensor().device())?;
        self.0.follow_consumers()?;
        Ok(self.tensor().clone())
    }

    /// The address of its first element, for another library.
    pub fn expose(&self) -> *mut c_void {
        self.0.is_exposed.store(true, Ordering::Relaxed);
        self.tensor().as_ptr().expect("results are on the host or on CUDA")
    }

    /// What both of NumPy's and Numba's interfaces say.
    fn interface<'py>(&self, py: Python<'py>, is_for_host: bool) -> PyResult<Bound<'py, PyDict>> {
        let (tensor, dtype) = (self.tensor(), self.tensor().dtype());
        if tensor.is_on_host() != is_for_host || dtype == Dtype::Bf16 {
            return Err(PyAttributeError::new_err(
                "the array's device or type has no such interface",
            ));
        }
        let kind = dtype.name().chars().next().expect("a type has a name");
        let order = if cfg!(target_endian = "little") { '<' } else { '>' };
        let strides = tensor.strides().iter().map(|stride| stride * dtype.bytes() as isize);
        let interface = PyDict::new(py);
        interface.set_item("version", 3)?;
        interface.set_item("shape", self.shape(py)?)?;
        interface.set_item("typestr", format!("{order}{kind}{}", dtype.bytes()))?;
        interface.set_item("data", (self.expose().expose_provenance(), false))?;
        // Pillow takes any strides for a sign that it must copy through `tobytes`.
        let strides = (!tensor.is_packed()).then(|| PyTuple::new(py, strides)).transpose()?;
        interface.set_item("strides", strides).map(|()| interface)
    }
}

#[pymethods]
impl Array {
    /// The length of each axis.
    #[getter]
    fn shape<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.tensor().shape())
    }

    /// The number of axes.
    #[getter]
    fn ndim(&self) -> usize {
        self.tensor().shape().len()
    }

    /// The elements' NumPy type, or the string "bfloat16", which NumPy lacks.
    #[getter]
    fn dtype<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        match self.tensor().dtype() {
            Dtype::Bf16 => Dtype::Bf16.name().into_bound_py_any(py),
            dtype => py.import("numpy")?.call_method1("dtype", (dtype.name(),)),
        }
    }

    /// The CPU or a CUDA device.
    #[getter]
    fn device(&self) -> PyDevice {
        let tensor = self.tensor();
        if tensor.is_on_host() { device::cpu() } else { tensor.device() }.clone().into()
    }

    /// The elements as a NumPy array. From CUDA it is a copy, and bfloat16 becomes float32.
    fn numpy<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyAny>> {
        let tensor = self.for_use()?;
        let on_host = work(py, || {
            let on_host = tensor.to_device(device::cpu())?;
            Ok(if tensor.dtype() == Dtype::Bf16 { on_host.converted(Dtype::F32)? } else { on_host })
        })?;
        Ok(py.import("numpy")?.call_method1("asarray", (Self::new(on_host),))?)
    }

    /// The elements as nested lists.
    fn tolist<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyAny>> {
        Ok(self.numpy(py)?.call_method0("tolist")?)
    }

    /// The elements' bytes, in row-major order.
    fn tobytes<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyAny>> {
        Ok(self.numpy(py)?.call_method0("tobytes")?)
    }

    #[pyo3(signature = (dtype = None, copy = None))]
    fn __array__<'py>(
        &self,
        py: Python<'py>,
        dtype: Option<Bound<'py, PyAny>>,
        copy: Option<bool>,
    ) -> Result<Bound<'py, PyAny>> {
        if copy == Some(false) && self.interface(py, true).is_err() {
            return Err(Error::value("NumPy can have this array only as a copy"));
        }
        let (array, keywords) = (self.numpy(py)?, [("copy", copy == Some(true))].into_py_dict(py)?);
        let dtype = dtype.map_or_else(|| array.getattr("dtype"), Ok)?;
        Ok(array.call_method("astype", (dtype,), Some(&keywords))?)
    }

    #[getter]
    fn __array_interface__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        self.interface(py, true)
    }

    #[getter]
    fn __cuda_array_interface__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        self.interface(py, false)
    }

    fn __dlpack_device__(&self) -> (u32, i32) {
        let DLDevice { device_type, device_id } = dlpack::device_of(self.tensor());
        (device_type.0, device_id)
    }

    #[pyo3(signature = (*, stream = None, max_version = None, dl_device = None, copy = None))]
    fn __dlpack__<'py>(
        &self,
        py: Python<'py>,
        stream: Option<&Bound<'py, PyAny>>,
        max_version: Option<(u32, u32)>,
        dl_device: Option<(u32, i32)>,
        copy: Option<bool>,
    ) -> Result<Py<PyAny>> {
        let request = ExportRequest::parse(stream, max_version, dl_device, None)?;
        let tensor = self.tensor();
        let leaves_gpu = !tensor.is_on_host() && request.device() == Some(DLDevice::CPU);
        if leaves_gpu && copy == Some(false) {
            return Err(
                PyBufferError::new_err("the host can have a CUDA array only as a copy").into()
            );
        }
        if !leaves_gpu && copy != Some(true) {
            return Ok(dlpack::export(py, self, &request)?);
        }
        let tensor = self.for_use()?;
        let copied = work(py, || {
            let copy = if leaves_gpu {
                tensor.to_device(device::cpu())
            } else {
                tensor.converted(tensor.dtype())
            };
            tensor.device().synchronize()?;
            Ok(Self::new(copy?))
        })?;
        Ok(dlpack::export(py, &copied, &request)?)
    }

    fn __len__(&self) -> Result<usize> {
        self.tensor()
            .shape()
            .first()
            .copied()
            .ok_or_else(|| Error::of_type("an array of no axes has no length"))
    }

    fn __bool__(&self, py: Python<'_>) -> Result<bool> {
        Ok(self.numpy(py)?.is_truthy()?)
    }

    fn __getitem__<'py>(&self, index: &Bound<'py, PyAny>) -> Result<Bound<'py, PyAny>> {
        Ok(self.numpy(index.py())?.get_item(index)?)
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyAny>> {
        Ok(self.numpy(py)?.try_iter()?.into_any())
    }

    fn __richcmp__<'py>(
        &self,
        other: &Bound<'py, PyAny>,
        operator: CompareOp,
    ) -> Result<Bound<'py, PyAny>> {
        Ok(self.numpy(other.py())?.rich_compare(other, operator)?)
    }

    /// It comes back as a NumPy array.
    fn __reduce__<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyAny>> {
        Ok(self.numpy(py)?.call_method0("__reduce__")?)
    }

    fn __repr__(&self) -> String {
        let (shape, device) =
            (super::shape_text(self.tensor()), device::name_of(self.tensor().device()));
        format!("Array(shape={shape}, dtype='{}', device='{device}')", self.tensor().dtype())
    }
}
