//! That a constant has one value in a module and in its shaders.
//!
//! This reads the source, so that no constant has to be public or listed. It sees those that are
//! written as a number. Each module's own tests compare the ones that are computed or named apart.

use std::fs;
use std::path::{Path, PathBuf};

use super::{constants, entry_points};

/// The files, of Rust or WGSL, in which a name means something else than in the rest of the module.
const HOMONYMS: &[(&str, &str)] = &[
    ("chart/layout/mod.rs", "LEAST_AREA"),
    ("raster/encode/dash.rs", "MAX_STEPS"),
    ("raster/fill", "THREADS"),
    ("raster/filter/builder/mod.rs", "FARTHEST"),
];

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

/// The name and value in a line such as `pub const SIZE: u32 = 0x100;`.
fn number_in(line: &str) -> Option<(&str, f64)> {
    let (name, rest) = line.split_once("const ")?.1.split_once(": ")?;
    let digits = rest.split_once(" = ")?.1.strip_suffix(';')?.replace('_', "");
    let value = match digits.strip_prefix("0x") {
        Some(hex) => u32::from_str_radix(hex, 16).ok()?.into(),
        None => digits.parse().ok()?,
    };
    Some((name, value))
}

#[test]
fn every_module_agrees_with_its_shaders() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (mut compared, mut errors) = (0, String::new());
    for module in super::SHADERS.dirs().filter_map(|folder| folder.path().to_str()) {
        let shaders: Vec<_> =
            entry_points(module).iter().map(|it| (it.path, constants(it.path))).collect();
        for file in files_in(&root.join(module)) {
            let text = fs::read_to_string(&file).unwrap();
            for (name, value) in text.lines().filter_map(number_in) {
                let is_homonym =
                    |path: &Path| HOMONYMS.iter().any(|it| path.ends_with(it.0) && name == it.1);
                for (shader, constants) in &shaders {
                    let Some(&own) = constants.get(name) else { continue };
                    if is_homonym(&file) || is_homonym(Path::new(shader)) {
                        continue;
                    }
                    compared += 1;
                    // WGSL has no 64-bit floats.
                    if own != value && own != f64::from(value as f32) {
                        errors += &format!("{name} is {value} in {file:?}, {own} in {shader}\n");
                    }
                }
            }
        }
    }
    assert!(errors.is_empty(), "{errors}");
    assert!(compared > 500, "only {compared} constants were found");
}

#[test]
fn numbers_are_read_as_rust_writes_them() {
    assert_eq!(number_in("    pub const A: u32 = 0x1_00;"), Some(("A", 256.0)));
    assert_eq!(number_in("const B_C: f64 = 4e6;"), Some(("B_C", 4e6)));
    assert_eq!(number_in("const D: u32 = A + 1;"), None);
}
