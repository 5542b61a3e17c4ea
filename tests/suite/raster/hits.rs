//! Bounds and hit testing, against what is drawn.

use windrule::filter::{Filter, Input};
use windrule::kurbo::{Affine, Cap, Circle, Join, Line, Rect, Stroke, Vec2};
use windrule::peniko::{Color, Fill};
use windrule::text::{Fonts, TextStyle};
use windrule::{HitOptions, MaskKind, RenderOptions, Scene};

use super::{centre, svg_path};
use crate::support::*;

/// Each draw has its id as its red.
fn sampler() -> Scene {
    let red = |id: u8| Color::from_rgb8(id, 0, 0);
    let (star, zigzag) =
        (svg_path("M30 2L48 58L2 22H58L12 58Z"), svg_path("M8 70L20 20L32 70C50 90 70 40 50 30"));
    let mut inner = Scene::new();
    inner.fill(&star, red(10)).fill_rule(Fill::EvenOdd).id(10);
    let mitred =
        Stroke::new(7.0).with_join(Join::Miter).with_miter_limit(2.0).with_caps(Cap::Square);
    inner
        .stroke(&zigzag, &mitred, red(40))
        .clip_miters(true)
        .transform(Affine::skew(0.3, 0.0))
        .id(40);
    inner.push_clip(&Circle::new((60.0, 20.0), 18.0));
    inner.push_clip(&Circle::new((60.0, 20.0), 6.0)).invert(true);
    inner.fill(&Rect::new(50.0, 0.0, 70.0, 30.0), red(70)).invert(true).id(70);
    (0..2).for_each(|_| inner.pop_layer());
    let dashed = Stroke::new(5.0).with_dashes(2.0, [9.0, 10.0]);
    inner.stroke(&Circle::new((40.0, 40.0), 33.0), &dashed, red(100)).id(100);
    inner.stroke(&Line::new((0.0, 0.0), (80.0, 60.0)), &dashed, red(130)).non_scaling(true).id(130);
    let text = Fonts::new().shape("Bo", &TextStyle::new(40.0)).unwrap();
    inner.fill_text(&text, (20.0, 80.0), red(160)).id(160);
    let mut scene = Scene::new();
    scene.append(&inner, Affine::rotate(0.1).then_translate((20.0, 4.0).into()));
    scene
}

#[test]
fn the_topmost_hit_is_the_draw_that_a_pixel_shows() {
    let (scene, view) = (sampler(), Affine::scale(1.3));
    let picture =
        try_draw(cpu(), &scene, (150, 130), RenderOptions::new().with_view(view)).unwrap();
    let mut found = std::collections::BTreeSet::new();
    for (x, y) in picture.positions().filter(|(x, y)| (x + 2 * y) % 7 == 0 && *x > 0 && *y > 0) {
        // Edges blend.
        let pixel @ [red, _, _, alpha] = picture.at(x, y);
        let is_flat = [(x - 1, y), (x, y - 1)].iter().all(|&(x, y)| picture.at(x, y) == pixel);
        if is_flat && (alpha == 0 || alpha == 255 && red % 30 == 10) {
            let hits = scene.hits(centre(x, y), &HitOptions::new().with_view(view));
            assert_eq!(
                hits.first().and_then(|hit| hit.id()).unwrap_or(0),
                u64::from(red),
                "at {x}, {y}"
            );
            found.insert(red);
        }
    }
    assert_eq!(Vec::from_iter(found), [0, 10, 40, 70, 100, 130, 160]);
}

#[test]
fn hits_come_from_the_top_with_their_numbers_ids_and_transforms() {
    let (square, place) = (Rect::new(0.0, 0.0, 1e-6, 1e-6), Affine::scale(1e7));
    let (mut symbol, mut open, mut scene) = (Scene::new(), Scene::new(), Scene::new());
    symbol.fill(&square, Color::TRANSPARENT).id(1);
    symbol.stroke(&square, &Stroke::new(2e-7), Color::BLACK);
    // A scene that leaves a layer open is copied and not shared.
    open.push_group(0.5);
    open.append_with_id(&symbol, Affine::IDENTITY, 2);
    scene.append_with_id(&symbol, place, 3);
    scene.append_with_id(&open, place, 4);
    scene.begin_mask(MaskKind::Alpha);
    scene.append(&symbol, place);
    scene.pop_layer();

    let hits = scene.hits((0.5, 5.0), &HitOptions::new());
    let found: Vec<_> = hits.iter().map(|hit| (hit.index, hit.ids.clone())).collect();
    assert_eq!(found, [(4, vec![4, 2]), (3, vec![4, 2, 1]), (1, vec![3]), (0, vec![3, 1])]);
    assert_eq!((hits[0].transform, hits[0].id()), (place, Some(2)));
    assert_eq!(scene.hit_test((0.5, 5.0)).as_ref(), hits.first());
    let near =
        |tolerance| scene.hits((-3.0, 5.0), &HitOptions::new().with_tolerance(tolerance)).len();
    assert_eq!([1.9, 2.1, 3.1].map(near), [0, 2, 4]);
}

#[test]
fn a_shadow_is_hit_within_its_sharp_outline_and_a_bad_call_nowhere() {
    let mut scene = Scene::new();
    scene.fill_blurred_rect(Rect::new(0.0, 0.0, 20.0, 20.0), 8.0, 5.0, Color::BLACK);
    scene.fill(&svg_path("M-9 -9H30V30Z"), Color::BLACK).transform(Affine::scale(f64::NAN));
    scene.stroke(&svg_path("M-9 9H30"), &Stroke::new(-5.0), Color::BLACK);
    scene.pop_layer();
    let index = |point: (f64, f64)| scene.hit_test(point).map(|hit| hit.index);
    assert_eq!(
        [(9.0, 9.0), (1.0, 1.0), (-2.0, 9.0), (f64::NAN, 0.0)].map(index),
        [Some(0), None, None, None]
    );
    assert_eq!(scene.bounds(), Some(Rect::new(-15.0, -15.0, 35.0, 35.0)));
}

#[test]
fn bounds_fit_what_is_drawn() {
    let scene = sampler();
    let picture = draw(cpu(), &scene, (120, 100));
    let inked = picture.positions().filter(|&(x, y)| picture.alpha(x, y) > 0);
    let inked = inked
        .map(|(x, y)| Rect::from_center_size(centre(x, y), (1.0, 1.0)))
        .reduce(|a, b| a.union(b))
        .unwrap();
    let bounds = scene.bounds().unwrap();
    assert!(
        bounds.expand().contains_rect(inked) && inked.inflate(6.0, 6.0).contains_rect(bounds),
        "{bounds:?} {inked:?}"
    );

    let mut scene = Scene::new();
    assert_eq!(scene.bounds(), None);
    scene.fill(&svg_path("M0 0Q10 20 20 0"), Color::BLACK).id(1);
    scene
        .stroke(
            &Rect::new(0.0, 0.0, 8.0, 4.0),
            &Stroke::new(2.0).with_join(Join::Miter),
            Color::BLACK,
        )
        .id(2);
    let mut shadow = Filter::new(Rect::new(-5.0, -6.0, 7.0, 8.0));
    shadow.add_drop_shadow(Input::SOURCE, Vec2::ZERO, Vec2::splat(1.0), Color::BLACK);
    scene.push_filter(&shadow, Affine::IDENTITY);
    scene.fill(&Rect::new(0.0, 0.0, 1.0, 1.0), Color::BLACK).id(3);
    scene.pop_layer();
    let rounded = |bounds: Option<Rect>| {
        bounds.map(|it| it.scale_from_origin(1024.0).round().scale_from_origin(1.0 / 1024.0))
    };
    let expected = [
        Some((0.0, 0.0, 20.0, 10.0)),
        Some((-1.0, -1.0, 9.0, 5.0)),
        Some((-5.0, -6.0, 7.0, 8.0)),
        None,
    ];
    let expected = expected.map(|sides| sides.map(|(x0, y0, x1, y1)| Rect { x0, y0, x1, y1 }));
    assert_eq!([1, 2, 3, 4].map(|id| rounded(scene.bounds_of(id))), expected);
    assert_eq!(rounded(scene.bounds()), Some(Rect::new(-5.0, -6.0, 20.0, 10.0)));
    scene.fill(&Rect::ZERO, Color::BLACK).invert(true);
    assert_eq!(scene.bounds().unwrap().x1, f64::INFINITY);
}
