//! Whether the backend takes buffers in a GPU's memory.

use std::ffi::{c_int, c_void};
use std::mem::transmute;
use std::ptr::NonNull;

use morphmpi_loader::{Family, Library};

use super::errors::{Error, Result};
use super::lifecycle;
use crate::abi;
use crate::backend;

/// The names that MPIs give the query for each of the `MPIX_GPU_SUPPORT_*` constants.
const QUERIES: [&[&str]; 3] =
    [&["MPIX_Query_cuda_support"], &["MPIX_Query_ze_support"], &["MPIX_Query_hip_support", "MPIX_Query_rocm_support"]];

fn ask(library: &Library, names: &[&str]) -> bool {
    let query = names.iter().find_map(|name| library.symbol(name));
    // SAFETY: every MPI gives these names this signature.
    query.is_some_and(|query| unsafe { transmute::<NonNull<c_void>, extern "C" fn() -> c_int>(query)() } != 0)
}

pub fn is_supported(gpu_type: i64) -> Result<bool> {
    let unknown = || Error::new(abi::ERR_ARG, format!("{gpu_type} is no MPIX_GPU_SUPPORT_ constant")).at("gpu_type");
    let names = QUERIES.get(gpu_type as usize).ok_or_else(unknown)?;
    if lifecycle::check_running().is_ok() {
        return Ok(backend::current().and_then(|backend| backend.library()).is_some_and(|library| ask(library, names)));
    }
    // Open MPI answers at any time, and its users ask before `MPI_Init`. MPICH would end the program.
    let answers = |library: &Library| library.family() == Some(Family::OpenMpi) && ask(library, names);
    Ok(lifecycle::open_backend().is_ok_and(|(_, backend)| backend.library().is_some_and(answers)))
}
