//! `windrule view`.

use crate::backend::BackendChoice;

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: &Args, _: BackendChoice) -> anyhow::Result<()> {
    todo!()
}
