//! A PLY's header, and which of its properties are kept.

use ply_rs_bw::ply::{ElementDef, PropertyType, ScalarType};

use crate::mesh::files::Losses;

/// Properties that are of use only together. Each has the names that it goes by, ours first.
pub type Group = &'static [&'static [&'static str]];

pub const POSITION: Group = &[&["x"], &["y"], &["z"]];
pub const TEXCOORD: Group =
    &[&["s", "u", "texture_s", "texture_u"], &["t", "v", "texture_t", "texture_v"]];
pub const NORMAL: Group = &[&["nx", "normal_x"], &["ny", "normal_y"], &["nz", "normal_z"]];
pub const COLOR: Group = &[
    &["red", "diffuse_red", "r"],
    &["green", "diffuse_green", "g"],
    &["blue", "diffuse_blue", "b"],
];
pub const ALPHA: Group = &[&["alpha", "diffuse_alpha"]];
pub const TEXTURE: Group = &[&["texnumber"]];
pub const INDICES: Group = &[&["vertex_indices", "vertex_index"]];
pub const TEXCOORDS: Group = &[&["texcoord"]];

const KEYWORDS: [&str; 7] =
    ["ply", "format", "comment", "obj_info", "element", "property", "end_header"];
#[rustfmt::skip]
const TYPES: [&str; 17] = [
    "list", "char", "uchar", "short", "ushort", "int", "uint", "float", "double",
    "int8", "uint8", "int16", "uint16", "int32", "uint32", "float32", "float64",
];

/// The header with each line that has no keyword made a comment, and the bytes that follow it.
pub fn split(bytes: &[u8]) -> (String, &[u8]) {
    let mut rest = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let mut header = String::new();
    for line in rest.split_inclusive(|&byte| byte == b'\n') {
        rest = &rest[line.len()..];
        let line = String::from_utf8_lossy(line);
        let mut words = line.split_whitespace();
        let keyword = words.next().unwrap_or_default();
        // Passing over a misspelt property would shift every later one.
        let is_damaged = header.is_empty() || words.next().is_some_and(|it| TYPES.contains(&it));
        let mark = if KEYWORDS.contains(&keyword) || is_damaged { "" } else { "comment " };
        header.extend([mark, line.trim(), "\n"]);
        if keyword == "end_header" || !header.starts_with("ply\n") {
            break;
        }
    }
    (header, rest)
}

/// An element whose kept properties go by our names, and the others by names that none has.
pub struct Properties {
    pub element: ElementDef,
}

impl Properties {
    /// Keeps each of `groups` that `element` has whole, and notes the properties that are left.
    pub fn keep(element: &ElementDef, groups: &[Group], losses: &mut Losses) -> Self {
        let all: Vec<_> = element.properties.values().collect();
        let mut names = vec![None; all.len()];
        for &group in groups {
            let is_list = [INDICES, TEXCOORDS].contains(&group);
            let fits = |kind: &PropertyType| matches!(kind, PropertyType::List(..)) == is_list;
            let find = |aliases: &&[&str]| {
                all.iter().position(|it| aliases.contains(&&*it.name) && fits(&it.data_type))
            };
            let found: Option<Vec<_>> = group.iter().map(find).collect();
            if group != ALPHA || names.contains(&Some(COLOR[0][0])) {
                let found = found.into_iter().flatten().zip(group);
                found.for_each(|(at, aliases)| names[at] = Some(aliases[0]));
            }
        }
        let left = all.iter().zip(&names).filter(|(_, name)| name.is_none());
        let left: Vec<_> = left.map(|(property, _)| property.name.as_str()).collect();
        if element.count > 0 && !left.is_empty() {
            losses.note(&format!("the {} properties {}", element.name, left.join(", ")));
        }
        let renamed = all.into_iter().zip(names).map(|(property, name)| {
            let mut property = property.clone();
            property.name = name.map_or_else(|| format!("{} ", property.name), String::from);
            (property.name.clone(), property)
        });
        Self { element: ElementDef { properties: renamed.collect(), ..element.clone() } }
    }

    pub fn has(&self, group: Group) -> bool {
        self.element.properties.contains_key(group[0][0])
    }

    fn all_are(&self, group: Group, types: &[ScalarType]) -> bool {
        group.iter().all(|names| {
            let found = self.element.properties.get(names[0]).map(|property| &property.data_type);
            matches!(found, Some(PropertyType::Scalar(found)) if types.contains(found))
        })
    }

    pub fn are_floats(&self, group: Group) -> bool {
        self.all_are(group, &[ScalarType::Float])
    }

    pub fn are_integers(&self, group: Group) -> bool {
        self.has(group) && !self.all_are(group, &[ScalarType::Float, ScalarType::Double])
    }

    /// In text, a `float` may have any number of digits.
    pub fn widen(&mut self, group: Group) {
        for names in group {
            if let Some(property) = self.element.properties.get_mut(names[0]) {
                property.data_type = PropertyType::Scalar(ScalarType::Double);
            }
        }
    }
}
