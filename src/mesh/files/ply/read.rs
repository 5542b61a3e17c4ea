//! Reading a PLY's vertices, faces and triangle strips.

use std::io::Read;

use ply_rs_bw::parser::{ParseError, Parser, Reader};
use ply_rs_bw::ply::{Encoding, Header, Property, PropertyAccess, PropertyAccessResult};

use super::TEXTURE_FILE;
use super::header::{self, *};
use crate::mesh::files::{FileFormat, Losses, colors, comment};
use crate::mesh::model::details::{Details, Label};
use crate::mesh::model::normals::{self, Normals};
use crate::mesh::model::precision::Precision;
use crate::mesh::{MeshData, MeshError, ModelData};
use crate::{Error, Result};

#[derive(Default)]
struct Vertex {
    position: [f64; 3],
    texcoord: [f32; 2],
    normal: [f32; 3],
    color: [f32; 4],
}

/// A face, or triangle strips with −1 between them.
#[derive(Default)]
struct Face {
    /// Empty if they are not integers.
    indices: Vec<i64>,
    texcoords: Vec<f32>,
    color: [f32; 4],
    texture: i32,
}

/// An element of another kind.
struct Skipped;

/// All the elements of one kind, and which properties they have.
struct Elements<T>(Properties, Vec<T>);

pub fn decode(bytes: &[u8], losses: &mut Losses) -> Result<ModelData> {
    let (head, body) = header::split(bytes);
    let mut reader = Reader::new(head.as_bytes().chain(body));
    let header = Parser::<Skipped>::new().read_header(&mut reader).map_err(explain)?;
    let (mut vertices, mut faces) = (None, Vec::new());
    if let Some(it) = header.elements.values().find(|element| element.count > bytes.len()) {
        let reason =
            format!("it is too short for the {} `{}` elements that it declares", it.count, it.name);
        return Err(FileFormat::Ply.invalid(reason));
    }
    for element in header.elements.values() {
        let groups: &[_] = match &*element.name {
            "vertex" => &[POSITION, TEXCOORD, NORMAL, COLOR, ALPHA],
            "face" => &[INDICES, TEXCOORDS, COLOR, ALPHA, TEXTURE],
            "tristrips" => &[INDICES],
            _ => &[],
        };
        let mut kept = Properties::keep(element, groups, losses);
        if kept.has(POSITION) {
            if header.encoding == Encoding::Ascii {
                kept.widen(POSITION);
            }
            vertices = Some(Elements::read(kept, &mut reader, &header)?);
        } else if !groups.is_empty() && element.name != "vertex" {
            faces.push(Elements::read(kept, &mut reader, &header)?);
        } else {
            Elements::<Skipped>::read(kept, &mut reader, &header)?;
        }
    }
    if !reader.get_ref().get_ref().1.trim_ascii().is_empty() {
        losses.note("data past the elements that the header declares");
    }
    let missing = || FileFormat::Ply.invalid("it has no `vertex` element with x, y and z");
    let Elements(kept, vertices): Elements<Vertex> = vertices.ok_or_else(missing)?;

    let mut model = ModelData::default();
    add_points(&mut model, &kept, &vertices, losses)?;
    add_faces(&mut model, &faces, losses)?;
    let ModelData { mesh, details } = &mut model;
    if kept.has(TEXCOORD) && !mesh.texcoords.is_empty() {
        losses.note("the texture coordinates of vertices, in favour of those of faces");
    } else if kept.has(TEXCOORD) {
        mesh.texcoords =
            mesh.edge_points.iter().map(|&at| vertices[at as usize].texcoord).collect();
        if mesh.has_loose_points(vertices.len()) {
            losses.note("the texture coordinates of vertices that are in no face");
        }
    }
    if kept.has(NORMAL) {
        let normals = vertices.iter().map(|vertex| normals::checked(vertex.normal));
        details.normals = Normals::at_points(normals.collect(), mesh);
    }
    add_comments(details, &header);
    Ok(model)
}

impl<T: PropertyAccess> Elements<T> {
    fn read(
        kept: Properties,
        reader: &mut Reader<impl std::io::BufRead>,
        header: &Header,
    ) -> Result<Self> {
        let read = Parser::new().read_payload_for_element(reader, &kept.element, header);
        Ok(Self(kept, read.map_err(explain)?))
    }
}

fn add_points(
    ModelData { mesh, details }: &mut ModelData,
    kept: &Properties,
    vertices: &[Vertex],
    losses: &mut Losses,
) -> Result<()> {
    let is_finite = |vertex: &Vertex| vertex.position.iter().all(|&x| (x as f32).is_finite());
    if let Some(index) = vertices.iter().position(|vertex| !is_finite(vertex)) {
        return Err(MeshError::NotFinite { element: "point", index }.into());
    }
    let positions = vertices.iter().map(|vertex| vertex.position).collect();
    (details.precision, mesh.points) = Precision::split(positions, kept.are_floats(POSITION));
    let colors = vertices.iter().map(|vertex| vertex.color);
    (details.colors, details.has_deep_colors) = read_colors(kept, colors, losses);
    Ok(())
}

/// The colours from 0 to 1 if they are `kept`, and whether bytes would lose anything of them.
fn read_colors(
    kept: &Properties,
    colors: impl Iterator<Item = [f32; 4]>,
    losses: &mut Losses,
) -> (Vec<[f32; 4]>, bool) {
    let mut colors: Vec<_> = if kept.has(COLOR) { colors.collect() } else { Vec::new() };
    if !kept.has(ALPHA) {
        colors.iter_mut().for_each(|color| color[3] = 1.0);
    }
    let is_deep =
        colors::normalize(&mut colors, [COLOR, ALPHA].map(|it| kept.are_integers(it)), losses);
    (colors, is_deep)
}

fn add_faces(model: &mut ModelData, all: &[Elements<Face>], losses: &mut Losses) -> Result<()> {
    let has_texcoords = all.iter().flat_map(|it| &it.1).any(|face| !face.texcoords.is_empty());
    let (mut was_textured, mut texture) = (has_texcoords, None);
    let ModelData { mesh, details } = model;
    for Elements(kept, faces) in all {
        let (colors, is_deep) = read_colors(kept, faces.iter().map(|face| face.color), losses);
        if !colors.is_empty() {
            details.face_colors.resize(mesh.face_count(), [1.0; 4]);
            details.face_colors.extend(colors);
            details.has_deep_colors |= is_deep;
        }
        let (has_textures, are_strips) = (kept.has(TEXTURE), kept.element.name == "tristrips");
        for (index, face) in faces.iter().enumerate() {
            let is_textured = !face.texcoords.is_empty();
            if std::mem::replace(&mut was_textured, is_textured) != is_textured {
                details.labels.push((mesh.face_count(), Label::Textured(is_textured)));
            }
            if has_textures && texture.replace(face.texture) != Some(face.texture) {
                details.labels.push((mesh.face_count(), Label::Texture(face.texture)));
            }
            if are_strips { add_strips(mesh, index, face) } else { add_face(mesh, index, face) }?;
            if has_texcoords {
                mesh.texcoords.resize(mesh.edge_points.len(), [0.0; 2]);
            }
        }
    }
    if !details.face_colors.is_empty() {
        details.face_colors.resize(mesh.face_count(), [1.0; 4]);
    }
    Ok(())
}

fn add_face(
    mesh: &mut MeshData,
    index: usize,
    Face { indices, texcoords, .. }: &Face,
) -> Result<()> {
    let invalid = |reason| FileFormat::Ply.invalid(format_args!("face {index} needs {reason}"));
    if indices.len() < 3 || indices.iter().any(|&point| point < 0) {
        return Err(invalid("at least 3 indices, all whole and none negative"));
    }
    if !texcoords.is_empty() && texcoords.len() != 2 * indices.len() {
        return Err(invalid("two texture coordinates for each corner"));
    }
    mesh.texcoords.extend(texcoords.as_chunks().0);
    mesh.push_face(&checked(mesh, "face", index, indices)?)
}

fn add_strips(mesh: &mut MeshData, index: usize, strips: &Face) -> Result<()> {
    for strip in strips.indices.split(|&point| point < 0) {
        let strip = checked(mesh, "triangle strip", index, strip)?;
        for (step, &[a, b, c]) in strip.array_windows().enumerate() {
            // A repeated point joins two strips, and every other triangle is listed backwards.
            if a != b && b != c && a != c {
                mesh.push_face(&if step % 2 == 0 { [a, b, c] } else { [b, a, c] })?;
            }
        }
    }
    Ok(())
}

fn checked(
    mesh: &MeshData,
    element: &'static str,
    index: usize,
    points: &[i64],
) -> Result<Vec<u32>> {
    let (target, count) = ("point", mesh.points.len());
    let check = |&point: &i64| match point as u64 {
        value if value < count as u64 => Ok(value as u32),
        value => Err(MeshError::IndexOutOfRange { element, index, target, value, count }.into()),
    };
    points.iter().map(check).collect()
}

fn add_comments(details: &mut Details, header: &Header) {
    for line in header.comments.iter().chain(&header.obj_infos) {
        match line.split_once(char::is_whitespace) {
            Some((word, name)) if word.eq_ignore_ascii_case(TEXTURE_FILE) => {
                details.textures.push(name.trim().into());
            }
            _ => details.comments.extend(comment(line)),
        }
    }
}

impl PropertyAccess for Vertex {
    fn new() -> Self {
        Self::default()
    }

    fn set_property(&mut self, name: &str, property: Property) -> PropertyAccessResult {
        let value = number(&property);
        match name {
            "x" => self.position[0] = value,
            "y" => self.position[1] = value,
            "z" => self.position[2] = value,
            "s" => self.texcoord[0] = value as f32,
            "t" => self.texcoord[1] = value as f32,
            "nx" => self.normal[0] = value as f32,
            "ny" => self.normal[1] = value as f32,
            "nz" => self.normal[2] = value as f32,
            _ => return set_color(&mut self.color, name, value),
        }
        PropertyAccessResult::Set
    }
}

impl PropertyAccess for Face {
    fn new() -> Self {
        Self::default()
    }

    fn set_property(&mut self, name: &str, property: Property) -> PropertyAccessResult {
        match (name, property) {
            ("vertex_indices", list) => self.indices = integers(list),
            ("texcoord", Property::ListFloat(list)) => self.texcoords = list,
            ("texcoord", Property::ListDouble(list)) => {
                self.texcoords = list.into_iter().map(|number| number as f32).collect();
            }
            ("texcoord", list) => {
                self.texcoords = integers(list).into_iter().map(|number| number as f32).collect();
            }
            ("texnumber", texture) => self.texture = number(&texture) as i32,
            (_, other) => return set_color(&mut self.color, name, number(&other)),
        }
        PropertyAccessResult::Set
    }
}

impl PropertyAccess for Skipped {
    fn new() -> Self {
        Self
    }
}

fn set_color(color: &mut [f32; 4], name: &str, value: f64) -> PropertyAccessResult {
    let Some(part) = ["red", "green", "blue", "alpha"].iter().position(|&part| part == name) else {
        return PropertyAccessResult::Ignored;
    };
    color[part] = value as f32;
    PropertyAccessResult::Set
}

fn number(scalar: &Property) -> f64 {
    match *scalar {
        Property::Double(value) => value,
        Property::Int(value) => value.into(),
        Property::UInt(value) => value.into(),
        _ => scalar.to_f32_lossy().map_or(0.0, f64::from),
    }
}

fn integers(list: Property) -> Vec<i64> {
    fn widen<T: Into<i64>>(list: Vec<T>) -> Vec<i64> {
        list.into_iter().map(T::into).collect()
    }
    match list {
        Property::ListChar(list) => widen(list),
        Property::ListUChar(list) => widen(list),
        Property::ListShort(list) => widen(list),
        Property::ListUShort(list) => widen(list),
        Property::ListInt(list) => widen(list),
        // An unsigned strip restarts at the same bits as a signed one.
        Property::ListUInt(list) => {
            list.into_iter().map(|at| if at == u32::MAX { -1 } else { at.into() }).collect()
        }
        _ => Vec::new(),
    }
}

fn explain(error: ParseError) -> Error {
    // Further lines hold the parser's inner state.
    let message = error.to_string().replacen("Line", "line", 1);
    FileFormat::Ply.invalid(message.lines().next().unwrap_or_default().trim_end_matches('.'))
}
