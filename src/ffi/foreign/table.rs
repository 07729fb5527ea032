//! The values of the process's foreign ABI, and the lookup tables that are derived from them.

use std::cell::UnsafeCell;

use super::handles::HandleTables;
use crate::abi::{self, Constant, Named, groups};
use crate::core::args::{Buffer, Callback, UNWEIGHTED, WEIGHTS_EMPTY};
use crate::hint::expect;

generated!("foreign_table.rs");

/// Stands for a constant or a sentinel that the ABI lacks. `shim.h` has the same value.
const ABSENT: i64 = i64::MIN;
/// Every ABI's special ranks are among this many values below zero.
pub const SPECIAL_RANK_COUNT: usize = 4;

/// What a shim passes. Each array has a row for C, then one for Fortran.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct AbiTable {
    family: Family,
    /// By the index of the constant.
    values: [[i64; abi::CONSTANTS]; 2],
    /// In Fortran, the first address of a sentinel is that of `mpif.h`.
    sentinels: [[[usize; MAX_SENTINEL_ADDRESSES]; SENTINEL_COUNT]; 2],
}

pub struct State {
    table: AbiTable,
    pub handles: [HandleTables; 2],
    /// Two inverse permutations of the special ranks, from the lowest up.
    pub core_ranks: [i32; SPECIAL_RANK_COUNT],
    pub foreign_ranks: [i32; SPECIAL_RANK_COUNT],
    /// The source and tag of a status from `MPI_PROC_NULL`, as one word.
    pub null_envelope: u64,
}

struct StateCell(UnsafeCell<State>);

// SAFETY: only `attach` writes it, before any read.
unsafe impl Sync for StateCell {}

// SAFETY: zero is valid for every field. It keeps the state out of the file and of ordinary programs' memory.
static STATE: StateCell = StateCell(UnsafeCell::new(unsafe { std::mem::zeroed() }));

#[inline(always)]
pub fn get_state() -> &'static State {
    // SAFETY: see `Sync` above.
    unsafe { &*STATE.0.get() }
}

#[inline(always)]
pub fn get_family() -> Family {
    get_state().table.family
}

/// # Safety
/// No other function of this module may have been called, or be running.
pub unsafe fn attach(table: &AbiTable) {
    // SAFETY: the caller guarantees exclusive access.
    let state = unsafe { &mut *STATE.0.get() };
    state.table = *table;
    for (language, (handles, values)) in state.handles.iter_mut().zip(&table.values).enumerate() {
        let has_addresses = Binding { family: table.family, is_fortran: language == 1 }.has_objects();
        handles.fill(|constant| Some(values[constant.index]).filter(|&value| value != ABSENT), has_addresses);
    }
    let get_value = |constant: &Constant| table.values[0][constant.index];
    let mut pairs: Vec<_> = groups::SpecialRank::MEMBERS.iter().map(|rank| (rank.value, get_value(rank))).collect();
    // The value that one ABI leaves unused maps to the other's, so that an invalid rank stays invalid.
    let lowest_rank = -(SPECIAL_RANK_COUNT as i64);
    let unused_core = (lowest_rank..0).filter(|rank| pairs.iter().all(|pair| pair.0 != *rank));
    let unused_foreign = (lowest_rank..0).filter(|rank| pairs.iter().all(|pair| pair.1 != *rank));
    pairs.extend(unused_core.zip(unused_foreign).collect::<Vec<_>>());
    for (core, foreign) in pairs {
        state.core_ranks[(foreign - lowest_rank) as usize] = core as i32;
        state.foreign_ranks[(core - lowest_rank) as usize] = foreign as i32;
    }
    let proc_null = state.foreign_ranks[(i64::from(abi::PROC_NULL) - lowest_rank) as usize];
    state.null_envelope = join_envelope(proc_null, FOREIGN_ANY_TAG);
}

/// `MPI_ANY_TAG` in both foreign ABIs.
pub const FOREIGN_ANY_TAG: i32 = -1;

pub const fn join_envelope(source: i32, tag: i32) -> u64 {
    (tag as u64) << 32 | source as u32 as u64
}

/// The ABI and the language of a call. In a frequent call both are constants.
#[derive(Clone, Copy)]
pub struct Binding {
    pub family: Family,
    pub is_fortran: bool,
}

impl Sentinel {
    /// Returns its value in MorphMPI's C binding.
    #[inline(always)]
    fn get_core_value(self) -> usize {
        match self {
            Self::InPlace => Buffer::IN_PLACE.0.addr(),
            Self::BufferAutomatic => Buffer::AUTOMATIC.0.addr(),
            Self::Unweighted => UNWEIGHTED,
            Self::WeightsEmpty => WEIGHTS_EMPTY,
            Self::TPvarAllHandles => 1,
            Self::DupFn => Callback::DUP,
            Self::NullFn => Callback::NULL,
            Self::Bottom | Self::StatusIgnore | Self::StatusesIgnore | Self::ErrcodesIgnore | Self::ArgvNull => 0,
        }
    }
}

impl Binding {
    #[inline(always)]
    pub fn to_fortran(self) -> Self {
        Self { is_fortran: true, ..self }
    }

    /// Returns where the table keeps the foreign value of `constant`.
    #[inline(always)]
    pub fn get_value(self, constant: &Constant) -> &'static i64 {
        self.get_value_at(constant.index)
    }

    #[inline(always)]
    pub fn get_value_at(self, constant_index: usize) -> &'static i64 {
        &get_state().table.values[usize::from(self.is_fortran)][constant_index]
    }

    /// Returns the foreign value of `constant`, unless the ABI lacks it.
    pub fn find_value(self, constant: &Constant) -> Option<i64> {
        Some(*self.get_value(constant)).filter(|&value| value != ABSENT)
    }

    #[inline(always)]
    pub fn get_addresses(self, sentinel: Sentinel) -> &'static [usize; MAX_SENTINEL_ADDRESSES] {
        &get_state().table.sentinels[usize::from(self.is_fortran)][sentinel as usize]
    }

    /// Returns the core's value for `address` if it is one of `sentinels`, and otherwise `address`.
    pub fn convert_address<const N: usize>(self, address: usize, sentinels: [Sentinel; N]) -> usize {
        let found = sentinels.into_iter().find(|sentinel| self.get_addresses(*sentinel).contains(&address));
        found.map_or(address, Sentinel::get_core_value)
    }

    /// The same for a buffer that is passed by address, whose sentinels have one address each.
    #[inline(always)]
    pub fn convert_buffer<const N: usize>(self, address: usize, sentinels: [Sentinel; N]) -> usize {
        for sentinel in sentinels {
            // C's `MPI_BOTTOM` is null in every ABI.
            let may_differ = self.is_fortran || sentinel != Sentinel::Bottom;
            if may_differ && expect(address != self.get_addresses(sentinel)[0]).is_none() {
                return sentinel.get_core_value();
            }
        }
        address
    }
}
