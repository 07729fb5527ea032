//! Open MPI: a handle is the address of an object, and the predefined objects are exported.

use morphmpi_loader::Library;

use super::{Backend, Calls, Faults, Layout, graphs, listed, programs, tuning};

pub struct OpenMpi(pub Library);

impl Backend for OpenMpi {
    fn description(&self) -> &str {
        self.0.description()
    }

    fn calls(&self) -> Calls {
        let mut calls = Calls::of(&self.0);
        // Open MPI 5's partitioned calls can hang on a correct program. Without this entry, the core supplies them all.
        if programs::is_single_program() {
            calls.psend_init = Calls::NONE.psend_init;
        }
        graphs::replace_create_if_safe(&mut calls);
        if self.0.version() >= [5, 0, 0] {
            graphs::drop_parents_topology(&mut calls);
        }
        calls
    }

    unsafe fn configure(&self) {
        // SAFETY: the same contract.
        unsafe { tuning::set_parameters(&tuning::get_openmpi_parameters()) };
    }

    fn value(&self, name: &str) -> Option<i64> {
        if name.starts_with("COMM_TYPE_HW") && self.0.version() < [5, 0, 0] {
            return None;
        }
        listed(VALUES, name).or_else(|| {
            let object = |prefix: &str| self.0.variable(&format!("ompi_{prefix}{}", object_name(name)));
            ["mpi_", "mpi_op_", ""].into_iter().find_map(object).map(|address| address.as_ptr() as i64)
        })
    }

    fn library(&self) -> Option<&Library> {
        Some(&self.0)
    }

    fn layout(&self) -> Layout {
        Layout { handle_size: 8, status_size: 24, source_offset: 0, private_offset: 12 }
    }

    fn faults(&self) -> Faults {
        Faults {
            threaded_waitall_hangs: self.0.version() < [5, 0, 0],
            loses_short_fetches: self.0.version() < [5, 0, 0],
            broken_persistent_collectives: true,
            // The way around it sends plain messages, which a wildcard of the library's other user could match.
            dup_slows_waits: !super::started::is_running(self),
            ..Faults::default()
        }
    }
}

/// The end of the symbol of a predefined object.
fn object_name(name: &str) -> String {
    match name {
        "LONG_LONG" => "long_long_int",
        "COMPLEX" => "cplex",
        "DOUBLE_COMPLEX" => "dblcplex",
        "DOUBLE_PRECISION" => "dblprec",
        "2DOUBLE_PRECISION" => "2dblprec",
        "LONG_DOUBLE_INT" => "longdbl_int",
        "CXX_FLOAT_COMPLEX" => "cxx_cplex",
        "CXX_DOUBLE_COMPLEX" => "cxx_dblcplex",
        "CXX_LONG_DOUBLE_COMPLEX" => "cxx_ldblcplex",
        _ => name,
    }
    .to_lowercase()
}

#[rustfmt::skip]
const VALUES: &[(&str, i64)] = &[
    ("COMBINER_NAMED", 0), ("COMBINER_DUP", 1), ("COMBINER_CONTIGUOUS", 2), ("COMBINER_VECTOR", 3),
    ("COMBINER_HVECTOR", 5), ("COMBINER_INDEXED", 6), ("COMBINER_HINDEXED", 8), ("COMBINER_INDEXED_BLOCK", 9),
    ("COMBINER_STRUCT", 11), ("COMBINER_SUBARRAY", 12), ("COMBINER_DARRAY", 13), ("COMBINER_F90_REAL", 14),
    ("COMBINER_F90_COMPLEX", 15), ("COMBINER_F90_INTEGER", 16), ("COMBINER_RESIZED", 17),
    ("COMBINER_HINDEXED_BLOCK", 18),
    ("IN_PLACE", 1), ("UNWEIGHTED", 2), ("WEIGHTS_EMPTY", 3),
    ("ERR_BUFFER", 1), ("ERR_COUNT", 2), ("ERR_TYPE", 3), ("ERR_TAG", 4), ("ERR_COMM", 5), ("ERR_RANK", 6),
    ("ERR_REQUEST", 7), ("ERR_ROOT", 8), ("ERR_GROUP", 9), ("ERR_OP", 10), ("ERR_TOPOLOGY", 11), ("ERR_DIMS", 12),
    ("ERR_ARG", 13), ("ERR_UNKNOWN", 14), ("ERR_TRUNCATE", 15), ("ERR_OTHER", 16), ("ERR_INTERN", 17),
    ("ERR_PENDING", 19), ("ERR_IN_STATUS", 18), ("ERR_ACCESS", 20), ("ERR_AMODE", 21), ("ERR_ASSERT", 22),
    ("ERR_BAD_FILE", 23), ("ERR_BASE", 24), ("ERR_CONVERSION", 25), ("ERR_DISP", 26), ("ERR_DUP_DATAREP", 27),
    ("ERR_FILE_EXISTS", 28), ("ERR_FILE_IN_USE", 29), ("ERR_FILE", 30), ("ERR_INFO_KEY", 31), ("ERR_INFO_NOKEY", 32),
    ("ERR_INFO_VALUE", 33), ("ERR_INFO", 34), ("ERR_IO", 35), ("ERR_KEYVAL", 36), ("ERR_LOCKTYPE", 37),
    ("ERR_NAME", 38), ("ERR_NO_MEM", 39), ("ERR_NOT_SAME", 40), ("ERR_NO_SPACE", 41), ("ERR_NO_SUCH_FILE", 42),
    ("ERR_PORT", 43), ("ERR_QUOTA", 44), ("ERR_READ_ONLY", 45), ("ERR_RMA_ATTACH", 69), ("ERR_RMA_CONFLICT", 46),
    ("ERR_RMA_RANGE", 68), ("ERR_RMA_SHARED", 71), ("ERR_RMA_SYNC", 47), ("ERR_SERVICE", 48), ("ERR_SIZE", 49),
    ("ERR_SPAWN", 50), ("ERR_UNSUPPORTED_DATAREP", 51), ("ERR_UNSUPPORTED_OPERATION", 52), ("ERR_WIN", 53),
    ("ERR_RMA_FLAVOR", 70), ("ERR_PROC_ABORTED", 74), ("ERR_VALUE_TOO_LARGE", 79), ("ERR_SESSION", 78),
    ("ANY_SOURCE", -1), ("PROC_NULL", -2), ("ROOT", -4), ("ANY_TAG", -1), ("THREAD_SINGLE", 0),
    ("THREAD_FUNNELED", 1), ("THREAD_SERIALIZED", 2), ("THREAD_MULTIPLE", 3), ("ORDER_C", 0), ("ORDER_FORTRAN", 1),
    ("DISTRIBUTE_NONE", 2), ("DISTRIBUTE_BLOCK", 0), ("DISTRIBUTE_CYCLIC", 1), ("DISTRIBUTE_DFLT_DARG", -1),
    ("IDENT", 0), ("CONGRUENT", 1), ("SIMILAR", 2), ("UNEQUAL", 3), ("CART", 1), ("GRAPH", 2), ("DIST_GRAPH", 3),
    ("COMM_TYPE_SHARED", 0), ("COMM_TYPE_HW_UNGUIDED", 12), ("COMM_TYPE_HW_GUIDED", 13), ("TAG_UB", 0), ("APPNUM", 4),
    ("UNIVERSE_SIZE", 6), ("WIN_BASE", 7), ("WIN_DISP_UNIT", 9), ("WIN_SIZE", 8), ("WIN_CREATE_FLAVOR", 10),
    ("WIN_MODEL", 11), ("MODE_NOCHECK", 1), ("MODE_NOPRECEDE", 2), ("MODE_NOPUT", 4), ("MODE_NOSTORE", 8),
    ("MODE_NOSUCCEED", 16), ("LOCK_EXCLUSIVE", 1), ("LOCK_SHARED", 2), ("WIN_FLAVOR_CREATE", 1),
    ("WIN_FLAVOR_ALLOCATE", 2), ("WIN_FLAVOR_DYNAMIC", 3), ("WIN_FLAVOR_SHARED", 4), ("WIN_UNIFIED", 0),
    ("WIN_SEPARATE", 1), ("MODE_APPEND", 128), ("MODE_CREATE", 1), ("MODE_DELETE_ON_CLOSE", 16), ("MODE_EXCL", 64),
    ("MODE_RDONLY", 2), ("MODE_RDWR", 8), ("MODE_SEQUENTIAL", 256), ("MODE_UNIQUE_OPEN", 32), ("MODE_WRONLY", 4),
    ("SEEK_CUR", 602), ("SEEK_END", 604), ("SEEK_SET", 600), ("DISPLACEMENT_CURRENT", -54278278),
];
