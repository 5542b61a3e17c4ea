//! `bindgen MODULE FOLDER [--names]` does what `wasm-bindgen --target web` does. That command comes
//! with a test runner and its web server, which take longer to build than all that is needed here.

use anyhow::{Result, bail};

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [module, folder, flags @ ..] = &arguments[..] else {
        bail!("usage: bindgen MODULE FOLDER [--names]");
    };
    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(module)
        .out_name("windrule")
        .web(true)?
        .omit_default_module_path(false)
        .remove_name_section(flags != ["--names"])
        .remove_producers_section(true)
        .generate(folder)
}
