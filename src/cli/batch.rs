//! Turning each of several input files into an output file.

use std::collections::HashMap;
use std::fmt::Display;
use std::io::Write;
use std::panic::resume_unwind;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use anyhow::{Context, ensure};
use indicatif::ProgressBar;
use parking_lot::Mutex;

use crate::originals::{Originals, identity};
use crate::{files, report, usage_error};

/// As much as a main thread usually has, so that a deeply nested file fares alike on any thread.
const STACK_BYTES: usize = 8 << 20;

/// Fewer would let one odd file speak for a whole batch.
const MIN_SAMPLE: usize = 4;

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
    originals: Originals,
}

/// One file of a batch.
pub struct Item<'a> {
    pub input: &'a Path,
    pub output: &'a Path,
    /// Its place among the inputs.
    pub index: usize,
    originals: &'a Originals,
    log: &'a Mutex<Log>,
}

impl<'a> Batch<'a> {
    /// Pairs the files up, or ends the program with a usage error.
    ///
    /// Under `--out-dir` an output has its input's name, and the extension that `extension` gives
    /// for that input, if any. A file that is listed twice is taken once. Unless `in_place`, an input
    /// that an output replaces is kept under another name.
    pub fn plan(
        inputs: &'a [PathBuf],
        destination: &'a Destination,
        in_place: bool,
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
        let (mut sources, mut pairs) = (HashMap::<_, &Path>::new(), Vec::new());
        for input in inputs {
            let output = destination.output.clone().unwrap_or_else(|| in_folder(input));
            let is_same = |other: &Path| {
                other == input || identity(other).is_some_and(|file| Some(file) == identity(input))
            };
            match sources.insert(output.clone(), input) {
                None => pairs.push((input.as_path(), output)),
                Some(other) if is_same(other) => {}
                Some(other) => {
                    let [other, input, output] = [other, input, &output].map(Path::display);
                    usage_error(format!("{other} and {input} would both be written to {output}"));
                }
            }
        }
        let originals = if in_place { Originals::default() } else { Originals::of(inputs) };
        Self { folder, pairs, originals }
    }

    pub fn len(&self) -> usize {
        self.pairs.len()
    }

    /// What `load` makes of evenly spaced inputs, one for each core, by their places. The first is
    /// among them.
    pub fn sample<T: Send>(
        &self,
        load: impl Fn(usize, &Path) -> T + Sync,
    ) -> std::io::Result<Vec<(usize, T)>> {
        let count = rayon::current_num_threads().max(MIN_SAMPLE).min(self.len());
        let take = &|turn: usize| {
            let index = turn * self.len() / count;
            (index, load(index, self.pairs[index].0))
        };
        thread::scope(|scope| {
            let builder = || thread::Builder::new().stack_size(STACK_BYTES);
            let others = (1..count).map(|turn| builder().spawn_scoped(scope, move || take(turn)));
            let others = others.collect::<Result<Vec<_>, _>>()?.into_iter();
            Ok([take(0)].into_iter().chain(others.map(join)).collect())
        })
    }

    /// Calls `convert` for each file. One that fails is reported, and the rest go on.
    pub fn run(
        self,
        mut convert: impl FnMut(&Item<'_>) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let run = self.begin()?;
        run.work(&mut convert)?;
        run.end()
    }

    /// As [`run`](Self::run), on a thread for each core. `convert` also gets its thread's number.
    pub fn run_on_all_cores(
        self,
        convert: impl Fn(&Item<'_>, usize) -> anyhow::Result<()> + Sync,
    ) -> anyhow::Result<()> {
        let (run, convert) = (&self.begin()?, &convert);
        // Not rayon's threads: one that waits there takes up another file, with its locks held.
        thread::scope(|scope| {
            let spawn = |worker| {
                let builder = thread::Builder::new().stack_size(STACK_BYTES);
                builder.spawn_scoped(scope, move || run.work(|item| convert(item, worker)))
            };
            let workers = 1..rayon::current_num_threads().min(self.pairs.len());
            let others = workers.map(spawn).collect::<Result<Vec<_>, _>>()?;
            let own = run.work(|item| convert(item, 0));
            others.into_iter().map(join).fold(own, Result::and)
        })?;
        run.end()
    }

    fn begin(&self) -> anyhow::Result<Run<'_>> {
        if let Some(folder) = self.folder {
            std::fs::create_dir_all(folder)
                .with_context(|| format!("cannot create {}", folder.display()))?;
        }
        let count = self.pairs.len();
        let progress =
            if count > 1 { ProgressBar::new(count as u64) } else { ProgressBar::hidden() };
        let log = Log { progress, files: vec![Entry::default(); count], next: 0, failures: 0 };
        Ok(Run {
            pairs: &self.pairs,
            originals: &self.originals,
            taken: AtomicUsize::new(0),
            log: Mutex::new(log),
        })
    }
}

/// A batch under way.
struct Run<'a> {
    pairs: &'a [(&'a Path, PathBuf)],
    originals: &'a Originals,
    taken: AtomicUsize,
    log: Mutex<Log>,
}

impl Run<'_> {
    /// Takes files until none is left. It fails only with the error of a batch's only file.
    fn work(&self, mut convert: impl FnMut(&Item<'_>) -> anyhow::Result<()>) -> anyhow::Result<()> {
        loop {
            let index = self.taken.fetch_add(1, Ordering::Relaxed);
            let Some((input, output)) = self.pairs.get(index) else { return Ok(()) };
            let item = Item { input, output, index, originals: self.originals, log: &self.log };
            match convert(&item).with_context(|| input.display().to_string()) {
                Err(error) if self.pairs.len() == 1 => return Err(error),
                outcome => self.log.lock().close(index, outcome),
            }
        }
    }

    fn end(&self) -> anyhow::Result<()> {
        let Log { progress, failures, .. } = &*self.log.lock();
        progress.finish_and_clear();
        ensure!(*failures == 0, "{failures} of {} files failed", self.pairs.len());
        Ok(())
    }
}

/// Prints messages in the order of the inputs, whichever file is done first.
struct Log {
    progress: ProgressBar,
    files: Vec<Entry>,
    /// The first file that is not done. The messages of later ones are held back.
    next: usize,
    failures: usize,
}

#[derive(Clone, Default)]
struct Entry {
    messages: Vec<String>,
    is_done: bool,
}

impl Log {
    fn say(&mut self, index: usize, message: String) {
        self.files[index].messages.push(message);
        self.flush();
    }

    fn close(&mut self, index: usize, outcome: anyhow::Result<()>) {
        if let Err(error) = outcome {
            self.say(index, format!("error: {error:#}"));
            self.failures += 1;
        }
        self.files[index].is_done = true;
        self.progress.inc(1);
        self.flush();
    }

    fn flush(&mut self) {
        while let Some(entry) = self.files.get_mut(self.next) {
            for message in entry.messages.drain(..) {
                self.progress.suspend(|| report(format_args!("{message}")));
            }
            if !entry.is_done {
                return;
            }
            self.next += 1;
        }
    }
}

impl Item<'_> {
    /// Writes all of its output, or leaves that as it was.
    pub fn write(
        &self,
        produce: impl FnOnce(&mut dyn Write) -> windrule::Result<()>,
    ) -> anyhow::Result<()> {
        let write = || files::write_with(self.output, produce);
        if let Some(note) = self.originals.keep_through(self.output, write)? {
            self.log.lock().say(self.index, note);
        }
        Ok(())
    }

    /// Of something that was meant, and so is no warning.
    pub fn note(&self, note: impl Display) {
        self.log.lock().say(self.index, format!("note: {}: {note}", self.input.display()));
    }

    pub fn warn(&self, warning: impl Display) {
        self.log.lock().say(self.index, format!("warning: {}: {warning}", self.input.display()));
    }
}

/// The end of a scope does not wait for its threads to have exited, and NVIDIA's Vulkan driver can
/// deadlock if one exits while the device closes.
pub fn join<T>(thread: thread::ScopedJoinHandle<'_, T>) -> T {
    thread.join().unwrap_or_else(|panic| resume_unwind(panic))
}
