//! Polygon meshes on a device, and their files.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::path::Path;

use bytemuck::CheckedBitPattern;
use parking_lot::RwLock;

use super::args::{Extensible, array, known, read_struct, required};
use super::buffer::WrBuffer;
use super::device::{WrDevice, device_of};
use super::files;
use super::handle::{create, free, handle, read};
use super::status::{Result, WrStatus, call, warn};
use crate::Buffer;
use crate::mesh::{FileFormat, Mesh, MeshData};

const MAX_FILE_BYTES: u64 = 2 << 30;

/// A valid polygon mesh on a device, in the layout of `WrMeshData`.
pub struct WrMesh(RwLock<Mesh>);
handle!(WrMesh(Mesh), "mesh");

/// A polygon mesh in host memory, as half-edges. A face is an outline and any number of holes, each
/// a closed loop of half-edges.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct WrMeshData {
    struct_size: usize,
    point_count: usize,
    /// Each point's x, y, z and selection weight.
    points: *const f32,
    face_count: usize,
    /// Each face's outline. Its holes are the loops that follow.
    face_first_loops: *const u32,
    /// How many loops each face has.
    face_loop_counts: *const u32,
    loop_count: usize,
    /// One half-edge of each loop.
    loop_first_edges: *const u32,
    half_edge_count: usize,
    /// The point that each half-edge starts at.
    edge_points: *const u32,
    /// Each half-edge's successor around its loop.
    clockwise_edges: *const u32,
    /// Nonzero for each half-edge that is selected, or null if none is.
    edge_selection: *const u32,
    /// The u and v at each half-edge's start, or null.
    texcoords: *const f32,
}

// SAFETY: It holds numbers and raw pointers.
unsafe impl Extensible for WrMeshData {}

impl WrMeshData {
    /// # Safety
    ///
    /// Each pointer must be null, or point to as many elements as the counts say.
    unsafe fn copy(&self) -> Result<MeshData> {
        let (faces, edges) = (self.face_count, self.half_edge_count);
        let optional = |is_null| if is_null { 0 } else { edges };
        let (selected, textured) =
            (optional(self.edge_selection.is_null()), optional(self.texcoords.is_null()));
        // SAFETY: The caller vouches for each array, and an array of floats lies as its floats do.
        unsafe {
            Ok(MeshData {
                points: array(self.points.cast(), self.point_count, "points")?.into(),
                face_first_loops: array(self.face_first_loops, faces, "face_first_loops")?.into(),
                face_loop_counts: array(self.face_loop_counts, faces, "face_loop_counts")?.into(),
                loop_first_edges: array(
                    self.loop_first_edges,
                    self.loop_count,
                    "loop_first_edges",
                )?
                .into(),
                edge_points: array(self.edge_points, edges, "edge_points")?.into(),
                clockwise_edges: array(self.clockwise_edges, edges, "clockwise_edges")?.into(),
                edge_selection: array(self.edge_selection, selected, "edge_selection")?.into(),
                texcoords: array(self.texcoords.cast(), textured, "texcoords")?.into(),
            })
        }
    }
}

/// An array of a mesh. The first three are the mesh's own memory, and may be changed. The others
/// come as copies of `WR_TYPE_U32`.
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
#[repr(u32)]
pub enum WrMeshArray {
    /// Of `WR_TYPE_F32X4`.
    Points = 0,
    /// Of `WR_TYPE_U32`.
    EdgeSelection = 1,
    /// Of `WR_TYPE_F32X2`, and empty if the mesh has none.
    Texcoords = 2,
    FaceFirstLoops = 3,
    FaceLoopCounts = 4,
    LoopFirstEdges = 5,
    EdgePoints = 6,
    ClockwiseEdges = 7,
}

fn format_of(path: &Path) -> Result<FileFormat> {
    FileFormat::from_path(path).ok_or_else(|| files::unknown_extension(path, ".obj, .ply or .stl"))
}

/// Validates a mesh and copies it to the device.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_mesh_from_data(
    device: Option<&WrDevice>,
    data: *const WrMeshData,
    out: Option<&mut MaybeUninit<*mut WrMesh>>,
) -> WrStatus {
    create(out, || {
        required((!data.is_null()).then_some(()), "mesh's data")?;
        // SAFETY: The caller lends a struct of the size that it states, and its arrays.
        let data = unsafe { read_struct(data)?.copy() }?;
        Ok(Mesh::from_data(&device_of(device)?, &data)?)
    })
}

/// Reads an OBJ, PLY or STL file, by its extension, and warns of what is dropped.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_mesh_load(
    device: Option<&WrDevice>,
    file: *const c_char,
    out: Option<&mut MaybeUninit<*mut WrMesh>>,
) -> WrStatus {
    create(out, || {
        // SAFETY: The caller lends a string.
        let (path, device) = (unsafe { files::path(file) }?, device_of(device)?);
        let format = format_of(path)?;
        let (data, warnings) = MeshData::decode(&files::read(path, MAX_FILE_BYTES)?, format)?;
        warn(warnings);
        Ok(Mesh::from_data(&device, &data)?)
    })
}

/// Writes an OBJ, PLY or STL file, by its extension, and warns of what is dropped. A failure leaves
/// an existing file as it was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_mesh_save(mesh: Option<&WrMesh>, file: *const c_char) -> WrStatus {
    call(|| {
        // SAFETY: The caller lends a string.
        let (path, mesh) = (unsafe { files::path(file) }?, read(mesh)?);
        let (bytes, warnings) = mesh.read()?.encode(format_of(path)?)?;
        warn(warnings);
        files::write(path, &bytes)
    })
}

/// One of the mesh's arrays, as a buffer for you to free. Nothing leaves the device.
#[unsafe(no_mangle)]
pub extern "C" fn wr_mesh_array(
    mesh: Option<&WrMesh>,
    array: MaybeUninit<WrMeshArray>,
    out: Option<&mut MaybeUninit<*mut WrBuffer>>,
) -> WrStatus {
    create(out, || {
        let mesh = read(mesh)?;
        Ok(match known(array)? {
            WrMeshArray::Points => mesh.points().clone().into(),
            WrMeshArray::EdgeSelection => mesh.edge_selection().clone().into(),
            WrMeshArray::Texcoords => {
                let none = || Buffer::zeroed(mesh.device(), 0);
                mesh.texcoords().cloned().map_or_else(none, Ok)?.into()
            }
            WrMeshArray::FaceFirstLoops => mesh.face_first_loops().to_buffer()?.into(),
            WrMeshArray::FaceLoopCounts => mesh.face_loop_counts().to_buffer()?.into(),
            WrMeshArray::LoopFirstEdges => mesh.loop_first_edges().to_buffer()?.into(),
            WrMeshArray::EdgePoints => mesh.edge_points().to_buffer()?.into(),
            WrMeshArray::ClockwiseEdges => mesh.clockwise_edges().to_buffer()?.into(),
        })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn wr_mesh_free(mesh: Option<Box<WrMesh>>) {
    free(mesh);
}
