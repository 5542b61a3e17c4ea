//! What a file holds besides points, faces and texture coordinates.

use super::normals::Normals;
use super::precision::Precision;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Details {
    pub precision: Precision,
    pub normals: Normals,
    /// Of each point, or none.
    pub colors: Vec<[f32; 4]>,
    /// Of each face, or none.
    pub face_colors: Vec<[f32; 4]>,
    /// Whether a byte is too little for a part of a colour.
    pub has_deep_colors: bool,
    /// In the file's order, each with the first face that it applies to.
    pub labels: Vec<(usize, Label)>,
    /// The MTL files that an OBJ names.
    pub libraries: Vec<String>,
    /// The pictures that a PLY names.
    pub textures: Vec<String>,
    /// The lines at the top of the file, which may give a licence or a coordinate system.
    pub comments: Vec<String>,
}

/// What holds for faces until the next label of its kind.
#[derive(Clone, Debug, PartialEq)]
pub enum Label {
    Object(String),
    Groups(String),
    Material(String),
    SmoothingGroup(String),
    /// One of the [`Details::textures`].
    Texture(i32),
    /// Whether faces have texture coordinates, in a mesh where some do not.
    Textured(bool),
}

impl Details {
    /// Follows a subdivision that turns face `f` into those from `firsts[f]` to `firsts[f + 1]`.
    pub fn split_faces(&mut self, firsts: &[usize]) {
        self.labels.iter_mut().for_each(|(face, _)| *face = firsts[*face]);
        let parts = self.face_colors.iter().zip(firsts.windows(2));
        let colors = parts.flat_map(|(&color, pair)| std::iter::repeat_n(color, pair[1] - pair[0]));
        self.face_colors = colors.collect();
    }

    pub fn has_label(&self, is_wanted: impl Fn(&Label) -> bool) -> bool {
        self.labels.iter().any(|(_, label)| is_wanted(label))
    }
}

/// For each of `faces`, the labels that come just before it. A last item has those that follow.
pub fn labels_by_face(
    labels: &[(usize, Label)],
    faces: usize,
) -> impl Iterator<Item = impl Iterator<Item = &Label>> {
    let mut rest = labels;
    (0..=faces).map(move |face| {
        let count = rest.iter().take_while(|(first, _)| *first == face).count();
        let here;
        (here, rest) = rest.split_at(count);
        here.iter().map(|(_, label)| label)
    })
}

pub fn has_alpha(colors: &[[f32; 4]]) -> bool {
    colors.iter().any(|color| color[3] != 1.0)
}
