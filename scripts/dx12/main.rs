//! What `scripts/check-dx12` runs under Wine: the self-check, and then each drawing that is named.

use std::error::Error;

use windrule::svg::Drawing;
use windrule::{Backend, Device, RenderOptions, Renderer, Target, self_check};

/// A curve may be flattened into other lines, which moves its edge by a part of a pixel.
const CURVE_LEVELS: u8 = 32;
const VALUES_FOR_EACH_MOVED: usize = 100;

fn draw(device: &Device, drawing: &Drawing) -> windrule::Result<Vec<u8>> {
    let fit = drawing.fit(Some(512), None)?;
    let mut target = Target::new(device, fit.width, fit.height)?;
    let options = RenderOptions::new().with_view(fit.view);
    Renderer::new(device).render(drawing.scene(), &mut target, &options)?;
    target.read()
}

fn main() -> Result<(), Box<dyn Error>> {
    let device = Device::open(Backend::Wgpu)?;
    let report = self_check::run(&device);
    println!("{report}");
    let mut passed = report.passed() && device.info().driver.starts_with("Dx12");
    for path in std::env::args().skip(1) {
        let drawing = Drawing::parse(&std::fs::read(&path)?)?;
        let (found, expected) = (draw(&device, &drawing)?, draw(&Device::cpu(), &drawing)?);
        let differences = || found.iter().zip(&expected).map(|(a, b)| a.abs_diff(*b));
        let (most, moved) = (differences().max(), differences().filter(|&it| it > 1).count());
        let most = most.ok_or("the picture is empty")?;
        println!("{path}: within {most} levels; {moved} of {} are over 1 off", found.len());
        passed &= most <= CURVE_LEVELS && moved <= found.len() / VALUES_FOR_EACH_MOVED;
    }
    if passed { Ok(()) } else { Err("DX12 and the CPU disagree".into()) }
}
