//! Converts handles. A predefined one is looked up; any other carries the core's number, so that none needs a table.
//!
//! An argument that is not significant may hold garbage, so a handle is never dereferenced.

use super::convert::Converter;
use super::table::{Binding, Family, get_state};
use crate::abi::{
    Comm, Constant, Datatype, Errhandler, File, Group, Handle, Info, Message, Named, Op, Request, Session, Win, groups,
};
use crate::hint::{expect, opaque};

/// The core's predefined handles are below this.
const PREDEFINED_LIMIT: usize = 0x400;
/// The core's other datatypes and operations are below this, and MPICH's predefined ones are not. Open MPI's
/// Fortran values are below it too, but each has a slot of its own.
const CREATED_LIMIT: usize = 0x0c00_0000;
const SLOT_COUNT: usize = 256;

/// The predefined handles of one kind by their foreign value, with linear probing.
struct HashTable {
    foreign_values: [i64; SLOT_COUNT],
    /// Zero in an empty slot, which is no valid handle either.
    core_values: [i64; SLOT_COUNT],
}

/// The tables of one language.
pub struct HandleTables {
    datatypes: HashTable,
    ops: HashTable,
    /// By the core's number.
    foreign_values: [i64; PREDEFINED_LIMIT],
}

/// Open MPI's objects are at least 512 bytes apart. The low byte of an integer handle is nearly unique.
#[inline(always)]
fn compute_slot(value: i64, is_address: bool) -> usize {
    (if is_address { value >> 9 } else { value }) as usize % SLOT_COUNT
}

impl HashTable {
    fn insert(&mut self, foreign_value: i64, core_value: i64, is_address: bool) {
        let mut slots = (compute_slot(foreign_value, is_address)..).map(|slot| slot % SLOT_COUNT);
        let slot = slots.find(|&slot| self.core_values[slot] == 0).expect("the table has more slots than handles");
        (self.foreign_values[slot], self.core_values[slot]) = (foreign_value, core_value);
    }

    /// A call here would make the entry point save registers on its frequent path too.
    #[inline(always)]
    fn probe(&self, foreign_value: i64, first_slot: usize) -> Option<i64> {
        let mut slot = first_slot;
        while self.core_values[slot] != 0 && self.foreign_values[slot] != foreign_value {
            slot = (slot + 1) % SLOT_COUNT;
        }
        Some(self.core_values[slot]).filter(|&number| number != 0)
    }
}

impl HandleTables {
    /// `find_value` returns the foreign value of a constant. `has_addresses` says that those are addresses of objects.
    pub fn fill(&mut self, find_value: impl Fn(&Constant) -> Option<i64>, has_addresses: bool) {
        for constants in PREDEFINED_HANDLES {
            // A handle that the ABI lacks becomes the null one, which is first.
            let null_value = find_value(&constants[0]).unwrap_or_default();
            for constant in constants {
                self.foreign_values[constant.value as usize] = find_value(constant).unwrap_or(null_value);
            }
        }
        let datatypes = [groups::Datatypes::MEMBERS, groups::Markers::MEMBERS, groups::Synonyms::MEMBERS];
        for (table, groups) in [(&mut self.datatypes, &datatypes[..]), (&mut self.ops, &[groups::Ops::MEMBERS])] {
            let constants = groups.iter().copied().flatten();
            let mut pairs: Vec<_> =
                constants.filter_map(|constant| Some((find_value(constant)?, constant.value))).collect();
            // MPICH's pair types, which are negative, must not displace the frequent types with the same low byte.
            pairs.sort_by_key(|pair| pair.0 < 0);
            pairs.into_iter().for_each(|(foreign, core)| table.insert(foreign, core, has_addresses));
        }
    }
}

impl Binding {
    #[inline(always)]
    fn get_handle_tables(self) -> &'static HandleTables {
        &get_state().handles[usize::from(self.is_fortran)]
    }

    /// Whether a predefined handle is the address of an object.
    #[inline(always)]
    pub fn has_objects(self) -> bool {
        !self.is_fortran && self.family == Family::Openmpi
    }
}

/// Whether the core's number `n` is passed as `2n + 1`, which is not the address of any object. Requests are numbered
/// from 2^30, which is beyond the objects of a position-dependent program and below those of any other.
#[inline(always)]
fn is_tagged<H: Handle>(binding: Binding) -> bool {
    binding.has_objects() && H::NULL.number() != Request::NULL.number()
}

/// Returns the core's number for a handle that is not predefined. Garbage stays garbage.
#[inline(always)]
fn decode_created<H: Handle>(binding: Binding, value: i64) -> i64 {
    if is_tagged::<H>(binding) { value.wrapping_sub(1).rotate_right(1) } else { value }
}

/// Returns the core's number if `value` is the handle at `INDEX` in the group `G`.
#[inline(always)]
fn match_predefined<G: Named, const INDEX: usize>(binding: Binding, value: i64) -> Option<i64> {
    let (index, number) = const {
        if INDEX < G::MEMBERS.len() { Some((G::MEMBERS[INDEX].index, G::MEMBERS[INDEX].value)) } else { None }
    }?;
    (value == *binding.get_value_at(index)).then_some(number)
}

/// For the kinds with at most four predefined handles. The first is the null one, and the second the most frequent.
#[inline(always)]
fn convert_by_comparison<H: Handle, G: Named>(binding: Binding, value: i64) -> i64 {
    if let Some(number) = match_predefined::<G, 1>(binding, value) {
        return number;
    }
    // This keeps the compiler from making every comparison, and selecting among the results.
    let mark_rare = |number: Option<i64>| if expect(number.is_none()).is_some() { None } else { number };
    if let Some(number) = mark_rare(match_predefined::<G, 2>(binding, value)) {
        return number;
    }
    if let Some(number) = mark_rare(match_predefined::<G, 3>(binding, value)) {
        return number;
    }
    mark_rare(match_predefined::<G, 0>(binding, value)).unwrap_or(decode_created::<H>(binding, value))
}

#[inline(always)]
fn convert_by_hash<H: Handle>(binding: Binding, value: i64, table: &HashTable) -> i64 {
    let slot = compute_slot(value, binding.has_objects());
    if expect(table.foreign_values[slot] == value).is_some() {
        return table.core_values[slot];
    }
    let number = decode_created::<H>(binding, value);
    if expect((number as usize) < CREATED_LIMIT).is_some() {
        return number;
    }
    // The slot is computed again, so that the frequent path need not keep a copy.
    table.probe(value, compute_slot(opaque(value as usize) as i64, binding.has_objects())).unwrap_or(number)
}

macro_rules! implement_converters {
    ($($handle:ident: $group:ident $(by $table:ident)?),*) => {
        const PREDEFINED_HANDLES: [&[Constant]; 12] = [groups::Markers::MEMBERS, $(groups::$group::MEMBERS),*];

        $(impl Converter for $handle {
            const IS_HANDLE: bool = true;

            /// MPICH's `MPI_File` is a pointer too.
            #[inline(always)]
            fn is_wide(binding: Binding) -> bool {
                binding.has_objects() || !binding.is_fortran && Self::NULL.number() == File::NULL.number()
            }

            #[inline(always)]
            #[allow(unreachable_code)]
            fn to_core(binding: Binding, value: i64) -> i64 {
                let value = if Self::is_wide(binding) { value } else { (value as i32).into() };
                $(return convert_by_hash::<Self>(binding, value, &binding.get_handle_tables().$table);)?
                convert_by_comparison::<Self, groups::$group>(binding, value)
            }

            #[inline(always)]
            fn to_foreign(binding: Binding, number: i64) -> i64 {
                match binding.get_handle_tables().foreign_values.get(number as usize) {
                    Some(value) => *value,
                    None if is_tagged::<Self>(binding) => number << 1 | 1,
                    None => number,
                }
            }
        })*
    };
}

implement_converters!(
    Comm: Comms, Datatype: Datatypes by datatypes, Errhandler: Errhandlers, File: Files, Group: Groups, Info: Infos,
    Message: Messages, Op: Ops by ops, Request: Requests, Session: Sessions, Win: Wins
);
