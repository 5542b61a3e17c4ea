//! STL.

use std::fmt::Display;

use stl_io::{Triangle, Vector};

use super::losses::Detail;
use super::triangulate::Triangulator;
use super::{Distinct, FileFormat, IN_MEMORY, Losses, comment, text};
use crate::mesh::model::details::{Details, Label};
use crate::mesh::model::precision::Precision;
use crate::mesh::{MeshData, ModelData};
use crate::{Error, Result};

/// A binary file is a title, a count and the triangles, each of which ends in two spare bytes.
const TITLE: usize = 80;
const HEADER: usize = TITLE + 4;
const TRIANGLE: usize = 50;

const COLORS: &str = "the colours or other attributes of triangles";

/// The triangles so far.
struct Reader<'a> {
    model: ModelData,
    points: Distinct<f64, 3>,
    losses: &'a mut Losses,
}

pub fn decode(bytes: &[u8], losses: &mut Losses) -> Result<ModelData> {
    let mut reader = Reader { model: ModelData::default(), points: Distinct::new(), losses };
    let text = as_text(bytes);
    match &text {
        Some(text) => reader.read_text(text),
        None => reader.read_binary(bytes),
    }?;
    let Reader { mut model, points, .. } = reader;
    (model.details.precision, model.mesh.points) = Precision::split(points.values, text.is_none());
    Ok(model)
}

/// The text of a file that is not binary. A binary file's title may begin with "solid" too, but
/// its count has a zero byte or matches its length.
fn as_text(bytes: &[u8]) -> Option<std::borrow::Cow<'_, str>> {
    let text = (declared_bytes(bytes) != Some(bytes.len() as u64)).then(|| text(bytes))?;
    let is_text = text.trim_start().get(..5)?.eq_ignore_ascii_case("solid") && !text.contains('\0');
    is_text.then_some(text)
}

fn declared_bytes(bytes: &[u8]) -> Option<u64> {
    let count = u32::from_le_bytes(*bytes.get(TITLE..)?.first_chunk()?);
    Some(HEADER as u64 + u64::from(count) * TRIANGLE as u64)
}

impl Reader<'_> {
    fn read_text(&mut self, text: &str) -> Result<()> {
        let (mut solids, mut is_closed) = (Vec::new(), false);
        // The normal and then the corners, within a facet.
        let mut vectors: Vec<[f64; 3]> = Vec::new();
        for line in text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty()) {
            let after = |keyword: &str| {
                let (start, rest) = line.split_at_checked(keyword.len())?;
                start.eq_ignore_ascii_case(keyword).then_some(rest.trim_start())
            };
            is_closed = after("endsolid").is_some();
            match (vectors.len(), after("vertex").map(vector)) {
                (1..=3, Some(Some(corner))) => vectors.push(corner),
                (1 | 4, None) if after("outer").or(after("endloop")).is_some() => {}
                (4, None) if after("endfacet").is_some() => {
                    self.add(vectors[0], [vectors[1], vectors[2], vectors[3]])?;
                    vectors.clear();
                }
                (0, None) if is_closed => {}
                (0, None) if let Some(name) = after("solid") => {
                    solids.push((self.model.mesh.face_count(), comment(name)));
                }
                (0, None) if let Some(rest) = after("facet") => {
                    // Slivers get a normal of NaN, in many spellings.
                    vectors.push(rest.get("normal".len()..).and_then(vector).unwrap_or_default());
                }
                _ if after("color").is_some() => self.losses.note(COLORS),
                _ => {
                    return Err(self.invalid(format_args!(
                        "{:?} is damaged or out of place",
                        format!("{line:.60}")
                    )));
                }
            }
        }
        if !is_closed {
            return Err(self.invalid("the file ends before `endsolid`"));
        }
        let details = &mut self.model.details;
        if let [(_, title)] = &mut solids[..] {
            details.comments.extend(title.take());
        } else {
            let object = |((face, name), number): ((_, Option<_>), u32)| {
                (face, Label::Object(name.unwrap_or_else(|| format!("solid{number}"))))
            };
            details.labels = solids.into_iter().zip(1..).map(object).collect();
        }
        Ok(())
    }

    fn read_binary(&mut self, bytes: &[u8]) -> Result<()> {
        let Some(declared) = declared_bytes(bytes) else {
            return Err(
                FileFormat::Stl.invalid("it neither begins with `solid` nor has a binary header")
            );
        };
        let (triangles, _) = bytes[HEADER..].as_chunks::<TRIANGLE>();
        let count = (declared - HEADER as u64) / TRIANGLE as u64;
        if triangles.len() as u64 != count {
            let found = triangles.len();
            let reason = format!("its header declares {count} triangles, but it holds {found}");
            return Err(FileFormat::Stl.invalid(reason));
        }
        // Materialise Magics puts the colour of the whole solid in the title.
        let has_color = bytes[..TITLE].windows(6).any(|word| word == b"COLOR=");
        if has_color || triangles.iter().any(|triangle| !triangle.ends_with(&[0, 0])) {
            self.losses.note(COLORS);
        }
        let title = bytes[..TITLE].split(|&byte| byte == 0).next().unwrap_or_default();
        let title = str::from_utf8(title).ok().filter(|_| !has_color);
        self.model.details.comments.extend(title.and_then(comment));
        triangles.iter().try_for_each(|triangle| {
            let (numbers, _) = triangle.as_chunks();
            let vector =
                |at: usize| [0, 1, 2].map(|axis| f32::from_le_bytes(numbers[3 * at + axis]).into());
            self.add(vector(0), [1, 2, 3].map(vector))
        })
    }

    fn add(&mut self, normal: [f64; 3], corners: [[f64; 3]; 3]) -> Result<()> {
        if !corners.as_flattened().iter().all(|&x| (x as f32).is_finite()) {
            return Err(self.invalid("a coordinate is NaN or infinite"));
        }
        if is_backwards(normal, corners) {
            self.losses
                .note("the normals that point against the order of their triangles' corners");
        }
        self.model.mesh.push_face(&corners.map(|corner| self.points.number(corner)))
    }

    fn invalid(&self, reason: impl Display) -> Error {
        FileFormat::Stl.invalid(format_args!("triangle {}: {reason}", self.model.mesh.face_count()))
    }
}

fn vector(text: &str) -> Option<[f64; 3]> {
    let mut numbers = text.split_whitespace().map(|word| word.parse().ok());
    let vector = [numbers.next()??, numbers.next()??, numbers.next()??];
    numbers.next().is_none().then_some(vector)
}

/// Whether `normal` points away from the side that the corners face. A sliver faces no side.
fn is_backwards(normal: [f64; 3], [a, b, c]: [[f64; 3]; 3]) -> bool {
    let side = |to: [f64; 3], axis: usize| to[axis % 3] - a[axis % 3];
    let area = |axis| side(b, axis + 1) * side(c, axis + 2) - side(b, axis + 2) * side(c, axis + 1);
    let size: f64 = (0..3).map(|axis| side(b, axis).powi(2) + side(c, axis).powi(2)).sum();
    (0..3).map(|axis| normal[axis] * area(axis)).sum::<f64>() < -0.01 * size
}

pub fn encode(
    mesh: &MeshData,
    details: &Details,
    out: &mut Vec<u8>,
    losses: &mut Losses,
) -> Result<()> {
    let (mut triangulator, mut triangles) = (Triangulator::default(), Vec::new());
    let origin = details.precision.origin;
    let vertex = |offset: [f32; 3]| {
        Vector(std::array::from_fn(|axis| (origin[axis] + f64::from(offset[axis])) as f32))
    };
    for face in 0..mesh.face_count() {
        let normal = mesh.normal(face);
        triangles.extend(
            triangulator
                .triangulate(mesh, face, normal)?
                .map(|corners| Triangle { normal: Vector(normal), vertices: corners.map(vertex) }),
        );
    }
    if triangles.len() > mesh.face_count() {
        losses.note("polygons in favour of triangles, which are all that STL holds");
    }
    if !mesh.texcoords.is_empty() {
        losses.note("texture coordinates, which STL cannot hold");
    }
    // These go with the colours and the texture coordinates, which are named.
    losses.note_all_but(
        details,
        &[Detail::Alphas, Detail::UntexturedFaces],
        ", which STL cannot hold",
    );
    if mesh.has_loose_points(mesh.points.len()) {
        losses.note("the points that are in no face, which STL cannot hold");
    }
    if details.precision.rounding_shows(mesh, [0.0; 3]) {
        losses.note(
            "precision that the shape needs: STL's coordinates have 7 digits, so move it nearer to zero",
        );
    }
    stl_io::write_stl(out, triangles.iter()).expect(IN_MEMORY);
    // A title that begins with "solid" would pass for text.
    let is_safe = |title: &&String| !title.to_ascii_lowercase().starts_with("solid");
    if let Some(title) = details.comments.first().filter(is_safe) {
        let title = &title.as_bytes()[..title.floor_char_boundary(TITLE)];
        out[..title.len()].copy_from_slice(title);
    }
    Ok(())
}
