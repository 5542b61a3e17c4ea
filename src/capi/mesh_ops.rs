//! Operations on meshes.

use std::mem::MaybeUninit;
use std::ptr;

use bytemuck::CheckedBitPattern;

use super::args::{Extensible, StructOut, known, mirror};
use super::buffer::WrBuffer;
use super::handle::{Handle, Mut, create, read};
use super::mesh::WrMesh;
use super::status::{WrStatus, call};
use super::workspace::{WrWorkspace, run};
use crate::Buffer;
use crate::mesh::{Boundary, Grid, Orientation};

/// Among the first new points of a subdivision, a half-edge that was not split.
pub const WR_NO_POINT: u32 = 0xffff_ffff;
const _: () = assert!(WR_NO_POINT == crate::mesh::NO_POINT);

/// The axis that a grid stands across. Its sign mirrors the columns.
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
#[repr(u32)]
pub enum WrOrientation {
    PositiveZ = 0,
    NegativeZ = 1,
    PositiveY = 2,
    NegativeY = 3,
    PositiveX = 4,
    NegativeX = 5,
}
mirror!(WrOrientation => Orientation: PositiveZ, NegativeZ, PositiveY, NegativeY, PositiveX, NegativeX);

/// What Catmull-Clark subdivision makes of a boundary.
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
#[repr(u32)]
pub enum WrBoundary {
    /// A cubic B-spline, which rounds its corners.
    Smooth = 0,
    /// The same, but a point that only one face has stays put.
    KeepCorners = 1,
}
mirror!(WrBoundary => Boundary: Smooth, KeepCorners);

/// Which half-edges meet at each point, and what lies beside each half-edge. Each buffer is of
/// `WR_TYPE_U32`, and yours to free.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct WrAdjacency {
    struct_size: usize,
    /// How many half-edges start at each point, up to the highest point in use.
    valences: *mut WrBuffer,
    /// Where each of those points' groups begins in `point_edges`.
    first_edges: *mut WrBuffer,
    /// The half-edges grouped by their start, and ascending within each group.
    point_edges: *mut WrBuffer,
    /// For each half-edge, the lowest one that runs the opposite way, or itself if there is none.
    companions: *mut WrBuffer,
    /// 1 for each half-edge that none runs opposite to, and 0 for the others.
    boundaries: *mut WrBuffer,
    /// The face of each half-edge.
    edge_faces: *mut WrBuffer,
}

// SAFETY: It holds only raw pointers.
unsafe impl Extensible for WrAdjacency {}

/// How many undirected edges a mesh has.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct WrEdgeCounts {
    struct_size: usize,
    edges: usize,
    /// Those with one half-edge.
    boundary: usize,
    /// Those with more than two.
    non_manifold: usize,
}

// SAFETY: It holds only numbers.
unsafe impl Extensible for WrEdgeCounts {}

fn for_c(buffer: Buffer<u32>) -> *mut WrBuffer {
    WrBuffer::for_c(buffer.into())
}

/// A flat grid of quads around the origin, numbered row by row. Its points have weight 0.
#[unsafe(no_mangle)]
pub extern "C" fn wr_mesh_grid(
    workspace: Mut<'_, WrWorkspace>,
    rows: u32,
    columns: u32,
    width: f64,
    height: f64,
    orientation: MaybeUninit<WrOrientation>,
    out: Option<&mut MaybeUninit<*mut WrMesh>>,
) -> WrStatus {
    create(out, || {
        let grid = Grid::new(rows, columns).with_size(width, height);
        let grid = grid.with_orientation(known(orientation)?.into());
        run(workspace, |tools| Ok(tools.meshes.grid(&grid)?))
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_mesh_adjacency(
    workspace: Mut<'_, WrWorkspace>,
    mesh: Option<&WrMesh>,
    out: *mut WrAdjacency,
) -> WrStatus {
    call(|| {
        // SAFETY: The caller lends a struct of the size that it states.
        let out = unsafe { StructOut::new(out) }?;
        let found = run(workspace, |tools| Ok(tools.meshes.adjacency(&*read(mesh)?)?))?;
        out.write(WrAdjacency {
            struct_size: 0,
            valences: for_c(found.valences),
            first_edges: for_c(found.first_edges),
            point_edges: for_c(found.point_edges),
            companions: for_c(found.companions),
            boundaries: for_c(found.boundaries),
            edge_faces: for_c(found.edge_faces),
        });
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_mesh_edge_counts(
    workspace: Mut<'_, WrWorkspace>,
    mesh: Option<&WrMesh>,
    out: *mut WrEdgeCounts,
) -> WrStatus {
    call(|| {
        // SAFETY: The caller lends a struct of the size that it states.
        let out = unsafe { StructOut::new(out) }?;
        let counts = run(workspace, |tools| Ok(tools.meshes.edge_counts(&*read(mesh)?)?))?;
        let crate::mesh::EdgeCounts { edges, boundary, non_manifold } = counts;
        out.write(WrEdgeCounts { struct_size: 0, edges, boundary, non_manifold });
        Ok(())
    })
}

/// Inserts evenly spaced points into each edge that has a selected half-edge.
///
/// For each old half-edge, `edge_map` gives the new one at its start, and `first_new_points` the
/// lowest of its edge's new points or `WR_NO_POINT`. Both may be null.
#[unsafe(no_mangle)]
pub extern "C" fn wr_mesh_subdivide_edges(
    workspace: Mut<'_, WrWorkspace>,
    mesh: Option<&WrMesh>,
    inserts: u32,
    edge_map: Option<&mut MaybeUninit<*mut WrBuffer>>,
    first_new_points: Option<&mut MaybeUninit<*mut WrBuffer>>,
    out: Option<&mut MaybeUninit<*mut WrMesh>>,
) -> WrStatus {
    let maps = [edge_map, first_new_points].map(|map| map.map(|map| map.write(ptr::null_mut())));
    create(out, || {
        let finer =
            run(workspace, |tools| Ok(tools.meshes.subdivide_edges(&*read(mesh)?, inserts)?))?;
        for (map, buffer) in maps.into_iter().zip([finer.edge_map, finer.first_new_points]) {
            if let Some(map) = map {
                *map = for_c(buffer);
            }
        }
        Ok(finer.mesh)
    })
}

/// Smooths by steps of Catmull-Clark subdivision. A hole or a non-manifold edge is an error. With
/// no step, the result shares the mesh's memory.
#[unsafe(no_mangle)]
pub extern "C" fn wr_mesh_catmull_clark(
    workspace: Mut<'_, WrWorkspace>,
    mesh: Option<&WrMesh>,
    levels: u32,
    out: Option<&mut MaybeUninit<*mut WrMesh>>,
) -> WrStatus {
    create(out, || run(workspace, |tools| Ok(tools.meshes.catmull_clark(&*read(mesh)?, levels)?)))
}

/// As `wr_mesh_catmull_clark`, with a choice of what becomes of boundaries.
#[unsafe(no_mangle)]
pub extern "C" fn wr_mesh_catmull_clark_with(
    workspace: Mut<'_, WrWorkspace>,
    mesh: Option<&WrMesh>,
    levels: u32,
    boundary: MaybeUninit<WrBoundary>,
    out: Option<&mut MaybeUninit<*mut WrMesh>>,
) -> WrStatus {
    create(out, || {
        let boundary = known(boundary)?.into();
        run(workspace, |tools| {
            Ok(tools.meshes.catmull_clark_with(&*read(mesh)?, levels, boundary)?)
        })
    })
}

/// Turns every face over, as a solid needs after a transform that mirrors. Each loop keeps its
/// first corner. The result shares the mesh's points.
#[unsafe(no_mangle)]
pub extern "C" fn wr_mesh_reverse_faces(
    workspace: Mut<'_, WrWorkspace>,
    mesh: Option<&WrMesh>,
    out: Option<&mut MaybeUninit<*mut WrMesh>>,
) -> WrStatus {
    create(out, || run(workspace, |tools| Ok(tools.meshes.reverse_faces(&*read(mesh)?)?)))
}
