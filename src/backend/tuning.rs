//! Parameters that MorphMPI gives a backend through the environment. A value that the user has set takes precedence.

use std::env;

use morphmpi_loader::program_imports;

pub type Parameter = (&'static str, &'static str);

pub fn get_openmpi_parameters() -> Vec<Parameter> {
    // The vector instructions for MPI_SUM on integers of 1 and 2 bytes saturate, and the core cannot replace the
    // arithmetic of a window. This mask keeps SSE, SSE2, SSE3, AVX and AVX512F, for reals and bitwise operations.
    let mut parameters = vec![("OMPI_MCA_op_avx_support", "0x117")];
    // The RDMA protocols of ob1 write a truncated message past the receive buffer. They stay enabled for a program
    // that cannot continue after MPI_ERR_TRUNCATE.
    let errhandler_calls = ["comm_set_errhandler", "mpi_errhandler_set", "create_from_group"];
    if program_imports(&errhandler_calls) {
        parameters.push(("OMPI_MCA_pml_ob1_max_rdma_per_request", "0"));
    }
    parameters
}

pub fn get_mpich_parameters() -> Vec<Parameter> {
    // Since MPICH 4.3 and in MVAPICH, a long message fails if the kernel denies cross-memory attach.
    if is_cma_allowed() { Vec::new() } else { vec![("MPIR_CVAR_CH4_CMA_ENABLE", "0")] }
}

/// Whether a seccomp filter or the ptrace rules let other ranks read this process with `process_vm_readv`.
fn is_cma_allowed() -> bool {
    let (mut source, mut destination) = (1_u8, 0_u8);
    let [local, remote] =
        [&raw mut destination, &raw mut source].map(|byte| libc::iovec { iov_base: byte.cast(), iov_len: 1 });
    let ptrace_scope = std::fs::read_to_string("/proc/sys/kernel/yama/ptrace_scope").unwrap_or_default();
    // SAFETY: the copy is between two locals, and PR_GET_DUMPABLE takes no pointers.
    unsafe {
        libc::process_vm_readv(libc::getpid(), &local, 1, &remote, 1, 0) == 1
            && libc::prctl(libc::PR_GET_DUMPABLE) == 1
            && matches!(ptrace_scope.trim(), "" | "0")
    }
}

/// # Safety
/// No other thread may access the environment.
pub unsafe fn set_parameters(parameters: &[Parameter]) {
    for (name, value) in parameters.iter().filter(|(name, _)| env::var_os(name).is_none()) {
        // SAFETY: the caller excludes other threads.
        unsafe { env::set_var(name, value) };
    }
}
