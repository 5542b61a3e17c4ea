//! Turning every loop around.

use super::Operation;
use crate::Result;
use crate::device::gpu::resources;
use crate::mesh::Mesh;

pub fn reverse_faces(mut operation: Operation<'_>, mesh: &Mesh) -> Result<Mesh> {
    let op = &mut operation;
    let (loops, half_edges) = (mesh.loop_first_edges.len() as u32, op.params.half_edges);
    let (new_loop_first_edges, loop_marks) = (op.array(loops)?, op.zeros(half_edges)?);
    op.run("mesh/reverse/mark", loops, &resources![new_loop_first_edges, loop_marks])?;
    let (position_loops, loop_starts) = (op.scan(&loop_marks)?, op.zeros(loops + 1)?);
    op.run(
        "mesh/reverse/bounds",
        half_edges,
        &resources![loop_marks, position_loops, loop_starts],
    )?;
    let (new_edge_points, new_clockwise_edges, new_edge_selection) =
        (op.per_half_edge()?, op.per_half_edge()?, op.per_half_edge()?);
    let arrays = resources![
        position_loops,
        loop_starts,
        new_edge_points,
        new_clockwise_edges,
        new_edge_selection
    ];
    op.run("mesh/reverse/link", half_edges, &arrays)?;
    let mut texcoords = None;
    if mesh.texcoords.is_some() {
        let new_texcoords = op.array(half_edges)?;
        let arrays = resources![position_loops, loop_starts, new_texcoords];
        op.run("mesh/reverse/texcoords", half_edges, &arrays)?;
        texcoords = Some(op.result(&new_texcoords));
    }
    let reversed = Mesh {
        loop_first_edges: op.result(&new_loop_first_edges),
        edge_points: op.result(&new_edge_points),
        clockwise_edges: op.result(&new_clockwise_edges),
        edge_selection: op.result(&new_edge_selection),
        texcoords,
        positions: None,
        ..mesh.clone()
    };
    operation.finish(reversed)
}
