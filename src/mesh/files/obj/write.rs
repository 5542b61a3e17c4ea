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
    let texcoords = write_texcoords(mesh, details, out)?;
    let normals = write_normals(mesh, details, out, losses)?;

    for (face, labels) in labels_by_face(&details.labels, mesh.face_count()).enumerate() {
        for label in labels {
            let (keyword, name) = match label {
                Label::Object(name) => ("o", name),
                Label::Groups(names) => ("g", names),
                Label::Material(name) => ("usemtl", name),
                Label::SmoothingGroup(name) => ("s", name),
                Label::Texture(_) | Label::Textured(_) => continue,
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
            let texcoord = texcoords.get(edge).copied().flatten();
            if let Some(texcoord) = texcoord {
                write!(out, "/{}", texcoord + 1)?;
            }
            if let Some(Some(normal)) = normals.get(edge).filter(|_| has_normals) {
                write!(out, "{}{}", if texcoord.is_some() { "/" } else { "//" }, normal + 1)?;
            }
        }
        writeln!(out)?;
    }
    Ok(())
}

/// Gives the index of each corner's texture coordinates, or nothing.
fn write_texcoords(
    mesh: &MeshData,
    details: &Details,
    out: &mut Vec<u8>,
) -> io::Result<Vec<Option<u32>>> {
    let (mut distinct, mut indices) = (Distinct::new(), vec![None; mesh.texcoords.len()]);
    let mut is_textured = !indices.is_empty();
    let faces = mesh.face_count();
    for (face, labels) in (0..faces).zip(labels_by_face(&details.labels, faces)) {
        for label in labels {
            if let &Label::Textured(from_here) = label {
                is_textured = from_here;
            }
        }
        for edge in mesh.loops(face).flatten().take_while(|_| is_textured) {
            indices[edge] = Some(distinct.number(mesh.texcoords[edge]));
        }
    }
    distinct.values.iter().try_for_each(|[u, v]| writeln!(out, "vt {u} {v}")).map(|()| indices)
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
