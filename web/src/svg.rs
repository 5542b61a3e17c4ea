//! SVG files.

use wasm_bindgen::prelude::*;
use windrule::svg::{self, ColorScheme, FitOptions, ParseOptions, Placement};

use crate::device::Job;
use crate::error::Result;
use crate::fonts;
use crate::scene::{self, Scene};
use crate::value::{Value, strings};

#[wasm_bindgen]
pub struct Drawing(svg::Drawing);

#[wasm_bindgen]
impl Drawing {
    #[wasm_bindgen(constructor)]
    pub fn new(bytes: &[u8], options: JsValue) -> Result<Self> {
        let schemes = [("light", ColorScheme::Light), ("dark", ColorScheme::Dark)];
        let options = Value::new("options", options).fields(|fields| {
            (fields.refine(ParseOptions::new().with_fonts(fonts::current())))
                .with("colorScheme", |it| it.one_of(&schemes), ParseOptions::with_color_scheme)
                .with("stylesheet", Value::string, ParseOptions::with_stylesheet)
                .finish()
        })?;
        Ok(Self(svg::Drawing::parse_with(bytes, &options)?))
    }

    #[wasm_bindgen(getter)]
    pub fn width(&self) -> f64 {
        self.0.size().width
    }

    #[wasm_bindgen(getter)]
    pub fn height(&self) -> f64 {
        self.0.size().height
    }

    #[wasm_bindgen(getter)]
    pub fn warnings(&self) -> JsValue {
        strings(self.0.warnings())
    }

    pub fn snapshot(&self) -> Scene {
        self.0.scene().clone().into()
    }

    pub fn job(&self, options: JsValue, width: u32, height: u32) -> Result<Job> {
        let fit = FitOptions::new().with_size(Some(width), Some(height));
        let view = self.0.fit_with(&fit.with_placement(Placement::Center))?.view;
        scene::job(self.0.scene(), view, options)
    }
}
