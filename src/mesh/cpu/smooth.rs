//! Catmull-Clark subdivision.

use std::array::from_fn;
use std::sync::atomic::Ordering::Relaxed;

use super::grid::quads;
use super::subdivide::{Owners, lerp};
use super::topology::{Topology, count_uses};
use super::{tabulate, with_atomics};
use crate::mesh::{Boundary, Mesh, Point};
use crate::{Buffer, Result, loops};

/// Takes the first of `levels` steps, if the device has room for them all.
pub fn catmull_clark(mesh: &Mesh, levels: u32, boundary: Boundary) -> Result<Mesh> {
    let topology = Topology::of(mesh);
    let Topology { starts, nexts, ends, .. } = &topology;
    let leaders = topology.leaders();
    let uses = count_uses(&leaders);
    if let Some(edge) = loops::position(uses.len(), |edge| uses[edge] > 2) {
        let (points, faces) = ([starts[edge], ends[edge]], uses[edge]);
        return Err(crate::mesh::MeshError::NonManifoldEdge { points, faces }.into());
    }
    let edges = Owners::find(&topology, &leaders, |_| true);
    mesh.check_smoothed_size(edges.list.len(), levels)?;

    // Each half-edge's predecessor, and the other half-edge on its edge.
    let previous = with_atomics(starts.len(), |previous| {
        loops::for_each(nexts.len(), |edge| {
            previous[nexts[edge] as usize].store(edge as u32, Relaxed)
        });
    });
    let partners = with_atomics(starts.len(), |partners| {
        loops::for_each(leaders.len(), |edge| {
            let leader = leaders[edge];
            if edge != leader as usize {
                partners[edge].store(leader, Relaxed);
                partners[leader as usize].store(edge as u32, Relaxed);
            }
        });
    });
    let face_starts = topology.face_starts();
    let edge_faces = topology.edge_faces(&face_starts);
    let face_edges = |face: usize| {
        (face_starts[face]..face_starts[face + 1]).map(|at| topology.edge_at(at as usize))
    };

    let first_edge_point = mesh.points.len();
    let first_face_point = first_edge_point + edges.list.len();
    let place = |old: &Buffer<Point>| {
        let old = old.on_host().read_recursive();
        let at = |point: u32| old[point as usize];
        let face_points = tabulate(mesh.face_count(), |face| {
            selected(mean(face_edges(face).map(|edge| at(starts[edge]))))
        });
        let face_point = |edge: usize| face_points[edge_faces[edge] as usize];
        let edge_point = |edge: usize| {
            let (start, end) = (at(starts[edge]), at(ends[edge]));
            if uses[leaders[edge] as usize] == 1 {
                return selected(lerp(start, end, 0.5));
            }
            selected(mean([start, end, face_point(edge), face_point(partners[edge] as usize)]))
        };
        let old_point = |point: usize| {
            let here = old[point];
            let corners = || topology.leaving(point).iter().map(|&edge| edge as usize);
            // Each half-edge that starts or ends here, and the point at its other end.
            let spokes = |edge: usize| {
                let before = previous[edge] as usize;
                [(edge, ends[edge]), (before, starts[before])]
            };
            let mut rim = corners().flat_map(spokes).filter(|&(edge, _)| uses[edge] == 1);
            let valence = topology.valences[point];
            let [x, y, z, _] = match (rim.next(), rim.next(), rim.next()) {
                _ if valence == 1 && boundary == Boundary::KeepCorners => here,
                (None, ..) if valence > 0 => {
                    let pull = |edge| {
                        let [ahead, behind] = spokes(edge).map(|(_, point)| at(point));
                        [face_point(edge), lerp(ahead, behind, 0.5)]
                    };
                    lerp(here, mean(corners().flat_map(pull)), 2.0 / valence as f32)
                }
                (Some((_, a)), Some((_, b)), None) => lerp(here, lerp(at(a), at(b), 0.5), 0.25),
                _ => here,
            };
            [x, y, z, here[3]]
        };
        tabulate(first_face_point + face_points.len(), |point| match point {
            _ if point < first_edge_point => old_point(point),
            _ if point < first_face_point => {
                edge_point(edges.list[point - first_edge_point] as usize)
            }
            _ => face_points[point - first_face_point],
        })
    };

    let corners = tabulate(starts.len(), |position| {
        let edge = topology.edge_at(position);
        let [ahead, behind] =
            [edge, previous[edge] as usize].map(|edge| first_edge_point as u32 + edges.ranks[edge]);
        [starts[edge], ahead, first_face_point as u32 + edge_faces[edge], behind]
    });
    let texcoords = mesh.texcoords.as_ref().map(|old| {
        let old = old.on_host().read_recursive();
        let centres = tabulate(mesh.face_count(), |face| mean(face_edges(face).map(|at| old[at])));
        let middle = |edge: usize| lerp(old[edge], old[nexts[edge] as usize], 0.5);
        let corners = tabulate(starts.len(), |position| {
            let edge = topology.edge_at(position);
            let centre = centres[edge_faces[edge] as usize];
            [old[edge], middle(edge), centre, middle(previous[edge] as usize)]
        });
        Buffer::from_host(mesh.device(), corners.into_flattened())
    });
    let attributes = mesh.attributes.iter().map(|old| Buffer::from_host(mesh.device(), place(old)));
    let smooth = quads(mesh.device(), place(&mesh.points), corners);
    Ok(Mesh { texcoords, attributes: attributes.collect(), ..smooth })
}

fn mean<const N: usize>(values: impl IntoIterator<Item = [f32; N]>) -> [f32; N] {
    let (sum, count) = values.into_iter().fold(([0.0; N], 0.0), |(sum, count), value| {
        (from_fn(|axis| sum[axis] + f64::from(value[axis])), count + 1.0)
    });
    sum.map(|sum| (sum / count) as f32)
}

fn selected([x, y, z, _]: Point) -> Point {
    [x, y, z, 1.0]
}
