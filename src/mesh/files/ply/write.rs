//! Writing a binary PLY.

use std::io::{self, Write};

use super::TEXTURE_FILE;
use crate::mesh::MeshData;
use crate::mesh::files::losses::Detail::*;
use crate::mesh::files::{Losses, colors};
use crate::mesh::model::details::{Details, Label, has_alpha, labels_by_face};

/// The colours of one element's kind, and how they are written.
struct ColorProperties<'a> {
    colors: &'a [[f32; 4]],
    parts: usize,
    is_deep: bool,
}

/// A list of a face, and the type of its length. Many readers know only lengths of one byte.
#[derive(Clone, Copy)]
struct ListProperty {
    is_short: bool,
}

pub fn encode(
    mesh: &MeshData,
    details: &Details,
    out: &mut Vec<u8>,
    losses: &mut Losses,
) -> io::Result<()> {
    let kept = [Textures, Normals, Colors, Alphas, FaceColors];
    losses.note_all_but(details, &kept, ", which PLY cannot hold");
    let normals = (!details.normals.is_empty()).then(|| details.normals.by_point(mesh));
    let (normals, are_averaged) = normals.unwrap_or_default();
    if are_averaged {
        losses.note("the sharp edges of the normals, as PLY has one normal for each point");
    }
    let is_double = details.precision.needs_doubles(&mesh.points);
    let [colors, face_colors] =
        [&details.colors, &details.face_colors].map(|it| ColorProperties::of(it, details));
    let corners = |face| mesh.loops(face).flatten();
    let most = (0..mesh.face_count()).map(|face| corners(face).count()).max().unwrap_or(0);
    let [indices, texcoords] = [1, 2].map(|each| ListProperty { is_short: each * most < 256 });
    let has_textures = details.has_label(|label| matches!(label, Label::Texture(_)));

    writeln!(out, "ply\nformat binary_little_endian 1.0")?;
    details.comments.iter().try_for_each(|comment| writeln!(out, "comment {comment}"))?;
    details.textures.iter().try_for_each(|name| writeln!(out, "comment {TEXTURE_FILE} {name}"))?;
    writeln!(out, "element vertex {}", mesh.points.len())?;
    declare(out, if is_double { "double" } else { "float" }, &["x", "y", "z"])?;
    if !normals.is_empty() {
        declare(out, "float", &["nx", "ny", "nz"])?;
    }
    colors.declare(out)?;
    writeln!(out, "element face {}", mesh.face_count())?;
    indices.declare(out, "uint vertex_indices")?;
    if !mesh.texcoords.is_empty() {
        texcoords.declare(out, "float texcoord")?;
    }
    if has_textures {
        declare(out, "int", &["texnumber"])?;
    }
    face_colors.declare(out)?;
    writeln!(out, "end_header")?;

    for point in 0..mesh.points.len() {
        for coordinate in details.precision.position(&mesh.points, point) {
            match is_double {
                true => out.extend(coordinate.to_le_bytes()),
                false => out.extend((coordinate as f32).to_le_bytes()),
            }
        }
        out.extend(normals.get(point).into_iter().flatten().flat_map(|part| part.to_le_bytes()));
        colors.write(out, point);
    }
    let mut texture = 0;
    for (face, labels) in
        (0..mesh.face_count()).zip(labels_by_face(&details.labels, mesh.face_count()))
    {
        for label in labels {
            if let &Label::Texture(number) = label {
                texture = number;
            }
        }
        let count = corners(face).count();
        indices.write_length(out, count);
        out.extend(corners(face).flat_map(|edge| mesh.edge_points[edge].to_le_bytes()));
        if !mesh.texcoords.is_empty() {
            texcoords.write_length(out, 2 * count);
            out.extend(
                corners(face).flat_map(|edge| mesh.texcoords[edge]).flat_map(f32::to_le_bytes),
            );
        }
        if has_textures {
            out.extend(texture.to_le_bytes());
        }
        face_colors.write(out, face);
    }
    Ok(())
}

fn declare(out: &mut Vec<u8>, kind: &str, names: &[&str]) -> io::Result<()> {
    names.iter().try_for_each(|name| writeln!(out, "property {kind} {name}"))
}

impl<'a> ColorProperties<'a> {
    fn of(colors: &'a [[f32; 4]], details: &Details) -> Self {
        let parts = if colors.is_empty() { 0 } else { 3 + usize::from(has_alpha(colors)) };
        Self { colors, parts, is_deep: details.has_deep_colors }
    }

    fn declare(&self, out: &mut Vec<u8>) -> io::Result<()> {
        let kind = if self.is_deep { "float" } else { "uchar" };
        declare(out, kind, &["red", "green", "blue", "alpha"][..self.parts])
    }

    fn write(&self, out: &mut Vec<u8>, element: usize) {
        for &part in self.colors.get(element).into_iter().flatten().take(self.parts) {
            match self.is_deep {
                true => out.extend(part.to_le_bytes()),
                false => out.push(colors::to_byte(part)),
            }
        }
    }
}

impl ListProperty {
    fn declare(self, out: &mut Vec<u8>, items: &str) -> io::Result<()> {
        writeln!(out, "property list {} {items}", if self.is_short { "uchar" } else { "uint" })
    }

    fn write_length(self, out: &mut Vec<u8>, length: usize) {
        out.extend(&(length as u32).to_le_bytes()[..if self.is_short { 1 } else { 4 }]);
    }
}
