//! `MORPHMPI_VERBOSE`: a running job says what carries it. `morphmpi doctor` shows the same lines.

use std::io::Write;

use morphmpi_loader::{Choice, Target};

use super::comm;
use super::datatype::{self, Row};
use super::errors::Result;
use crate::abi;
use crate::backend::Backend;

pub fn announce(choice: &Choice, backend: &dyn Backend) -> Result<()> {
    if super::get_boolean_setting("MORPHMPI_VERBOSE") != Some(true) || comm::rank(abi::COMM_WORLD)? != 0 {
        return Ok(());
    }
    let library = match &choice.target {
        Target::Library(path) => format!(" ({})", path.display()),
        Target::Builtin | Target::Linked => String::new(),
    };
    let mut text = format!("morphmpi: using {}{library}, because {}\n", backend.description(), choice.reason());
    for (row, means) in [(Row::C, "a C type"), (Row::Built, "MorphMPI's own arithmetic")] {
        let names: Vec<_> = datatype::served_by(row).map(|name| format!("MPI_{name}")).collect();
        if !names.is_empty() {
            text += &format!("morphmpi: falling back on {means} for {}\n", names.join(", "));
        }
    }
    // One write keeps the lines whole, and a closed stream is no reason to stop the job.
    let _ = std::io::stderr().write_all(text.as_bytes());
    Ok(())
}
