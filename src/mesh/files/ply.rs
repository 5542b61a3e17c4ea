//! Stanford PLY.

use std::io;

use ply_rs_bw::parser::{ParseError, Parser, Reader};
use ply_rs_bw::ply::{
    Addable, ElementDef, Encoding, Header, Property, PropertyAccess, PropertyAccessResult,
    PropertyDef, PropertyType, ScalarType,
};
use ply_rs_bw::writer::Writer;

use super::{FileFormat, Losses};
use crate::mesh::{MeshData, MeshError};
use crate::{Error, Result};

/// A vertex or a face.
#[derive(Default)]
struct Element {
    /// x, y, z, u and v.
    numbers: [f32; 5],
    /// Empty if one is negative or no integer.
    indices: Vec<u32>,
    texcoords: Vec<f32>,
}

/// Where a property goes in an [`Element`].
#[derive(Clone, Copy, PartialEq)]
enum Field {
    Number(usize),
    Indices,
    Texcoords,
}

impl Field {
    fn named(name: &str) -> Option<Self> {
        Some(match name {
            "x" => Self::Number(0),
            "y" => Self::Number(1),
            "z" => Self::Number(2),
            "s" | "u" | "texture_s" | "texture_u" => Self::Number(3),
            "t" | "v" | "texture_t" | "texture_v" => Self::Number(4),
            "vertex_indices" | "vertex_index" => Self::Indices,
            "texcoord" => Self::Texcoords,
            _ => return None,
        })
    }

    /// The field of a property that is kept.
    fn of(element: &ElementDef, property: &PropertyDef) -> Option<Self> {
        let is_list = matches!(property.data_type, PropertyType::List(..));
        Self::named(&property.name).filter(|field| match field {
            Self::Number(_) => element.name == "vertex" && !is_list,
            Self::Indices | Self::Texcoords => element.name == "face" && is_list,
        })
    }
}

impl PropertyAccess for Element {
    fn new() -> Self {
        Self::default()
    }

    fn set_property(&mut self, name: &str, property: Property) -> PropertyAccessResult {
        match (Field::named(name), property) {
            (Some(Field::Number(at)), number) => {
                self.numbers[at] = number.to_f32_lossy().unwrap_or(self.numbers[at]);
            }
            (Some(Field::Indices), list) => self.indices = list.to_u32_list().unwrap_or_default(),
            (Some(Field::Texcoords), Property::ListFloat(list)) => self.texcoords = list,
            (Some(Field::Texcoords), Property::ListDouble(list)) => {
                self.texcoords = list.into_iter().map(|number| number as f32).collect();
            }
            _ => return PropertyAccessResult::Ignored,
        }
        PropertyAccessResult::Set
    }

    fn get_float(&self, name: &str) -> Option<f32> {
        let Field::Number(at) = Field::named(name)? else { return None };
        Some(self.numbers[at])
    }

    fn get_list_uint(&self, _: &str) -> Option<&[u32]> {
        Some(&self.indices)
    }

    fn get_list_float(&self, _: &str) -> Option<&[f32]> {
        Some(&self.texcoords)
    }
}

pub fn decode(bytes: &[u8], losses: &mut Losses) -> Result<MeshData> {
    let (parser, mut reader) = (Parser::<Element>::new(), Reader::new(bytes));
    let header = parser.read_header(&mut reader).map_err(explain)?;
    let fields = check_header(&header, bytes.len(), losses)?;
    let mut payload = parser.read_payload(&mut reader, &header).map_err(explain)?;
    if !reader.get_ref().trim_ascii().is_empty() {
        losses.note("data past the elements that the header declares");
    }
    let [vertices, faces] =
        ["vertex", "face"].map(|name| payload.swap_remove(name).unwrap_or_default());

    let position = |&Element { numbers: [x, y, z, ..], .. }| [x, y, z];
    let mut mesh = MeshData::from_positions(vertices.iter().map(position));
    let has_vertex_texcoords = [3, 4].iter().all(|&at| fields.contains(&Field::Number(at)));
    let has_face_texcoords = faces.iter().any(|face| !face.texcoords.is_empty());
    if has_vertex_texcoords && has_face_texcoords {
        losses.note("the texture coordinates of vertices, in favour of those of faces");
    }
    for (index, Element { indices, texcoords, .. }) in faces.iter().enumerate() {
        let invalid = |reason| FileFormat::Ply.invalid(format_args!("face {index} needs {reason}"));
        if indices.len() < 3 {
            return Err(invalid("at least 3 indices, all whole and none negative"));
        }
        if let Some(&value) = indices.iter().find(|&&point| point as usize >= vertices.len()) {
            let (element, target, value, count) = ("face", "point", value.into(), vertices.len());
            return Err(MeshError::IndexOutOfRange { element, index, target, value, count }.into());
        }
        mesh.push_face(indices)?;
        if has_face_texcoords {
            if !texcoords.is_empty() && texcoords.len() != 2 * indices.len() {
                return Err(invalid("two texture coordinates for each corner"));
            }
            mesh.texcoords.extend(texcoords.as_chunks().0);
            mesh.texcoords.resize(mesh.edge_points.len(), [0.0; 2]);
        } else if has_vertex_texcoords {
            let numbers = indices.iter().map(|&point| vertices[point as usize].numbers);
            mesh.texcoords.extend(numbers.map(|[.., u, v]| [u, v]));
        }
    }
    Ok(mesh)
}

/// The fields that the header provides, if they make a mesh.
fn check_header(header: &Header, file_bytes: usize, losses: &mut Losses) -> Result<Vec<Field>> {
    let mut fields = Vec::new();
    for element in header.elements.values() {
        let ElementDef { name, count, properties } = element;
        if *count > file_bytes {
            let reason =
                format!("it is too short for the {count} `{name}` elements that it declares");
            return Err(FileFormat::Ply.invalid(reason));
        }
        fields.extend(properties.values().filter_map(|property| Field::of(element, property)));
        let unknown = properties.values().filter(|property| Field::of(element, property).is_none());
        let unknown: Vec<_> = unknown.map(|property| property.name.as_str()).collect();
        if *count > 0 && !unknown.is_empty() {
            losses.note(&format!("the {name} properties {}", unknown.join(", ")));
        }
    }
    if !(0..3).all(|at| fields.contains(&Field::Number(at))) {
        return Err(FileFormat::Ply.invalid("it has no `vertex` element with x, y and z"));
    }
    Ok(fields)
}

fn explain(error: ParseError) -> Error {
    // Further lines hold the parser's inner state.
    let message = error.to_string().replacen("Line", "line", 1);
    FileFormat::Ply.invalid(message.lines().next().unwrap_or_default().trim_end_matches('.'))
}

pub fn encode(mesh: &MeshData, out: &mut Vec<u8>) -> io::Result<()> {
    let corners = |face| mesh.loops(face).flatten();
    let mut vertex = ElementDef { count: mesh.points.len(), ..ElementDef::new("vertex".into()) };
    for name in ["x", "y", "z"] {
        vertex
            .properties
            .add(PropertyDef::new(name.into(), PropertyType::Scalar(ScalarType::Float)));
    }
    let mut face = ElementDef { count: mesh.face_count(), ..ElementDef::new("face".into()) };
    let most_corners = (0..face.count).map(|face| corners(face).count()).max().unwrap_or(0);
    let mut add_list = |name: &str, per_corner: usize, item| {
        // Many readers know only lengths of one byte.
        let is_short = most_corners * per_corner <= u8::MAX.into();
        let length = if is_short { ScalarType::UChar } else { ScalarType::UInt };
        face.properties.add(PropertyDef::new(name.into(), PropertyType::List(length, item)));
    };
    add_list("vertex_indices", 1, ScalarType::UInt);
    if !mesh.texcoords.is_empty() {
        add_list("texcoord", 2, ScalarType::Float);
    }

    let mut header = Header { encoding: Encoding::BinaryLittleEndian, ..Header::new() };
    header.elements.add(vertex.clone());
    header.elements.add(face.clone());
    let (writer, mut element) = (Writer::new(), Element::default());
    writer.write_header(out, &header)?;
    for point in &mesh.points {
        element.numbers[..3].copy_from_slice(&point[..3]);
        writer.write_little_endian_element(out, &element, &vertex)?;
    }
    for index in 0..face.count {
        element.indices = corners(index).map(|edge| mesh.edge_points[edge]).collect();
        let texcoords = corners(index).filter_map(|edge| mesh.texcoords.get(edge));
        element.texcoords = texcoords.flatten().copied().collect();
        writer.write_little_endian_element(out, &element, &face)?;
    }
    Ok(())
}
