//! Each plain call beside its worker form, and the process's memory under many uploads.
//!
//! Each figure is the wall time from the call until the device is idle again. A plain call's
//! result is dropped within that time. Memory is read from Linux's `/proc`.

mod support;

use std::time::Instant;

use windrule::bitmap::{Bitmap, Channels, Depth, Format, Processor, ResizeOptions};
use windrule::mesh::{Grid, Mesh, Workspace};
use windrule::scan::{self, Scanner};
use windrule::{Buffer, Result};

use self::support::Bench;

fn main() -> Result<()> {
    support::compare(|bench| {
        let cases: [(_, fn(&mut Bench) -> _); _] = [
            ("uploads", Bench::uploads),
            ("scan", Bench::scan),
            ("mesh", Bench::mesh),
            ("resize", Bench::resize),
        ];
        for (name, case) in cases {
            if bench.wants(name) {
                case(bench)?;
                bench.device.trim()?;
            }
        }
        Ok(())
    })
}

impl Bench {
    fn scan(&mut self) -> Result<()> {
        let bits = if self.is_full { 28 } else { 14 };
        let input = Buffer::zeroed(&self.device, 1 << bits)?;
        input.fill(1_u32)?;
        let (output, mut scanner) =
            (Buffer::zeroed(&self.device, 1 << bits)?, Scanner::new(&self.device));
        self.time(&format!("scan of 2^{bits}: worker"), || scanner.inclusive(&input, &output))?;
        self.time(&format!("scan of 2^{bits}: plain"), || scan::inclusive(&input))
    }

    fn mesh(&mut self) -> Result<()> {
        let side = if self.is_full { 2048 } else { 16 };
        let mesh = Mesh::grid(&self.device, &Grid::new(side, side))?;
        let mut workspace = Workspace::new(&self.device);
        let name = |case| format!("mesh of {side}x{side}, {case}");
        self.time(&name("adjacency: worker"), || workspace.adjacency(&mesh))?;
        self.time(&name("adjacency: plain"), || mesh.adjacency())?;
        self.time(&name("Catmull-Clark: worker"), || workspace.catmull_clark(&mesh, 1))?;
        self.time(&name("Catmull-Clark: plain"), || mesh.catmull_clark(1))
    }

    fn resize(&mut self) -> Result<()> {
        let (side, options) = (if self.is_full { 8192 } else { 64 }, ResizeOptions::new());
        let format = Format::new(Channels::Rgba, Depth::U8);
        let mut source = Bitmap::new(&self.device, side, side, format)?;
        source.write(&vec![200; 4 * (side * side) as usize])?;
        let mut target = Bitmap::new(&self.device, side / 2, side / 2, format)?;
        let mut processor = Processor::new(&self.device);
        let name = |form| format!("resize of RGBA8 {side}x{side} to half: {form}");
        self.time(&name("worker"), || processor.resize(&source, &mut target, &options))?;
        self.time(&name("plain"), || source.resized(side / 2, side / 2, &options))
    }

    fn uploads(&mut self) -> Result<()> {
        let (device, count) = (self.device.clone(), if self.is_full { 4000 } else { 40 });
        let values = vec![1_u32; 100_050];
        let buffer = Buffer::from_slice(&device, &values[..100_000])?;
        let watch = |name: &str, work: &dyn Fn(usize) -> Result<()>| {
            let (before, start, mut most) = (resident_mib(), Instant::now(), None);
            for turn in 0..count {
                work(turn)?;
                most = most.max((turn % 20 == 19).then(resident_mib).flatten());
            }
            device.synchronize()?;
            let memory = before.zip(most).map(|(before, most)| format!("{before} to {most} MiB"));
            let memory = memory.unwrap_or_else(|| "memory unknown".into());
            println!("  {count} {name}: {memory}, {:.1?}", start.elapsed());
            Ok::<_, windrule::Error>(())
        };
        watch("writes of 400 kB", &|_| buffer.write(0, &values[..100_000]))?;
        watch("writes of 400 bytes", &|_| buffer.write(0, &values[..100]))?;
        watch("buffers of about 400 kB, made and dropped", &|turn| {
            Buffer::from_slice(&device, &values[turn % 100..]).map(drop)
        })
    }
}

fn resident_mib() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?;
    Some(kibibytes.trim().strip_suffix(" kB")?.parse::<u64>().ok()? >> 10)
}
