//! Recording scenes. Each call reads all its arguments first, so one that fails adds nothing.

use wasm_bindgen::prelude::*;
use windrule::kurbo::{Affine, Size};
use windrule::text::{Align, Baseline, TextStyle};
use windrule::{Antialias, DrawOptions, RenderOptions};

use crate::device::{Content, Job};
use crate::error::Result;
use crate::shape::{self, with_shape};
use crate::value::{Fields, Value, object};
use crate::{fonts, image, paint};

#[wasm_bindgen]
#[derive(Default)]
pub struct Scene(windrule::Scene);

impl From<windrule::Scene> for Scene {
    fn from(scene: windrule::Scene) -> Self {
        Self(scene)
    }
}

#[wasm_bindgen]
impl Scene {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn fill(&mut self, shape: JsValue, paint: JsValue, options: JsValue) -> Result<()> {
        let shape = shape::read(&Value::new("shape", shape))?;
        let paint = paint::read(&Value::new("paint", paint))?;
        let (placing, rule) = Placing::with(options, paint::fill_rule)?;
        placing.apply(with_shape!(shape, |shape| self.0.fill(shape, paint)).fill_rule(rule));
        Ok(())
    }

    pub fn stroke(&mut self, shape: JsValue, paint: JsValue, options: JsValue) -> Result<()> {
        let shape = shape::read(&Value::new("shape", shape))?;
        let paint = paint::read(&Value::new("paint", paint))?;
        let (placing, stroke) = Placing::with(options, paint::stroke)?;
        placing.apply(with_shape!(shape, |shape| self.0.stroke(shape, &stroke, paint)));
        Ok(())
    }

    pub fn text(
        &mut self,
        text: JsValue,
        at: JsValue,
        paint: JsValue,
        options: JsValue,
    ) -> Result<JsValue> {
        let [x, y] = Value::new("at", at).tuple()?;
        let paint = paint::read(&Value::new("paint", paint))?;
        let (placing, style) = Placing::with(options, text_style)?;
        let text = fonts::current().shape(&Value::new("text", text).string()?, &style)?;
        placing.apply(self.0.fill_text(&text, (x, y), paint));
        Ok(object([
            ("width", text.bounds().width().into()),
            ("height", text.bounds().height().into()),
            ("missing", String::from_iter(text.missing()).into()),
        ]))
    }

    pub fn image(&mut self, image: JsValue, options: JsValue) -> Result<()> {
        let image = image::read(&Value::new("image", image))?;
        let (placing, ()) = Placing::with(options, |_| Ok(()))?;
        let area = Size::new(image.width().into(), image.height().into()).to_rect();
        placing.apply(self.0.fill(&area, &image));
        Ok(())
    }

    pub fn append(&mut self, other: Self, transform: JsValue) -> Result<()> {
        self.0.append(&other.0, Value::new("transform", transform).transform()?);
        Ok(())
    }

    #[wasm_bindgen(js_name = pushClip)]
    pub fn push_clip(&mut self, shape: JsValue, options: JsValue) -> Result<()> {
        let shape = shape::read(&Value::new("shape", shape))?;
        let (transform, rule) = Value::new("options", options).fields(|fields| {
            Ok((fields.optional("transform", Value::transform)?, paint::fill_rule(fields)?))
        })?;
        let clip = with_shape!(shape, |shape| self.0.push_clip(shape)).fill_rule(rule);
        if let Some(transform) = transform {
            clip.transform(transform);
        }
        Ok(())
    }

    #[wasm_bindgen(js_name = pushGroup)]
    pub fn push_group(&mut self, opacity: JsValue) -> Result<()> {
        self.0.push_group(Value::new("opacity", opacity).number()? as f32);
        Ok(())
    }

    #[wasm_bindgen(js_name = popLayer)]
    pub fn pop_layer(&mut self) {
        self.0.pop_layer();
    }

    /// The calls so far, which it shares.
    pub fn snapshot(&self) -> Self {
        Self(self.0.clone())
    }

    pub fn job(&self, options: JsValue) -> Result<Job> {
        job(&self.0, Affine::IDENTITY, options)
    }
}

/// Drawing `scene` as it is now, in `view` unless `options` have one.
pub fn job(scene: &windrule::Scene, view: Affine, options: JsValue) -> Result<Job> {
    let modes = [
        ("auto", Antialias::Auto),
        ("area", Antialias::Area),
        ("sampled", Antialias::Sampled),
        ("none", Antialias::None),
    ];
    let options = Value::new("options", options).fields(|fields| {
        (fields.refine(RenderOptions::new().with_view(view).with_antialias(Antialias::Auto)))
            .with("view", Value::transform, RenderOptions::with_view)
            .with("background", Value::color, RenderOptions::with_background)
            .with("antialias", |it| it.one_of(&modes), RenderOptions::with_antialias)
            .finish()
    })?;
    Ok(Content::Scene(scene.clone(), options).into())
}

/// The options that every drawing call has.
struct Placing {
    transform: Option<Affine>,
    opacity: f32,
}

impl Placing {
    /// Reads them, and the call's own with `own`.
    fn with<T>(options: JsValue, own: fn(&Fields) -> Result<T>) -> Result<(Self, T)> {
        Value::new("options", options).fields(|fields| {
            let transform = fields.optional("transform", Value::transform)?;
            let opacity = fields.optional("opacity", Value::number)?.unwrap_or(1.0) as f32;
            Ok((Self { transform, opacity }, own(fields)?))
        })
    }

    fn apply(&self, draw: DrawOptions<'_>) {
        self.transform.into_iter().fold(draw, DrawOptions::transform).opacity(self.opacity);
    }
}

fn text_style(fields: &Fields) -> Result<TextStyle> {
    let aligns = [("left", Align::Left), ("center", Align::Center), ("right", Align::Right)];
    let baselines = [
        ("alphabetic", Baseline::Alphabetic),
        ("top", Baseline::Top),
        ("middle", Baseline::Middle),
        ("bottom", Baseline::Bottom),
    ];
    (fields.refine(TextStyle::new(fields.optional("size", Value::number)?.unwrap_or(16.0))))
        .with("family", Value::string, |style, family| style.with_family(&family))
        .with("weight", Value::number, |style, weight| style.with_weight(weight as u16))
        .with("italic", Value::boolean, TextStyle::with_italic)
        .with("maxWidth", Value::number, TextStyle::with_max_width)
        .with("align", |it| it.one_of(&aligns), TextStyle::with_align)
        .with("baseline", |it| it.one_of(&baselines), TextStyle::with_baseline)
        .finish()
}
