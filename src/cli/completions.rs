//! `windrule completions`.

use std::path::Path;

use clap::CommandFactory;
use clap_complete::Shell;

use crate::{Cli, files};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  windrule completions bash > ~/.local/share/bash-completion/completions/windrule
  windrule completions zsh > ~/.zfunc/_windrule
  windrule completions fish > ~/.config/fish/completions/windrule.fish")]
pub struct Args {
    /// The shell that will read the script
    shell: Shell,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    // The generator panics if it cannot write, so it gets memory to write to.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "windrule", &mut script);
    files::write(Path::new("-"), &script)
}
