//! Writes shaders out for `scripts/check-shaders`, as Tint, FXC and DXC would be given them.

use std::fs::{self, File};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::Write;
use std::path::PathBuf;

use itertools::Itertools;
use naga::back::hlsl::ShaderModel;
use rayon::prelude::*;

use super::coverage::Coverage;
use super::hlsl::{self, Hlsl};
use super::{Dialect, Kernel, NATIVE, PORTABLE, assemble, validate};

/// What the script asks for, in `WINDRULE_EXPORT_*`.
pub struct Export {
    folder: PathBuf,
    /// Only shaders whose path has this in it.
    filter: String,
    /// Words such as `fxc=pairs`.
    targets: String,
}

impl Export {
    pub fn requested() -> Option<Self> {
        let variable = |name| std::env::var(format!("WINDRULE_EXPORT_{name}")).ok();
        Some(Self {
            folder: variable("FOLDER")?.into(),
            filter: variable("FILTER")?,
            targets: variable("TARGETS")?,
        })
    }

    /// Writes some of the forms of one shader.
    pub fn write(&self, forms: &[Kernel]) {
        if !forms[0].path.contains(&self.filter) {
            return;
        }
        for (target, coverage) in self.targets.split(' ').filter_map(|it| it.split_once('=')) {
            let coverage = match coverage {
                "values" => Coverage::Values,
                "pairs" => Coverage::Pairs,
                "all" => Coverage::All,
                _ => panic!("no coverage is called {coverage}"),
            };
            coverage.select(forms).par_iter().for_each(|form| self.write_form(form, target));
        }
    }

    fn write_form(&self, form: &Kernel, target: &str) {
        // FXC stops at shader model 5.1, which has no subgroups.
        let (dialect, model) = match target {
            "tint" => (NATIVE, None),
            "tint-portable" => (PORTABLE, None),
            "fxc" => (Dialect { subgroups: false, ..NATIVE }, Some(ShaderModel::V5_1)),
            "fxc-portable" => (PORTABLE, Some(ShaderModel::V5_1)),
            "dxc" => (NATIVE, Some(ShaderModel::V6_0)),
            "dxc-portable" => (PORTABLE, Some(ShaderModel::V6_0)),
            _ => panic!("no target is called {target}"),
        };
        if form.path.ends_with(".subgroup") && !dialect.subgroups {
            return;
        }
        let Some(model) = model else {
            let wgsl = dialect.directives().to_owned() + &assemble(form, dialect);
            return self.list(form, target, &wgsl, "");
        };
        let (module, info) = validate(form, dialect);
        let entries = hlsl::write(&module, &info, model, target.ends_with("-portable"));
        for Hlsl { text, entry, profile } in entries.unwrap_or_else(|it| panic!("{form:?}: {it}")) {
            self.list(form, target, &text, &format!("{entry} {profile}"));
        }
    }

    /// Saves `text`, and adds a line for it to `index.tsv`.
    fn list(&self, form: &Kernel, target: &str, text: &str, arguments: &str) {
        let constants = form.constants.iter().map(|(name, value)| format!("{name}={value}"));
        let label = format!("{} {:?} {}", form.path, form.format, { constants }.join(" "));
        let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one((&label, arguments));
        let file = format!("{}.{hash:016x}.{target}", form.path.replace('/', "-"));
        fs::write(self.folder.join(&file), text).unwrap();

        let line = format!("{target}\t{label}\t{file}\t{arguments}\n");
        let index = File::options().create(true).append(true).open(self.folder.join("index.tsv"));
        index.unwrap().write_all(line.as_bytes()).unwrap();
    }
}
