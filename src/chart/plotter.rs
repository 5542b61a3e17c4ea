//! Drawing figures on a device.

use std::collections::BTreeSet;
use std::fmt;

use kurbo::Size;

use super::drawing::{Drawing, Item};
use super::geometry::{GeometryBuilder, Uploads};
use super::layout::{Layout, LayoutSolver, grid};
use super::marks::{Painter, count_densities};
use super::measure::{Measured, MeasuredPlot};
use super::scale::View;
use super::typeset::Typesetter;
use super::{AxisReport, ChartReport, ChartWarning, Figure, FigureFrame, FigureOutcome, Report};
use crate::device::gpu::block_on;
use crate::text::Fonts;
use crate::{Device, Outcome, RenderOptions, Renderer, Result, Scene, Target};

/// Draws figures on one device. It keeps its uploads and its labels from frame to frame.
pub struct Plotter {
    device: Device,
    uploads: Uploads,
    typesetter: Typesetter,
    pub(super) renderer: Renderer,
    pub(super) scene: Scene,
}

/// How a figure is to be seen.
#[derive(Clone, Copy)]
pub(crate) struct Viewport<'a> {
    pub size: [u32; 2],
    /// The pixels to a logical pixel.
    pub unit: f64,
    /// For the charts that a viewer has moved.
    pub views: &'a [Option<View>],
}

impl Plotter {
    /// A plotter that sets type in the embedded DejaVu Sans, and what that lacks in the system's fonts.
    pub fn new(device: &Device) -> Self {
        Self {
            device: device.clone(),
            uploads: Uploads::default(),
            typesetter: Typesetter::new(Fonts::new(), Some(Fonts::new().with_system_fonts())),
            renderer: Renderer::new(device),
            scene: Scene::new(),
        }
    }

    /// Sets type in `fonts` alone.
    #[must_use]
    pub fn with_fonts(self, fonts: Fonts) -> Self {
        Self { typesetter: Typesetter::new(fonts, None), ..self }
    }

    /// The device that it draws on, which must hold the figures' buffers.
    pub fn device(&self) -> &Device {
        &self.device
    }

    /// Lays out `figure` to fill `target`, draws it, and waits until it is done.
    ///
    /// The same figure and data give the same bytes every time on one device.
    pub fn render(&mut self, figure: &Figure, target: &mut Target) -> Result<Report> {
        self.render_in(figure, Viewport::filling(target, figure), target)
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
        let (charts, layout) =
            lay_out(figure, viewport, &mut builder, &mut self.typesetter).await?;
        Ok(report(&charts, &layout, &self.typesetter))
    }

    pub(crate) fn render_in(
        &mut self,
        figure: &Figure,
        viewport: Viewport<'_>,
        target: &mut Target,
    ) -> Result<Report> {
        let (options, report) = block_on(self.record(figure, viewport))?;
        self.renderer.render(&self.scene, target, &options).map(|_| report)
    }

    /// Makes the scene.
    async fn record(
        &mut self,
        figure: &Figure,
        viewport: Viewport<'_>,
    ) -> Result<(RenderOptions, Report)> {
        let (drawing, report) = self.compose(figure, viewport, true).await?;
        drawing.record(&mut self.scene);
        Ok((drawing.options(), report))
    }

    pub(super) async fn compose(
        &mut self,
        figure: &Figure,
        viewport: Viewport<'_>,
        is_for_pixels: bool,
    ) -> Result<(Drawing, Report)> {
        let mut builder = GeometryBuilder::new(&self.device, &mut self.uploads);
        let (charts, layout) =
            lay_out(figure, viewport, &mut builder, &mut self.typesetter).await?;
        let (report, mut items) = (report(&charts, &layout, &self.typesetter), layout.title);
        for (chart, frame) in charts.iter().zip(layout.frames) {
            let painter = Painter {
                chart,
                theme: &figure.theme,
                size: frame.area.size(),
                unit: viewport.unit,
                is_for_pixels,
            };
            items.extend(frame.beneath);
            items.push(Item::Area(frame.area, painter.marks(&mut builder).await?));
            items.extend(frame.above);
        }
        builder.finish()?;
        Ok((Drawing { size: viewport.size, background: figure.theme.background, items }, report))
    }
}

async fn lay_out<'a>(
    figure: &'a Figure,
    viewport: Viewport<'_>,
    builder: &mut GeometryBuilder<'_>,
    typesetter: &mut Typesetter,
) -> Result<(Vec<Measured<'a>>, Layout)> {
    figure.check()?;
    let (Viewport { size, unit, views }, grid) = (viewport, grid(figure));
    let [width, height] = [0, 1].map(|axis| f64::from(size[axis]) / unit / grid[axis] as f64);
    let mut charts = Vec::new();
    for chart in &figure.charts {
        charts.push(Measured::new(chart, &figure.theme, Size::new(width, height), builder).await?);
    }
    for (chart, view) in charts.iter_mut().zip(views) {
        chart.view.iter_mut().zip(view.iter().flatten()).for_each(|(own, moved)| own.follow(moved));
    }

    // A density's counts depend on its area, and its colour bar's labels on the counts.
    let mut solver = LayoutSolver::new(figure, size, unit);
    loop {
        let (layout, mut is_settled) = (solver.arrange(&charts, typesetter)?, true);
        for (chart, frame) in charts.iter_mut().zip(&layout.frames) {
            is_settled &= !count_densities(chart, frame.area, unit, builder).await?;
        }
        if is_settled {
            return Ok((charts, layout));
        }
    }
}

impl Viewport<'_> {
    fn filling(target: &Target, figure: &Figure) -> Self {
        Self { size: [target.width(), target.height()], unit: figure.scale, views: &[] }
    }

    /// That of a file.
    pub(super) fn of(figure: &Figure) -> Result<Self> {
        Ok(Self { size: figure.pixels()?, unit: figure.scale, views: &[] })
    }
}

fn report(charts: &[Measured<'_>], layout: &Layout, typesetter: &Typesetter) -> Report {
    let fonts = typesetter.missing_families().iter().cloned();
    let mut warnings: Vec<_> = fonts.map(ChartWarning::MissingFont).collect();
    for (chart, (measured, frame)) in charts.iter().zip(&layout.frames).enumerate() {
        for ((axis, scale), ticks) in ["x", "y"].into_iter().zip(&measured.view).zip(&frame.ticks) {
            let (shown, all) = (ticks.len(), super::ticks::count_names(scale));
            warnings.extend((shown < all).then_some(ChartWarning::NamesLeftOut {
                chart,
                axis,
                shown,
                all,
            }));
        }
    }
    let charts = charts.iter().zip(&layout.frames).map(|(chart, frame)| {
        let [x, y] = [0, 1].map(|axis| {
            let labels = frame.ticks[axis].iter().map(|tick| tick.label.trim().replace('\n', " "));
            AxisReport::new(&chart.view[axis], labels.collect())
        });
        let plots = chart.plots.iter().map(MeasuredPlot::report).collect();
        ChartReport { x, y, area: frame.area, plots, view: chart.view.clone() }
    });
    let items = layout.frames.iter().flat_map(|frame| &frame.above).chain(&layout.title);
    let missing =
        items.flat_map(
            |item| if let Item::Label(label, ..) = item { label.text.missing() } else { &[] },
        );
    let missing_characters = missing.copied().collect::<BTreeSet<_>>().into_iter().collect();
    Report { charts: charts.collect(), missing_characters, warnings }
}

impl fmt::Debug for Plotter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Plotter").field("device", self.device()).finish_non_exhaustive()
    }
}
