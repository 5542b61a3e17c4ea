//! Quick pictures of data, as scenes.

mod piece;

use std::collections::BTreeMap;

use kurbo::{Cap, Point, Rect, Size, Stroke};
use peniko::{Color, Fill};

use self::piece::{Corner, Piece, bounds};
use crate::mesh::MeshData;
use crate::{Result, Scene};

/// As a share of the frame's shorter side.
const MARGIN: f64 = 3.0 / 64.0;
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

/// A piece of a face, ready to sort and paint.
struct Shaded {
    piece: Piece,
    camera_z: f64,
    light: f64,
    /// The longer side of the whole face's bounds.
    face_size: f64,
}

/// A mesh that fills a frame of `size` pixels, seen from the front right and above with y up.
///
/// Faces are shaded, outlined and painted from back to front, over no background. A mesh with no
/// faces shows its points.
pub fn mesh(mesh: &MeshData, [width, height]: [u32; 2]) -> Result<Scene> {
    mesh.validate()?;
    let frame = Size::new(width.into(), height.into());
    let (mut scene, pen) = (Scene::new(), Stroke::new(1.0).with_caps(Cap::Butt));
    for Shaded { piece, light, face_size, .. } in back_to_front(mesh, frame) {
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
    Ok(scene)
}

/// Of the faces that are smaller than a pixel, this keeps the nearest in each.
fn back_to_front(mesh: &MeshData, frame: Size) -> Vec<Shaded> {
    let corners = project(mesh, frame);
    let corner = |edge: usize| corners[mesh.edge_points[edge] as usize];
    let loops = |face| mesh.loops(face).map(|edges| edges.map(corner).collect()).collect();
    let faces = (0..mesh.face_count()).map(|face| (Piece(loops(face)), light(mesh, face)));
    // A point cloud has nothing else to show.
    let dots = corners.iter().filter(|_| mesh.face_count() == 0);
    let dots = dots.map(|&dot| (Piece(vec![vec![dot]]), 0.2));
    let square = square_for(mesh, corner);

    let (mut pieces, mut subpixel) = (Vec::new(), BTreeMap::<_, Shaded>::new());
    for (face, light) in faces.chain(dots) {
        let (bounds, face_size) = (face.bounds(), face.bounds().size().max_side());
        let shaded = |piece: Piece| Shaded { camera_z: piece.camera_z(), piece, light, face_size };
        if face_size > 2.0 * square {
            face.dice(square, &mut |piece| pieces.push(shaded(piece)));
        } else if face_size >= 1.0 {
            pieces.push(shaded(face));
        } else {
            let (pixel, small) =
                ((bounds.center().y as i32, bounds.center().x as i32), shaded(face));
            if subpixel.get(&pixel).is_none_or(|other| other.camera_z < small.camera_z) {
                subpixel.insert(pixel, small);
            }
        }
    }
    pieces.extend(subpixel.into_values());
    pieces.sort_by(|a, b| a.camera_z.total_cmp(&b.camera_z));
    pieces
}

/// The side of the finest squares that keep within [`MAX_EXTRA_PIECES`].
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
fn project(mesh: &MeshData, frame: Size) -> Vec<Corner> {
    let turned = mesh.points.iter().map(|&[x, y, z, _]| to_camera([x, y, z]));
    let points: Vec<_> = turned.map(|[x, y, z]| (Point::new(x, -y), z)).collect();
    let shown = match mesh.face_count() {
        0 => bounds(points.iter().map(|&(at, _)| at)),
        _ => bounds(mesh.edge_points.iter().map(|&point| points[point as usize].0)),
    };
    let margins = 2.0 * MARGIN * frame.min_side();
    let fitted = |room: f64, extent: f64| (room - margins) / extent.max(1e-100);
    let scale = fitted(frame.width, shown.width()).min(fitted(frame.height, shown.height()));
    let middle = frame.to_rect().center();
    let place = |at: Point| middle + (at - shown.center()) * scale;
    points
        .into_iter()
        .map(|(at, camera_z)| Corner { at: place(at), camera_z, is_edge: true })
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
