//! The flags that settle what a table leaves open.

use encoding_rs::Encoding;

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Reading the table")]
pub struct ReadOptions {
    /// What separates the cells: one character, `tab` or `space` [default: as the file shows]
    #[arg(long, value_name = "CHAR", value_parser = delimiter)]
    pub delimiter: Option<u8>,

    /// The line that names the columns, or `none` [default: as the file shows]
    #[arg(long, value_name = "LINE", value_parser = header)]
    pub header: Option<Header>,

    /// The decimal mark. The other one groups thousands [default: as the file shows]
    #[arg(long, value_name = "MARK")]
    pub decimal: Option<Decimal>,

    /// How dates are written, or what the numbers along x count [default: as the file shows]
    #[arg(long, value_name = "STYLE")]
    pub dates: Option<Dates>,

    /// Take a column as names, though it holds numbers or dates
    #[arg(long, value_name = "COL")]
    pub text: Vec<String>,

    /// Keep a last row that is labelled as a total
    #[arg(long)]
    pub keep_total: bool,

    /// The encoding of a file with no byte order mark, such as windows-1252 [default: utf-8]
    #[arg(long, value_name = "NAME", value_parser = encoding)]
    pub encoding: Option<&'static Encoding>,
}

#[derive(Clone, Copy)]
pub enum Header {
    None,
    Line(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Decimal {
    /// 1,234.5
    Point,
    /// 1.234,5
    Comma,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Dates {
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
    /// Days as spreadsheets count them
    Serial,
}

fn delimiter(text: &str) -> Result<u8, &'static str> {
    match text.as_bytes() {
        b"tab" | br"\t" => Ok(b'\t'),
        b"space" => Ok(b' '),
        &[byte] if !b"\"\r\n".contains(&byte) => Ok(byte),
        _ => Err("expected one ASCII character, `tab` or `space`"),
    }
}

fn header(text: &str) -> Result<Header, &'static str> {
    match text.parse() {
        Ok(line @ 1..) => Ok(Header::Line(line)),
        _ if text == "none" => Ok(Header::None),
        _ => Err("expected a line number from 1 up, or `none`"),
    }
}

fn encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(label.as_bytes())
        .ok_or("expected a name such as windows-1252, shift_jis or utf-16le")
}
