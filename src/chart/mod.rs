//! Charts drawn straight from device buffers, to a target, a file or a window.
//!
//! A [`Figure`] is a grid of [`Chart`]s, and each chart shows [`Plot`]s of [`Column`]s. All of
//! them are plain descriptions, which a [`Plotter`] draws:
//!
//! ```
//! use windrule::chart::{Axis, Chart, Column, Figure, Plot, Plotter};
//! use windrule::{Buffer, Device};
//!
//! let device = Device::auto()?;
//! let points = Buffer::from_slice(&device, &[[0.0_f32, 1.0], [1.0, 4.0], [2.0, f32::NAN]])?;
//! let [time, speed] = Column::interleaved(&points);
//! let chart = Chart::new()
//!     .with_x(Axis::new().with_title("Time (s)"))
//!     .with_plot(Plot::line(time, speed).with_name("Speed"));
//!
//! let mut plotter = Plotter::new(&device);
//! let path = std::env::temp_dir().join("speed.png");
//! let report = plotter.save(&Figure::new(640, 480).with_chart(chart), path)?;
//! assert_eq!(report.charts[0].plots[0].skipped, 1);
//! # Ok::<(), windrule::Error>(())
//! ```
//!
//! Buffers are read anew for every frame. Only their limits and counts come back to the host,
//! unless the output is SVG.

mod annotation;
mod axis;
mod camera;
mod color_map;
mod column;
mod drawing;
mod error;
mod figure;
mod frame;
mod geometry;
mod grid;
mod layout;
mod limits;
mod load;
mod marker;
mod marks;
mod measure;
mod output;
mod panel;
mod partitions;
mod plot;
mod plotter;
mod report;
mod scale;
mod theme;
mod ticks;
mod typeset;
mod warning;
mod workload;

pub use annotation::Annotation;
pub use axis::Axis;
pub use camera::Camera;
pub use color_map::ColorMap;
pub use column::{Column, Element};
pub use error::ChartError;
pub use figure::{Figure, Sharing};
pub use frame::{FigureFrame, FigureOutcome};
pub use geometry::MAX_BINS;
pub use marker::Marker;
pub use output::OutputFormat;
pub use panel::{Chart, LegendPlace};
pub use partitions::Query;
pub use plot::{Aggregate, Plot, Steps};
pub use plotter::Plotter;
pub use report::{AxisReport, ChartReport, PlotReport, Report};
pub use theme::Theme;
pub use warning::ChartWarning;
#[cfg(feature = "window")]
pub(crate) use {plotter::Moved, plotter::Viewport, scale::Scale};
