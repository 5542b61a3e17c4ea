//! Reading an OBJ, statement by statement.

use std::fmt::Display;
use std::str::{FromStr, SplitWhitespace};

use crate::mesh::files::{FileFormat, Losses, colors, comment, text};
use crate::mesh::model::details::{Details, Label};
use crate::mesh::model::normals::{self, NO_NORMAL, Normal, Normals};
use crate::mesh::model::precision::Precision;
use crate::mesh::{MeshData, ModelData};
use crate::{Error, Result};

const FREE_FORM: [&str; 16] = [
    "vp", "cstype", "deg", "bmat", "step", "curv", "curv2", "surf", "parm", "trim", "hole", "scrv",
    "sp", "end", "con", "mg",
];

/// In a corner, an index that is not given.
const ABSENT: u32 = u32::MAX;
/// Stands for an index that no file could hold.
const OUTSIDE: u32 = u32::MAX - 1;

/// The statements so far. A face may come before its points, so indices are looked up at the end.
#[derive(Default)]
struct Reader {
    positions: Vec<[f64; 3]>,
    /// Up to the last point that has one.
    colors: Vec<Option<[f32; 4]>>,
    texcoords: Vec<[f32; 2]>,
    normals: Vec<Normal>,
    /// The indices of a point, a texture coordinate and a normal, from 0.
    corners: Vec<[u32; 3]>,
    /// Each face's line, and where its corners end.
    faces: Vec<(usize, usize)>,
    details: Details,
    has_unknown: bool,
}

pub fn decode(bytes: &[u8], losses: &mut Losses) -> Result<ModelData> {
    let (mut reader, mut statement, mut first_line) = (Reader::default(), String::new(), 0);
    let (text, mut is_at_top) = (text(bytes), true);
    let lines = text.lines().flat_map(|line| line.split('\r'));
    // The empty line ends a statement that the last line leaves open.
    for (line, number) in lines.chain([""]).zip(1..) {
        if statement.is_empty() {
            first_line = number;
        }
        let (code, remark) = split_remark(line.trim());
        is_at_top &= code.is_empty();
        match remark {
            Some(remark) if remark.starts_with("MRGB") => losses.note("ZBrush's polypaint"),
            Some(remark) if is_at_top => reader.details.comments.extend(comment(remark)),
            _ => {}
        }
        let continued = code.strip_suffix('\\');
        statement.extend([continued.unwrap_or(code), " "]);
        if continued.is_none() {
            reader.add(statement.trim(), first_line, losses)?;
            statement.clear();
        }
    }
    reader.finish(losses)
}

/// A `#` in a name is part of it, as in 3ds Max's `Material #25`, unless it stands alone.
fn split_remark(line: &str) -> (&str, Option<&str>) {
    let is_name = ["o ", "g ", "usemtl ", "mtllib "].iter().any(|start| line.starts_with(start));
    match line.split_once(if is_name { " # " } else { "#" }) {
        Some((code, remark)) => (code.trim_end(), Some(remark)),
        None => (line, None),
    }
}

impl Reader {
    fn add(&mut self, statement: &str, line: usize, losses: &mut Losses) -> Result<()> {
        let mut words = statement.split_whitespace();
        let Some(keyword) = words.next() else { return Ok(()) };
        let needs =
            |count| at_line(line, format!("`{statement:.80}` needs {count} numbers, such as -1.5"));
        let check_finite = |is_finite: bool| {
            is_finite.then_some(()).ok_or_else(|| at_line(line, "a coordinate is NaN or infinite"))
        };
        let name = statement[keyword.len()..].trim_start();
        match keyword {
            "v" => {
                let position: [f64; 3] = numbers(&mut words).ok_or_else(|| needs("3"))?;
                check_finite(position.iter().all(|&x| (x as f32).is_finite()))?;
                self.add_color(words, losses);
                self.positions.push(position);
            }
            "vt" => {
                let mut words = words.chain(["0"]);
                let texcoord: [f32; 2] = numbers(&mut words).ok_or_else(|| needs("1 or 2"))?;
                check_finite(texcoord.iter().all(|x| x.is_finite()))?;
                if words.any(|depth| depth.parse() != Ok(0.0_f32)) {
                    losses.note("third texture coordinates");
                }
                self.texcoords.push(texcoord);
            }
            "vn" => self.normals.push(numbers(&mut words).map_or(NO_NORMAL, normals::checked)),
            "f" => self.add_face(words, line)?,
            "o" => self.add_label(Label::Object, name, losses),
            "g" => self.add_label(Label::Groups, name, losses),
            "s" => self.add_label(Label::SmoothingGroup, name, losses),
            "usemtl" => self.add_label(Label::Material, name, losses),
            "mtllib" => {
                check_name(name, losses);
                // Blender does not escape the spaces in a file's name.
                let is_library = |word: &str| word.to_ascii_lowercase().ends_with(".mtl");
                match words.clone().all(is_library) {
                    true => self.details.libraries.extend(words.map(String::from)),
                    false => self.details.libraries.push(name.into()),
                }
            }
            "maplib" | "usemap" => losses.note("texture maps outside of materials"),
            "l" | "p" => losses.note("line and point elements"),
            _ if FREE_FORM.contains(&keyword) => losses.note("free-form curves and surfaces"),
            _ if keyword.bytes().all(|letter| letter.is_ascii_lowercase() || letter == b'_') => {
                if !std::mem::replace(&mut self.has_unknown, true) {
                    losses.note(&format!("statements such as `{keyword:.40}` on line {line}"));
                }
            }
            // Passing over a damaged `v` would shift every later index.
            _ => {
                let keyword = format!("{keyword:.40}");
                return Err(at_line(line, format!("{keyword:?} is not a statement")));
            }
        }
        Ok(())
    }

    /// `rest` follows the coordinates of the next point.
    fn add_color(&mut self, mut rest: SplitWhitespace<'_>, losses: &mut Losses) {
        let color = match rest.clone().count() {
            0 => return,
            1 if numbers(&mut rest) == Some([1.0_f32]) => return,
            1 => return losses.note("the weights of points"),
            3 | 4 => numbers(&mut rest.chain(["1"])),
            _ => None,
        };
        if color.is_none() {
            return losses.note("what follows a point's coordinates and is no colour");
        }
        self.colors.resize(self.positions.len(), None);
        self.colors.push(color);
    }

    fn add_label(&mut self, label: fn(String) -> Label, name: &str, losses: &mut Losses) {
        check_name(name, losses);
        self.details.labels.push((self.faces.len(), label(name.into())));
    }

    fn add_face(&mut self, words: SplitWhitespace<'_>, line: usize) -> Result<()> {
        let (start, mut first_form) = (self.corners.len(), None);
        let counts = [self.positions.len(), self.texcoords.len(), self.normals.len()];
        for word in words {
            // A file that was cut inside a face often ends in a corner that lacks a part.
            let form = (word.matches('/').count(), word.ends_with('/'));
            let fault = match corner(word, counts) {
                None => "is not a corner, such as 7 or 7/2/5; indices count from 1",
                Some(_) if *first_form.get_or_insert(form) != form => {
                    "has other parts than the face's first corner; is the file cut short?"
                }
                Some(corner) => {
                    self.corners.push(corner);
                    continue;
                }
            };
            return Err(at_line(line, format!("`{word:.40}` {fault}")));
        }
        if self.corners.len() < start + 3 {
            return Err(at_line(line, "a face needs at least 3 corners"));
        }
        self.faces.push((line, self.corners.len()));
        Ok(())
    }

    fn finish(mut self, losses: &mut Losses) -> Result<ModelData> {
        if self.positions.is_empty() {
            return Err(FileFormat::Obj.invalid("it has no points (`v` lines)"));
        }
        let mut mesh = self.connect(losses)?;
        let normals = self.take_normals(&mesh, losses);
        let mut details = Details { normals, ..self.details };
        if !self.colors.is_empty() {
            self.colors.resize(self.positions.len(), None);
            details.colors = self.colors.iter().map(|color| color.unwrap_or([1.0; 4])).collect();
            details.has_deep_colors = colors::normalize(&mut details.colors, [false; 2], losses);
        }
        for (color, _) in details.colors.iter_mut().zip(self.colors).filter(|it| it.1.is_none()) {
            losses.note("the difference between no colour and white on some points");
            *color = [1.0; 4];
        }
        (details.precision, mesh.points) = Precision::split(self.positions, false);
        Ok(ModelData { mesh, details })
    }

    /// The faces and their texture coordinates, with no points yet.
    fn connect(&mut self, losses: &mut Losses) -> Result<MeshData> {
        let (mut mesh, mut outline) = (MeshData::default(), Vec::new());
        let has_texcoords = self.corners.iter().any(|corner| corner[1] != ABSENT);
        if !has_texcoords && !self.texcoords.is_empty() {
            losses.note("texture coordinates that no face uses");
        }
        let mut was_textured = has_texcoords;
        for (face, &(line, end)) in self.faces.iter().enumerate() {
            let corners = &self.corners[mesh.edge_points.len()..end];
            let is_textured = corners.iter().any(|corner| corner[1] != ABSENT);
            if std::mem::replace(&mut was_textured, is_textured) != is_textured {
                self.details.labels.push((face, Label::Textured(is_textured)));
            }
            outline.clear();
            for (&[point, texcoord, _], number) in corners.iter().zip(1..) {
                let missing = |what, count| {
                    let fault =
                        format!("corner {number} refers to a {what} outside the file's {count}");
                    at_line(line, fault)
                };
                if point as usize >= self.positions.len() {
                    return Err(missing("point", self.positions.len()));
                }
                outline.push(point);
                match self.texcoords.get(texcoord as usize) {
                    Some(&found) => mesh.texcoords.push(found),
                    None if texcoord != ABSENT => {
                        return Err(missing("texture coordinate", self.texcoords.len()));
                    }
                    None if is_textured => {
                        losses.note("the difference between no texture coordinates and (0, 0) at some corners");
                        mesh.texcoords.push([0.0; 2]);
                    }
                    None => mesh.texcoords.extend(has_texcoords.then_some([0.0; 2])),
                }
            }
            mesh.push_face(&outline)?;
        }
        self.details.labels.sort_by_key(|&(face, _)| face);
        Ok(mesh)
    }

    fn take_normals(&mut self, mesh: &MeshData, losses: &mut Losses) -> Normals {
        let mut normals = std::mem::take(&mut self.normals);
        let indices = || self.corners.iter().map(|corner| corner[2]);
        if indices().all(|index| index == ABSENT) {
            // Scanners write a normal for each point, and no index for it.
            if normals.len() == self.positions.len() {
                return Normals::at_points(normals, mesh);
            }
            if !normals.is_empty() {
                losses.note("normals that no face uses");
            }
            return Normals::default();
        }
        // A missing normal shifts nothing else, so the faces are still worth having.
        if indices().any(|index| index != ABSENT && index as usize >= normals.len()) {
            losses.note("normals, since faces refer to some that the file does not have");
            return Normals::default();
        }
        normals.push(NO_NORMAL);
        let normal = |index: u32| normals[(index as usize).min(normals.len() - 1)];
        Normals::at_corners(indices().map(normal).collect())
    }
}

fn numbers<'a, T: FromStr + Default + Copy, const N: usize>(
    words: &mut impl Iterator<Item = &'a str>,
) -> Option<[T; N]> {
    let mut numbers = [T::default(); N];
    for number in &mut numbers {
        *number = words.next()?.parse().ok()?;
    }
    Some(numbers)
}

/// A negative index counts back from the `counts` of points, texture coordinates and normals so far.
fn corner(word: &str, counts: [usize; 3]) -> Option<[u32; 3]> {
    let mut corner = [ABSENT; 3];
    for ((slot, count), index) in corner.iter_mut().zip(counts).zip(word.splitn(3, '/')) {
        // Some writers put 0 for an index that is absent.
        let index = match if index.is_empty() { 0 } else { index.parse::<i64>().ok()? } {
            0 => continue,
            index @ 1.. => index - 1,
            back => count as i64 + back,
        };
        *slot = u32::try_from(index).map_or(OUTSIDE, |index| index.min(OUTSIDE));
    }
    (corner[0] != ABSENT).then_some(corner)
}

fn check_name(name: &str, losses: &mut Losses) {
    if name.contains(char::REPLACEMENT_CHARACTER) {
        losses.note("the characters of names that are not UTF-8; materials may not be found");
    }
}

fn at_line(line: usize, reason: impl Display) -> Error {
    FileFormat::Obj.invalid(format_args!("line {line}: {reason}"))
}
