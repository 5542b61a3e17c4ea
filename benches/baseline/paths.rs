//! An SVG as the method of 2018 takes it: polygons of one colour each.

use anyhow::{Result, ensure};
use bytemuck::{Pod, Zeroable};
use usvg::tiny_skia_path::{self, PathSegment};
use windrule::Scene;
use windrule::kurbo::{self, BezPath, PathEl, Point, Shape};
use windrule::peniko::{Color, Fill};

const ONE: f64 = 65_536.0;
/// Corners are put on windrule's grid, so that both draw the same edges.
const GRID: f64 = 2048.0;
/// Differences of positions must fit 16.16 fixed point.
const FARTHEST: f64 = 16_000.0;
/// How far an edge may stray from its curve, in pixels, as in windrule.
const TOLERANCE: f64 = 0.1;

/// The parameter of a path's two launches.
#[repr(C, align(16))]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Path {
    /// Premultiplied.
    color: [f32; 4],
    /// Left, top, right and bottom, in whole pixels within the frame.
    bounds: [i32; 4],
    first_edge: u32,
    pub edges: u32,
    even_odd: u32,
    frame_width: u32,
}

impl Path {
    pub fn columns(&self) -> u32 {
        (self.bounds[2] - self.bounds[0]) as u32
    }
}

#[derive(Default)]
pub struct Polygons {
    /// The side of the square frame.
    pub side: u32,
    pub paths: Vec<Path>,
    /// Each one's start and end. None is vertical, since those would mark nothing.
    pub edges: Vec<[i32; 4]>,
    /// The same polygons for windrule.
    pub scene: Scene,
}

impl Polygons {
    /// Leaves out clips, groups' effects, images and text. A gradient counts as its first stop.
    pub fn of(svg: &[u8], side: u32) -> Result<Self> {
        let tree = usvg::Tree::from_data(svg, &usvg::Options::default(), &Default::default())?;
        let scale = side as f32 / tree.size().width().max(tree.size().height());
        let mut polygons = Self { side, ..Self::default() };
        polygons.add_group(tree.root(), scale)?;
        ensure!(!polygons.paths.is_empty(), "it has no paths in the frame");
        Ok(polygons)
    }

    fn add_group(&mut self, group: &usvg::Group, scale: f32) -> Result<()> {
        group.children().iter().try_for_each(|node| match node {
            usvg::Node::Group(group) => self.add_group(group, scale),
            usvg::Node::Path(path) if path.is_visible() => self.add_path(path, scale),
            _ => Ok(()),
        })
    }

    fn add_path(&mut self, path: &usvg::Path, scale: f32) -> Result<()> {
        let transform = path.abs_transform().post_scale(scale, scale);
        if let Some(fill) = path.fill() {
            let is_even_odd = fill.rule() == usvg::FillRule::EvenOdd;
            let color = color(fill.paint(), fill.opacity());
            self.add(&flattened(path.data(), transform), color, is_even_odd)?;
        }
        let Some(stroke) = path.stroke() else { return Ok(()) };
        let (style, zoom) = (stroke.to_tiny_skia(), transform.get_scale().0);
        let dashed = style.dash.as_ref().and_then(|dash| path.data().dash(dash, zoom));
        dashed.as_ref().unwrap_or(path.data()).stroke(&style, zoom).map_or(Ok(()), |outline| {
            self.add(
                &flattened(&outline, transform),
                color(stroke.paint(), stroke.opacity()),
                false,
            )
        })
    }

    fn add(&mut self, polygon: &BezPath, color: Color, is_even_odd: bool) -> Result<()> {
        let (around, first_edge) = (polygon.bounding_box().expand(), self.edges.len());
        let sides = [around.x0, around.y0, around.x1, around.y1];
        ensure!(
            sides.iter().all(|side| side.abs() < FARTHEST),
            "a path lies far outside the frame"
        );
        let bounds = sides.map(|side| side.clamp(0.0, self.side.into()) as i32);
        if bounds[0] == bounds[2] || bounds[1] == bounds[3] {
            return Ok(());
        }
        let lines = polygon.segments().filter_map(|segment| segment.as_line());
        let edges = lines.filter(|line| line.p0.x != line.p1.x).map(|line| {
            [line.p0.x, line.p0.y, line.p1.x, line.p1.y].map(|value| (value * ONE) as i32)
        });
        self.edges.extend(edges);
        if self.edges.len() > first_edge {
            self.paths.push(Path {
                color: color.premultiply().components,
                bounds,
                first_edge: first_edge as u32,
                edges: (self.edges.len() - first_edge) as u32,
                even_odd: is_even_odd.into(),
                frame_width: self.side,
            });
            let rule = if is_even_odd { Fill::EvenOdd } else { Fill::NonZero };
            self.scene.fill(polygon, color).fill_rule(rule);
        }
        Ok(())
    }
}

fn color(paint: &usvg::Paint, opacity: usvg::Opacity) -> Color {
    let rgb = match paint {
        usvg::Paint::Color(color) => *color,
        usvg::Paint::LinearGradient(gradient) => gradient.stops()[0].color(),
        usvg::Paint::RadialGradient(gradient) => gradient.stops()[0].color(),
        usvg::Paint::Pattern(_) => usvg::Color::black(),
    };
    Color::from_rgb8(rgb.red, rgb.green, rgb.blue).with_alpha(opacity.get())
}

/// Closed contours of lines, in pixels.
fn flattened(path: &tiny_skia_path::Path, transform: usvg::Transform) -> BezPath {
    let point = |mut point: tiny_skia_path::Point| {
        transform.map_point(&mut point);
        Point::new(point.x.into(), point.y.into())
    };
    let elements = path.segments().map(|segment| match segment {
        PathSegment::MoveTo(end) => PathEl::MoveTo(point(end)),
        PathSegment::LineTo(end) => PathEl::LineTo(point(end)),
        PathSegment::QuadTo(a, end) => PathEl::QuadTo(point(a), point(end)),
        PathSegment::CubicTo(a, b, end) => PathEl::CurveTo(point(a), point(b), point(end)),
        PathSegment::Close => PathEl::ClosePath,
    });
    let on_grid = |point: Point| ((point.to_vec2() * GRID).round() / GRID).to_point();
    let mut polygon = BezPath::new();
    kurbo::flatten(elements, TOLERANCE, |element| match element {
        PathEl::MoveTo(start) => {
            if !polygon.elements().is_empty() {
                polygon.close_path();
            }
            polygon.move_to(on_grid(start));
        }
        PathEl::LineTo(end) => polygon.line_to(on_grid(end)),
        _ => {}
    });
    polygon.close_path();
    polygon
}
