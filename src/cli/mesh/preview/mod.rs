//! A picture of a mesh: its faces shaded and outlined, painted from back to front.

mod piece;

use std::collections::BTreeMap;

use windrule::bitmap::{Channels, FileFormat, Image};
use windrule::kurbo::{Cap, Point, Rect, Stroke};
use windrule::mesh::MeshData;
use windrule::peniko::{Color, Fill};
use windrule::{Device, RenderOptions, Renderer, Scene, Target};

use self::piece::{Corner, Piece, bounds};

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

/// Large faces are cut into squares of this many pixels, since whole ones may have no right order.
const FINEST_SQUARE: f64 = 8.0;
/// The squares grow until the cuts add no more pieces than this.
const MAX_EXTRA_PIECES: f64 = 400_000.0;

/// Something to paint.
struct Layer {
    piece: Piece,
    nearness: f64,
    light: f64,
    /// The longer side of the whole face's bounds.
    face_size: f64,
}

/// The bytes of a PNG file.
pub fn draw(device: &Device, mesh: &MeshData) -> anyhow::Result<Vec<u8>> {
    mesh.validate()?;
    let mut target = Target::new(device, SIDE, SIDE)?;
    let options = RenderOptions::new().with_background(Color::WHITE);
    Renderer::new(device).render(&scene(mesh), &mut target, &options)?;
    Ok(Image::from_samples(SIDE, SIDE, Channels::Rgba, &target.read()?)?.encode(FileFormat::Png)?)
}

fn scene(mesh: &MeshData) -> Scene {
    let (mut scene, pen) = (Scene::new(), Stroke::new(1.0).with_caps(Cap::Butt));
    for Layer { piece, light, face_size, .. } in back_to_front(mesh) {
        if face_size < 1.0 {
            let pixel = Rect::from_origin_size(piece.bounds().center().floor(), (1.0, 1.0));
            scene.fill(&pixel, shade(light));
            continue;
        }
        let ([area, edges], [hidden, full]) = (piece.paths(), EDGE_FADE);
        let strength = ((face_size - hidden) / (full - hidden)).clamp(0.0, 1.0);
        scene.fill(&area, shade(light)).fill_rule(Fill::EvenOdd);
        // Edges are opaque even when faded, to cover the seam between two antialiased faces.
        scene.stroke(&edges, &pen, shade(light * (1.0 - EDGE_CONTRAST * strength)));
    }
    scene
}

/// Of the faces that are smaller than a pixel, this keeps the nearest in each.
fn back_to_front(mesh: &MeshData) -> Vec<Layer> {
    let corners = project(mesh);
    let corner = |edge: usize| corners[mesh.edge_points[edge] as usize];
    let loops = |face| mesh.loops(face).map(|edges| edges.map(corner).collect()).collect();
    let faces = (0..mesh.face_count()).map(|face| (Piece(loops(face)), light(mesh, face)));
    // A point cloud has nothing else to show.
    let dots = corners.iter().filter(|_| mesh.face_count() == 0);
    let dots = dots.map(|&dot| (Piece(vec![vec![dot]]), 0.2));
    let square = square_for(mesh, corner);

    let (mut layers, mut specks) = (Vec::new(), BTreeMap::<_, Layer>::new());
    for (face, light) in faces.chain(dots) {
        let (bounds, face_size) = (face.bounds(), face.bounds().size().max_side());
        let layer = |piece: Piece| Layer { nearness: piece.nearness(), piece, light, face_size };
        if face_size > 2.0 * square {
            face.dice(square, &mut |piece| layers.push(layer(piece)));
        } else if face_size >= 1.0 {
            layers.push(layer(face));
        } else {
            let (pixel, speck) =
                ((bounds.center().y as i32, bounds.center().x as i32), layer(face));
            if specks.get(&pixel).is_none_or(|other| other.nearness < speck.nearness) {
                specks.insert(pixel, speck);
            }
        }
    }
    layers.extend(specks.into_values());
    layers.sort_by(|a, b| a.nearness.total_cmp(&b.nearness));
    layers
}

/// The side of the finest squares that the faces can afford to be cut into.
fn square_for(mesh: &MeshData, corner: impl Fn(usize) -> Corner) -> f64 {
    let size = |face| bounds(mesh.loops(face).flatten().map(|edge| corner(edge).at)).size();
    let sizes: Vec<_> = (0..mesh.face_count()).map(size).collect();
    let extra_pieces = |square: f64| {
        let large = sizes.iter().filter(|size| size.max_side() > 2.0 * square);
        large.map(|size| (size.width / square + 1.0) * (size.height / square + 1.0)).sum::<f64>()
    };
    let mut square = FINEST_SQUARE;
    while extra_pieces(square) > MAX_EXTRA_PIECES {
        square *= 2.0;
    }
    square
}

/// Whichever side of a face shows is lit, since files disagree on winding.
fn light(mesh: &MeshData, face: usize) -> f64 {
    let normal = to_camera(mesh.normal(face));
    let facing: f64 = normal.iter().zip(LIGHT).map(|(a, b)| a * b).sum();
    0.4 + 0.6 * (facing * normal[2].signum()).max(0.0)
}

/// Where each point is in the picture.
fn project(mesh: &MeshData) -> Vec<Corner> {
    let turned = mesh.points.iter().map(|&[x, y, z, _]| to_camera([x, y, z]));
    let points: Vec<_> = turned.map(|[x, y, z]| (Point::new(x, -y), z)).collect();
    let shown = match mesh.face_count() {
        0 => bounds(points.iter().map(|&(at, _)| at)),
        _ => bounds(mesh.edge_points.iter().map(|&point| points[point as usize].0)),
    };
    let side = f64::from(SIDE);
    let scale = (side - 2.0 * MARGIN) / shown.size().max_side().max(1e-100);
    let middle = Point::new(side / 2.0, side / 2.0);
    let place = |at: Point| middle + (at - shown.center()) * scale;
    points
        .into_iter()
        .map(|(at, nearness)| Corner { at: place(at), nearness, is_edge: true })
        .collect()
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

fn shade(light: f64) -> Color {
    let [red, green, blue] = SURFACE.map(|channel| (channel * light) as f32);
    Color::new([red, green, blue, 1.0])
}
