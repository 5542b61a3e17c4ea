impl crate::device::staging::Transfers for super::Wgpu {}
