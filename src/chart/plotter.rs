//! Drawing figures on a device.

use std::fmt;

use kurbo::{Rect, Shape, Size};

use super::drawing::{Drawing, Item};
use super::geometry::{GeometryBuilder, Uploads};
use super::layout::{Grid, Layout, LayoutSolver, Margins};
use super::marks::{Painter, Solids};
use super::measure::{self, Measured, count_densities};
use super::scale::View;
use super::typeset::Typesetter;
use super::{Camera, Figure, FigureFrame, FigureOutcome, Report};
use crate::device::gpu::block_on;
use crate::text::{Fonts, fallback};
use crate::{Alpha, Device, Outcome, RenderOptions, Renderer, Result, Scene, Target};

/// Draws figures on one device. It keeps its uploads and its labels from frame to frame.
pub struct Plotter {
    device: Device,
    alpha: Alpha,
    uploads: Uploads,
    composer: Composer,
    pub(super) renderer: Renderer,
    pub(super) scene: Scene,
}

/// What laying figures out keeps from one to the next.
struct Composer {
    typesetter: Typesetter,
    is_steady: bool,
    /// Those of the last frame.
    margins: Option<(Page, Margins)>,
}

/// A frame's size, its pixels to a logical pixel, and its grid.
type Page = ([u32; 2], f64, Grid);

/// Where a viewer has taken a chart.
#[derive(Clone, Default)]
#[cfg_attr(not(feature = "window"), allow(dead_code))]
pub(crate) struct Moved {
    /// Empty for a 3D chart, whose limits stay its own.
    pub view: View,
    pub camera: Option<Camera>,
}

/// How a figure is to be seen.
#[derive(Clone, Copy, Default)]
pub(crate) struct Viewport<'a> {
    pub size: [u32; 2],
    /// The pixels to a logical pixel.
    pub unit: f64,
    /// For the charts that a viewer has moved.
    pub views: &'a [Option<Moved>],
    /// Whether the charts should stay where the last frame had them.
    pub holds_still: bool,
    /// The box that a viewer is dragging out.
    pub selection: Option<Rect>,
}

impl Plotter {
    /// A plotter that sets type in the embedded DejaVu Sans, and what that lacks in the system's fonts.
    pub fn new(device: &Device) -> Self {
        Self {
            device: device.clone(),
            alpha: Alpha::Premultiplied,
            uploads: Uploads::default(),
            composer: Composer {
                typesetter: Typesetter::new(Fonts::new(), Some(Fonts::new().with_system_fonts())),
                is_steady: false,
                margins: None,
            },
            renderer: Renderer::new(device),
            scene: Scene::new(),
        }
    }

    /// Sets type in `fonts` alone.
    #[must_use]
    pub fn with_fonts(mut self, fonts: Fonts) -> Self {
        self.composer.typesetter = Typesetter::new(fonts, None);
        self
    }

    /// Whether the charts' areas hold still from frame to frame, as for an animation. Margins then
    /// have room for long labels and never shrink, so a frame can depend on those before it.
    #[must_use]
    pub fn with_steady_layout(mut self, steady: bool) -> Self {
        (self.composer.is_steady, self.composer.margins) = (steady, None);
        self
    }

    /// How a target's colours relate to its alpha, which matters over a background that is not
    /// opaque. By default they are premultiplied.
    #[must_use]
    pub fn with_alpha(self, alpha: Alpha) -> Self {
        Self { alpha, ..self }
    }

    /// The device that it draws on, which must hold the figures' buffers.
    pub fn device(&self) -> &Device {
        &self.device
    }

    /// Lays out `figure` to fill `target`, draws it, and waits until it is done.
    ///
    /// The same figure and data give the same bytes every time on one device.
    pub fn render(&mut self, figure: &Figure, target: &mut Target) -> Result<Report> {
        block_on(self.render_async(figure, target))
    }

    /// The awaited form of [`render`](Self::render).
    pub async fn render_async(&mut self, figure: &Figure, target: &mut Target) -> Result<Report> {
        self.render_in(figure, Viewport::filling(target, figure), target).await
    }

    /// Starts drawing and returns without waiting for the pixels, so that several frames can be in
    /// flight.
    ///
    /// It does wait for the limits and counts of columns in buffers, which the layout depends on.
    pub fn submit(&mut self, figure: &Figure, target: &mut Target) -> Result<FigureFrame> {
        block_on(self.submit_async(figure, target))
    }

    /// The awaited form of [`submit`](Self::submit).
    pub async fn submit_async(
        &mut self,
        figure: &Figure,
        target: &mut Target,
    ) -> Result<FigureFrame> {
        let (options, report) = self.record(figure, Viewport::filling(target, figure)).await?;
        Ok(FigureFrame { frame: self.renderer.submit(&self.scene, target, &options)?, report })
    }

    /// Waits for a frame from [`submit`](Self::submit) and tells how it went.
    pub fn finish(&mut self, frame: FigureFrame) -> Result<FigureOutcome> {
        block_on(self.finish_async(frame))
    }

    /// The awaited form of [`finish`](Self::finish).
    pub async fn finish_async(&mut self, frame: FigureFrame) -> Result<FigureOutcome> {
        Ok(match self.renderer.finish_async(frame.frame).await? {
            Outcome::Drawn(_) => FigureOutcome::Drawn(frame.report),
            Outcome::Resubmit => FigureOutcome::Resubmit,
        })
    }

    /// Finds the limits, ticks and counts that a file of `figure` would have, and draws nothing.
    pub fn describe(&mut self, figure: &Figure) -> Result<Report> {
        block_on(self.describe_async(figure))
    }

    /// The awaited form of [`describe`](Self::describe).
    pub async fn describe_async(&mut self, figure: &Figure) -> Result<Report> {
        let (viewport, mut builder) =
            (Viewport::of(figure)?, GeometryBuilder::new(&self.device, &mut self.uploads));
        let (charts, layout) = self.composer.lay_out(figure, viewport, &mut builder).await?;
        Ok(Report::new(&charts, &layout, &self.composer.typesetter))
    }

    pub(crate) async fn render_in(
        &mut self,
        figure: &Figure,
        viewport: Viewport<'_>,
        target: &mut Target,
    ) -> Result<Report> {
        let (options, report) = self.record(figure, viewport).await?;
        self.renderer.render_async(&self.scene, target, &options).await.map(|_| report)
    }

    /// Makes the scene.
    async fn record(
        &mut self,
        figure: &Figure,
        viewport: Viewport<'_>,
    ) -> Result<(RenderOptions, Report)> {
        let (drawing, report) = self.compose(figure, viewport, true).await?;
        drawing.record(&mut self.scene);
        Ok((drawing.options().with_alpha(self.alpha), report))
    }

    pub(super) async fn compose(
        &mut self,
        figure: &Figure,
        viewport: Viewport<'_>,
        is_for_pixels: bool,
    ) -> Result<(Drawing, Report)> {
        let mut builder = GeometryBuilder::new(&self.device, &mut self.uploads);
        let (charts, layout) = self.composer.lay_out(figure, viewport, &mut builder).await?;
        let (report, mut items) =
            (Report::new(&charts, &layout, &self.composer.typesetter), layout.title);
        let (theme, Viewport { size, unit, .. }) = (&figure.theme, viewport);
        for (chart, frame) in charts.iter().zip(layout.frames) {
            let (size, mut marks) = (frame.area.size(), Vec::new());
            let mut solids = chart.chart.is_3d().then(|| Solids::new(chart, size, layout.em));
            for measured in &chart.plots {
                let (builder, marks, typesetter, em) =
                    (&mut builder, &mut marks, &mut self.composer.typesetter, layout.em);
                let mut painter = Painter {
                    chart,
                    measured,
                    theme,
                    size,
                    unit,
                    is_for_pixels,
                    builder,
                    typesetter,
                    em,
                    marks,
                };
                match &mut solids {
                    Some(solids) => painter.add_solids(solids)?,
                    None => painter.paint().await?,
                }
            }
            if let Some(solids) = solids {
                marks.push(solids.finish(&mut builder).await?);
            }
            items.extend(frame.beneath);
            items.push(Item::Area(frame.area, marks));
            items.extend(frame.above);
        }
        builder.finish()?;
        items.extend(
            viewport
                .selection
                .map(|rect| Item::Fill(rect.to_path(0.0), theme.axis.with_alpha(0.3))),
        );
        Ok((
            Drawing {
                size,
                resolution: figure.resolution(unit),
                background: theme.background,
                items,
            },
            report,
        ))
    }
}

impl Composer {
    async fn lay_out<'a>(
        &mut self,
        figure: &'a Figure,
        viewport: Viewport<'_>,
        builder: &mut GeometryBuilder<'_>,
    ) -> Result<(Vec<Measured<'a>>, Layout)> {
        figure.check()?;
        fallback::check()?;
        let (Viewport { size, unit, views, .. }, grid) = (viewport, Grid::of(figure));
        let [width, height] =
            [0, 1].map(|axis| f64::from(size[axis]) / unit / grid.counts[axis] as f64);
        let mut charts = measure::figure(figure, &grid, Size::new(width, height), builder).await?;
        for (chart, view) in charts.iter_mut().zip(views) {
            let Some(Moved { view, camera }) = view else { continue };
            chart.view.iter_mut().zip(view).for_each(|(own, moved)| own.follow(moved));
            chart.camera = camera.unwrap_or(chart.camera);
        }

        let page = (size, unit, grid.clone());
        let mut solver = LayoutSolver::new(figure, &grid, size, unit, self.is_steady);
        let holds_still = self.is_steady || viewport.holds_still;
        if let Some((_, margins)) = self.margins.take().filter(|kept| holds_still && kept.0 == page)
        {
            solver.keep(margins);
        }
        // A density's counts depend on its area, and its colour bar's labels on the counts.
        loop {
            let (layout, mut is_settled) = (solver.arrange(&charts, &mut self.typesetter)?, true);
            for (chart, frame) in charts.iter_mut().zip(&layout.frames) {
                is_settled &=
                    !count_densities(chart, frame.area, unit, &figure.theme, builder).await?;
            }
            if is_settled {
                self.margins = Some((page, solver.margins));
                return Ok((charts, layout));
            }
            measure::settle_colors(&mut charts, builder).await?;
        }
    }
}

impl Viewport<'_> {
    fn filling(target: &Target, figure: &Figure) -> Self {
        Self { size: [target.width(), target.height()], unit: figure.scale, ..Self::default() }
    }

    /// That of a file.
    pub(super) fn of(figure: &Figure) -> Result<Self> {
        Ok(Self { size: figure.pixels()?, unit: figure.scale, ..Self::default() })
    }
}

impl fmt::Debug for Plotter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Plotter").field("device", self.device()).finish_non_exhaustive()
    }
}
