//! The flags of `windrule image` that run in the order typed.

use clap::{Arg, ArgAction, ArgMatches, Command};
use windrule::bitmap::{MAX_SIDE, Op};

#[derive(Clone)]
pub enum Step {
    /// Operations that follow one another, and so take one pass.
    Chain(Vec<Op>),
    Resize(Size),
}

#[derive(Clone, Copy)]
pub enum Size {
    Exact(u32, u32),
    Width(u32),
    Height(u32),
    Scale(f64),
    /// The largest that fits this box, and is no larger than it was.
    Within(u32, u32),
}

impl Size {
    /// The new size of an image. Sides round to the nearest pixel, ties to even, and keep one.
    pub fn of(self, width: u32, height: u32) -> (u32, u32) {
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
    pub fn iter(&self) -> impl Iterator<Item = &Step> {
        self.0.iter()
    }

    pub fn final_size(&self, width: u32, height: u32) -> (u32, u32) {
        self.iter().fold((width, height), |(width, height), step| match step {
            Step::Chain(_) => (width, height),
            Step::Resize(size) => size.of(width, height),
        })
    }

    pub fn ops(&self) -> impl Iterator<Item = Op> {
        self.iter()
            .flat_map(|step| match step {
                Step::Chain(ops) => &ops[..],
                Step::Resize(_) => &[],
            })
            .copied()
    }
}

fn flags() -> [Arg; 14] {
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

fn resize(text: &str) -> Result<Step, String> {
    let side = |text: &str| {
        let side = text.parse().ok().filter(|side| (1..=MAX_SIDE).contains(side));
        side.ok_or_else(|| format!("a side must be a whole number from 1 to {MAX_SIDE}"))
    };
    Ok(Step::Resize(match text.split_once(['x', 'X', '×']) {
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
