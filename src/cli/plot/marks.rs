//! The flags for a chart's marks.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::value_parser;
use windrule::chart::{ColorMap, MAX_BINS, Marker, Plot};
use windrule::peniko::Color;

use super::appearance::length;
use crate::render::css_color;

#[derive(clap::Args)]
#[command(next_help_heading = "Marks")]
pub struct Marks {
    /// The shape at each point. Series take several in turn, as in circle,square
    #[arg(long, value_delimiter = ',', value_parser = one_of(Marker::ALL, Marker::name))]
    pub marker: Vec<Marker>,

    /// The size of each marker, or of the largest bubble, the longest arrow or a density's cells
    #[arg(long, value_name = "PX", value_parser = length)]
    marker_size: Option<f64>,

    /// The width of lines and arrows
    #[arg(long, value_name = "PX", value_parser = length)]
    line_width: Option<f64>,

    /// The lengths of dashes and gaps, such as 6,4. Series take several in turn, as in solid/6,4/2,2
    #[arg(long, value_name = "PX,PX", value_parser = patterns)]
    pub dashes: Vec<Patterns>,

    /// From 0 to 1
    #[arg(long, value_parser = share)]
    opacity: Option<f32>,

    /// The bins of a histogram [default: as suits the rows]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=MAX_BINS as i64))]
    pub bins: Option<u16>,

    /// The values of contours, rising [default: about a dozen round ones]
    #[arg(long, value_name = "V,V", value_delimiter = ',', allow_hyphen_values = true)]
    levels: Vec<f64>,

    /// Stand bars, areas or histograms on one another
    #[arg(long)]
    pub stack: bool,

    /// Make all arrows equally long, or a histogram a probability density
    #[arg(long)]
    pub normalize: bool,

    /// The colours of the colour bar
    #[arg(long, value_name = "MAP", default_value = "viridis")]
    #[arg(value_parser = one_of(ColorMap::ALL, ColorMap::name))]
    pub color_map: ColorMap,

    /// A CSS colour for the next series or name. Repeat it for more
    #[arg(long, value_name = "COLOR", value_parser = css_color)]
    pub palette: Vec<Color>,
}

/// Lengths of dashes and gaps, for one series after another.
#[derive(Clone)]
pub struct Patterns(Vec<Vec<f64>>);

impl Marks {
    /// A repeated `--dashes` goes on with the pattern that the last one ended in.
    fn patterns(&self) -> Vec<Vec<f64>> {
        self.dashes.iter().fold(Vec::new(), |mut all, Patterns(more)| {
            let joined = [all.pop().unwrap_or_default(), more[0].clone()].concat();
            [all, vec![joined], more[1..].into()].concat()
        })
    }

    pub fn style(&self, series: usize, plot: Plot) -> Plot {
        let plot =
            plot.with_dashes(self.patterns().into_iter().cycle().nth(series).unwrap_or_default());
        let plot =
            if self.levels.is_empty() { plot } else { plot.with_levels(self.levels.clone()) };
        let marker = self.marker.iter().copied().cycle().nth(series);
        let plot = marker.into_iter().fold(plot, Plot::with_marker);
        let plot = self.marker_size.into_iter().fold(plot, Plot::with_size);
        let plot = self.line_width.into_iter().fold(plot, Plot::with_width);
        let plot = self.opacity.into_iter().fold(plot, Plot::with_opacity);
        self.bins.into_iter().map(usize::from).fold(plot, Plot::with_bins)
    }
}

fn patterns(text: &str) -> Result<Patterns, &'static str> {
    let pattern = |text: &str| match text.trim() {
        "solid" => Ok(Vec::new()),
        lengths => lengths.split(',').map(length).collect(),
    };
    text.split('/').map(pattern).collect::<Result<_, _>>().map(Patterns)
}

fn share(text: &str) -> Result<f32, &'static str> {
    let share = text.parse().ok().filter(|share| (0.0..=1.0).contains(share));
    share.ok_or("expected a number from 0 to 1")
}

fn one_of<T: Copy + Send + Sync + 'static>(
    all: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(all.iter().map(|&item| name(item))).map(move |chosen| {
        *all.iter().find(|&&item| name(item) == chosen).expect("clap has checked the name")
    })
}
