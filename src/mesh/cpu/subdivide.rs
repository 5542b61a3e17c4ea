//! Inserting points into edges.

use std::array::from_fn;
use std::sync::atomic::Ordering::Relaxed;

use super::topology::Topology;
use super::{sums_before, tabulate, with_atomics};
use crate::mesh::{Mesh, NO_POINT, Point, Subdivision};
use crate::{Buffer, Result, loops};

/// The edges to split, each known by its first selected half-edge in traversal order.
pub struct Owners {
    /// The owners, in traversal order.
    pub list: Vec<u32>,
    /// For each half-edge, where its edge's owner is in the list, or [`NO_POINT`].
    pub ranks: Vec<u32>,
}

impl Owners {
    pub fn find(
        topology: &Topology<'_>,
        leaders: &[u32],
        is_selected: impl Fn(&usize) -> bool + Sync + Send,
    ) -> Self {
        // An owner's key is the complement of a position, so that the earliest is the greatest.
        let key_of = |edge| !(topology.position(edge) as u32);
        let owner_keys = with_atomics(leaders.len(), |owner_keys| {
            loops::for_each(leaders.len(), |edge| {
                if is_selected(&edge) {
                    owner_keys[leaders[edge] as usize].fetch_max(key_of(edge), Relaxed);
                }
            });
        });
        let owner_key_of = |edge: usize| owner_keys[leaders[edge] as usize];
        let marks = tabulate(leaders.len(), |position| {
            u32::from(owner_key_of(topology.edge_at(position)) == !(position as u32))
        });
        let in_blocks = loops::map_blocks(marks.len(), &|block| {
            let positions = block.filter(|&position| marks[position] == 1);
            positions.map(|position| topology.edge_at(position) as u32).collect::<Vec<_>>()
        });
        let list = in_blocks.concat();
        let before = sums_before(marks);
        Self {
            list,
            ranks: tabulate(leaders.len(), |edge| match owner_key_of(edge) {
                0 => NO_POINT,
                owner_key => before[!owner_key as usize],
            }),
        }
    }
}

pub fn subdivide_edges(mesh: &Mesh, inserts: u32) -> Result<Subdivision> {
    let topology = Topology::of(mesh);
    let Topology { starts, nexts, ends, .. } = &topology;
    let selection = mesh.edge_selection.on_host().read_recursive();
    let owners = Owners::find(&topology, &topology.leaders(), |&edge| selection[edge] != 0);
    let is_split = |edge: usize| owners.ranks[edge] != NO_POINT;
    let splits = loops::count(starts.len(), is_split);
    let size = mesh.subdivided_size(inserts, splits as u32, owners.list.len() as u32)?;

    let last_step = |edge| if is_split(edge) { inserts } else { 0 };
    let firsts = sums_before(tabulate(starts.len(), |at| 1 + last_step(topology.edge_at(at))));
    let edge_map = tabulate(starts.len(), |edge| firsts[topology.position(edge)]);
    let sources = with_atomics(size.half_edges as usize, |sources| {
        loops::for_each(edge_map.len(), |edge| {
            let first = edge_map[edge];
            let pieces = &sources[first as usize..=(first + last_step(edge)) as usize];
            pieces.iter().for_each(|piece| piece.store(edge as u32, Relaxed));
        });
    });
    // Each new half-edge's source, and how many of its pieces come before.
    let piece = |new: usize| (sources[new] as usize, new as u32 - edge_map[sources[new] as usize]);
    let along = |step: u32| step as f32 / (inserts as f32 + 1.0);

    let first_new_points = tabulate(starts.len(), |edge| match owners.ranks[edge] {
        NO_POINT => NO_POINT,
        rank => mesh.points.len() as u32 + rank * inserts,
    });
    let insert = |old: &Buffer<Point>| {
        let old_points = old.on_host().read_recursive();
        let points = tabulate(size.points as usize, |point| {
            let Some(index) = point.checked_sub(old_points.len()) else { return old_points[point] };
            let owner = owners.list[index / inserts as usize] as usize;
            let [start, end] = [starts[owner], ends[owner]].map(|point| old_points[point as usize]);
            let [x, y, z, _] = lerp(start, end, along(index as u32 % inserts + 1));
            [x, y, z, 1.0]
        });
        Buffer::from_host(mesh.device(), points)
    };
    let edge_points = tabulate(sources.len(), |new| {
        let (edge, step) = piece(new);
        if step == 0 {
            return starts[edge];
        }
        let owner = owners.list[owners.ranks[edge] as usize] as usize;
        let ascends = owner == edge || starts[owner] != ends[edge];
        first_new_points[edge] + if ascends { step - 1 } else { inserts - step }
    });
    let clockwise_edges = tabulate(sources.len(), |new| match piece(new) {
        (edge, step) if step == last_step(edge) => edge_map[nexts[edge] as usize],
        (edge, step) => edge_map[edge] + step + 1,
    });
    let device = mesh.device();
    let texcoords = mesh.texcoords.as_ref().map(|old| {
        let old = old.on_host().read_recursive();
        let corner =
            |(edge, step): (usize, u32)| lerp(old[edge], old[nexts[edge] as usize], along(step));
        Buffer::from_host(device, tabulate(sources.len(), |new| corner(piece(new))))
    });
    let firsts = mesh.loop_first_edges.on_host().read_recursive();
    let buffer = |values| Buffer::from_host(device, values);
    Ok(Subdivision {
        mesh: Mesh {
            points: insert(&mesh.points),
            face_first_loops: mesh.face_first_loops.clone(),
            face_loop_counts: mesh.face_loop_counts.clone(),
            loop_first_edges: buffer(tabulate(firsts.len(), |at| edge_map[firsts[at] as usize])),
            edge_points: buffer(edge_points),
            clockwise_edges: buffer(clockwise_edges),
            edge_selection: buffer(vec![0; sources.len()]),
            texcoords,
            attributes: mesh.attributes.iter().map(insert).collect(),
            positions: None,
        },
        edge_map: buffer(edge_map),
        first_new_points: buffer(first_new_points),
    })
}

pub fn lerp<const N: usize>(start: [f32; N], end: [f32; N], along: f32) -> [f32; N] {
    from_fn(|axis| start[axis] + along * (end[axis] - start[axis]))
}
