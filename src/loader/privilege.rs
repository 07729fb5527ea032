//! A set-user-id program has more rights than its caller, who must then have no say in what code it loads.

use std::ffi::OsString;

use crate::launch;

/// How the variables begin that tell the MPIs and their transports where to find plugins, helpers or files of settings.
const PLUGIN_PATHS: [&str; 18] = [
    "FI_PROVIDER_PATH",
    "HWLOC_PLUGINS_PATH",
    "IBV_DRIVERS",
    "I_MPI_OFI_LIBRARY",
    "I_MPI_PMI_LIBRARY",
    "I_MPI_ROOT",
    "LTDL_LIBRARY_PATH",
    "OCL_ICD_",
    "OMPI_MCA_mca_",
    "OPAL_",
    "PMIX_INSTALL_PREFIX",
    "PMIX_LIBDIR",
    "PMIX_MCA_mca_",
    "PMIX_PKGLIBDIR",
    "PMIX_PREFIX",
    "RDMAV_DRIVERS",
    "UCX_CONFIG_DIR",
    "UCX_MODULE_DIR",
];

pub(crate) fn privileged() -> bool {
    // SAFETY: `getauxval` has no preconditions.
    unsafe { libc::getauxval(libc::AT_SECURE) != 0 }
}

/// The value of a variable that says where code comes from.
pub(crate) fn trusted_variable(name: &str) -> Option<OsString> {
    std::env::var_os(name).filter(|_| !privileged())
}

/// The MPIs read these variables whatever their rights, some as soon as they are opened.
pub(crate) fn forget_plugin_paths() {
    if privileged() {
        launch::remove_variables(|name| PLUGIN_PATHS.iter().any(|start| name.starts_with(start)));
    }
}
