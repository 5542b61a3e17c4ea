//! A picture of a mesh: its faces shaded and outlined, painted from back to front.

use std::collections::BTreeMap;

use windrule::bitmap::{Channels, FileFormat, Image};
use windrule::kurbo::{BezPath, Join, Point, Rect, Stroke};
use windrule::mesh::MeshData;
use windrule::peniko::{Color, Fill};
use windrule::{Device, RenderOptions, Renderer, Scene, Target};

const SIDE: u32 = 1024;
const MARGIN: f64 = 48.0;
/// The camera looks from the front right and above, with y up. In radians.
const YAW: f64 = 0.6;
const PITCH: f64 = 0.4;
/// A unit vector to the light, in the camera's frame.
const LIGHT: [f64; 3] = [-0.36, 0.48, 0.8];
const SURFACE: [f64; 3] = [0.66, 0.78, 0.94];
/// How much darker than its face an edge is at most.
const EDGE_CONTRAST: f64 = 0.7;
/// Edges fade out as faces shrink from the second of these sizes, in pixels, to the first.
const EDGE_FADE: [f64; 2] = [2.0, 14.0];

struct Face {
    index: usize,
    bounds: Rect,
    /// The mean of its corners' distances towards the camera.
    nearness: f64,
}

/// The bytes of a PNG file.
pub fn draw(device: &Device, mesh: &MeshData) -> anyhow::Result<Vec<u8>> {
    mesh.validate()?;
    let mut target = Target::new(device, SIDE, SIDE)?;
    let options = RenderOptions::new().with_background(Color::WHITE);
    Renderer::new(device).render(&scene(mesh), &mut target, &options)?;
    Ok(Image::new(SIDE, SIDE, Channels::Rgba, &target.read()?)?.encode(FileFormat::Png)?)
}

fn scene(mesh: &MeshData) -> Scene {
    let points = project(mesh);
    let corner = |edge: usize| points[mesh.edge_points[edge] as usize];
    let faces = (0..mesh.face_count()).map(|index| {
        let corners = || mesh.loops(index).flatten().map(corner);
        let nearness = corners().map(|(_, z)| z).sum::<f64>() / corners().count() as f64;
        Face { index, bounds: bounds(corners().map(|(at, _)| at)), nearness }
    });

    let (mut scene, mut path) = (Scene::new(), BezPath::new());
    let pen = Stroke::new(1.0).with_join(Join::Bevel);
    for face in back_to_front(faces) {
        let normal = to_camera(mesh.normal(face.index));
        let facing: f64 = normal.iter().zip(LIGHT).map(|(a, b)| a * b).sum();
        // Whichever side shows is lit, since files disagree on winding.
        let light = 0.4 + 0.6 * (facing * normal[2].signum()).max(0.0);
        if let Some(pixel) = face.pixel() {
            scene.fill(&pixel, shade(light));
            continue;
        }
        path.truncate(0);
        for edges in mesh.loops(face.index) {
            let mut corners = edges.map(|edge| corner(edge).0);
            path.move_to(corners.next().unwrap_or_default());
            corners.for_each(|at| path.line_to(at));
            path.close_path();
        }
        let [hidden, full] = EDGE_FADE;
        let strength = ((face.bounds.size().max_side() - hidden) / (full - hidden)).clamp(0.0, 1.0);
        scene.fill(&path, shade(light)).fill_rule(Fill::EvenOdd);
        // The outline is opaque even when faded, to cover the seam between two smoothed faces.
        scene.stroke(&path, &pen, shade(light * (1.0 - EDGE_CONTRAST * strength)));
    }
    // A point cloud has nothing else to show.
    if mesh.face_count() == 0 {
        let dot = |(index, &(at, nearness))| Face { index, bounds: bounds([at]), nearness };
        for pixel in back_to_front(points.iter().enumerate().map(dot)).iter().flat_map(Face::pixel)
        {
            scene.fill(&pixel.inflate(0.5, 0.5), shade(0.4));
        }
    }
    scene
}

impl Face {
    /// The pixel that stands for the face, if it is smaller than one.
    fn pixel(&self) -> Option<Rect> {
        let pixel = Rect::from_origin_size(self.bounds.center().floor(), (1.0, 1.0));
        (self.bounds.size().max_side() < 1.0).then_some(pixel)
    }
}

/// Of the faces that are smaller than a pixel, this keeps the nearest in each.
fn back_to_front(faces: impl Iterator<Item = Face>) -> Vec<Face> {
    let (mut kept, mut specks) = (Vec::new(), BTreeMap::<_, Face>::new());
    for face in faces {
        match face.pixel().map(|pixel| (pixel.y0 as i32, pixel.x0 as i32)) {
            None => kept.push(face),
            Some(at) if specks.get(&at).is_some_and(|other| other.nearness >= face.nearness) => {}
            Some(at) => _ = specks.insert(at, face),
        }
    }
    kept.extend(specks.into_values());
    kept.sort_by(|a, b| a.nearness.total_cmp(&b.nearness));
    kept
}

/// Each point's place in the picture and its distance towards the camera.
fn project(mesh: &MeshData) -> Vec<(Point, f64)> {
    let turned = mesh.points.iter().map(|&[x, y, z, _]| to_camera([x, y, z]));
    let points: Vec<_> = turned.map(|[x, y, z]| (Point::new(x, -y), z)).collect();
    let shown = match mesh.face_count() {
        0 => bounds(points.iter().map(|&(at, _)| at)),
        _ => bounds(mesh.edge_points.iter().map(|&point| points[point as usize].0)),
    };
    let side = f64::from(SIDE);
    let scale = (side - 2.0 * MARGIN) / shown.size().max_side().max(1e-100);
    let middle = Point::new(side / 2.0, side / 2.0);
    points.into_iter().map(|(at, z)| (middle + (at - shown.center()) * scale, z)).collect()
}

fn to_camera(vector: [f32; 3]) -> [f64; 3] {
    let [x, y, z] = vector.map(f64::from);
    let turn = |a: f64, b: f64, angle: f64| {
        (a * angle.cos() - b * angle.sin(), a * angle.sin() + b * angle.cos())
    };
    let (x, z) = turn(x, z, YAW);
    let (y, z) = turn(y, z, PITCH);
    [x, y, z]
}

fn bounds(points: impl IntoIterator<Item = Point>) -> Rect {
    let dots = points.into_iter().map(|at| Rect::from_points(at, at));
    dots.reduce(|a, b| a.union(b)).unwrap_or_default()
}

fn shade(light: f64) -> Color {
    let [red, green, blue] = SURFACE.map(|channel| (channel * light) as f32);
    Color::new([red, green, blue, 1.0])
}
