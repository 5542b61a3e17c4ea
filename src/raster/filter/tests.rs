use kurbo::Vec2;
use peniko::color::palette::css;

use super::gpu::{Filters, Job};
use super::*;
use crate::device::test_gpus;
use crate::raster::encode::UNBOUNDED;
use crate::raster::mix::to_texel;
use crate::raster::target::Pixels;
use crate::scene::filter::{Effect, Input, Transfer};
use crate::{Buffer, Device, RenderOptions, Renderer, Scene, Target, TargetFormat};

const REGION: Rect = Rect::new(1.0, 2.0, 140.0, 95.0);
/// Division and fused multiply-adds can tip each of a dozen steps over a rounding step.
const CHAIN_LEVELS: u16 = 12;

fn shadow(deviation: f64) -> Filter {
    let mut filter = Filter::new(REGION);
    let deviation = Vec2::new(deviation, deviation);
    filter.add_drop_shadow(Input::SOURCE, Vec2::new(3.0, -5.0), deviation, css::TEAL);
    filter
}

fn recoloured(table: [f32; 3]) -> Filter {
    let mut filter = Filter::new(REGION);
    let channels = std::array::from_fn(|_| Transfer::Table(table.into()));
    let input = filter.add(Effect::Transfer { input: Input::SOURCE, channels });
    filter.add(Effect::Offset { input, by: Vec2::new(-7.0, 2.0) });
    filter
}

fn atlas(device: &Device) -> Target {
    let mut scene = Scene::new();
    scene.fill(&Rect::new(10.0, 0.0, 90.0, 60.0), css::GOLD);
    scene.fill(&Rect::new(50.0, 30.0, 170.0, 100.0), css::NAVY).opacity(0.5);
    let mut atlas = Target::with_format(device, 180, 120, TargetFormat::Rgba32Float).unwrap();
    Renderer::new(device).render(&scene, &mut atlas, &RenderOptions::new()).unwrap();
    atlas
}

#[test]
fn a_shadow_takes_nine_steps_and_unread_effects_take_none() {
    let steps =
        |filter: &Filter| Program::new(filter, [170, 120], Affine::IDENTITY, UNBOUNDED).steps.len();
    let mut filter = shadow(4.0);
    assert_eq!(steps(&filter), 9);
    filter.add(Effect::Offset { input: Input::SOURCE, by: Vec2::ZERO });
    assert_eq!(steps(&filter), 1);
}

#[test]
fn a_shadow_in_a_large_region_keeps_only_the_texels_near_its_ink() {
    let ink = Rect::new(60.0, 40.0, 70.0, 50.0);
    let program = Program::new(&shadow(2.0), [170, 120], Affine::IDENTITY, ink);
    assert_eq!((program.origin, program.size), ([52, 27], [29, 31]));
}

#[test]
fn filters_in_one_batch_give_what_each_gives_alone() {
    let program = |filter: Filter, size| Program::new(&filter, size, Affine::IDENTITY, UNBOUNDED);
    let programs = [
        Program::plain([3, 2]),
        program(shadow(3.0), [150, 100]),
        program(recoloured([0.0, 0.9, 1.0]), [33, 47]),
        program(shadow(40.0), [131, 70]),
        program(shadow(1.0), [1, 90]),
        program(shadow(36.0), [70, 99]),
        program(recoloured([0.2, 0.3, 0.8]), [64, 16]),
    ];
    let (mut jobs, mut words) = (Vec::new(), 1);
    for (index, program) in (0..).zip(&programs) {
        jobs.push(Job { program, origin: [11 + 3 * index, 2 * index], first_word: words });
        words += 2 * program.texels() as u32 + 1;
    }
    let (source, mut expected) =
        (atlas(&Device::cpu()).read().unwrap(), vec![0_u32; words as usize]);
    let source: Vec<_> = bytemuck::pod_collect_to_vec(&source).into_iter().map(to_texel).collect();
    for &Job { program, origin, first_word } in &jobs {
        let result = cpu::run(program, (&source, 180, origin), &cpu::Planes::default()).unwrap();
        expected[first_word as usize..][..result.len()].copy_from_slice(&result);
    }

    for device in test_gpus() {
        let (atlas, mut filters) = (atlas(&device), Filters::default());
        let Pixels::Gpu(source) = &atlas.pixels else { unreachable!() };
        let [alone, together] = [1, jobs.len()].map(|at_once| {
            let texels = Buffer::<u32>::zeroed(&device, words as usize).unwrap();
            let (gpu, memory) = texels.on_gpu().unwrap();
            let mut recorder = gpu.record();
            for jobs in jobs.chunks(at_once) {
                filters.record(&mut recorder, jobs, source, memory).unwrap();
            }
            recorder.flush().unwrap();
            texels.read().unwrap()
        });
        assert!(alone == together, "{device:?}");
        let [found, expected] = [&together, &expected].map(|it| bytemuck::cast_slice::<_, u16>(it));
        let worst = found.iter().zip(expected).map(|(a, &b)| a.abs_diff(b)).max().unwrap();
        assert!(worst <= CHAIN_LEVELS, "{device:?}: {worst} levels");
    }
}
