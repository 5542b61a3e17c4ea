//! Wavefront OBJ.
//!
//! The `obj` crate parses the geometry. It passes over what it does not know and checks no index,
//! so the statements are checked and filtered first, and the result after.

use std::io::{self, Write};

use obj::{IndexTuple, ObjData, ObjError};

use super::{Distinct, FileFormat, Losses, text};
use crate::mesh::MeshData;
use crate::{Error, Result};

/// The statements that make up the geometry, and the lines of the file that they are on.
#[derive(Default)]
struct Statements {
    geometry: String,
    /// Each statement's first line, and its keyword.
    lines: Vec<(usize, &'static str)>,
    has_unknown: bool,
}

pub fn decode(bytes: &[u8], losses: &mut Losses) -> Result<MeshData> {
    let statements = Statements::read(&text(bytes), losses)?;
    let data = ObjData::load_buf(statements.geometry.as_bytes())
        .map_err(|error| statements.explain(error))?;
    if data.position.is_empty() {
        return Err(FileFormat::Obj.invalid("it has no points (`v` lines)"));
    }
    statements.check_finite("v", &data.position)?;
    statements.check_finite("vt", &data.texture)?;

    let mut mesh = MeshData::from_positions(data.position);
    let polygons = data.objects.iter().flat_map(|object| &object.groups);
    let (mut outline, mut untextured) = (Vec::new(), 0);
    for (polygon, line) in polygons.flat_map(|group| &group.polys).zip(statements.lines_of("f")) {
        if polygon.0.len() < 3 {
            return Err(at_line(line, "a face needs at least 3 corners"));
        }
        outline.clear();
        for (corner, &IndexTuple(point, texcoord, _)) in polygon.0.iter().enumerate() {
            let missing = |what, count| {
                let corner = corner + 1;
                at_line(
                    line,
                    format!("corner {corner} refers to a {what} outside the file's {count}"),
                )
            };
            mesh.points.get(point).ok_or_else(|| missing("point", mesh.points.len()))?;
            outline.push(point as u32);
            untextured += usize::from(texcoord.is_none());
            let found = texcoord.map_or(Some(&[0.0; 2]), |index| data.texture.get(index));
            mesh.texcoords
                .push(*found.ok_or_else(|| missing("texture coordinate", data.texture.len()))?);
        }
        mesh.push_face(&outline)?;
    }
    if untextured == mesh.texcoords.len() {
        mesh.texcoords = Vec::new();
        if !data.texture.is_empty() {
            losses.note("texture coordinates that no face uses");
        }
    } else if untextured > 0 {
        losses.note("the difference between no texture coordinates and (0, 0) on some faces");
    }
    Ok(mesh)
}

impl Statements {
    fn read(text: &str, losses: &mut Losses) -> Result<Self> {
        let (mut statements, mut statement, mut first_line) = (Self::default(), String::new(), 0);
        let lines = text.lines().flat_map(|line| line.split('\r'));
        // The empty line ends a statement that the last line leaves open.
        for (line, number) in lines.chain([""]).zip(1..) {
            if statement.is_empty() {
                first_line = number;
            }
            let code = line.split_once('#').map_or(line, |(code, _)| code).trim_end();
            let continued = code.strip_suffix('\\');
            statement.extend([continued.unwrap_or(code), " "]);
            if continued.is_none() {
                statements.add(&statement, first_line, losses)?;
                statement.clear();
            }
        }
        Ok(statements)
    }

    fn add(&mut self, statement: &str, line: usize, losses: &mut Losses) -> Result<()> {
        let mut words = statement.split_whitespace();
        let Some(keyword) = words.next() else { return Ok(()) };
        let (kept, dropped) = match keyword {
            "v" => match words.count() {
                4 => (Some("v"), Some("the weights of points")),
                5.. => (Some("v"), Some("vertex colours")),
                _ => (Some("v"), None),
            },
            "vt" => {
                let has_depth = words.nth(2).is_some_and(|depth| depth.parse() != Ok(0.0_f32));
                (Some("vt"), has_depth.then_some("third texture coordinates"))
            }
            "f" => (check_corners(words, line).map(|()| Some("f"))?, None),
            "vn" => (None, Some("normals")),
            "o" | "g" => (None, Some("the names of objects and groups")),
            "mtllib" | "usemtl" | "maplib" | "usemap" => (None, Some("materials")),
            "s" => (
                None,
                words.find(|&group| group != "off" && group != "0").and(Some("smoothing groups")),
            ),
            "l" | "p" => (None, Some("line and point elements")),
            _ if FREE_FORM.contains(&keyword) => (None, Some("free-form curves and surfaces")),
            _ if keyword.bytes().all(|letter| letter.is_ascii_lowercase() || letter == b'_') => {
                if !std::mem::replace(&mut self.has_unknown, true) {
                    losses.note(&format!("statements such as `{keyword:.40}` on line {line}"));
                }
                (None, None)
            }
            // Passing over a damaged `v` would shift every later index.
            _ => {
                let keyword = format!("{keyword:.40}");
                return Err(at_line(line, format!("{keyword:?} is not a statement")));
            }
        };
        dropped.into_iter().for_each(|what| losses.note(what));
        if let Some(keyword) = kept {
            // A texture coordinate's second number is optional.
            self.geometry.extend([statement, if keyword == "vt" { "0\n" } else { "\n" }]);
            self.lines.push((line, keyword));
        }
        Ok(())
    }

    fn lines_of(&self, keyword: &str) -> impl Iterator<Item = usize> {
        self.lines.iter().filter(move |(_, known)| *known == keyword).map(|&(line, _)| line)
    }

    fn check_finite<const N: usize>(&self, keyword: &str, values: &[[f32; N]]) -> Result<()> {
        let mut lines = values.iter().zip(self.lines_of(keyword));
        let found = lines.find(|(value, _)| !value.iter().all(|x| x.is_finite()));
        found.map_or(Ok(()), |(_, line)| Err(at_line(line, "a coordinate is NaN or infinite")))
    }

    fn explain(&self, error: ObjError) -> Error {
        let ObjError::ArgumentListFailure { line_number, .. } = error else {
            return FileFormat::Obj.invalid(error);
        };
        let (line, keyword) = self.lines[line_number];
        let statement = self.geometry.lines().nth(line_number).unwrap_or_default();
        let statement = statement.rsplit_once(' ').map_or(statement, |(typed, _)| typed);
        let count = if keyword == "v" { "3" } else { "1 or 2" };
        at_line(line, format!("`{statement:.80}` needs {count} numbers, such as -1.5"))
    }
}

const FREE_FORM: [&str; 16] = [
    "vp", "cstype", "deg", "bmat", "step", "curv", "curv2", "surf", "parm", "trim", "hole", "scrv",
    "sp", "end", "con", "mg",
];

fn check_corners<'a>(corners: impl Iterator<Item = &'a str>, line: usize) -> Result<()> {
    let mut first_form = None;
    for corner in corners {
        // A file that was cut inside a face often ends in a corner that lacks a part.
        let form = (corner.matches('/').count(), corner.ends_with('/'));
        let fault = if !is_corner(corner) {
            "is not a corner, such as 7 or 7/2/5; indices count from 1"
        } else if *first_form.get_or_insert(form) != form {
            "has other parts than the face's first corner; is the file cut short?"
        } else {
            continue;
        };
        return Err(at_line(line, format!("`{corner:.40}` {fault}")));
    }
    Ok(())
}

/// Whether `word` is a point's index, and perhaps a texture coordinate's and a normal's.
fn is_corner(word: &str) -> bool {
    let mut indices = word.splitn(3, '/');
    let point = indices.next().and_then(|index| index.parse::<isize>().ok());
    // Some writers put 0 for an index that is absent.
    point.is_some_and(|index| index != 0)
        && indices.all(|index| index.is_empty() || index.parse::<isize>().is_ok())
}

fn at_line(line: usize, reason: impl std::fmt::Display) -> Error {
    FileFormat::Obj.invalid(format_args!("line {line}: {reason}"))
}

/// The crate's writer would add a banner and a group, which the next reader must drop.
pub fn encode(mesh: &MeshData, out: &mut Vec<u8>) -> io::Result<()> {
    for [x, y, z, _] in &mesh.points {
        writeln!(out, "v {x} {y} {z}")?;
    }
    let mut distinct = Distinct::new();
    let texcoords: Vec<_> = mesh.texcoords.iter().map(|&uv| distinct.number(uv)).collect();
    for [u, v] in distinct.values {
        writeln!(out, "vt {u} {v}")?;
    }
    for face in 0..mesh.face_count() {
        write!(out, "f")?;
        for edge in mesh.loops(face).flatten() {
            let texcoord = texcoords.get(edge).map(|&index| index as usize);
            write!(out, " {}", IndexTuple(mesh.edge_points[edge] as usize, texcoord, None))?;
        }
        writeln!(out)?;
    }
    Ok(())
}
