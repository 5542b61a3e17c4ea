//! The operations on a mesh, in the order that they were typed.

use clap::builder::TypedValueParser;
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use windrule::Workload;
use windrule::mesh::points::Matrix;
use windrule::mesh::{Boundary, Model};

#[derive(Clone)]
enum Operation {
    SubdivideEdges(u32),
    CatmullClark(u32),
    Transform(Matrix),
}

pub struct Operations(Vec<Operation>);

impl Operations {
    /// That of applying them to a mesh of this many half-edges, and how many the result has.
    pub fn workload(&self, mut half_edges: u64) -> (Workload, u64) {
        let of_step = |operation: &Operation| {
            let (workload, growth) = match *operation {
                Operation::SubdivideEdges(inserts) => {
                    (Workload::subdivide_edges(half_edges, inserts), u64::from(inserts) + 1)
                }
                Operation::CatmullClark(levels) => {
                    (Workload::catmull_clark(half_edges, levels), 4_u64.saturating_pow(levels))
                }
                // The points go to the host and back, at about 4 bytes each way for each half-edge.
                Operation::Transform(_) => (Workload::transfer(8).times(half_edges), 1),
            };
            half_edges = half_edges.saturating_mul(growth);
            workload
        };
        (self.0.iter().map(of_step).sum(), half_edges)
    }

    pub fn apply(&self, model: Model, boundary: Boundary) -> windrule::Result<Model> {
        self.0.iter().try_fold(model, |model, operation| match operation {
            Operation::SubdivideEdges(inserts) => {
                model.mesh().edge_selection().fill(1)?;
                model.subdivide_edges(*inserts)
            }
            Operation::CatmullClark(levels) => model.catmull_clark(*levels, boundary),
            Operation::Transform(matrix) => model.transform(matrix),
        })
    }
}

fn flags() -> [Arg; 3] {
    let flag = |name: &'static str, value, help| {
        let arg = Arg::new(name).long(name).value_name(value).help(help);
        arg.action(ArgAction::Append).help_heading("Operations")
    };
    [
        flag("subdivide-edges", "N", "Insert N points into every edge")
            .value_parser(value_parser!(u32).range(1..).map(Operation::SubdivideEdges)),
        flag("catmull-clark", "N", "Smooth by N steps of Catmull-Clark subdivision")
            .value_parser(value_parser!(u32).map(Operation::CatmullClark)),
        flag(
            "transform",
            "M",
            "Apply a 4x4 matrix: 16 numbers by rows, or the first 12. A mirror reverses faces",
        )
        .allow_hyphen_values(true)
        .value_parser(|text: &str| matrix(text).map(Operation::Transform)),
    ]
}

fn matrix(text: &str) -> Result<Matrix, String> {
    let words = text.split([',', ';', '[', ']']).flat_map(str::split_whitespace);
    let number = |word: &str| {
        let finite = word.parse().ok().filter(|&number: &f64| (number as f32).is_finite());
        finite.ok_or_else(|| format!("`{word}` is not a finite number"))
    };
    let numbers = words.map(number).collect::<Result<Vec<_>, _>>()?;
    match numbers.as_chunks() {
        (&[x, y, z], []) => Ok([x, y, z, [0.0, 0.0, 0.0, 1.0]]),
        (&[x, y, z, w], []) => Ok([x, y, z, w]),
        _ => Err(format!("expected 16 or 12 numbers with commas between, not {}", numbers.len())),
    }
}

impl clap::Args for Operations {
    fn augment_args(command: Command) -> Command {
        command.args(flags())
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Operations {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self(crate::typed_order::in_typed_order(matches, flags())))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|typed| *self = typed)
    }
}
