//! `windrule bench`. `docs/performance.md` defines each figure.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Context;
use windrule::kurbo::{Affine, Vec2};
use windrule::peniko::Color;
use windrule::svg::Fit;
use windrule::wgpu::PollType;
use windrule::{
    AdapterInfo, Backend, Device, Error, FrameStats, Outcome, RenderOptions, Renderer, Scene,
    Script, Target,
};

use crate::backend::BackendChoice;
use crate::load::{FrameSize, Resources};
use crate::{files, report};

/// Each median is over at least the first count of runs, and up to the second while time lasts.
const RUNS: (usize, usize) = (5, 200);
const TIME_PER_FIGURE: Duration = Duration::from_millis(250);

#[derive(clap::Args)]
#[command(after_help = "Example:\n  windrule bench map.svg --width 2048 --height 2048 --json")]
pub struct Args {
    /// An SVG or SVGZ file, or - for standard input
    #[arg(value_name = "IN")]
    input: PathBuf,

    #[command(flatten)]
    size: FrameSize,

    #[command(flatten)]
    resources: Resources,

    /// Print a line of JSON for each back end, and not one table
    #[arg(long)]
    json: bool,

    /// Time only the start and frames with a new view
    #[arg(long)]
    brief: bool,
}

struct Figures {
    adapter: AdapterInfo,
    /// Each with its JSON key and its label.
    times_ms: Vec<(&'static str, &'static str, f64)>,
    device_bytes: u64,
    max_diff: u8,
    stages_ms: Vec<(&'static str, f64)>,
}

/// Times the named back end, or else every one that is available.
pub fn run(args: &Args, choice: BackendChoice) -> anyhow::Result<()> {
    let name = args.input.display();
    let (drawing, warnings) =
        args.resources.loader()?.load(&args.input).with_context(|| name.to_string())?;
    warnings.iter().for_each(|warning| report(format_args!("warning: {name}: {warning}")));
    let (scene, fit) = (drawing.scene(), drawing.fit(args.size.width, args.size.height)?);

    let mut cpu = Bench::new(&Device::cpu(), fit)?;
    cpu.draw(scene, fit.view, false)?;
    let reference = cpu.target.read()?;

    let mut columns = Vec::new();
    for backend in choice.named().map_or(Backend::ALL.to_vec(), |backend| vec![backend]) {
        let device = match Device::open_adapter(backend, choice.adapter().unwrap_or(0)) {
            Err(error @ Error::Unavailable { .. }) if choice.named().is_none() => {
                report(format_args!("skipped: {error}"));
                continue;
            }
            opened => opened?,
        };
        let figures = measure(&device, scene, fit, &reference, args.brief)
            .with_context(|| format!("{name} on {backend}"))?;
        if args.json {
            files::print(format_args!("{}\n", figures.to_json()))?;
        }
        columns.push(figures);
    }
    if !args.json {
        files::print(table(&columns))?;
    }
    Ok(())
}

fn measure(
    device: &Device,
    scene: &Scene,
    fit: Fit,
    reference: &[u8],
    is_brief: bool,
) -> windrule::Result<Figures> {
    let mut bench = Bench::new(device, fit)?;
    let began = Instant::now();
    bench.draw(scene, fit.view, false)?;
    let start_ms = milliseconds(began.elapsed());
    let pixels = bench.target.read()?;
    let max_diff =
        pixels.iter().zip(reference).map(|(ours, cpu)| ours.abs_diff(*cpu)).max().unwrap_or(0);

    let moving_ms = median_ms(|run| bench.draw(scene, moved(fit.view, run), false))?;
    let mut figures = Figures {
        adapter: device.info().clone(),
        times_ms: vec![
            ("start_ms", "start and first frame", start_ms),
            ("moving_ms", "frame with a new view", moving_ms),
        ],
        device_bytes: bench.draw(scene, fit.view, false)?.device_bytes,
        max_diff,
        stages_ms: Vec::new(),
    };
    if is_brief {
        return Ok(figures);
    }
    figures.stages_ms = bench.stages_ms(scene, fit.view)?;
    if device.as_wgpu().is_some() {
        let sleeping_ms = median_ms(|run| bench.draw_asleep(scene, moved(fit.view, run)))?;
        figures.times_ms.push(("sleeping_ms", "new view, waiting asleep", sleeping_ms));
    }

    let (script, mut rebuilt) = (Script::of(scene), Scene::new());
    let build_ms = median_ms(|_| {
        script.replay(&mut rebuilt);
        Ok(())
    })?;
    let rebuilt_ms = median_ms(|run| {
        script.replay(&mut rebuilt);
        bench.draw(&rebuilt, moved(fit.view, run), false)
    })?;

    let blank = bench.stages_ms(&Scene::new(), fit.view)?;
    let write_ms = blank.last().map_or(0.0, |&(_, fill_ms)| fill_ms);
    let floor_ms = median_ms(|_| device.synchronize())? + write_ms;
    figures.times_ms.extend([
        ("build_ms", "building the scene", build_ms),
        ("rebuilt_ms", "frame with a rebuilt scene", rebuilt_ms),
        ("floor_ms", "empty submit and blank fill", floor_ms),
    ]);
    Ok(figures)
}

struct Bench {
    renderer: Renderer,
    target: Target,
}

impl Bench {
    fn new(device: &Device, fit: Fit) -> windrule::Result<Self> {
        Ok(Self {
            renderer: Renderer::new(device),
            target: Target::new(device, fit.width, fit.height)?,
        })
    }

    fn draw(
        &mut self,
        scene: &Scene,
        view: Affine,
        stage_times: bool,
    ) -> windrule::Result<FrameStats> {
        self.renderer.render(
            scene,
            &mut self.target,
            &over_white(view).with_stage_times(stage_times),
        )
    }

    fn stages_ms(
        &mut self,
        scene: &Scene,
        view: Affine,
    ) -> windrule::Result<Vec<(&'static str, f64)>> {
        let timed: Vec<_> = (0..RUNS.0)
            .map(|run| self.draw(scene, moved(view, run), true))
            .collect::<Result<_, _>>()?;
        // Only some frames may have the stages for deep tiles.
        let stages = timed[RUNS.0 - 1].stages.iter().map(|last| {
            let all = timed.iter().flat_map(|stats| &stats.stages);
            let times = all.filter(|time| time.stage == last.stage);
            (last.stage, median(times.map(|time| milliseconds(time.duration)).collect()))
        });
        Ok(stages.collect())
    }

    /// Waits in the driver, as other renderers' callers do, where `render` would first poll.
    fn draw_asleep(&mut self, scene: &Scene, view: Affine) -> windrule::Result<()> {
        loop {
            let frame = self.renderer.submit(scene, &mut self.target, &over_white(view))?;
            if let Some((device, _)) = self.target.device().as_wgpu() {
                device
                    .poll(PollType::wait_indefinitely())
                    .map_err(|error| Error::Driver(error.to_string()))?;
            }
            if let Outcome::Drawn(_) = self.renderer.finish(frame)? {
                return Ok(());
            }
        }
    }
}

fn over_white(view: Affine) -> RenderOptions {
    RenderOptions::new().with_view(view).with_background(Color::WHITE)
}

/// A view that no earlier run had: scaled within 1% and shifted by under a pixel.
fn moved(view: Affine, run: usize) -> Affine {
    let phase = run as f64 + 1.0;
    view.then_scale(1.0 + 0.01 * phase.sin()).then_translate(0.9 * Vec2::from_angle(2.4 * phase))
}

fn median_ms<T>(mut work: impl FnMut(usize) -> windrule::Result<T>) -> windrule::Result<f64> {
    let (began, mut times) = (Instant::now(), Vec::new());
    while times.len() < RUNS.0 || (times.len() < RUNS.1 && began.elapsed() < TIME_PER_FIGURE) {
        let now = Instant::now();
        work(times.len())?;
        times.push(milliseconds(now.elapsed()));
    }
    Ok(median(times))
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn milliseconds(duration: Duration) -> f64 {
    duration.as_nanos() as f64 / 1e6
}

impl Figures {
    fn to_json(&self) -> serde_json::Value {
        let stages: serde_json::Map<_, _> =
            self.stages_ms.iter().map(|&(stage, ms)| (stage.into(), ms.into())).collect();
        let mut line = serde_json::json!({
            "backend": self.adapter.backend.name(),
            "adapter": self.adapter.name,
        });
        self.times_ms.iter().for_each(|&(key, _, ms)| line[key] = ms.into());
        line["device_bytes"] = self.device_bytes.into();
        line["max_diff"] = self.max_diff.into();
        line["stages_ms"] = stages.into();
        line
    }

    /// Each cell with the label of its row.
    fn to_column(&self) -> Vec<(String, String)> {
        let time = |label: String, ms: f64| (label, format!("{ms:.3}"));
        let mebibytes = self.device_bytes as f64 / f64::from(1 << 20);
        let mut cells = vec![("milliseconds".into(), self.adapter.backend.to_string())];
        cells.extend(self.times_ms.iter().map(|&(_, label, ms)| time(label.into(), ms)));
        cells.extend(self.stages_ms.iter().map(|&(stage, ms)| time(format!("stage {stage}"), ms)));
        cells.push(("device memory, MiB".into(), format!("{mebibytes:.1}")));
        cells.push(("most levels off the CPU".into(), self.max_diff.to_string()));
        cells
    }
}

/// A column for each back end, with a dash where a row does not apply to it.
fn table(figures: &[Figures]) -> String {
    let columns: Vec<_> = figures.iter().map(Figures::to_column).collect();
    // A label that is new goes just before the one that follows it in its own column.
    let mut labels = Vec::new();
    for column in &columns {
        let mut next = labels.len();
        for (label, _) in column.iter().rev() {
            match labels.iter().position(|&known| known == label) {
                Some(place) => next = place,
                None => labels.insert(next, label),
            }
        }
    }
    let adapters =
        figures.iter().map(|it| format!("{:<8}{}\n", it.adapter.backend, it.adapter.name));
    let rows = labels.into_iter().map(|label| {
        let cells = columns.iter().map(|column| {
            let cell = column.iter().find(|(row, _)| row == label);
            format!("{:>11}", cell.map_or("-", |(_, text)| text))
        });
        format!("{label:<30}{}\n", cells.collect::<String>())
    });
    adapters.chain(["\n".into()]).chain(rows).collect()
}
