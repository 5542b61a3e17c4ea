//! Each operation as its documentation words it, one element after another.

use std::array::from_fn;
use std::collections::{BTreeMap, HashMap};

use windrule::mesh::{MeshData, NO_POINT, Point};

/// The start and the end of a half-edge.
pub fn ends(mesh: &MeshData, edge: usize) -> (u32, u32) {
    (mesh.edge_points[edge], mesh.edge_points[mesh.clockwise_edges[edge] as usize])
}

fn undirected(mesh: &MeshData, edge: usize) -> (u32, u32) {
    let (start, end) = ends(mesh, edge);
    (start.min(end), start.max(end))
}

/// Each half-edge and its face, in traversal order.
fn traversal(mesh: &MeshData) -> impl Iterator<Item = (usize, usize)> {
    (0..mesh.face_count()).flat_map(|face| mesh.loops(face).flatten().map(move |edge| (edge, face)))
}

/// The faces on each undirected edge.
pub fn edges(mesh: &MeshData) -> BTreeMap<(u32, u32), Vec<usize>> {
    let mut edges = BTreeMap::<_, Vec<_>>::new();
    for (edge, face) in traversal(mesh) {
        edges.entry(undirected(mesh, edge)).or_default().push(face);
    }
    edges
}

/// Valences, first edges, point edges, companions, boundaries and edge faces.
pub fn adjacency(mesh: &MeshData) -> [Vec<u32>; 6] {
    let half_edges = 0..mesh.edge_points.len();
    let mut groups =
        vec![vec![]; mesh.edge_points.iter().max().map_or(0, |&last| last as usize + 1)];
    let mut lowest = HashMap::new();
    for edge in half_edges.clone() {
        groups[mesh.edge_points[edge] as usize].push(edge as u32);
        lowest.entry(ends(mesh, edge)).or_insert(edge as u32);
    }
    let opposite = |edge| lowest.get(&(ends(mesh, edge).1, ends(mesh, edge).0)).copied();
    let valences: Vec<_> = groups.iter().map(|group| group.len() as u32).collect();
    let firsts =
        valences.iter().scan(0, |sum, valence| Some(std::mem::replace(sum, *sum + valence)));
    let mut faces = vec![0; half_edges.len()];
    traversal(mesh).for_each(|(edge, face)| faces[edge] = face as u32);
    [
        valences.clone(),
        firsts.collect(),
        groups.concat(),
        half_edges.clone().map(|edge| opposite(edge).unwrap_or(edge as u32)).collect(),
        half_edges.map(|edge| opposite(edge).is_none().into()).collect(),
        faces,
    ]
}

fn weigh<const N: usize>(terms: &[(f64, [f32; N])]) -> [f32; N] {
    from_fn(|axis| {
        terms.iter().map(|(weight, at)| weight * f64::from(at[axis])).sum::<f64>() as f32
    })
}

fn mean<const N: usize>(values: &[[f32; N]]) -> [f32; N] {
    weigh(&values.iter().map(|&value| (1.0 / values.len() as f64, value)).collect::<Vec<_>>())
}

fn with_weight([x, y, z, _]: Point, weight: f32) -> Point {
    [x, y, z, weight]
}

/// The mesh, the edge map and the first new points.
pub fn subdivide_edges(mesh: &MeshData, n: u32) -> (MeshData, Vec<u32>, Vec<u32>) {
    let mut out = mesh.clone();
    (out.edge_points, out.clockwise_edges, out.texcoords) = Default::default();
    let share = |step: u32| f64::from(step) / f64::from(n + 1);
    let mut owners = HashMap::new();
    for (edge, _) in traversal(mesh).filter(|&(edge, _)| mesh.edge_selection[edge] != 0) {
        owners.entry(undirected(mesh, edge)).or_insert_with(|| {
            let [a, b] = <[u32; 2]>::from(ends(mesh, edge)).map(|at| mesh.points[at as usize]);
            let at = |step| with_weight(weigh(&[(1.0 - share(step), a), (share(step), b)]), 1.0);
            out.points.extend((1..=n).map(at));
            (edge, out.points.len() as u32 - n)
        });
    }
    let mut map = vec![0; mesh.edge_points.len()];
    let mut first_new = vec![NO_POINT; map.len()];
    let mut lasts = Vec::new();
    for (edge, _) in traversal(mesh) {
        let (start, end) = ends(mesh, edge);
        let next = mesh.clockwise_edges[edge] as usize;
        let mut points = vec![start];
        if let Some(&(owner, first)) = owners.get(&undirected(mesh, edge)) {
            first_new[edge] = first;
            points.extend(first..first + n);
            if owner != edge && ends(mesh, owner) == (end, start) {
                points[1..].reverse();
            }
        }
        map[edge] = out.edge_points.len() as u32;
        for (point, step) in points.into_iter().zip(0..) {
            out.edge_points.push(point);
            out.clockwise_edges.push(out.edge_points.len() as u32);
            if let Some(&uv) = mesh.texcoords.get(edge) {
                out.texcoords
                    .push(weigh(&[(1.0 - share(step), uv), (share(step), mesh.texcoords[next])]));
            }
        }
        lasts.push((out.edge_points.len() - 1, next));
    }
    lasts.into_iter().for_each(|(last, next)| out.clockwise_edges[last] = map[next]);
    out.loop_first_edges.iter_mut().for_each(|edge| *edge = map[*edge as usize]);
    out.edge_selection = vec![0; out.edge_points.len()];
    (out, map, first_new)
}

/// One step, by Catmull and Clark's own rule (Q + 2R + (n − 3) S) / n.
pub fn catmull_clark(mesh: &MeshData) -> MeshData {
    let at = |point: u32| mesh.points[point as usize];
    let faces: Vec<Vec<_>> =
        (0..mesh.face_count()).map(|face| mesh.loops(face).flatten().collect()).collect();
    let centre = |face: &Vec<usize>| {
        with_weight(mean(&face.iter().map(|&e| at(mesh.edge_points[e])).collect::<Vec<_>>()), 1.0)
    };
    let (centres, edges) = (faces.iter().map(centre).collect::<Vec<_>>(), edges(mesh));

    let mut around = vec![(vec![], vec![], vec![]); mesh.points.len()];
    for (edge, face) in traversal(mesh) {
        around[mesh.edge_points[edge] as usize].0.push(centres[face]);
    }
    for (&(a, b), faces) in &edges {
        for (point, other) in [(a, b), (b, a)] {
            let (_, middles, rim) = &mut around[point as usize];
            middles.push(mean(&[at(a), at(b)]));
            rim.extend((faces.len() == 1).then_some(at(other)));
        }
    }
    let mut out = MeshData::default();
    out.points.extend(mesh.points.iter().zip(around).map(|(&old, (centres, middles, rim))| {
        let n = middles.len() as f64;
        let moved = match rim[..] {
            [] if n > 0.0 => {
                weigh(&[(1.0 / n, mean(&centres)), (2.0 / n, mean(&middles)), ((n - 3.0) / n, old)])
            }
            [a, b] => weigh(&[(0.125, a), (0.75, old), (0.125, b)]),
            _ => old,
        };
        with_weight(moved, old[3])
    }));

    let mut edge_points = HashMap::new();
    for (edge, _) in traversal(mesh) {
        edge_points.entry(undirected(mesh, edge)).or_insert_with_key(|&(a, b)| {
            let point = match edges[&(a, b)][..] {
                [left, right] => mean(&[at(a), at(b), centres[left], centres[right]]),
                _ => mean(&[at(a), at(b)]),
            };
            out.points.push(with_weight(point, 1.0));
            out.points.len() as u32 - 1
        });
    }
    for (face, centre) in faces.iter().zip(centres) {
        out.points.push(centre);
        let uvs: Vec<_> =
            face.iter().filter_map(|&edge| mesh.texcoords.get(edge).copied()).collect();
        let centre_uv = mean(&uvs);
        for (side, &edge) in face.iter().enumerate() {
            let (before, after) = ((side + face.len() - 1) % face.len(), (side + 1) % face.len());
            let [ahead, behind] = [edge, face[before]].map(|e| edge_points[&undirected(mesh, e)]);
            let centre = out.points.len() as u32 - 1;
            out.push_face(&[mesh.edge_points[edge], ahead, centre, behind]).unwrap();
            if let Some(&uv) = uvs.get(side) {
                out.texcoords.extend([
                    uv,
                    mean(&[uv, uvs[after]]),
                    centre_uv,
                    mean(&[uv, uvs[before]]),
                ]);
            }
        }
    }
    out.edge_selection = vec![0; out.edge_points.len()];
    out
}
