//! Writing an OBJ.

use std::io::{self, Write};

use crate::mesh::MeshData;
use crate::mesh::files::losses::Detail::*;
use crate::mesh::files::{Distinct, Losses};
use crate::mesh::model::details::{Details, Label, labels_by_face};
use crate::mesh::model::normals::NO_NORMAL;

pub fn encode(
    mesh: &MeshData,
    details: &Details,
    out: &mut Vec<u8>,
    losses: &mut Losses,
) -> io::Result<()> {
    let kept = [Materials, Names, SmoothingGroups, Normals, Colors, UntexturedFaces];
    losses.note_all_but(details, &kept, ", which OBJ cannot hold");
    details.comments.iter().try_for_each(|comment| writeln!(out, "# {comment}"))?;
    details.libraries.iter().try_for_each(|library| writeln!(out, "mtllib {library}"))?;
    for point in 0..mesh.points.len() {
        let [x, y, z] = details.precision.coordinates(&mesh.points, point);
        match details.colors.get(point) {
            Some([red, green, blue, _]) => writeln!(out, "v {x} {y} {z} {red} {green} {blue}"),
            None => writeln!(out, "v {x} {y} {z}"),
        }?;
    }
    let mut distinct = Distinct::new();
    let texcoords: Vec<_> = mesh.texcoords.iter().map(|&uv| distinct.number(uv)).collect();
    distinct.values.iter().try_for_each(|[u, v]| writeln!(out, "vt {u} {v}"))?;
    let normals = write_normals(mesh, details, out, losses)?;

    let mut is_textured = !texcoords.is_empty();
    for (face, labels) in labels_by_face(&details.labels, mesh.face_count()).enumerate() {
        for label in labels {
            let (keyword, name) = match label {
                Label::Object(name) => ("o", name),
                Label::Groups(names) => ("g", names),
                Label::Material(name) => ("usemtl", name),
                Label::SmoothingGroup(name) => ("s", name),
                Label::Texture(_) => continue,
                &Label::Textured(from_here) => {
                    is_textured = from_here;
                    continue;
                }
            };
            writeln!(out, "{}", format!("{keyword} {name}").trim_end())?;
        }
        if face == mesh.face_count() {
            break;
        }
        let edges = || mesh.loops(face).flatten();
        let has_normals = !normals.is_empty() && edges().all(|edge| normals[edge].is_some());
        write!(out, "f")?;
        for edge in edges() {
            write!(out, " {}", mesh.edge_points[edge] + 1)?;
            if is_textured {
                write!(out, "/{}", texcoords[edge] + 1)?;
            }
            if let Some(Some(normal)) = normals.get(edge).filter(|_| has_normals) {
                write!(out, "{}{}", if is_textured { "/" } else { "//" }, normal + 1)?;
            }
        }
        writeln!(out)?;
    }
    Ok(())
}

/// Gives the index of each corner's normal, or nothing.
fn write_normals(
    mesh: &MeshData,
    Details { normals, .. }: &Details,
    out: &mut Vec<u8>,
    losses: &mut Losses,
) -> io::Result<Vec<Option<u32>>> {
    let mut distinct = Distinct::new();
    let number = |&normal| (normal != NO_NORMAL).then(|| distinct.number(normal));
    let indices = normals.corners.iter().map(number).collect();
    if mesh.face_count() > 0 && !normals.points.is_empty() {
        losses.note("the normals of points that are in no face, which OBJ cannot hold");
    }
    // A point cloud's normals go by their order.
    let written = if mesh.face_count() == 0 { &normals.points } else { &distinct.values };
    written.iter().try_for_each(|[x, y, z]| writeln!(out, "vn {x} {y} {z}")).map(|()| indices)
}
