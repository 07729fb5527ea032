//! Corrections to the constructors of distributed graphs.
//!
//! `MPI_Dist_graph_create` hangs: in MVAPICH 4.1 when it is told of an edge at another rank, and in Open MPI now and
//! then, when its messages' tags meet a collective's. In [`create`] the ranks send each edge to its two ends, and then
//! each gives the backend its own.

use std::ffi::c_int;
use std::sync::OnceLock;

use super::calls::record_refusal;
use super::programs::{describe_missing_workaround, has_only_morphmpi_members};
use super::{Calls, Word, calls, word};
use crate::abi;

/// What one end is told of an edge: whether it leads out of that end, the other end, and the weight.
type Notice = [c_int; 3];

fn succeeds(code: c_int) -> Result<(), c_int> {
    if code == abi::SUCCESS { Ok(()) } else { Err(code) }
}

fn starts(counts: &[c_int]) -> Vec<c_int> {
    counts.iter().scan(0, |sum, count| Some(std::mem::replace(sum, *sum + count))).collect()
}

/// Sends each rank its list, and returns what arrives.
fn exchange(comm: Word, lists: &[Vec<Notice>]) -> Result<Vec<Notice>, c_int> {
    let mut sent: Vec<_> = lists.iter().map(|list| list.as_flattened().len() as c_int).collect();
    let (int, mut received) = (word("INT"), vec![0; lists.len()]);
    // SAFETY: the counts have an entry for each rank, and the buffers have the lengths that they add up to.
    unsafe {
        succeeds((calls().alltoall)(sent.as_mut_ptr().cast(), 1, int, received.as_mut_ptr().cast(), 1, int, comm))?;
        let mut notices = vec![Notice::default(); received.iter().sum::<c_int>() as usize / 3];
        let code = (calls().alltoallv)(
            lists.concat().as_mut_ptr().cast(),
            sent.as_mut_ptr(),
            starts(&sent).as_mut_ptr(),
            int,
            notices.as_mut_ptr().cast(),
            received.as_mut_ptr(),
            starts(&received).as_mut_ptr(),
            int,
            comm,
        );
        succeeds(code).map(|()| notices)
    }
}

pub unsafe extern "C" fn create(
    comm: Word,
    count: c_int,
    sources: *mut c_int,
    degrees: *mut c_int,
    destinations: *mut c_int,
    weights: *mut c_int,
    info: Word,
    reorder: c_int,
    graph: *mut Word,
) -> c_int {
    if let Some(original) = ORIGINAL_CREATE.get().filter(|_| !has_only_morphmpi_members(comm)) {
        // SAFETY: the arguments are the call's own.
        return unsafe { original(comm, count, sources, degrees, destinations, weights, info, reorder, graph) };
    }
    let weighted = weights as Word != word("UNWEIGHTED");
    // SAFETY: the arguments are the call's own: a degree for each source, and a destination and weight for each edge.
    let attempt = || unsafe {
        let mut size = 0;
        succeeds((calls().comm_size)(comm, &mut size))?;
        let mut lists = vec![Vec::new(); size as usize];
        let origins = (0..count as usize).flat_map(|at| (0..*degrees.add(at)).map(move |_| *sources.add(at)));
        for (edge, from) in origins.enumerate() {
            let (to, weight) = (*destinations.add(edge), if weighted { *weights.add(edge) } else { 0 });
            for (end, notice) in [(from, [1, to, weight]), (to, [0, from, weight])] {
                lists.get_mut(end as usize).ok_or_else(|| word("ERR_RANK") as c_int)?.push(notice);
            }
        }
        let notices = exchange(comm, &lists)?;
        let [(mut from, mut from_weights), (mut to, mut to_weights)]: [(Vec<_>, Vec<_>); 2] = [0, 1]
            .map(|side| notices.iter().filter(|notice| notice[0] == side).map(|notice| (notice[1], notice[2])).unzip());
        let passed = |own: &mut Vec<c_int>| if weighted { own.as_mut_ptr() } else { weights };
        succeeds((calls().dist_graph_create_adjacent)(
            comm,
            from.len() as c_int,
            from.as_mut_ptr(),
            passed(&mut from_weights),
            to.len() as c_int,
            to.as_mut_ptr(),
            passed(&mut to_weights),
            info,
            reorder,
            graph,
        ))
    };
    attempt().err().unwrap_or(abi::SUCCESS)
}

type Create =
    unsafe extern "C" fn(Word, c_int, *mut c_int, *mut c_int, *mut c_int, *mut c_int, Word, c_int, *mut Word) -> c_int;

static ORIGINAL_CREATE: OnceLock<Create> = OnceLock::new();

/// Uses [`create`] on the communicators that have no natively linked member.
pub fn replace_create_if_safe(table: &mut Calls) {
    ORIGINAL_CREATE.get_or_init(|| table.dist_graph_create);
    table.dist_graph_create = create;
}

type Adjacent = unsafe extern "C" fn(
    Word,
    c_int,
    *mut c_int,
    *mut c_int,
    c_int,
    *mut c_int,
    *mut c_int,
    Word,
    c_int,
    *mut Word,
) -> c_int;

static PLAIN: OnceLock<Adjacent> = OnceLock::new();

/// Open MPI 5 leaves a parent's topology on the graph, which then passes for a Cartesian grid. A split has none.
pub fn drop_parents_topology(table: &mut Calls) {
    PLAIN.get_or_init(|| table.dist_graph_create_adjacent);
    table.dist_graph_create_adjacent = adjacent;
}

unsafe extern "C" fn adjacent(
    comm: Word,
    sources: c_int,
    from: *mut c_int,
    from_weights: *mut c_int,
    destinations: c_int,
    to: *mut c_int,
    to_weights: *mut c_int,
    info: Word,
    reorder: c_int,
    graph: *mut Word,
) -> c_int {
    let plain = PLAIN.get().expect("`drop_parents_topology` set it");
    // SAFETY: the arguments are the call's own, and the other results go to locals.
    let attempt = || unsafe {
        let make =
            |of| succeeds(plain(of, sources, from, from_weights, destinations, to, to_weights, info, reorder, graph));
        let (mut topology, mut bare) = (0, 0);
        succeeds((calls().topo_test)(comm, &mut topology))?;
        if topology == abi::UNDEFINED || topology == word("DIST_GRAPH") as c_int {
            return make(comm);
        }
        if !has_only_morphmpi_members(comm) {
            return Err(record_refusal(describe_missing_workaround("leaves the topology of comm_old on the graph")));
        }
        succeeds((calls().comm_split)(comm, 0, 0, &mut bare))?;
        make(bare).and(succeeds((calls().comm_free)(&mut bare)))
    };
    attempt().err().unwrap_or(abi::SUCCESS)
}
