//! A correction to MPICH 4's `MPI_Neighbor_alltoallw`, in its three forms.
//!
//! As they widen the counts they swap the two degrees, so a rank whose degrees differ sends the wrong data. The
//! large-count forms widen nothing, and are right.

use std::ffi::{c_int, c_void};
use std::mem::transmute;
use std::sync::OnceLock;

use morphmpi_loader::Library;

use super::{Calls, Word, calls, word};

/// The longest form. In C's convention the others ignore the surplus arguments.
type Call<Count> = unsafe extern "C" fn(
    *mut c_void,
    *const Count,
    *mut i64,
    *mut c_void,
    *mut c_void,
    *const Count,
    *mut i64,
    *mut c_void,
    Word,
    Word,
    Word,
) -> c_int;

const NAMES: [&str; 3] = ["Neighbor_alltoallw", "Ineighbor_alltoallw", "Neighbor_alltoallw_init"];

/// The plain and the large-count entry point of each form.
static FORMS: OnceLock<Vec<(Call<c_int>, Call<i64>)>> = OnceLock::new();

#[allow(clippy::missing_transmute_annotations)]
pub fn correct(library: &Library, table: &mut Calls) {
    let pair = |name: &&str| {
        let [plain, large] = ["", "_c"].map(|suffix| library.symbol(&format!("PMPI_{name}{suffix}")));
        // SAFETY: the standard gives these names these signatures.
        Some(unsafe { (transmute(plain?), transmute(large?)) })
    };
    let Some(forms) = NAMES.iter().map(pair).collect() else { return };
    FORMS.get_or_init(|| forms);
    // SAFETY: each takes the arguments of its entry, and only passes on the two after the communicator.
    unsafe {
        table.neighbor_alltoallw = transmute(corrected::<0> as Call<c_int>);
        table.ineighbor_alltoallw = transmute(corrected::<1> as Call<c_int>);
        table.neighbor_alltoallw_init = transmute(corrected::<2> as Call<c_int>);
    }
}

unsafe extern "C" fn corrected<const FORM: usize>(
    from: *mut c_void,
    sent: *const c_int,
    from_at: *mut i64,
    from_types: *mut c_void,
    to: *mut c_void,
    received: *const c_int,
    to_at: *mut i64,
    to_types: *mut c_void,
    comm: Word,
    next: Word,
    last: Word,
) -> c_int {
    let (plain, large) = FORMS.get().expect("`correct` set it")[FORM];
    let (mut topology, mut sources, mut destinations) = (0, 0, 0);
    // SAFETY: the arguments are the call's own, so the counts have an entry for each neighbour. MPICH reads them before
    // it returns, in every form.
    unsafe {
        (calls().topo_test)(comm, &mut topology);
        if topology != word("DIST_GRAPH") as c_int {
            return plain(from, sent, from_at, from_types, to, received, to_at, to_types, comm, next, last);
        }
        (calls().dist_graph_neighbors_count)(comm, &mut sources, &mut destinations, &mut 0);
        let widen =
            |counts: *const c_int, degree| (0..degree as usize).map(|at| counts.add(at).read().into()).collect();
        let (sent, received): (Vec<i64>, Vec<i64>) = (widen(sent, destinations), widen(received, sources));
        large(from, sent.as_ptr(), from_at, from_types, to, received.as_ptr(), to_at, to_types, comm, next, last)
    }
}
