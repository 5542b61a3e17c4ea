//! STL.

use std::io::Cursor;

use stl_io::{Triangle, Vector};

use super::triangulate::Triangulator;
use super::{Distinct, FileFormat, IN_MEMORY, Losses, text};
use crate::Result;
use crate::mesh::MeshData;

/// A binary file is a title, a count and the triangles, each of which ends in two spare bytes.
const TITLE: usize = 80;
const HEADER: usize = TITLE + 4;
const TRIANGLE: usize = 50;

pub fn decode(bytes: &[u8], losses: &mut Losses) -> Result<MeshData> {
    let mut plain = Cursor::new(match as_text(bytes) {
        Some(text) => plain_text(&text, losses),
        None => plain_binary(bytes, losses)?,
    });
    let triangles =
        stl_io::create_stl_reader(&mut plain).map_err(|e| FileFormat::Stl.invalid(e))?;
    let (mut mesh, mut points) = (MeshData::default(), Distinct::new());
    for (index, triangle) in triangles.enumerate() {
        let invalid = |reason| FileFormat::Stl.invalid(format_args!("triangle {index}: {reason}"));
        let corners = triangle.map_err(|error| invalid(error.to_string()))?.vertices.map(|v| v.0);
        if !corners.as_flattened().iter().all(|x| x.is_finite()) {
            return Err(invalid("a coordinate is NaN or infinite".into()));
        }
        mesh.push_face(&corners.map(|corner| points.number(corner)))?;
    }
    Ok(MeshData { points: MeshData::from_positions(points.values).points, ..mesh })
}

/// The text of a file that is not binary. A binary file's title may begin with "solid" too, but
/// its count has a zero byte or matches its length.
fn as_text(bytes: &[u8]) -> Option<String> {
    let text = (declared_bytes(bytes) != Some(bytes.len() as u64)).then(|| text(bytes))?;
    let is_text = text.trim_start().get(..5)?.eq_ignore_ascii_case("solid") && !text.contains('\0');
    is_text.then(|| text.to_ascii_lowercase())
}

fn declared_bytes(bytes: &[u8]) -> Option<u64> {
    let count = u32::from_le_bytes(*bytes.get(TITLE..)?.first_chunk()?);
    Some(HEADER as u64 + u64::from(count) * TRIANGLE as u64)
}

/// The text as one solid with blank normals: `stl_io` stops after the first, and refuses the NaN
/// normals that some writers give to slivers.
fn plain_text(text: &str, losses: &mut Losses) -> Vec<u8> {
    let (mut plain, mut solids, mut is_closed) = (String::from("solid \n"), 0, false);
    for line in text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty()) {
        is_closed = line.starts_with("endsolid");
        if line.starts_with("solid") {
            solids += 1;
        } else if !is_closed {
            plain.extend([
                if line.starts_with("facet") { "facet normal 0 0 0" } else { line },
                "\n",
            ]);
        }
    }
    if solids > 1 {
        losses.note("the division into solids");
    }
    (plain + if is_closed { "endsolid" } else { "" }).into_bytes()
}

/// The file with a blank title, which `stl_io` cannot mistake for text.
fn plain_binary(bytes: &[u8], losses: &mut Losses) -> Result<Vec<u8>> {
    let Some(declared) = declared_bytes(bytes) else {
        return Err(
            FileFormat::Stl.invalid("it neither begins with `solid` nor has a binary header")
        );
    };
    let (triangles, _) = bytes[HEADER..].as_chunks::<TRIANGLE>();
    let count = (declared as usize - HEADER) / TRIANGLE;
    if triangles.len() != count {
        let found = triangles.len();
        let reason = format!("its header declares {count} triangles, but it holds {found}");
        return Err(FileFormat::Stl.invalid(reason));
    }
    if triangles.iter().any(|triangle| !triangle.ends_with(&[0, 0])) {
        losses.note("the colours or other attributes of triangles");
    }
    Ok([&[0; TITLE], &bytes[TITLE..]].concat())
}

pub fn encode(mesh: &MeshData, out: &mut Vec<u8>, losses: &mut Losses) -> Result<()> {
    let (mut triangulator, mut triangles) = (Triangulator::default(), Vec::new());
    for face in 0..mesh.face_count() {
        let normal = mesh.normal(face);
        triangles.extend(
            triangulator
                .triangulate(mesh, face, normal)?
                .map(|corners| Triangle { normal: Vector(normal), vertices: corners.map(Vector) }),
        );
    }
    if triangles.len() > mesh.face_count() {
        losses.note("polygons in favour of triangles, which are all that STL holds");
    }
    if !mesh.texcoords.is_empty() {
        losses.note("texture coordinates, which STL cannot hold");
    }
    let mut is_used = vec![false; mesh.points.len()];
    mesh.edge_points.iter().for_each(|&point| is_used[point as usize] = true);
    if is_used.contains(&false) {
        losses.note("the points that are in no face, which STL cannot hold");
    }
    stl_io::write_stl(out, triangles.iter()).expect(IN_MEMORY);
    Ok(())
}
