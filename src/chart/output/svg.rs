//! A drawing as SVG, with its labels as text.

use base64::prelude::{BASE64_STANDARD, Engine};
use kurbo::{Affine, BezPath, Cap, PathEl, Point, Rect, Shape, Stroke, Vec2};
use peniko::Color;

use crate::bitmap::{Channels, Depth, FileFormat, Format, Image};
use crate::chart::drawing::{Drawing, Item, Mark};
use crate::chart::geometry::{CellTexels, Polyline};
use crate::chart::marker::polygon;
use crate::chart::typeset::{LINE_HEIGHT, Run};
use crate::raster::clip::{clamp_line, clip_line};
use crate::text::Align;
use crate::{Alpha, Buffer, Result, Series};

/// XML readers refuse very long attributes, so a line's path is split after this many elements.
const PATH_ELEMENTS: usize = 50_000;

/// `unit` is the drawing's pixels to a logical pixel.
pub fn write(drawing: &Drawing, unit: f64, font: &str) -> Result<String> {
    let [width, height] = drawing.size;
    let [shown_width, shown_height] = drawing.size.map(|side| match drawing.resolution {
        Some(per_inch) => format!("{}mm", round(f64::from(side) / per_inch * 25.4, 1)),
        None => number(f64::from(side) / unit).to_string(),
    });
    let mut svg = Svg::default();
    svg.line(format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{shown_width}" height="{shown_height}" viewBox="0 0 {width} {height}" font-family="{}">"#,
        escape(font)
    ));
    svg.line(format!(
        r#"<rect width="{width}" height="{height}"{}/>"#,
        paint("fill", drawing.background)
    ));
    drawing.items.iter().try_for_each(|item| svg.item(item))?;
    svg.line("</svg>".into());
    Ok(svg.text)
}

#[derive(Default)]
struct Svg {
    text: String,
    ids: u32,
}

impl Svg {
    fn line(&mut self, line: String) {
        self.text.extend([&line, "\n"]);
    }

    fn new_id(&mut self, kind: &str) -> String {
        self.ids += 1;
        format!("{kind}{}", self.ids)
    }

    fn item(&mut self, item: &Item) -> Result<()> {
        match item {
            Item::Fill(path, color) => self.fill(path, *color),
            Item::Stroke(path, stroke, color) => self.stroke(path, stroke, *color),
            Item::Label(label, transform, color) => {
                label.runs.iter().for_each(|run| {
                    self.text(run, *transform * Affine::translate(run.offset), *color)
                });
            }
            Item::Area(area, marks) => self.area(*area, marks)?,
        }
        Ok(())
    }

    fn fill(&mut self, path: &BezPath, color: Color) {
        self.line(format!(r#"<path d="{}"{}/>"#, data(path, 2), paint("fill", color)));
    }

    fn stroke(&mut self, path: &BezPath, stroke: &Stroke, color: Color) {
        let (width, cap) =
            (number(stroke.width), if stroke.start_cap == Cap::Round { "round" } else { "butt" });
        let dashes = match stroke.dash_pattern.as_slice() {
            [] => String::new(),
            pattern => format!(r#" stroke-dasharray="{}""#, numbers(pattern.iter().copied())),
        };
        self.line(format!(
            r#"<path d="{}" fill="none"{} stroke-width="{width}" stroke-linecap="{cap}" stroke-linejoin="round"{dashes}/>"#,
            data(path, 2),
            paint("stroke", color),
        ));
    }

    fn text(&mut self, run: &Run, transform: Affine, color: Color) {
        let (size, weight) =
            (run.style.size, if run.style.is_bold { r#" font-weight="bold""# } else { "" });
        let slant = if run.is_italic { r#" font-style="italic""# } else { "" };
        let anchor = match run.style.align {
            Align::Left => "start",
            Align::Center => "middle",
            Align::Right => "end",
        };
        let [cosine, sine, .., x, y] = transform.as_coeffs();
        let turn = if sine == 0.0 {
            String::new()
        } else {
            format!(" rotate({})", number(sine.atan2(cosine).to_degrees()))
        };
        for (line, index) in run.string.lines().zip(0_u32..) {
            let baseline = run.text.baseline() + f64::from(index) * LINE_HEIGHT * size;
            self.line(format!(
                r#"<text transform="translate({}){turn}" y="{}" font-size="{}"{weight}{slant} text-anchor="{anchor}"{} xml:space="preserve">{}</text>"#,
                numbers([x, y]),
                number(baseline),
                number(size),
                paint("fill", color),
                escape(line),
            ));
        }
    }

    fn area(&mut self, area: Rect, marks: &[Mark]) -> Result<()> {
        let (id, inside) = (self.new_id("area"), area.size().to_rect());
        self.line(format!(
            r#"<clipPath id="{id}"><rect width="{}" height="{}"/></clipPath>"#,
            inside.x1, inside.y1
        ));
        self.line(format!(
            r#"<g transform="translate({} {})" clip-path="url(#{id})">"#,
            area.x0, area.y0
        ));
        self.marks(marks, inside)
    }

    /// Fills the group that is open, and closes it.
    fn marks(&mut self, marks: &[Mark], inside: Rect) -> Result<()> {
        for mark in marks {
            match mark {
                Mark::Instances(shape, series, color) => {
                    self.instances(shape, series, *color, inside)?
                }
                Mark::Polyline(polyline, stroke, color) => {
                    self.polyline(polyline, stroke, *color, inside)?
                }
                Mark::Band { sides, color, .. } => self.band(sides, *color, inside)?,
                Mark::Clipped(path, marks) => {
                    let id = self.new_id("clip");
                    self.line(format!(
                        r#"<clipPath id="{id}"><path d="{}"/></clipPath>"#,
                        data(path, 2)
                    ));
                    self.line(format!(r#"<g clip-path="url(#{id})">"#));
                    self.marks(marks, inside)?
                }
                Mark::Item(item) => self.item(item)?,
                Mark::Picture(picture, opacity) => self.picture(picture, *opacity)?,
            }
        }
        self.line("</g>".into());
        Ok(())
    }

    fn instances(
        &mut self,
        shape: &BezPath,
        series: &Series,
        brush: Color,
        inside: Rect,
    ) -> Result<()> {
        let sizes = series.sizes.as_ref().map(Buffer::read).transpose()?;
        let axes = series.axes.as_ref().map(Buffer::read).transpose()?;
        let colors = series.colors.as_ref().map(Buffer::read).transpose()?;
        let (id, bounds) = (self.new_id("mark"), shape.bounding_box());
        // A shape of unit size is enlarged, so it needs more decimals.
        self.line(format!(r#"<defs><path id="{id}" d="{}"/></defs>"#, data(shape, 5)));
        self.line(format!("<g{}>", paint("fill", brush)));
        for (row, position) in series.positions.read()?.into_iter().enumerate() {
            let size = sizes.as_ref().map_or(1.0, |sizes| sizes[row].into());
            let axis =
                axes.as_ref().map_or(Vec2::new(size, 0.0), |axes| to_point(axes[row]).to_vec2());
            let (across, at) = (axis.turn_90() * (size / axis.length()), to_point(position));
            let matrix = Affine::new([axis.x, axis.y, across.x, across.y, at.x, at.y]);
            if !(size > 0.0
                && matrix.is_finite()
                && matrix.transform_rect_bbox(bounds).overlaps(inside))
            {
                continue;
            }
            let fill = colors.as_ref().map_or(String::new(), |colors| {
                let [red, green, blue, alpha] = colors[row];
                let tint =
                    Color::from_rgba8(red, green, blue, alpha).multiply_alpha(brush.components[3]);
                paint("fill", tint)
            });
            let matrix = numbers(matrix.as_coeffs());
            self.line(format!(r##"<use xlink:href="#{id}" transform="matrix({matrix})"{fill}/>"##));
        }
        self.line("</g>".into());
        Ok(())
    }

    /// Viewers mishandle far points, so segments are cut off just outside the area.
    fn polyline(
        &mut self,
        polyline: &Buffer<[f32; 2]>,
        stroke: &Stroke,
        color: Color,
        inside: Rect,
    ) -> Result<()> {
        let (mut path, bounds) = (BezPath::new(), inside.inflate(stroke.width, stroke.width));
        let segments = polyline.read()?;
        let segments = segments.array_windows().map(|segment| segment.map(to_point));
        for [start, end] in segments
            .filter(|[a, b]| a.is_finite() && b.is_finite() && a != b)
            .filter_map(|segment| clip_line(segment, bounds))
        {
            if path.elements().len() >= PATH_ELEMENTS {
                self.stroke(&std::mem::take(&mut path), stroke, color);
            }
            if path.elements().last() != Some(&PathEl::LineTo(start)) {
                path.move_to(start);
            }
            path.line_to(end);
        }
        if !path.is_empty() {
            self.stroke(&path, stroke, color);
        }
        Ok(())
    }

    /// A polygon for each stretch between gaps.
    fn band(&mut self, [upper, lower]: &[Polyline; 2], color: Color, inside: Rect) -> Result<()> {
        let (upper, lower, mut path) = (upper.read()?, lower.read()?, BezPath::new());
        let [upper, lower] = [&upper, &lower]
            .map(|side| side.split(|[x, _]| x.is_nan()).filter(|run| !run.is_empty()));
        for (upper, lower) in upper.zip(lower) {
            let corners: Vec<_> =
                upper.iter().chain(lower.iter().rev()).copied().map(to_point).collect();
            let sides = corners
                .array_windows()
                .flat_map(|&side| clamp_line(side, inside.inflate(2.0, 2.0)));
            let mut corners: Vec<_> = sides.collect();
            corners.dedup();
            path.extend(polygon(corners));
        }
        self.fill(&path, color);
        Ok(())
    }

    fn picture(&mut self, picture: &CellTexels, opacity: f32) -> Result<()> {
        let [width, height] = picture.size;
        let image = Image::from_samples(
            width,
            height,
            Channels::Rgba,
            picture.texels.read()?.as_flattened(),
        )?;
        let image = image
            .with_alpha(Alpha::Premultiplied)
            .convert(Format::new(Channels::Rgba, Depth::U8))?;
        self.line(format!(
            r#"<image width="{width}" height="{height}" opacity="{opacity}" image-rendering="optimizeSpeed" style="image-rendering:pixelated" xlink:href="data:image/png;base64,{}"/>"#,
            BASE64_STANDARD.encode(image.encode(FileFormat::Png)?),
        ));
        Ok(())
    }
}

fn paint(property: &str, color: Color) -> String {
    let ([red, green, blue, _], alpha) = (color.to_rgba8().to_u8_array(), color.components[3]);
    let opacity = if alpha < 1.0 {
        format!(r#" {property}-opacity="{}""#, round(alpha.into(), 3))
    } else {
        String::new()
    };
    format!(r##" {property}="#{red:02x}{green:02x}{blue:02x}"{opacity}"##)
}

fn data(path: &BezPath, decimals: i32) -> String {
    let exact = |point: Point| Point::new(round(point.x, decimals), round(point.y, decimals));
    let rounded = path.iter().map(|element| match element {
        PathEl::MoveTo(to) => PathEl::MoveTo(exact(to)),
        PathEl::LineTo(to) => PathEl::LineTo(exact(to)),
        PathEl::QuadTo(a, to) => PathEl::QuadTo(exact(a), exact(to)),
        PathEl::CurveTo(a, b, to) => PathEl::CurveTo(exact(a), exact(b), exact(to)),
        PathEl::ClosePath => PathEl::ClosePath,
    });
    rounded.collect::<BezPath>().to_svg()
}

/// To a hundredth of a pixel.
fn number(value: f64) -> f64 {
    round(value, 2)
}

fn numbers(values: impl IntoIterator<Item = f64>) -> String {
    values.into_iter().map(|value| round(value, 3).to_string()).collect::<Vec<_>>().join(" ")
}

fn round(value: f64, decimals: i32) -> f64 {
    let steps = 10_f64.powi(decimals);
    // Adding zero takes the sign off a zero.
    (value * steps).round() / steps + 0.0
}

/// XML has no way to write most control characters, U+FFFE or U+FFFF.
fn escape(text: &str) -> String {
    let text = text.replace(char::is_control, " ").replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

fn to_point([x, y]: [f32; 2]) -> Point {
    Point::new(x.into(), y.into())
}
