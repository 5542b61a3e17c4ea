//! The flags of `windrule image` that run in the order typed.

use clap::{Arg, ArgAction, ArgMatches, Command};
use windrule::bitmap::{Edit, MAX_SIDE, Op, ResizeOptions};

const TIMES: [char; 3] = ['x', 'X', '×'];

#[derive(Clone)]
enum Step {
    /// Operations that follow one another, and so take one pass.
    Chain(Vec<Op>),
    Resize(Size),
    /// At an origin, or else in the middle and no larger than the image.
    Crop([u32; 2], Option<[u32; 2]>),
    /// Crops the middle to this shape, and then shrinks to this size.
    Cover([u32; 2]),
}

#[derive(Clone, Copy)]
enum Size {
    Exact(u32, u32),
    Width(u32),
    Height(u32),
    Scale(f64),
    /// The largest that fits this box, and is no larger than it was.
    Within(u32, u32),
}

impl Size {
    /// The new size of an image. Sides round to the nearest pixel, ties to even, and keep one.
    fn of(self, width: u32, height: u32) -> (u32, u32) {
        let round = |side: f64| (side.round_ties_even() as u32).max(1);
        let (old_width, old_height) = (f64::from(width), f64::from(height));
        match self {
            Self::Exact(width, height) => (width, height),
            Self::Width(width) => (width, round(old_height * f64::from(width) / old_width)),
            Self::Height(height) => (round(old_width * f64::from(height) / old_height), height),
            Self::Scale(factor) => (round(old_width * factor), round(old_height * factor)),
            Self::Within(across, down) => {
                let factor = (f64::from(across) / old_width).min(f64::from(down) / old_height);
                Self::Scale(factor.min(1.0)).of(width, height)
            }
        }
    }
}

/// Clap's derived parsers lose the order between different flags.
pub struct Steps(Vec<Step>);

impl Steps {
    /// What they do to an image of `size`, and the size that it ends with. `options` gives those of a
    /// resize that follows some operations.
    pub fn edits(
        &self,
        mut size: [u32; 2],
        options: impl Fn(&[Op]) -> ResizeOptions,
    ) -> windrule::Result<(Vec<Edit>, [u32; 2])> {
        let (mut edits, mut done) = (Vec::new(), Vec::new());
        for step in &self.0 {
            let [width, height] = size;
            let middle = |[across, down]: [u32; 2]| {
                let size = [across.min(width), down.min(height)];
                Edit::Crop { origin: [(width - size[0]) / 2, (height - size[1]) / 2], size }
            };
            let first = edits.len();
            match *step {
                Step::Chain(ref ops) => {
                    done.extend(ops);
                    edits.push(Edit::Apply(ops.clone()));
                }
                Step::Resize(to) => {
                    edits.push(Edit::Resize(to.of(width, height).into(), options(&done)))
                }
                Step::Crop(size, Some(origin)) => edits.push(Edit::Crop { origin, size }),
                Step::Crop(size, None) => edits.push(middle(size)),
                Step::Cover([across, down]) => {
                    let factor = (f64::from(width) / f64::from(across))
                        .min(f64::from(height) / f64::from(down));
                    edits.push(middle(Size::Scale(factor).of(across, down).into()));
                    edits.extend(
                        (factor > 1.0).then(|| Edit::Resize([across, down], options(&done))),
                    );
                }
            }
            size = edits[first..].iter().try_fold(size, |size, edit| edit.size_after(size))?;
        }
        Ok((edits, size))
    }

    pub fn ops(&self) -> impl Iterator<Item = Op> {
        (self.0.iter())
            .flat_map(|step| match step {
                Step::Chain(ops) => &ops[..],
                _ => &[],
            })
            .copied()
    }
}

fn flags() -> [Arg; 16] {
    let flag = |name: &'static str, help: &'static str| {
        let heading = "Operations, run in the order typed, on values where 1 is white";
        Arg::new(name).long(name).help(help).help_heading(heading).action(ArgAction::Append)
    };
    let with_value = |name, value: &'static str, help, parse: fn(&str) -> Result<Step, String>| {
        flag(name, help).value_name(value).allow_hyphen_values(true).value_parser(parse)
    };
    let bare = |name, help, op: Op| {
        flag(name, help).num_args(0).default_missing_value("").value_parser(move |_: &str| one(op))
    };
    [
        with_value(
            "resize",
            "WxH",
            "Resize by area averaging. 800x and x600 keep the aspect ratio",
            resize,
        ),
        with_value("fit", "WxH", "Shrink to fit within this box, if it is larger", fit),
        with_value(
            "cover",
            "WxH",
            "Crop the middle to the shape of this box, and shrink it to fit",
            cover,
        ),
        with_value("crop", "WxH[+X+Y]", "Keep this rectangle, by default from the middle", crop),
        with_value("scale", "F", "Resize both sides by this factor", scale),
        with_value("add", "V", "Add V to each colour", |text| one(Op::Add(number(text)?))),
        with_value("subtract", "V", "Subtract V from each colour", |text| {
            one(Op::Subtract(number(text)?))
        }),
        with_value("multiply", "V", "Multiply each colour by V", |text| {
            one(Op::Multiply(number(text)?))
        }),
        with_value("gamma", "G", "Raise each colour to the power of 1/G", |text| {
            one(Op::Gamma(number(text)?))
        }),
        bare("invert", "Take each colour from 1", Op::Invert),
        flag(
            "monochrome",
            "Set each colour to a weighted sum of the three [default: 0.30,0.59,0.11]",
        )
        .value_name("R,G,B")
        .num_args(0..=1)
        .require_equals(true)
        .default_missing_value("")
        .value_parser(|text: &str| {
            one(if text.is_empty() { Op::MONOCHROME } else { Op::Monochrome(numbers(text)?) })
        }),
        with_value("threshold", "R,G,B,A", "Raise each channel to at least its limit", |text| {
            one(Op::Threshold(numbers(text)?))
        }),
        bare("matte-invert", "Take alpha from 1", Op::MatteInvert),
        with_value(
            "matte-color-diff",
            "T",
            "Key out a blue screen wherever blue is above T",
            |text| one(Op::MatteColorDiff(number(text)?)),
        ),
        bare("to-linear", "Decode each colour from sRGB to linear light", Op::ToLinear),
        bare("to-srgb", "Encode each colour from linear light to sRGB", Op::ToSrgb),
    ]
}

fn one(op: Op) -> Result<Step, String> {
    Ok(Step::Chain(vec![op]))
}

fn number(text: &str) -> Result<f32, String> {
    let number = text.trim().parse().ok().filter(|number: &f32| number.is_finite());
    number.ok_or_else(|| "expected a finite number".into())
}

fn numbers<const N: usize>(text: &str) -> Result<[f32; N], String> {
    let numbers = text.split(',').map(number).collect::<Result<Vec<_>, _>>().ok();
    let numbers = numbers.and_then(|numbers| numbers.try_into().ok());
    numbers.ok_or_else(|| format!("expected {N} finite numbers with commas between them"))
}

fn side(text: &str) -> Result<u32, String> {
    let side = text.parse().ok().filter(|side| (1..=MAX_SIDE).contains(side));
    side.ok_or_else(|| format!("a side must be a whole number from 1 to {MAX_SIDE}"))
}

fn both_sides(text: &str) -> Result<[u32; 2], String> {
    let (width, height) = text.split_once(TIMES).ok_or("expected a size such as 800x600")?;
    Ok([side(width)?, side(height)?])
}

fn cover(text: &str) -> Result<Step, String> {
    both_sides(text).map(Step::Cover)
}

fn crop(text: &str) -> Result<Step, String> {
    let Some((size, origin)) = text.split_once('+') else {
        return Ok(Step::Crop(both_sides(text)?, None));
    };
    let origin = origin.split_once('+').and_then(|(x, y)| Some([x.parse().ok()?, y.parse().ok()?]));
    Ok(Step::Crop(
        both_sides(size)?,
        Some(origin.ok_or("expected a rectangle such as 800x600+40+0")?),
    ))
}

fn resize(text: &str) -> Result<Step, String> {
    Ok(Step::Resize(match text.split_once(TIMES) {
        None | Some(("", "")) => return Err("expected a size such as 800x600, 800x or x600".into()),
        Some((width, "")) => Size::Width(side(width)?),
        Some(("", height)) => Size::Height(side(height)?),
        Some((width, height)) => Size::Exact(side(width)?, side(height)?),
    }))
}

fn fit(text: &str) -> Result<Step, String> {
    Ok(Step::Resize(match resize(text)? {
        Step::Resize(Size::Exact(width, height)) => Size::Within(width, height),
        Step::Resize(Size::Width(width)) => Size::Within(width, u32::MAX),
        Step::Resize(Size::Height(height)) => Size::Within(u32::MAX, height),
        other => return Ok(other),
    }))
}

fn scale(text: &str) -> Result<Step, String> {
    let factor = text.parse().ok().filter(|factor: &f64| factor.is_finite() && *factor > 0.0);
    Ok(Step::Resize(Size::Scale(factor.ok_or("expected a number above zero")?)))
}

impl clap::Args for Steps {
    fn augment_args(command: Command) -> Command {
        command.args(flags())
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Steps {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut steps = Vec::new();
        for step in crate::typed_order::in_typed_order::<Step>(matches, flags()) {
            match (steps.last_mut(), step) {
                (Some(Step::Chain(chain)), Step::Chain(ops)) => chain.extend(ops),
                (_, step) => steps.push(step),
            }
        }
        Ok(Self(steps))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|steps| *self = steps)
    }
}
