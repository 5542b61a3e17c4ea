//! Naming what a file or a mesh has no room for.

use std::fmt;

use crate::mesh::model::details::{Details, Label, has_alpha};

/// Something that was left out in reading or writing a file, or that may not work as it did.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning(pub(super) String);

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// What was dropped so far, each kind once.
#[derive(Default)]
pub struct Losses(pub Vec<Warning>);

/// A kind of thing in a model's [`Details`].
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    Normals,
    Colors,
    Alphas,
    FaceColors,
    Materials,
    Textures,
    Names,
    SmoothingGroups,
    UntexturedFaces,
}

impl Losses {
    pub fn note(&mut self, what: &str) {
        if !self.0.iter().any(|known| known.0.strip_prefix("dropped ") == Some(what)) {
            self.0.push(Warning(format!("dropped {what}")));
        }
    }

    /// Notes, in one warning, whatever `details` has besides what is `kept`.
    pub fn note_all_but(&mut self, details: &Details, kept: &[Detail], why: &str) {
        use Detail::*;
        let has = |is_wanted: fn(&Label) -> bool| details.has_label(is_wanted);
        let is_smooth = |label: &Label| matches!(label, Label::SmoothingGroup(name) if name != "off" && name != "0");
        let has_materials = has(|label| matches!(label, Label::Material(_)));
        let has_textures = has(|label| matches!(label, Label::Texture(_)));
        let all = [
            (Materials, has_materials || !details.libraries.is_empty(), "materials"),
            (Textures, has_textures || !details.textures.is_empty(), "texture files"),
            (
                Names,
                has(|label| matches!(label, Label::Object(_) | Label::Groups(_))),
                "the names of objects and groups",
            ),
            (SmoothingGroups, has(is_smooth), "smoothing groups"),
            (Normals, !details.normals.is_empty(), "normals"),
            (Colors, !details.colors.is_empty(), "vertex colours"),
            (Alphas, has_alpha(&details.colors), "the alpha of vertex colours"),
            (FaceColors, !details.face_colors.is_empty(), "face colours"),
            (
                UntexturedFaces,
                has(|label| matches!(label, Label::Textured(_))),
                "the difference between no texture coordinates and (0, 0) on some faces",
            ),
        ];
        let lost = all.iter().filter(|(detail, is_there, _)| *is_there && !kept.contains(detail));
        let lost: Vec<_> = lost.map(|&(.., what)| what).collect();
        if !lost.is_empty() {
            self.note(&format!("{}{why}", lost.join(", ")));
        }
    }
}
