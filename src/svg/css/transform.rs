//! `transform` and the properties that go with it, as one matrix.

use cssparser::{Parser, match_ignore_ascii_case};
use kurbo::{Affine, Rect, Size, Vec2};

use super::calc::Calc;
use super::value::keyword;
use super::{Axis, Context, Parsed, Property, Style, parse_all, take_keyword, unexpected};

/// What an element's origin and percentages refer to.
#[derive(Clone, Copy, PartialEq)]
pub enum ReferenceBox {
    View,
    Fill,
    Stroke,
}

impl ReferenceBox {
    pub fn of(style: &Style) -> Self {
        match style.get(Property::TransformBox) {
            Some("fill-box" | "content-box") => Self::Fill,
            Some("stroke-box" | "border-box") => Self::Stroke,
            _ => Self::View,
        }
    }
}

/// The transform of an element whose reference box is `reference`. CSS overrides its `attribute`.
pub fn transform(style: &Style, attribute: Affine, reference: Rect, origin: &str) -> Affine {
    let (context, size) = (style.context(), reference.size());
    let matrix =
        |property| parse_all(style.get(property)?, |it| parse(property, it, &context, size));
    let [translate, rotate, scale] = [Property::Translate, Property::Rotate, Property::Scale]
        .map(|property| matrix(property).unwrap_or(Matrix::IDENTITY));
    let list = matrix(Property::Transform).unwrap_or(attribute.into());
    let origin = style.get(Property::TransformOrigin).unwrap_or(origin);
    let origin = parse_all(origin, |input| parse_origin(input, &context, size)).unwrap_or_default();
    let origin = reference.origin().to_vec2() + origin;
    Affine::translate(origin)
        * (translate * rotate * scale * list).flattened().pre_translate(-origin)
}

pub fn is_valid(property: Property, text: &str, context: &Context) -> bool {
    // Its meaning depends on the element, even if this text reads the same everywhere.
    let size = context.basis().viewport;
    match property {
        Property::TransformOrigin => {
            parse_all(text, |it| parse_origin(it, context, size)).is_some()
        }
        _ => parse_all(text, |input| parse(property, input, context, size)).is_some(),
    }
}

/// The top three rows of a transform in space. SVG elements have no perspective, but a turn about
/// x followed by one about y still needs the third dimension.
#[derive(Clone, Copy)]
struct Matrix([[f64; 4]; 3]);

impl Matrix {
    const IDENTITY: Self = Self::new([1.0; 3], [0.0; 3]);

    const fn new([a, b, c]: [f64; 3], [x, y, z]: [f64; 3]) -> Self {
        Self([[a, 0.0, 0.0, x], [0.0, b, 0.0, y], [0.0, 0.0, c, z]])
    }

    /// By Rodrigues' formula.
    fn rotation(axis: [f64; 3], angle: f64) -> Self {
        let length = axis.into_iter().fold(0.0, f64::hypot);
        if length == 0.0 {
            return Self::IDENTITY;
        }
        let ([x, y, z], (s, c)) = (axis.map(|it| it / length), angle.sin_cos());
        let t = 1.0 - c;
        Self([
            [t * x * x + c, t * x * y - s * z, t * x * z + s * y, 0.0],
            [t * x * y + s * z, t * y * y + c, t * y * z - s * x, 0.0],
            [t * x * z - s * y, t * y * z + s * x, t * z * z + c, 0.0],
        ])
    }

    fn flattened(self) -> Affine {
        let [[a, c, _, e], [b, d, _, f], _] = self.0;
        Affine::new([a, b, c, d, e, f])
    }
}

impl From<Affine> for Matrix {
    fn from(affine: Affine) -> Self {
        let [a, b, c, d, e, f] = affine.as_coeffs();
        Self([[a, c, 0.0, e], [b, d, 0.0, f], [0.0, 0.0, 1.0, 0.0]])
    }
}

impl std::ops::Mul for Matrix {
    type Output = Self;

    fn mul(self, Self([x, y, z]): Self) -> Self {
        let w = [0.0, 0.0, 0.0, 1.0];
        Self(
            self.0.map(|[a, b, c, d]| {
                [0, 1, 2, 3].map(|i| a * x[i] + b * y[i] + c * z[i] + d * w[i])
            }),
        )
    }
}

const AXES: [[f64; 3]; 3] = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];

fn parse(
    property: Property,
    input: &mut Parser<'_>,
    context: &Context,
    size: Size,
) -> Parsed<Matrix> {
    if take_keyword(input, "none") {
        return Ok(Matrix::IDENTITY);
    }
    let has_commas = property == Property::Transform;
    let mut arguments = Arguments { input, context, size, has_commas, count: 0 };
    match property {
        Property::Translate => arguments.translation(3),
        Property::Scale => arguments.scale(3),
        Property::Rotate => arguments.rotation(),
        _ => {
            let mut product = Matrix::IDENTITY;
            loop {
                let name = input.expect_function()?.clone();
                let function = input.parse_nested_block(|input| {
                    Arguments { input, context, size, has_commas, count: 0 }.function(&name)
                })?;
                product = product * function;
                if input.is_exhausted() {
                    return Ok(product);
                }
            }
        }
    }
}

struct Arguments<'a, 'i> {
    input: &'a mut Parser<'i>,
    context: &'a Context,
    size: Size,
    has_commas: bool,
    /// How many have been read.
    count: usize,
}

impl<'a, 'i> Arguments<'a, 'i> {
    /// `whole` is what a percentage is of.
    fn next(
        &mut self,
        whole: f64,
        read: fn(&Calc<'a>, &mut Parser<'i>) -> Parsed<f64>,
    ) -> Parsed<f64> {
        if self.has_commas && self.count > 0 {
            self.input.expect_comma()?;
        }
        self.count += 1;
        read(&Calc::new(self.context, Axis::Of(whole)), self.input)
    }

    fn number(&mut self) -> Parsed<f64> {
        self.next(0.0, Calc::number)
    }

    fn numbers<const N: usize>(&mut self) -> Parsed<[f64; N]> {
        let mut numbers = [0.0; N];
        numbers.iter_mut().try_for_each(|it| self.number().map(|number| *it = number))?;
        Ok(numbers)
    }

    fn angle(&mut self) -> Parsed<f64> {
        self.next(0.0, Calc::angle)
    }

    fn length(&mut self, axis: usize) -> Parsed<f64> {
        self.next([self.size.width, self.size.height, 0.0][axis], Calc::length)
    }

    fn has_more(&mut self, most: usize) -> bool {
        self.count < most && !self.input.is_exhausted()
    }

    fn translation(&mut self, most: usize) -> Parsed<Matrix> {
        let mut offset = [self.length(0)?, 0.0, 0.0];
        while self.has_more(most) {
            let axis = self.count;
            offset[axis] = self.length(axis)?;
        }
        Ok(Matrix::new([1.0; 3], offset))
    }

    fn scale(&mut self, most: usize) -> Parsed<Matrix> {
        let first = self.number()?;
        let mut scale = [first, first, 1.0];
        while self.has_more(most) {
            let axis = self.count;
            scale[axis] = self.number()?;
        }
        Ok(Matrix::new(scale, [0.0; 3]))
    }

    /// The `rotate` property: an angle, with its axis before or after it.
    fn rotation(&mut self) -> Parsed<Matrix> {
        let start = self.input.state();
        if let Ok(angle) = self.angle()
            && self.input.is_exhausted()
        {
            return Ok(Matrix::rotation(AXES[2], angle));
        }
        self.input.reset(&start);
        if let (Ok(axis), Ok(angle)) = (self.axis(), self.angle()) {
            return Ok(Matrix::rotation(axis, angle));
        }
        self.input.reset(&start);
        let angle = self.angle()?;
        Ok(Matrix::rotation(self.axis()?, angle))
    }

    fn axis(&mut self) -> Parsed<[f64; 3]> {
        let named = ["x", "y", "z"].iter().position(|name| take_keyword(self.input, name));
        named.map_or_else(|| self.numbers(), |axis| Ok(AXES[axis]))
    }

    fn function(&mut self, name: &str) -> Parsed<Matrix> {
        let shift = |offset| Matrix::new([1.0; 3], offset);
        let stretch = |scale| Matrix::new(scale, [0.0; 3]);
        let skew = |x: f64, y: f64| Affine::skew(x.tan(), y.tan()).into();
        Ok(match_ignore_ascii_case! { name,
            "matrix" => Affine::new(self.numbers()?).into(),
            "matrix3d" => {
                let columns = self.numbers::<16>()?;
                Matrix([0, 1, 2].map(|row| [0, 4, 8, 12].map(|column| columns[column + row])))
            },
            "translate" => self.translation(2)?,
            "translate3d" => shift([self.length(0)?, self.length(1)?, self.length(2)?]),
            "translatex" => shift([self.length(0)?, 0.0, 0.0]),
            "translatey" => shift([0.0, self.length(1)?, 0.0]),
            "translatez" => shift([0.0, 0.0, self.length(2)?]),
            "scale" => self.scale(2)?,
            "scale3d" => stretch(self.numbers()?),
            "scalex" => stretch([self.number()?, 1.0, 1.0]),
            "scaley" => stretch([1.0, self.number()?, 1.0]),
            "scalez" => stretch([1.0, 1.0, self.number()?]),
            "rotate" | "rotatez" => Matrix::rotation(AXES[2], self.angle()?),
            "rotatex" => Matrix::rotation(AXES[0], self.angle()?),
            "rotatey" => Matrix::rotation(AXES[1], self.angle()?),
            "rotate3d" => Matrix::rotation(self.numbers()?, self.angle()?),
            "skew" => skew(self.angle()?, if self.has_more(2) { self.angle()? } else { 0.0 }),
            "skewx" => skew(self.angle()?, 0.0),
            "skewy" => skew(0.0, self.angle()?),
            "perspective" => self.length(2).map(|_| Matrix::IDENTITY)?,
            _ => return unexpected(),
        })
    }
}

fn parse_origin(input: &mut Parser<'_>, context: &Context, size: Size) -> Parsed<Vec2> {
    // As an attribute, it may have numbers with no unit.
    let offset = |input: &mut Parser<'_>, whole| match input.try_parse(Parser::expect_number) {
        Ok(number) => Ok(number.into()),
        Err(_) => Calc::new(context, Axis::Of(whole)).length(input),
    };
    let along = |input: &mut Parser<'_>, keywords, whole: f64| {
        input.try_parse(|input| match input.try_parse(|input| keyword(input, keywords)) {
            Ok("left" | "top") => Ok(0.0),
            Ok("center") => Ok(whole / 2.0),
            Ok(_) => Ok(whole),
            Err(_) => offset(input, whole),
        })
    };
    let mut in_order = |is_x_first: bool| {
        input.try_parse(|input| {
            let mut axes = [("left center right", size.width), ("top center bottom", size.height)];
            axes.rotate_left(usize::from(!is_x_first));
            let first = along(input, axes[0].0, axes[0].1)?;
            let second = match input.is_exhausted() {
                true => axes[1].1 / 2.0,
                false => along(input, axes[1].0, axes[1].1)?,
            };
            Parsed::Ok(if is_x_first { Vec2::new(first, second) } else { Vec2::new(second, first) })
        })
    };
    let origin = in_order(true).or_else(|_| in_order(false))?;
    if !input.is_exhausted() {
        offset(input, 0.0)?;
    }
    Ok(origin)
}
