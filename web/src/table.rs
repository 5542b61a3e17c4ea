//! Text tables, and the plots that they make.

use wasm_bindgen::prelude::*;
use windrule::table::{self, ChartKind, ChartOptions, Dates, Decimal, Header, ReadOptions};

use crate::error::Result;
use crate::value::{Fields, Value, strings};

#[wasm_bindgen]
pub struct Table(table::Table);

#[wasm_bindgen]
#[derive(Clone)]
pub struct TablePlots(table::Plots);

#[wasm_bindgen]
impl Table {
    #[wasm_bindgen(constructor)]
    pub fn new(bytes: &[u8], options: JsValue) -> Result<Self> {
        let options = Value::new("options", options).fields(read_options)?;
        Ok(Self(table::Table::parse_with(bytes, &options)?))
    }

    #[wasm_bindgen(getter)]
    pub fn names(&self) -> Vec<String> {
        self.0.names()
    }

    #[wasm_bindgen(getter)]
    pub fn length(&self) -> usize {
        self.0.len()
    }

    pub fn plots(&self, options: JsValue) -> Result<TablePlots> {
        let options = Value::new("options", options).fields(chart_options)?;
        Ok(TablePlots(self.0.plots(&options)?))
    }

    #[wasm_bindgen(js_name = takeWarnings)]
    pub fn take_warnings(&self) -> JsValue {
        strings(self.0.take_warnings())
    }

    #[wasm_bindgen(js_name = takeNotes)]
    pub fn take_notes(&self) -> JsValue {
        strings(self.0.take_notes())
    }
}

#[wasm_bindgen]
impl TablePlots {
    #[wasm_bindgen(js_name = clone)]
    pub fn clone_handle(&self) -> Self {
        self.clone()
    }
}

impl TablePlots {
    pub fn plots(&self) -> &table::Plots {
        &self.0
    }
}

fn read_options(fields: &Fields) -> Result<ReadOptions> {
    let mut options = ReadOptions::new();
    if let Some(value) = fields.get("delimiter") {
        let delimiter = value.string()?.parse().map_err(|_| value.must_be("one character"))?;
        options = options.with_delimiter(delimiter)?;
    }
    if let Some(label) = fields.optional("encoding", Value::string)? {
        options = options.with_encoding(&label)?;
    }
    let header = |value: &Value| match value.js().as_bool() {
        Some(false) => Ok(Header::None),
        _ => value.count().map(Header::Line),
    };
    let marks = [("point", Decimal::Point), ("comma", Decimal::Comma)];
    let orders = [
        ("dmy", Dates::Dmy),
        ("mdy", Dates::Mdy),
        ("ymd", Dates::Ymd),
        ("unix", Dates::Unix),
        ("unix-ms", Dates::UnixMs),
        ("unix-us", Dates::UnixUs),
        ("unix-ns", Dates::UnixNs),
        ("serial", Dates::Serial),
    ];
    (fields.refine(options))
        .with("header", header, ReadOptions::with_header)
        .with("decimal", |it| it.one_of(&marks), ReadOptions::with_decimal)
        .with("dates", |it| it.one_of(&orders), ReadOptions::with_dates)
        .finish()
}

fn chart_options(fields: &Fields) -> Result<ChartOptions> {
    let one_or_more = |value: &Value| match value.js().as_string() {
        Some(name) => Ok(vec![name]),
        None => value.items()?.iter().map(Value::string).collect(),
    };
    (fields.refine(ChartOptions::new()))
        .with("kind", |it| it.named(ChartKind::ALL, ChartKind::name), ChartOptions::with_kind)
        .with("x", Value::string, ChartOptions::with_x)
        .with("y", one_or_more, |options, ys| ys.into_iter().fold(options, ChartOptions::with_y))
        .with("z", Value::string, ChartOptions::with_z)
        .with("u", Value::string, ChartOptions::with_u)
        .with("v", Value::string, ChartOptions::with_v)
        .with("w", Value::string, ChartOptions::with_w)
        .with("color", Value::string, ChartOptions::with_color)
        .with("size", Value::string, ChartOptions::with_size)
        .with("facet", Value::string, ChartOptions::with_facet)
        .with("stacked", Value::boolean, ChartOptions::with_stacked)
        .finish()
}
