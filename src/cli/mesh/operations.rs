//! The operations on a mesh, in the order that they were typed.

use anyhow::bail;
use clap::builder::TypedValueParser;
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use windrule::Workload;
use windrule::mesh::Mesh;
use windrule::mesh::points::{self, Matrix};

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
                // The points are read back to be checked, at about 4 bytes for each half-edge.
                Operation::Transform(_) => (Workload::transfer(4).times(half_edges), 1),
            };
            half_edges = half_edges.saturating_mul(growth);
            workload
        };
        (self.0.iter().map(of_step).sum(), half_edges)
    }

    pub fn apply(&self, mesh: Mesh) -> anyhow::Result<Mesh> {
        self.0.iter().try_fold(mesh, |mesh, operation| match operation {
            Operation::SubdivideEdges(inserts) => {
                mesh.edge_selection().fill(1)?;
                Ok(mesh.subdivide_edges(*inserts)?.mesh)
            }
            Operation::CatmullClark(levels) => Ok(mesh.catmull_clark(*levels)?),
            Operation::Transform(matrix) => {
                points::set_selection(mesh.points(), 1.0)?;
                points::transform(mesh.points(), matrix)?;
                let moved = mesh.points().read()?;
                match moved.iter().position(|point| !point.iter().all(|x| x.is_finite())) {
                    Some(point) => bail!("--transform sends point {point} to infinity"),
                    None => Ok(mesh),
                }
            }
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
        flag("transform", "M", "Apply a 4x4 matrix: 16 numbers row by row, or the first 12")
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
