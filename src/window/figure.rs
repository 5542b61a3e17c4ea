//! A figure in a window.

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::Arc;

use kurbo::{Affine, Point, Rect};
use winit::dpi::LogicalSize;
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use super::app::{self, Contents};
use super::controls::Gesture;
use super::screen::{self, Screen};
use crate::chart::{Camera, ChartError, ChartReport, Figure, Moved, Plotter, Scale, Viewport};
use crate::device::gpu::block_on;
use crate::{Error, RenderOptions, Renderer, Result, Scene, Target};

/// A smaller box is a click, in logical pixels.
const LEAST_SELECTION: f64 = 4.0;
/// How far a drag of one logical pixel turns a 3D chart.
const DEGREES_A_PIXEL: f64 = 0.4;

/// What gives the figure anew.
enum Next<'a> {
    EachFrame(&'a mut dyn FnMut() -> Result<Figure>),
    OnChange(&'a mut dyn FnMut() -> Result<Option<Figure>>),
}

impl Plotter {
    /// Shows `figure` in a window, and returns when that has been closed. A figure with buffers is
    /// drawn again and again, so it follows what other threads write to them.
    ///
    /// Drag to pan a chart or turn a 3D one, and scroll to zoom it, or over the labels of an axis to zoom that alone.
    /// Drag with the right button to zoom to a box. `0` or Home goes back to its own limits. `S`
    /// saves a PNG in the current folder, and Shift+`S` an SVG. The title reads out the cursor.
    ///
    /// # Panics
    ///
    /// Off the main thread, which some window systems insist on.
    pub fn show(&mut self, figure: &Figure) -> Result<()> {
        FigureView::run(self, Cow::Borrowed(figure), None)
    }

    /// Like [`show`](Self::show), but it calls `next` before every frame, to update the buffers
    /// and to give the figure. An error from `next` closes the window and is returned.
    pub fn animate(&mut self, mut next: impl FnMut() -> Result<Figure>) -> Result<()> {
        FigureView::run(self, Cow::Owned(next()?), Some(Next::EachFrame(&mut next)))
    }

    /// Like [`animate`](Self::animate), for a figure that often stays as it is. `changed` is called
    /// over 30 times a second, even while the window is hidden, and gives the figure if it is to be
    /// drawn again.
    pub fn follow(
        &mut self,
        figure: &Figure,
        mut changed: impl FnMut() -> Result<Option<Figure>>,
    ) -> Result<()> {
        FigureView::run(self, Cow::Borrowed(figure), Some(Next::OnChange(&mut changed)))
    }
}

struct FigureView<'a> {
    plotter: &'a mut Plotter,
    figure: Cow<'a, Figure>,
    next: Option<Next<'a>>,
    /// For each chart that has been moved.
    views: Vec<Option<Moved>>,
    /// The views of the last frame, unless it has just gone back to them.
    shown_views: Option<Vec<Option<Moved>>>,
    charts: Vec<ChartReport>,
    size: [u32; 2],
    scale_factor: f64,
    /// In the window's own pixels.
    cursor: Option<Point>,
    selection: Option<Rect>,
    /// What the title says until the picture is next moved.
    notice: Option<String>,
}

impl<'a> FigureView<'a> {
    fn run(
        plotter: &'a mut Plotter,
        figure: Cow<'a, Figure>,
        next: Option<Next<'a>>,
    ) -> Result<()> {
        // A figure that cannot be drawn opens no window.
        plotter.describe(&figure)?;
        let (size, scale_factor) = (figure.size, 1.0);
        let (views, shown_views, charts, cursor, notice) = Default::default();
        app::run(&mut Self {
            plotter,
            figure,
            next,
            views,
            shown_views,
            charts,
            size,
            scale_factor,
            cursor,
            selection: None,
            notice,
        })
    }

    fn chart_at(&self, point: Point) -> Option<usize> {
        self.charts.iter().position(|chart| chart.area.contains(point))
    }

    /// Moves the picture of the chart nearest to `grip`, or with keys that of all charts, by what
    /// `motion` gives for its area.
    fn move_charts(&mut self, grip: Option<Point>, motion: impl Fn(Rect) -> Affine) {
        let distance = |index: &usize| {
            let (area, grip) = (self.charts[*index].area, grip.unwrap_or_default());
            grip.distance(Point::new(
                grip.x.clamp(area.x0, area.x1),
                grip.y.clamp(area.y0, area.y1),
            ))
        };
        let nearest = (0..self.charts.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
        self.views.resize(self.charts.len(), None);
        let moved = nearest.filter(|_| grip.is_some()).map(|index| &self.charts[index]);
        for (chart, view) in self.charts.iter().zip(&mut self.views) {
            let leader = moved.unwrap_or(chart);
            let (area, follows) =
                (leader.area, [0, 1].map(|axis| chart.groups[axis] == leader.groups[axis]));
            if let Some(camera) = chart.camera.filter(|_| std::ptr::eq(chart, leader)) {
                let camera = view.as_ref().and_then(|it| it.camera).unwrap_or(camera);
                let camera = Some(orbit(camera, motion(area), self.scale_factor));
                *view = Some(Moved { camera, ..Moved::default() });
            }
            if chart.camera.or(leader.camera).is_some() {
                continue;
            }
            let seen = motion(area).inverse().transform_rect_bbox(area);
            let across = [seen.x0, seen.x1].map(|x| (x - area.x0) / area.width());
            let up = [seen.y1, seen.y0].map(|y| (area.y1 - y) / area.height());
            let part = |(axis, scale): (usize, &Scale)| match axis {
                0 | 1 if follows[axis] => scale.part([across, up][axis]),
                2 if std::ptr::eq(chart, leader) => scale.part(up),
                _ => Some(scale.clone()),
            };
            match view
                .as_ref()
                .map(|it| &it.view)
                .filter(|it| !it.is_empty())
                .unwrap_or(&chart.view)
                .iter()
                .enumerate()
                .map(part)
                .collect()
            {
                _ if follows == [false; 2] => {}
                Some(moved) => *view = Some(Moved { view: moved, camera: None }),
                None => self.notice = Some("cannot go further".into()),
            }
        }
    }

    fn save(&mut self, extension: &str) -> String {
        let mut paths = (1..).map(|number| PathBuf::from(format!("figure-{number}.{extension}")));
        let path = paths.find(|path| !path.exists()).unwrap_or_default();
        let viewport = Viewport {
            size: self.size,
            unit: self.scale_factor,
            views: &self.views,
            holds_still: true,
            selection: None,
        };
        match self.plotter.save_in(&self.figure, viewport, &path) {
            Ok(_) => format!("saved {}", path.display()),
            Err(error) => error.to_string(),
        }
    }
}

/// A shift of the picture turns the camera about the box, and a scaling zooms it.
fn orbit(camera: Camera, motion: Affine, scale_factor: f64) -> Camera {
    let (zoom, turn) =
        (motion.determinant().sqrt(), motion.translation() * DEGREES_A_PIXEL / scale_factor);
    if zoom != 1.0 {
        return camera.with_zoom((camera.zoom() * zoom).clamp(0.1, 100.0));
    }
    camera
        .with_azimuth((camera.azimuth() - turn.x + 180.0).rem_euclid(360.0) - 180.0)
        .with_elevation((camera.elevation() + turn.y).clamp(-90.0, 90.0))
}

impl Contents for FigureView<'_> {
    fn first_size(&self, _: &ActiveEventLoop) -> LogicalSize<f64> {
        LogicalSize::<u32>::from(self.figure.size).cast()
    }

    fn attach(&mut self, window: &Arc<Window>) -> Result<Box<dyn Screen>> {
        screen::open_for(window, self.plotter.device())
    }

    fn apply_gesture(&mut self, gesture: Gesture) -> bool {
        let scale_factor = self.scale_factor;
        let to_pixels =
            |point: Option<Point>| point.map(|point| Affine::scale(scale_factor) * point);
        let is_motion = !matches!(gesture, Gesture::Hover(_) | Gesture::Save(_));
        self.notice.take_if(|_| is_motion);
        match gesture {
            Gesture::Pan(shift, grip) => {
                self.cursor = self.cursor.map(|cursor| {
                    if grip.is_some() { cursor + scale_factor * shift } else { cursor }
                });
                self.move_charts(to_pixels(grip), |_| Affine::translate(scale_factor * shift));
            }
            Gesture::Zoom(factor, about) => {
                let about = to_pixels(about);
                self.move_charts(about, |area| {
                    let about = about.unwrap_or(area.center());
                    let [is_beside, is_below] =
                        [!(area.x0..area.x1).contains(&about.x), about.y > area.y1];
                    let [x, y] = [is_beside && !is_below, is_below && !is_beside]
                        .map(|stays| if stays { 1.0 } else { factor });
                    Affine::translate(-about.to_vec2())
                        .then_scale_non_uniform(x, y)
                        .then_translate(about.to_vec2())
                });
            }
            Gesture::Select { area, grip, is_done } => {
                let selection = area.scale_from_origin(scale_factor);
                self.selection = (!is_done).then_some(selection);
                if is_done && area.size().min_side() >= LEAST_SELECTION {
                    self.move_charts(to_pixels(Some(grip)), |area| {
                        Affine::translate(-selection.origin().to_vec2())
                            .then_scale_non_uniform(
                                area.width() / selection.width(),
                                area.height() / selection.height(),
                            )
                            .then_translate(area.origin().to_vec2())
                    });
                }
            }
            Gesture::Reset => self.views.clear(),
            Gesture::Hover(cursor) => self.cursor = to_pixels(cursor),
            Gesture::Save(extension) => self.notice = Some(self.save(extension)),
        }
        is_motion
    }

    fn draw(&mut self, target: &mut Target, scale_factor: f64) -> Result<()> {
        if let Some(Next::EachFrame(next)) = &mut self.next {
            // No view is to blame for this error, so there is none to go back to.
            self.figure = Cow::Owned(next().inspect_err(|_| self.shown_views = None)?);
        }
        let size = [target.width(), target.height()];
        self.notice.take_if(|_| self.size != size);
        (self.size, self.scale_factor) = (size, scale_factor);
        let viewport = Viewport {
            size: self.size,
            unit: scale_factor,
            views: &self.views,
            holds_still: self.is_live() || !self.views.is_empty(),
            selection: self.selection,
        };
        self.charts = match block_on(self.plotter.render_in(&self.figure, viewport, target)) {
            Ok(report) => report.charts,
            // The window can be enlarged again.
            Err(error @ Error::Chart(ChartError::NoRoom { .. })) => {
                Renderer::new(target.device()).render(
                    &Scene::new(),
                    target,
                    &RenderOptions::new(),
                )?;
                self.notice = Some(error.to_string());
                Vec::new()
            }
            Err(error) => return Err(error),
        };
        self.shown_views = Some(self.views.clone());
        Ok(())
    }

    fn revert_view(&mut self, error: Error) -> Result<()> {
        let Some(views) = self.shown_views.take() else { return Err(error) };
        (self.views, self.notice) = (views, Some(format!("cannot go further: {error}")));
        Ok(())
    }

    fn title(&self) -> String {
        let read_out = self.cursor.and_then(|cursor| {
            let chart = &self.charts[self.chart_at(cursor)?];
            if let Some(camera) = chart.camera {
                return Some(format!(
                    "azimuth = {:.0}°, elevation = {:.0}°",
                    camera.azimuth(),
                    camera.elevation()
                ));
            }
            let [x, y] = chart.read_out(cursor);
            Some(format!("x = {x}, y = {y}"))
        });
        let parts = [Some(self.figure.name().into()), read_out, self.notice.clone()];
        // A window system's title is one line, and ends at a NUL.
        parts.into_iter().flatten().collect::<Vec<_>>().join(" | ").replace(char::is_control, " ")
    }

    fn is_live(&self) -> bool {
        self.next.is_some() || self.figure.reads_buffers()
    }

    fn poll(&mut self) -> Result<bool> {
        let Some(Next::OnChange(changed)) = &mut self.next else { return Ok(true) };
        Ok(changed()?.map(|figure| self.figure = Cow::Owned(figure)).is_some())
    }
}
