//! Timing the same cases on every available back end, and showing them side by side.
//!
//! An argument keeps only the cases whose names contain it, and `--on=wgpu,cuda` only those back ends.

use std::time::{Duration, Instant};

use windrule::{Backend, Device, Error, Result};

/// One back end's turn.
pub struct Bench {
    pub device: Device,
    /// False under `cargo test --benches`, which only shows that each case runs.
    pub is_full: bool,
    filter: String,
    /// `None` where the back end does not support the case.
    medians: Vec<(String, Option<Duration>)>,
}

/// Runs `cases` on each back end, and prints a row of milliseconds for each case.
pub fn compare(cases: impl Fn(&mut Bench) -> Result<()>) -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let filter = arguments.iter().find(|word| !word.starts_with('-')).cloned().unwrap_or_default();
    let is_full = arguments.iter().any(|word| word == "--bench");
    let listed = arguments.iter().find_map(|word| word.strip_prefix("--on="));
    let is_listed = |name| listed.is_none_or(|list| list.split(',').any(|it| it == name));

    let mut columns = Vec::new();
    for &backend in Backend::ALL.iter().filter(|backend| is_listed(backend.name())) {
        match Device::open(backend) {
            Ok(device) => {
                println!("{backend}: {} ({})", device.info().name, device.info().driver);
                let mut bench = Bench { device, is_full, filter: filter.clone(), medians: vec![] };
                cases(&mut bench)?;
                columns.push((backend, bench.medians));
            }
            Err(error) => println!("SKIPPED: {error}"),
        }
    }

    let heads: String = columns.iter().map(|(backend, _)| format!("{backend:>10}")).collect();
    println!("\n{:<52}{heads}", "milliseconds");
    for (row, (name, _)) in columns.iter().take(1).flat_map(|(_, medians)| medians).enumerate() {
        let cell = |(_, medians): &(_, Vec<(_, Option<Duration>)>)| match medians[row].1 {
            Some(median) => format!("{:>10.3}", median.as_secs_f64() * 1e3),
            None => format!("{:>10}", "-"),
        };
        println!("{name:<52}{}", columns.iter().map(cell).collect::<String>());
    }
    Ok(())
}

impl Bench {
    pub fn wants(&self, name: &str) -> bool {
        name.contains(&self.filter)
    }

    /// Measures `work` from its call until the device is idle again.
    #[allow(dead_code, reason = "not every benchmark uses it")]
    pub fn time<T>(&mut self, name: &str, mut work: impl FnMut() -> Result<T>) -> Result<()> {
        let device = self.device.clone();
        self.measure(name, || {
            device.synchronize()?;
            let start = Instant::now();
            work()?;
            device.synchronize().map(|()| start.elapsed())
        })
    }

    /// Notes the median of the times that `run` gives: of 25 runs, or as few as 3 if they are slow.
    pub fn measure(&mut self, name: &str, mut run: impl FnMut() -> Result<Duration>) -> Result<()> {
        // The first run compiles. A GPU that was idle then takes a while to speed up.
        let first = run();
        if let Err(Error::Unsupported { .. }) = first {
            self.medians.push((name.into(), None));
            return Ok(());
        }
        first?;
        let (start, warm_up) = (Instant::now(), Duration::from_millis(200));
        while self.is_full && start.elapsed() < warm_up {
            run()?;
        }
        let (start, mut times) = (Instant::now(), Vec::new());
        while times.len() < 3 || self.is_full && times.len() < 25 && start.elapsed() < warm_up {
            times.push(run()?);
        }
        times.sort();
        self.medians.push((name.into(), Some(times[times.len() / 2])));
        Ok(())
    }
}
