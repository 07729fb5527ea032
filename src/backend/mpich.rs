//! MPICH and the MPIs that share its ABI: handles are 4-byte integers that its header fixes.

use std::any::Any;
use std::ptr::null_mut;

use morphmpi_loader::{Library, Product};

use super::{Backend, Calls, Faults, Frame, Layout, Word, calls, listed, tuning, word};

pub struct Mpich(pub Library);

impl Backend for Mpich {
    fn description(&self) -> &str {
        self.0.description()
    }

    fn calls(&self) -> Calls {
        let mut calls = Calls::of(&self.0);
        if !self.is_mpich(|version| version >= [5, 0, 0]) {
            super::mpich_neighbors::correct(&self.0, &mut calls);
        }
        if self.is_mpich_4_0() {
            super::mpich_gets::correct(&mut calls);
        }
        // That device aborts in a partitioned call. Without this entry, the core supplies them all.
        if self.0.has_ch3() {
            calls.psend_init = Calls::NONE.psend_init;
        }
        // A natively linked program hangs in this call, so none can depend on matching it.
        if self.0.product() == Product::Mvapich {
            calls.dist_graph_create = super::graphs::create;
        }
        calls
    }

    unsafe fn configure(&self) {
        // SAFETY: the same contract.
        unsafe { tuning::set_parameters(&tuning::get_mpich_parameters()) };
        if self.faults().moves_window_base {
            super::mpich_windows::install_wrappers(&self.0);
        }
    }

    fn value(&self, name: &str) -> Option<i64> {
        match name {
            "IN_PLACE" => Some(-1),
            "STATUS_IGNORE" => Some(1),
            "UNWEIGHTED" | "WEIGHTS_EMPTY" => {
                let variable = self.0.variable(&format!("MPI_{name}"))?;
                // SAFETY: MPICH exports these two as variables that hold a pointer.
                Some(unsafe { variable.cast::<i64>().read() })
            }
            // An older library crashes on the handle of a datatype that it does not know.
            _ if SINCE_MPICH_5.contains(&name) && !self.is_mpich(|version| version >= [5, 0, 0]) => None,
            _ if name.starts_with("COMM_TYPE_HW") && self.is_mpich(|version| version < [4, 0, 0]) => None,
            _ => listed(VALUES, name),
        }
    }

    fn library(&self) -> Option<&Library> {
        Some(&self.0)
    }

    fn layout(&self) -> Layout {
        Layout { handle_size: 4, status_size: 20, source_offset: 8, private_offset: 0 }
    }

    fn faults(&self) -> Faults {
        Faults {
            persistent_null_source: self.0.product() != Product::IntelMpi,
            moves_window_base: self.is_mpich(|version| version < [5, 0, 0]),
            broken_datatypes: match self.0.product() {
                Product::Mvapich => &["REAL16"],
                Product::Mpich => &["INTEGER16", "REAL2"],
                _ => &[],
            },
            broken_persistent_collectives: self.0.product() == Product::IntelMpi,
            matches_by_start_order: self.0.product() == Product::IntelMpi,
            selects_algorithm_by_op: true,
            testall_fails_early: self.0.product() != Product::IntelMpi,
            ..Faults::default()
        }
    }

    /// In MPICH 4.0, `MPI_Irecv` from `MPI_PROC_NULL` reports rank 0 until an `MPI_Sendrecv` from there has run.
    fn prepare(&self) {
        if self.is_mpich_4_0() {
            let (none, byte, null, comm) = (null_mut(), word("BYTE"), word("PROC_NULL") as i32, word("COMM_SELF"));
            // SAFETY: no data moves, and the frame holds a status.
            unsafe { (calls().sendrecv)(none, 0, byte, null, 0, none, 0, byte, null, 0, comm, Frame::new().raw()) };
        }
    }

    fn hold_fast_datatypes(&self) -> Option<Box<dyn Any>> {
        let duplicate = |_| {
            let mut made = 0;
            // SAFETY: the result goes to a local.
            (unsafe { (calls().type_dup)(word("BYTE"), &mut made) } == 0).then_some(made)
        };
        Some(Box::new(Placeholders((0..DIRECT_DATATYPES).filter_map(duplicate).collect())))
    }
}

/// How many derived datatypes MPICH keeps in a static array, which it reaches fastest.
const DIRECT_DATATYPES: usize = 8;

struct Placeholders(Vec<Word>);

impl Drop for Placeholders {
    /// MPICH hands out first the place that was freed last.
    fn drop(&mut self) {
        for datatype in self.0.iter_mut().rev() {
            // SAFETY: this is the only holder of the handle.
            unsafe { (calls().type_free)(datatype) };
        }
    }
}

impl Mpich {
    fn is_mpich_4_0(&self) -> bool {
        self.is_mpich(|[major, minor, _]| [major, minor] == [4, 0])
    }

    fn is_mpich(&self, version_fits: impl Fn([u32; 3]) -> bool) -> bool {
        self.0.product() == Product::Mpich && version_fits(self.0.version())
    }
}

const SINCE_MPICH_5: [&str; 8] =
    ["INTEGER16", "REAL2", "COMPLEX4", "LOGICAL1", "LOGICAL2", "LOGICAL4", "LOGICAL8", "LOGICAL16"];

#[rustfmt::skip]
const VALUES: &[(&str, i64)] = &[
    ("COMBINER_NAMED", 1), ("COMBINER_DUP", 2), ("COMBINER_CONTIGUOUS", 3), ("COMBINER_VECTOR", 4),
    ("COMBINER_HVECTOR", 6), ("COMBINER_INDEXED", 7), ("COMBINER_HINDEXED", 9), ("COMBINER_INDEXED_BLOCK", 10),
    ("COMBINER_STRUCT", 12), ("COMBINER_SUBARRAY", 13), ("COMBINER_DARRAY", 14), ("COMBINER_F90_REAL", 15),
    ("COMBINER_F90_COMPLEX", 16), ("COMBINER_F90_INTEGER", 17), ("COMBINER_RESIZED", 18),
    ("COMBINER_HINDEXED_BLOCK", 19),
    ("COMM_NULL", 0x04000000), ("COMM_WORLD", 0x44000000), ("COMM_SELF", 0x44000001), ("GROUP_NULL", 0x08000000),
    ("GROUP_EMPTY", 0x48000000), ("WIN_NULL", 0x20000000), ("FILE_NULL", 0), ("MESSAGE_NULL", 0x2c000000),
    ("MESSAGE_NO_PROC", 0x6c000000), ("INFO_NULL", 0x1c000000), ("ERRORS_RETURN", 0x54000001),
    ("REQUEST_NULL", 0x2c000000), ("OP_NULL", 0x18000000), ("SUM", 0x58000003), ("MIN", 0x58000002),
    ("MAX", 0x58000001), ("PROD", 0x58000004), ("BAND", 0x58000006), ("BOR", 0x58000008), ("BXOR", 0x5800000a),
    ("LAND", 0x58000005), ("LOR", 0x58000007), ("LXOR", 0x58000009), ("MINLOC", 0x5800000b), ("MAXLOC", 0x5800000c),
    ("REPLACE", 0x5800000d), ("NO_OP", 0x5800000e), ("DATATYPE_NULL", 0x0c000000), ("AINT", 0x4c000843),
    ("COUNT", 0x4c000845), ("OFFSET", 0x4c000844), ("PACKED", 0x4c00010f), ("SHORT", 0x4c000203), ("INT", 0x4c000405),
    ("LONG", 0x4c000807), ("LONG_LONG", 0x4c000809), ("UNSIGNED_SHORT", 0x4c000204), ("UNSIGNED", 0x4c000406),
    ("UNSIGNED_LONG", 0x4c000808), ("UNSIGNED_LONG_LONG", 0x4c000819), ("FLOAT", 0x4c00040a),
    ("C_FLOAT_COMPLEX", 0x4c000840), ("CXX_FLOAT_COMPLEX", 0x4c000834), ("DOUBLE", 0x4c00080b),
    ("C_DOUBLE_COMPLEX", 0x4c001041), ("CXX_DOUBLE_COMPLEX", 0x4c001035), ("LOGICAL", 0x4c00041d),
    ("INTEGER", 0x4c00041b), ("REAL", 0x4c00041c), ("COMPLEX", 0x4c00081e), ("DOUBLE_PRECISION", 0x4c00081f),
    ("DOUBLE_COMPLEX", 0x4c001022), ("CHARACTER", 0x4c00011a), ("LONG_DOUBLE", 0x4c00100c),
    ("C_LONG_DOUBLE_COMPLEX", 0x4c002042), ("CXX_LONG_DOUBLE_COMPLEX", 0x4c002036), ("FLOAT_INT", 0x8c000000),
    ("DOUBLE_INT", 0x8c000001), ("LONG_INT", 0x8c000002), ("2INT", 0x4c000816), ("SHORT_INT", 0x8c000003),
    ("LONG_DOUBLE_INT", 0x8c000004), ("2REAL", 0x4c000821), ("2DOUBLE_PRECISION", 0x4c001023),
    ("2INTEGER", 0x4c000820), ("C_BOOL", 0x4c00013f), ("CXX_BOOL", 0x4c000133), ("WCHAR", 0x4c00040e),
    ("INT8_T", 0x4c000137), ("UINT8_T", 0x4c00013b), ("CHAR", 0x4c000101), ("SIGNED_CHAR", 0x4c000118),
    ("UNSIGNED_CHAR", 0x4c000102), ("BYTE", 0x4c00010d), ("INT16_T", 0x4c000238), ("UINT16_T", 0x4c00023c),
    ("INT32_T", 0x4c000439), ("UINT32_T", 0x4c00043d), ("INT64_T", 0x4c00083a), ("UINT64_T", 0x4c00083e),
    ("LOGICAL1", 0x4c000147), ("INTEGER1", 0x4c00012d), ("LOGICAL2", 0x4c000248), ("INTEGER2", 0x4c00022f),
    ("REAL2", 0x4c000226), ("LOGICAL4", 0x4c000449), ("INTEGER4", 0x4c000430), ("REAL4", 0x4c000427),
    ("COMPLEX4", 0x4c00042e), ("LOGICAL8", 0x4c00084a), ("INTEGER8", 0x4c000831), ("REAL8", 0x4c000829),
    ("COMPLEX8", 0x4c000828), ("LOGICAL16", 0x4c00104b), ("INTEGER16", 0x4c001032), ("REAL16", 0x4c00102b),
    ("COMPLEX16", 0x4c00102a), ("COMPLEX32", 0x4c00202c), ("ERR_BUFFER", 1), ("ERR_COUNT", 2), ("ERR_TYPE", 3),
    ("ERR_TAG", 4), ("ERR_COMM", 5), ("ERR_RANK", 6), ("ERR_REQUEST", 19), ("ERR_ROOT", 7), ("ERR_GROUP", 8),
    ("ERR_OP", 9), ("ERR_TOPOLOGY", 10), ("ERR_DIMS", 11), ("ERR_ARG", 12), ("ERR_UNKNOWN", 13), ("ERR_TRUNCATE", 14),
    ("ERR_OTHER", 15), ("ERR_INTERN", 16), ("ERR_PENDING", 18), ("ERR_IN_STATUS", 17), ("ERR_ACCESS", 20),
    ("ERR_AMODE", 21), ("ERR_ASSERT", 53), ("ERR_BAD_FILE", 22), ("ERR_BASE", 46), ("ERR_CONVERSION", 23),
    ("ERR_DISP", 52), ("ERR_DUP_DATAREP", 24), ("ERR_FILE_EXISTS", 25), ("ERR_FILE_IN_USE", 26), ("ERR_FILE", 27),
    ("ERR_INFO_KEY", 29), ("ERR_INFO_NOKEY", 31), ("ERR_INFO_VALUE", 30), ("ERR_INFO", 28), ("ERR_IO", 32),
    ("ERR_KEYVAL", 48), ("ERR_LOCKTYPE", 47), ("ERR_NAME", 33), ("ERR_NO_MEM", 34), ("ERR_NOT_SAME", 35),
    ("ERR_NO_SPACE", 36), ("ERR_NO_SUCH_FILE", 37), ("ERR_PORT", 38), ("ERR_QUOTA", 39), ("ERR_READ_ONLY", 40),
    ("ERR_RMA_ATTACH", 56), ("ERR_RMA_CONFLICT", 49), ("ERR_RMA_RANGE", 55), ("ERR_RMA_SHARED", 57),
    ("ERR_RMA_SYNC", 50), ("ERR_SERVICE", 41), ("ERR_SIZE", 51), ("ERR_SPAWN", 42), ("ERR_UNSUPPORTED_DATAREP", 43),
    ("ERR_UNSUPPORTED_OPERATION", 44), ("ERR_WIN", 45), ("ERR_RMA_FLAVOR", 58), ("ERR_PROC_ABORTED", 76),
    ("ERR_VALUE_TOO_LARGE", 77), ("ERR_SESSION", 75), ("ERR_ERRHANDLER", 80), ("ERR_ABI", 81), ("ANY_SOURCE", -2),
    ("PROC_NULL", -1), ("ROOT", -3), ("ANY_TAG", -1), ("THREAD_SINGLE", 0), ("THREAD_FUNNELED", 1),
    ("THREAD_SERIALIZED", 2), ("THREAD_MULTIPLE", 3), ("ORDER_C", 56), ("ORDER_FORTRAN", 57),
    ("DISTRIBUTE_NONE", 123), ("DISTRIBUTE_BLOCK", 121), ("DISTRIBUTE_CYCLIC", 122), ("DISTRIBUTE_DFLT_DARG", -49767),
    ("IDENT", 0), ("CONGRUENT", 1), ("SIMILAR", 2), ("UNEQUAL", 3), ("CART", 2), ("GRAPH", 1), ("DIST_GRAPH", 3),
    ("COMM_TYPE_SHARED", 1), ("COMM_TYPE_HW_UNGUIDED", 3), ("COMM_TYPE_HW_GUIDED", 2),
    ("COMM_TYPE_RESOURCE_GUIDED", 4), ("TAG_UB", 0x64400001), ("APPNUM", 0x6440000d), ("UNIVERSE_SIZE", 0x64400009),
    ("WIN_BASE", 0x66000001), ("WIN_DISP_UNIT", 0x66000005), ("WIN_SIZE", 0x66000003),
    ("WIN_CREATE_FLAVOR", 0x66000007), ("WIN_MODEL", 0x66000009), ("MODE_NOCHECK", 1024), ("MODE_NOPRECEDE", 8192),
    ("MODE_NOPUT", 4096), ("MODE_NOSTORE", 2048), ("MODE_NOSUCCEED", 16384), ("LOCK_EXCLUSIVE", 234),
    ("LOCK_SHARED", 235), ("WIN_FLAVOR_CREATE", 1), ("WIN_FLAVOR_ALLOCATE", 2), ("WIN_FLAVOR_DYNAMIC", 3),
    ("WIN_FLAVOR_SHARED", 4), ("WIN_UNIFIED", 2), ("WIN_SEPARATE", 1), ("MODE_APPEND", 128), ("MODE_CREATE", 1),
    ("MODE_DELETE_ON_CLOSE", 16), ("MODE_EXCL", 64), ("MODE_RDONLY", 2), ("MODE_RDWR", 8), ("MODE_SEQUENTIAL", 256),
    ("MODE_UNIQUE_OPEN", 32), ("MODE_WRONLY", 4), ("SEEK_CUR", 602), ("SEEK_END", 604), ("SEEK_SET", 600),
    ("DISPLACEMENT_CURRENT", -54278278),
];
