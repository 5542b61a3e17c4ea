//! Prefix sums.

use super::buffer::{WrBuffer, WrType};
use super::handle::{Mut, read};
use super::status::{WrStatus, call};
use super::workspace::{WrWorkspace, run};

/// The body of a function that calls this method of the scanner.
macro_rules! sum {
    ($method:ident, $workspace:ident, $input:ident, $output:ident) => {
        call(|| {
            run($workspace, |tools| {
                let (input, output) = (read($input)?, read($output)?);
                match input.element {
                    WrType::U32 => tools.scanner.$method::<u32>(input.of()?, output.of()?),
                    WrType::I32 => tools.scanner.$method::<i32>(input.of()?, output.of()?),
                    WrType::F32 => tools.scanner.$method::<f32>(input.of()?, output.of()?),
                    _ => return Err(input.wrong_type("WR_TYPE_U32, I32 or F32")),
                }?;
                tools.elapsed = tools.scanner.elapsed();
                Ok(())
            })
        })
    };
}

/// Sets each element of `output` to the sum of `input` up to and including its place. Both are
/// equally long and of `WR_TYPE_U32`, `I32` or `F32`, and they may be one buffer. Integers wrap.
#[unsafe(no_mangle)]
pub extern "C" fn wr_scan_inclusive(
    workspace: Mut<'_, WrWorkspace>,
    input: Option<&WrBuffer>,
    output: Mut<'_, WrBuffer>,
) -> WrStatus {
    sum!(inclusive, workspace, input, output)
}

/// Like `wr_scan_inclusive`, with the sum of what comes before each place.
#[unsafe(no_mangle)]
pub extern "C" fn wr_scan_exclusive(
    workspace: Mut<'_, WrWorkspace>,
    input: Option<&WrBuffer>,
    output: Mut<'_, WrBuffer>,
) -> WrStatus {
    sum!(exclusive, workspace, input, output)
}

/// Sets the one element of `output` to the sum of `input`.
#[unsafe(no_mangle)]
pub extern "C" fn wr_scan_reduce(
    workspace: Mut<'_, WrWorkspace>,
    input: Option<&WrBuffer>,
    output: Mut<'_, WrBuffer>,
) -> WrStatus {
    sum!(reduce, workspace, input, output)
}
