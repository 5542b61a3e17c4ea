use cudarc::driver::{CudaContext, DevicePtr};

use super::*;
use crate::support::{if_wanted, never_closed};

#[test]
fn a_callers_memory_is_used_in_place_and_in_order_with_their_stream() {
    let open = || Device::open_cuda(0).map(never_closed);
    let Some(device) = if_wanted(Backend::Cuda, "adopting CUDA memory", open) else { return };
    let stream = CudaContext::new(0).unwrap().new_stream().unwrap();
    let (busy, mut bytes) =
        (stream.alloc_zeros::<u8>(1 << 28), stream.alloc_zeros::<u8>(7).unwrap());
    let (mut busy, late) = (busy.unwrap(), stream.clone_htod(&[9_u8, 1, 2, 3, 4, 5, 9]).unwrap());
    stream.synchronize().unwrap();
    (0..200).for_each(|_| stream.memset_zeros(&mut busy).unwrap());
    stream.memcpy_dtod(&late, &mut bytes).unwrap();

    let pointer = (bytes.device_ptr(&stream).0 + 5) as *mut std::ffi::c_void;
    // SAFETY: The elements are those of `bytes`, which outlives the view, as does the stream.
    let adopt = |pointer| unsafe {
        device.wait_for_cuda_stream(stream.cu_stream().cast())?;
        Tensor::from_cuda(&device, pointer, Dtype::U8, &[3], Some(&[-2]), ())
    };
    let view = adopt(pointer).unwrap();
    assert_eq!((view.as_ptr(), device.traffic().uploaded), (Some(pointer), 0));
    assert_eq!(view.inclusive_sums(0, Dtype::I64).unwrap().read::<i64>().unwrap(), [5, 8, 9]);

    let mut on_host = [0_u8; 5];
    let error = adopt(on_host.as_mut_ptr().wrapping_add(4).cast()).unwrap_err().to_string();
    assert!(error.contains("not in CUDA memory"), "{error}");

    for other in crate::support::wgpus() {
        let before = [&device, other].map(Device::traffic);
        match view.to_device(other) {
            Ok(copy) => {
                assert_eq!([&device, other].map(Device::traffic), before);
                assert_eq!(copy.read::<u8>().unwrap(), [5, 3, 1]);
            }
            Err(error) => {
                assert_eq!(error, Error::WrongDevice("tensor"));
                crate::support::unless_missing(
                    "sharing",
                    "a copy from CUDA to wgpu",
                    Err::<(), _>(error),
                );
            }
        }
    }
}

#[test]
fn other_back_ends_refuse_cuda_memory() {
    // SAFETY: The call fails before it looks at the pointer.
    let adopted =
        unsafe { Tensor::from_cuda(cpu(), std::ptr::null_mut(), Dtype::U8, &[1], None, ()) };
    assert!(matches!(adopted, Err(Error::Unsupported { backend: Backend::Cpu, .. })));
}
