//! A workaround for the window base in MPICH 4 over UCX.
//!
//! MPICH registers a window's memory with `ucp_mem_map`, and takes the address from `ucp_mem_query` as the base. UCX
//! reports the start of its cached region, which can be lower. These wrappers report the registered address instead.
//! They act in the target process alone, so they also hold for an origin that does not use MorphMPI.

use std::cell::Cell;
use std::ffi::c_void;
use std::mem::transmute;
use std::ptr::NonNull;
use std::sync::OnceLock;

use morphmpi_loader::Library;

/// The leading fields of both `ucp_mem_map_params_t` and `ucp_mem_attr_t`.
#[derive(Clone, Copy)]
#[repr(C)]
struct Region {
    field_mask: u64,
    address: usize,
    length: usize,
}

/// The bit of `field_mask` that selects `address`, in both structures.
const FIELD_ADDRESS: u64 = 1;

/// Both return a `ucs_status_t`, which has one byte and is 0 for success.
type MemMap = unsafe extern "C" fn(context: usize, parameters: *const Region, handle: *mut usize) -> i8;
type MemQuery = unsafe extern "C" fn(handle: usize, attributes: *mut Region) -> i8;

static ORIGINAL: OnceLock<(MemMap, MemQuery)> = OnceLock::new();

thread_local! {
    /// The handle and the region of this thread's last registration, unless UCX allocated the memory.
    static LAST_REGISTRATION: Cell<Option<(usize, Region)>> = const { Cell::new(None) };
}

/// If this fails, the core refuses each window whose base has moved.
pub fn install_wrappers(library: &Library) {
    let (Some(map), Some(query)) = (library.symbol("ucp_mem_map"), library.symbol("ucp_mem_query")) else { return };
    // SAFETY: UCX gives these names these signatures, and the wrappers have the same ones.
    unsafe {
        ORIGINAL
            .get_or_init(|| (transmute::<NonNull<c_void>, MemMap>(map), transmute::<NonNull<c_void>, MemQuery>(query)));
        let _ = library
            .redirect_import(c"ucp_mem_map", map_memory as MemMap as usize)
            .and_then(|()| library.redirect_import(c"ucp_mem_query", query_memory as MemQuery as usize));
    }
}

unsafe extern "C" fn map_memory(context: usize, parameters: *const Region, handle: *mut usize) -> i8 {
    let (map, _) = ORIGINAL.get().expect("`install_wrappers` set it");
    // SAFETY: the arguments are those of `ucp_mem_map`, which stores the handle if it succeeds.
    unsafe {
        let (status, region) = (map(context, parameters, handle), *parameters);
        let has_address = region.field_mask & FIELD_ADDRESS != 0 && region.address != 0;
        LAST_REGISTRATION.set((status == 0 && has_address).then(|| (*handle, region)));
        status
    }
}

unsafe extern "C" fn query_memory(handle: usize, attributes: *mut Region) -> i8 {
    let (_, query) = ORIGINAL.get().expect("`install_wrappers` set it");
    // SAFETY: the arguments are those of `ucp_mem_query`.
    unsafe {
        let status = query(handle, attributes);
        if let Some((_, region)) = LAST_REGISTRATION.take().filter(|&(registered, _)| registered == handle) {
            ((*attributes).address, (*attributes).length) = (region.address, region.length);
        }
        status
    }
}
