//! `ImageData`, in and out.

use js_sys::{Reflect, Uint8ClampedArray};
use wasm_bindgen::prelude::*;
use windrule::bitmap::{Channels, Image};

use crate::error::Result;
use crate::value::Value;

#[wasm_bindgen]
extern "C" {
    pub type ImageData;

    #[wasm_bindgen(constructor)]
    fn new(data: &Uint8ClampedArray, width: u32) -> ImageData;

    #[wasm_bindgen(method, getter)]
    fn width(this: &ImageData) -> u32;

    #[wasm_bindgen(method, getter)]
    fn height(this: &ImageData) -> u32;

    #[wasm_bindgen(method, getter)]
    fn data(this: &ImageData) -> JsValue;
}

pub fn read(value: &Value) -> Result<Image> {
    let unsuitable = || value.must_be("an ImageData in sRGB, of 8 bits a channel");
    let image = value.js().dyn_ref::<ImageData>().ok_or_else(unsuitable)?;
    // Not every browser has this property.
    let space = Reflect::get(image, &"colorSpace".into()).ok().and_then(|it| it.as_string());
    let data = image.data().dyn_into::<Uint8ClampedArray>().ok();
    let data = data.filter(|_| space.is_none_or(|it| it == "srgb")).ok_or_else(unsuitable)?;
    Ok(Image::from_samples(image.width(), image.height(), Channels::Rgba, &data.to_vec())?)
}

/// `rgba` has straight alpha.
pub fn image_data(rgba: &[u8], width: u32) -> ImageData {
    ImageData::new(&rgba.into(), width)
}
