//! Quick pictures of data, as scenes.

pub(crate) mod depth;

use kurbo::{Point, Rect, Size};
use peniko::{ImageAlphaType, ImageBrush, ImageData, ImageFormat};

use self::depth::{Vertex, covered, key};
use crate::mesh::MeshData;
use crate::{Error, MAX_FRAME_SIDE, Result, Scene, loops};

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

/// A frame of up to this many pixels has four samples in each, and a larger one has one.
const MOST_SMOOTHED: u64 = 1 << 23;
/// The light on the points of a mesh with no faces.
const POINT_LIGHT: f64 = 0.2;

/// A mesh that fills a frame of `size` pixels, seen from the front right and above with y up.
///
/// Faces are shaded, outlined and hidden by a depth buffer, over no background. A mesh with no
/// faces shows its points. The scene holds a picture with the frame's pixels.
pub fn mesh(mesh: &MeshData, [width, height]: [u32; 2]) -> Result<Scene> {
    mesh.validate()?;
    Error::check_limit(
        "pixels along one side of a preview",
        width.max(height).into(),
        MAX_FRAME_SIDE.into(),
    )?;
    let factor = if u64::from(width) * u64::from(height) <= MOST_SMOOTHED { 2 } else { 1 };
    let [across, down] = [width, height].map(|side| factor * side as usize);
    let vertices = project(mesh, Size::new(across as f64, down as f64));
    let faces = match mesh.face_count() {
        0 => vertices.iter().map(|&vertex| Face::point(vertex)).collect(),
        count => loops::tabulate(count, |face| Face::new(mesh, face, &vertices, factor as f64)),
    };

    let keys = depth::render([across, down], |rows| {
        let mut sides = Vec::new();
        for (face, number) in faces.iter().zip(0..) {
            let [left, top, right, bottom] = face.bounds;
            // What is smaller than a pixel could miss every sample.
            if (right - left).max(bottom - top) < factor as f32 {
                let reach = factor as f32 / 2.0;
                let [x, y] = [left.midpoint(right), top.midpoint(bottom)];
                for y in covered(y - reach, y + reach, rows.range.clone()) {
                    covered(x - reach, x + reach, 0..rows.width)
                        .for_each(|x| rows.offer([x, y], key(face.nearness, 0, number)));
                }
            } else if !covered(top, bottom, rows.range.clone()).is_empty() {
                sides.clear();
                sides.extend(sides_of(mesh, number as usize, &vertices));
                rows.fill(&sides, |_, nearness, _| key(nearness, 0, number));
            }
        }
    });

    let pixels = loops::tabulate(keys.len() / (factor * factor), |pixel| {
        let [x, y] = [pixel % width as usize, pixel / width as usize].map(|at| at * factor);
        let samples = (0..factor * factor).map(|sample| [x + sample % factor, y + sample / factor]);
        let lights = samples.filter_map(|at| light_at(at, &keys, across, &faces));
        let (count, light) =
            lights.fold((0.0, 0.0), |(count, sum), light| (count + 1.0, sum + light));
        let [red, green, blue] = SURFACE.map(|channel| channel * light);
        [red, green, blue, count].map(|sum| (255.0 * sum / (factor * factor) as f64).round() as u8)
    });
    let (data, mut scene) = (pixels.into_flattened().into(), Scene::new());
    if !keys.is_empty() {
        let image = ImageData {
            data,
            format: ImageFormat::Rgba8,
            alpha_type: ImageAlphaType::AlphaPremultiplied,
            width,
            height,
        };
        scene.fill(&Rect::new(0.0, 0.0, width.into(), height.into()), &ImageBrush::new(image));
    }
    Ok(scene)
}

struct Face {
    /// In samples: left, top, right and bottom.
    bounds: [f32; 4],
    /// Of one of its corners.
    nearness: f32,
    /// Within it, and on its edges.
    lights: [f32; 2],
}

impl Face {
    fn point(Vertex { at: [x, y], nearness, .. }: Vertex) -> Self {
        Self { bounds: [x, y, x, y], nearness, lights: [POINT_LIGHT as f32; 2] }
    }

    fn new(mesh: &MeshData, face: usize, vertices: &[Vertex], factor: f64) -> Self {
        let sides = || sides_of(mesh, face, vertices);
        let at = |vertex: Vertex| Point::new(vertex.at[0].into(), vertex.at[1].into());
        let area = sides()
            .map(|[start, end]| at(start).to_vec2().cross(at(end).to_vec2()))
            .sum::<f64>()
            .abs()
            / 2.0;
        let Rect { x0, y0, x1, y1 } = bounds(sides().map(|[start, _]| at(start)));
        // By its width, so that slivers do not turn into one dark edge.
        let (size, [hidden, full]) =
            (2.0 * area / (x1 - x0).max(y1 - y0).max(1.0) / factor, EDGE_FADE);
        let (light, strength) =
            (light(mesh, face), ((size - hidden) / (full - hidden)).clamp(0.0, 1.0));
        Self {
            bounds: [x0, y0, x1, y1].map(|side| side as f32),
            nearness: sides().next().map_or(0.0, |[start, _]| start.nearness),
            lights: [light, light * (1.0 - EDGE_CONTRAST * strength)].map(|light| light as f32),
        }
    }
}

fn sides_of<'a>(
    mesh: &'a MeshData,
    face: usize,
    vertices: &'a [Vertex],
) -> impl Iterator<Item = [Vertex; 2]> + 'a {
    let vertex = |edge: usize| vertices[mesh.edge_points[edge] as usize];
    mesh.loops(face)
        .flatten()
        .map(move |edge| [vertex(edge), vertex(mesh.clockwise_edges[edge] as usize)])
}

/// A sample beside another face's is on an edge, which also outlines where two surfaces cross.
fn light_at([x, y]: [usize; 2], keys: &[u64], across: usize, faces: &[Face]) -> Option<f64> {
    let face_at = |index: usize| keys.get(index).filter(|&&key| key != 0).map(|&key| key as u32);
    let index = y * across + x;
    let own = face_at(index)?;
    let neighbours = [index.wrapping_sub(1), index + 1, index.wrapping_sub(across), index + across];
    let is_edge = neighbours.into_iter().any(|other| face_at(other) != Some(own));
    Some(faces[own as usize].lights[usize::from(is_edge)].into())
}

/// Whichever side of a face shows is lit, since files disagree on winding.
fn light(mesh: &MeshData, face: usize) -> f64 {
    let normal = to_camera(mesh.normal(face));
    let facing: f64 = normal.iter().zip(LIGHT).map(|(a, b)| a * b).sum();
    0.4 + 0.6 * (facing * normal[2].signum()).max(0.0)
}

/// Where each point is in the picture.
fn project(mesh: &MeshData, frame: Size) -> Vec<Vertex> {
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
    let depths = bounds(points.iter().map(|&(_, z)| Point::new(z, 0.0)));
    let vertex = |(at, z): (Point, f64)| Vertex {
        at: [place(at).x as f32, place(at).y as f32],
        nearness: ((z - depths.x0) / depths.width().max(1e-100)) as f32,
        color: [0; 4],
    };
    points.into_iter().map(vertex).collect()
}

fn bounds(points: impl IntoIterator<Item = Point>) -> Rect {
    let dots = points.into_iter().map(|at| Rect::from_points(at, at));
    dots.reduce(|a, b| a.union(b)).unwrap_or_default()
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
