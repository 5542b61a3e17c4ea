//! The other files that a model names, which are relative to its own.

use std::fs;
use std::path::{Component, Path, PathBuf};

use super::{FileFormat, Warning};
use crate::mesh::ModelData;

impl ModelData {
    /// Prepares a model that was read in the folder `from` to be written as `format` in the folder
    /// `to`, so that it still finds its material libraries or textures. No file is copied.
    ///
    /// A name stays if it leads to a file with the same bytes from both folders, and otherwise
    /// becomes a relative path. There is a warning for each file that may not be found.
    pub fn relocate(&mut self, from: &Path, to: &Path, format: FileFormat) -> Vec<Warning> {
        let (names, what) = match format {
            FileFormat::Obj => (&mut self.details.libraries, "materials"),
            FileFormat::Ply => (&mut self.details.textures, "texture"),
            FileFormat::Stl => return Vec::new(),
        };
        // The folder of a bare file name is empty.
        let [from, to] = [from, to].map(|folder| fs::canonicalize(Path::new(".").join(folder)));
        let (Ok(from), Ok(to)) = (from, to) else { return Vec::new() };
        let follow = |name: &mut String| {
            let path = PathBuf::from(name.replace('\\', "/"));
            let (old, new) = (from.join(&path), to.join(&path));
            if old == new || is_copy(&new, &old) {
                return None;
            }
            let Some(moved) = relative(&old, &to) else {
                let why = if old.is_file() {
                    "no path leads to it"
                } else {
                    "it is not beside the input"
                };
                return Some(format!("it will not find its {what} in {name:?}: {why}"));
            };
            let gains_space = moved.contains(' ') && !name.contains(' ');
            *name = moved;
            gains_space.then(|| {
                format!("some programs will not find its {what} in {name:?}, which has a space")
            })
        };
        names.iter_mut().filter_map(follow).map(Warning).collect()
    }
}

/// Whether `new` can stand for `old`, as it can if only it exists.
fn is_copy(new: &Path, old: &Path) -> bool {
    let len = |path: &Path| fs::metadata(path).ok().filter(|it| it.is_file()).map(|it| it.len());
    match (len(new), len(old)) {
        (Some(new_len), Some(len)) => new_len == len && fs::read(new).ok() == fs::read(old).ok(),
        (new_len, _) => new_len.is_some(),
    }
}

/// The way from the canonical `folder` to `file`, if that exists and the way fits on a line.
fn relative(file: &Path, folder: &Path) -> Option<String> {
    let file = fs::canonicalize(file.parent()?).ok()?.join(file.file_name()?);
    let shared = file.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    let parts = up.chain(file.components().skip(shared)).map(|part| part.as_os_str().to_str());
    // On another drive, only the whole path will do.
    let way = match shared {
        0 => file.to_str()?.into(),
        _ => parts.collect::<Option<Vec<_>>>()?.join("/"),
    };
    (file.is_file() && !way.contains(char::is_control)).then_some(way)
}
