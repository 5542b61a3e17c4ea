//! Turning each of several input files into an output file.

use std::collections::HashMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use indicatif::ProgressBar;

use crate::{files, report, report_error, usage_error};

/// The flags that say where results go. Exactly one must be given.
#[derive(clap::Args)]
#[group(required = true, multiple = false)]
pub struct Destination {
    /// The file to write, or - for standard output. Its extension picks the format
    #[arg(short, long, value_name = "OUT")]
    pub output: Option<PathBuf>,

    /// Write a file for each input into this folder
    #[arg(long, value_name = "DIR")]
    pub out_dir: Option<PathBuf>,
}

/// Inputs, each with its output.
pub struct Batch<'a> {
    folder: Option<&'a Path>,
    pairs: Vec<(&'a Path, PathBuf)>,
}

/// One file's turn.
pub struct Item<'a> {
    pub input: &'a Path,
    pub output: &'a Path,
    progress: &'a ProgressBar,
}

impl<'a> Batch<'a> {
    /// Pairs the files up, or ends the program with a usage error.
    ///
    /// Under `--out-dir` an output has its input's name, and the extension that `extension` gives
    /// for that input, if any.
    pub fn plan(
        inputs: &'a [PathBuf],
        destination: &'a Destination,
        extension: impl Fn(&Path) -> Option<&'static str>,
    ) -> Self {
        if destination.output.is_some() && inputs.len() > 1 {
            usage_error("-o takes one input; use --out-dir for several".into());
        }
        let folder = destination.out_dir.as_deref();
        let in_folder = |input: &Path| {
            let name = input.file_name().filter(|_| !files::is_standard_stream(input));
            let output = folder.unwrap_or(Path::new("")).join(name.unwrap_or("stdin".as_ref()));
            extension(input).map(|extension| output.with_extension(extension)).unwrap_or(output)
        };
        let mut sources = HashMap::new();
        let pair = |input: &'a PathBuf| {
            let output = destination.output.clone().unwrap_or_else(|| in_folder(input));
            if let Some(other) =
                sources.insert(output.clone(), input).filter(|&other| other != input)
            {
                let (other, input, output) = (other.display(), input.display(), output.display());
                usage_error(format!("{other} and {input} would both be written to {output}"));
            }
            (input.as_path(), output)
        };
        Self { folder, pairs: inputs.iter().map(pair).collect() }
    }

    /// Calls `convert` for each file. One that fails is reported, and the rest go on.
    pub fn run(
        self,
        mut convert: impl FnMut(&Item<'_>) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        if let Some(folder) = self.folder {
            std::fs::create_dir_all(folder)
                .with_context(|| format!("cannot create {}", folder.display()))?;
        }
        let count = self.pairs.len();
        let progress =
            if count > 1 { ProgressBar::new(count as u64) } else { ProgressBar::hidden() };
        let mut failures = 0;
        for (input, output) in &self.pairs {
            let item = Item { input, output, progress: &progress };
            match convert(&item).with_context(|| input.display().to_string()) {
                Err(error) if count == 1 => return Err(error),
                Err(error) => {
                    progress.suspend(|| report_error(&error));
                    failures += 1;
                }
                Ok(()) => {}
            }
            progress.inc(1);
        }
        progress.finish_and_clear();
        ensure!(failures == 0, "{failures} of {count} files failed");
        Ok(())
    }
}

impl Item<'_> {
    pub fn warn(&self, warning: impl Display) {
        let input = self.input.display();
        self.progress.suspend(|| report(format_args!("warning: {input}: {warning}")));
    }
}
