//! A device, the memory on it, and its jobs. The wrapper runs one job at a time.

use js_sys::{Array, Promise};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;
use windrule::bitmap::{Bitmap, Channels, Image, ResizeOptions};
use windrule::chart::{Column, Figure, Plotter};
use windrule::self_check::{self, Verdict};
use windrule::{Alpha, Backend, RenderOptions, Renderer, Scene};

use crate::error::{Result, WindruleError};
use crate::image::{self, ImageData};
use crate::value::{Value, object};
use crate::{chart, fonts};

#[wasm_bindgen]
pub struct Device(windrule::Device);

#[wasm_bindgen]
pub async fn open(options: JsValue) -> Result<Device> {
    let backends = [("auto", None), ("webgpu", Some(Backend::Wgpu)), ("cpu", Some(Backend::Cpu))];
    let backend = Value::new("options", options)
        .fields(|fields| fields.optional("backend", |it| it.one_of(&backends)))?;
    Ok(Device(match backend.flatten() {
        Some(backend) => windrule::Device::open_async(backend).await?,
        None => windrule::Device::auto_async().await?,
    }))
}

#[wasm_bindgen]
impl Device {
    /// Its `GPUDevice`, or `undefined` for the CPU.
    #[wasm_bindgen(getter)]
    pub fn gpu(&self) -> JsValue {
        self.0.as_wgpu().and_then(|(device, _)| device.as_webgpu()).cloned().into()
    }

    #[wasm_bindgen(getter, js_name = isHardwareGpu)]
    pub fn is_hardware_gpu(&self) -> bool {
        self.0.info().is_hardware_gpu
    }

    pub fn target(&self, width: u32, height: u32) -> Result<Target> {
        Ok(Target(windrule::Target::new(&self.0, width, height)?))
    }

    pub fn buffer(&self, contents: JsValue) -> Result<Buffer> {
        let contents = Value::new("contents", contents);
        Ok(Buffer(match contents.js().is_object() {
            true => windrule::Buffer::from_slice(&self.0, &floats(&contents)?)?,
            false => windrule::Buffer::zeroed(&self.0, contents.count()? as usize)?,
        }))
    }

    pub fn painter(&self) -> Painter {
        Painter { renderer: Renderer::new(&self.0), plotter: None }
    }

    pub fn resize(
        &self,
        image: JsValue,
        width: JsValue,
        height: JsValue,
        options: JsValue,
    ) -> Result<Promise> {
        let (width, height) =
            (Value::new("width", width).count()?, Value::new("height", height).count()?);
        let options = Value::new("options", options).fields(|fields| {
            (fields.refine(ResizeOptions::new()))
                .with("linearLight", Value::boolean, ResizeOptions::with_linear_light)
                .finish()
        })?;
        let bitmap = Bitmap::from_image(&self.0, &image::read(&Value::new("image", image))?)?;
        let resized = bitmap.resized(width, height, &options)?;
        Ok(future_to_promise(async move {
            let resized = resized.read_async().await.map_err(WindruleError::from)?;
            Ok(image::image_data(resized.bytes(), width).into())
        }))
    }

    pub async fn check(&self) -> JsValue {
        let report = self_check::run_async(&self.0).await;
        let outcomes = report.outcomes().iter().map(|outcome| {
            let verdict = match outcome.verdict {
                Verdict::Passed => "passed",
                Verdict::Skipped => "skipped",
                _ => "failed",
            };
            let detail = outcome.detail.as_str();
            object([
                ("name", outcome.name.into()),
                ("verdict", verdict.into()),
                ("detail", detail.into()),
            ])
        });
        object([
            ("passed", report.passed().into()),
            ("outcomes", Array::from_iter(outcomes).into()),
            ("text", report.to_string().into()),
        ])
    }
}

/// The pixels of one canvas, with premultiplied alpha.
#[wasm_bindgen]
pub struct Target(windrule::Target);

#[wasm_bindgen]
impl Target {
    /// Its `GPUTexture`, or `undefined` on the CPU.
    #[wasm_bindgen(getter)]
    pub fn texture(&self) -> JsValue {
        self.0.as_wgpu().and_then(|texture| texture.as_webgpu()).cloned().into()
    }

    pub async fn read(&self) -> Result<ImageData> {
        let (width, mut rgba) = (self.0.width(), self.0.read_async().await?);
        if rgba.as_chunks().0.iter().any(|&[_, _, _, alpha]| alpha < u8::MAX) {
            let image = Image::from_samples(width, self.0.height(), Channels::Rgba, &rgba)?;
            rgba = image.with_alpha(Alpha::Premultiplied).to_rgba8()?;
        }
        Ok(image::image_data(&rgba, width))
    }
}

#[wasm_bindgen]
#[derive(Clone)]
pub struct Buffer(windrule::Buffer<f32>);

#[wasm_bindgen]
impl Buffer {
    /// Its `GPUBuffer`, or `undefined` on the CPU.
    #[wasm_bindgen(getter)]
    pub fn gpu(&self) -> JsValue {
        self.0.as_wgpu().and_then(|buffer| buffer.as_webgpu()).cloned().into()
    }

    #[wasm_bindgen(getter)]
    pub fn length(&self) -> usize {
        self.0.len()
    }

    pub fn write(&self, values: JsValue, offset: JsValue) -> Result<()> {
        let offset = Value::new("offset", offset).count()? as usize;
        Ok(self.0.write(offset, &floats(&Value::new("values", values))?)?)
    }

    #[wasm_bindgen(js_name = clone)]
    pub fn clone_handle(&self) -> Self {
        self.clone()
    }
}

impl Buffer {
    pub fn column(&self) -> Column {
        Column::from(&self.0)
    }
}

fn floats(value: &Value) -> Result<Vec<f32>> {
    match value.js().dyn_ref::<js_sys::Float32Array>() {
        Some(floats) => Ok(floats.to_vec()),
        None => Ok(value.numbers()?.into_iter().map(|number| number as f32).collect()),
    }
}

/// A frame to draw, which later changes to its arguments do not reach.
#[wasm_bindgen]
pub struct Job(Content);

pub enum Content {
    Scene(Scene, RenderOptions),
    Figure(Box<Figure>),
}

impl From<Content> for Job {
    fn from(content: Content) -> Self {
        Self(content)
    }
}

/// What a device keeps from frame to frame.
#[wasm_bindgen]
pub struct Painter {
    renderer: Renderer,
    /// With the generation of its fonts.
    plotter: Option<(Plotter, u32)>,
}

#[wasm_bindgen]
impl Painter {
    /// Gives a figure's report.
    pub async fn run(&mut self, job: Job, target: &mut Target) -> Result<JsValue> {
        let target = &mut target.0;
        match job.0 {
            Content::Scene(scene, options) => {
                self.renderer.render_async(&scene, target, &options).await?;
                Ok(JsValue::UNDEFINED)
            }
            Content::Figure(figure) => {
                self.plotter.take_if(|(_, generation)| *generation != fonts::generation());
                let (plotter, _) = self.plotter.get_or_insert_with(|| {
                    (
                        Plotter::new(target.device()).with_fonts(fonts::current()),
                        fonts::generation(),
                    )
                });
                Ok(chart::report(&plotter.render_async(&figure, target).await?))
            }
        }
    }
}
