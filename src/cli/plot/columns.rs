//! The flags for reading a table, and for choosing its columns.

use windrule::table::{ChartKind, ChartOptions, Dates, Decimal, Header, ReadOptions, TableError};

#[derive(clap::Args)]
#[command(next_help_heading = "Columns, by name or by number from 1")]
pub struct Roles {
    /// [default: bars for names along x, lines for an x in order, else a scatter]
    #[arg(long, value_enum)]
    kind: Option<KindChoice>,

    /// Along the horizontal axis [default: a column of dates, or else the first]
    #[arg(long, value_name = "COL")]
    x: Option<String>,

    /// Along the vertical axis. Repeat it for more series [default: the other numbers]
    #[arg(long, value_name = "COL")]
    y: Vec<String>,

    /// Along the upright axis of a 3D chart, or the values of contours
    #[arg(long, value_name = "COL")]
    z: Option<String>,

    /// Along a second vertical axis, on the right. Repeat it for more series
    #[arg(long, value_name = "COL")]
    y2: Vec<String>,

    /// The error bars of a --y. Repeat it for the next
    #[arg(long, value_name = "COL")]
    y_error: Vec<String>,

    /// Names or numbers, which get a panel each
    #[arg(long, value_name = "COL")]
    facet: Option<String>,

    /// The area of each bubble
    #[arg(long, value_name = "COL")]
    size: Option<String>,

    /// Names, which get a legend, or numbers or dates, which get a colour bar
    #[arg(long, value_name = "COL")]
    color: Option<String>,

    /// The part of each arrow along x
    #[arg(long, value_name = "COL")]
    u: Option<String>,

    /// The part of each arrow along y
    #[arg(long, value_name = "COL")]
    v: Option<String>,

    /// The part of each arrow along z
    #[arg(long, value_name = "COL")]
    w: Option<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum KindChoice {
    Line,
    Scatter,
    Bar,
    Histogram,
    /// Arrows along --u and --v
    Field,
    /// A matrix, or the --color at each --x and --y
    Heatmap,
    /// Points counted into pixels
    Density,
    Area,
    /// The quartiles of --y for each --x, or of each --y
    Box,
    /// A slice for each --x, with its --y or its count
    Pie,
    /// Lines of equal value in a matrix, or in the --z at each --x and --y
    Contour,
    /// The bands between those lines
    FilledContour,
    /// Lines that follow --u and --v on a grid
    Streamlines,
    /// A matrix, or the --z at each --x and --y, in 3D
    Surface,
    Line3d,
    Scatter3d,
    /// Arrows along --u, --v and --w
    Field3d,
}

impl Roles {
    pub fn options(&self) -> ChartOptions {
        let kind = self.kind.map(|kind| match kind {
            KindChoice::Line => ChartKind::Line,
            KindChoice::Scatter => ChartKind::Scatter,
            KindChoice::Bar => ChartKind::Bar,
            KindChoice::Histogram => ChartKind::Histogram,
            KindChoice::Field => ChartKind::Field,
            KindChoice::Heatmap => ChartKind::Heatmap,
            KindChoice::Density => ChartKind::Density,
            KindChoice::Area => ChartKind::Area,
            KindChoice::Box => ChartKind::Box,
            KindChoice::Pie => ChartKind::Pie,
            KindChoice::Contour => ChartKind::Contour,
            KindChoice::FilledContour => ChartKind::FilledContour,
            KindChoice::Streamlines => ChartKind::Streamlines,
            KindChoice::Surface => ChartKind::Surface,
            KindChoice::Line3d => ChartKind::Line3d,
            KindChoice::Scatter3d => ChartKind::Scatter3d,
            KindChoice::Field3d => ChartKind::Field3d,
        });
        let options = kind.into_iter().fold(ChartOptions::new(), ChartOptions::with_kind);
        let options = self.x.iter().fold(options, ChartOptions::with_x);
        let options = self.y.iter().fold(options, ChartOptions::with_y);
        let options = self.z.iter().fold(options, ChartOptions::with_z);
        let options = self.w.iter().fold(options, ChartOptions::with_w);
        let options = self.y2.iter().fold(options, ChartOptions::with_y2);
        let options = self.y_error.iter().fold(options, ChartOptions::with_y_error);
        let options = self.facet.iter().fold(options, ChartOptions::with_facet);
        let options = self.size.iter().fold(options, ChartOptions::with_size);
        let options = self.color.iter().fold(options, ChartOptions::with_color);
        let options = self.u.iter().fold(options, ChartOptions::with_u);
        self.v.iter().fold(options, ChartOptions::with_v)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Reading the table")]
pub struct Reading {
    /// What separates the cells: one character, `tab` or `space` [default: as the file shows]
    #[arg(long, value_name = "CHAR", value_parser = delimiter)]
    delimiter: Option<char>,

    /// The line that names the columns, or `none` [default: as the file shows]
    #[arg(long, value_name = "LINE", value_parser = header)]
    header: Option<Header>,

    /// The decimal mark. The other one groups thousands [default: as the file shows]
    #[arg(long, value_name = "MARK")]
    decimal: Option<DecimalChoice>,

    /// How dates are written, or what the numbers along x count [default: as the file shows]
    #[arg(long, value_name = "STYLE")]
    dates: Option<DatesChoice>,

    /// Take a column as names, though it holds numbers or dates
    #[arg(long, value_name = "COL")]
    text: Vec<String>,

    /// Keep a last row that is labelled as a total
    #[arg(long)]
    keep_total: bool,

    /// The encoding of a file with no byte order mark, such as windows-1252 [default: utf-8]
    #[arg(long, value_name = "NAME", value_parser = encoding)]
    encoding: Option<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum DecimalChoice {
    /// 1,234.5
    Point,
    /// 1.234,5
    Comma,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum DatesChoice {
    /// 31/01/24
    Dmy,
    /// 01/31/24
    Mdy,
    /// 24/01/31, or 20240131
    Ymd,
    /// Seconds since 1970
    Unix,
    /// Milliseconds since 1970
    UnixMs,
    /// Microseconds since 1970
    UnixUs,
    /// Nanoseconds since 1970
    UnixNs,
    /// Days as spreadsheets count them
    Serial,
}

impl Reading {
    pub fn options(&self) -> Result<ReadOptions, TableError> {
        let decimal = self.decimal.map(|mark| match mark {
            DecimalChoice::Point => Decimal::Point,
            DecimalChoice::Comma => Decimal::Comma,
        });
        let dates = self.dates.map(|style| match style {
            DatesChoice::Dmy => Dates::Dmy,
            DatesChoice::Mdy => Dates::Mdy,
            DatesChoice::Ymd => Dates::Ymd,
            DatesChoice::Unix => Dates::Unix,
            DatesChoice::UnixMs => Dates::UnixMs,
            DatesChoice::UnixUs => Dates::UnixUs,
            DatesChoice::UnixNs => Dates::UnixNs,
            DatesChoice::Serial => Dates::Serial,
        });
        let options = ReadOptions::new().with_keep_total(self.keep_total);
        let options = self.header.into_iter().fold(options, ReadOptions::with_header);
        let options = decimal.into_iter().fold(options, ReadOptions::with_decimal);
        let options = dates.into_iter().fold(options, ReadOptions::with_dates);
        let options = self.text.iter().fold(options, ReadOptions::with_text);
        let options = self.delimiter.into_iter().try_fold(options, ReadOptions::with_delimiter)?;
        self.encoding.as_deref().into_iter().try_fold(options, ReadOptions::with_encoding)
    }
}

fn delimiter(text: &str) -> Result<char, &'static str> {
    let delimiter = match text {
        "tab" | r"\t" => Some('\t'),
        "space" => Some(' '),
        _ => text.parse().ok().filter(|&it| ReadOptions::new().with_delimiter(it).is_ok()),
    };
    delimiter.ok_or("expected one ASCII character, `tab` or `space`")
}

fn header(text: &str) -> Result<Header, &'static str> {
    match text.parse() {
        Ok(line @ 1..) => Ok(Header::Line(line)),
        _ if text == "none" => Ok(Header::None),
        _ => Err("expected a line number from 1 up, or `none`"),
    }
}

fn encoding(label: &str) -> Result<String, &'static str> {
    let known = ReadOptions::new().with_encoding(label).map(|_| label.into());
    known.map_err(|_| "expected a name such as windows-1252, shift_jis or utf-16le")
}
