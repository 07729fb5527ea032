//! Handle tables: from the application's number to the backend's handle and the core's object.
//!
//! A handle's low bits are its index, and the entry there holds the whole handle while it lives. One comparison
//! therefore refuses garbage, a freed handle and a handle of another kind, with no lock.

mod held;
pub mod lookup;
mod store;

use std::convert::identity;
use std::ops::Deref;

pub use held::Held;
use lookup::{Cell, LOOKUP, PREDEFINED};
pub use store::{QUARANTINE, Store, Table};

use super::errors::{Error, Result};
use crate::abi::Handle;
use crate::backend::Word;

/// A made handle has its table's tag from this bit up.
const TAG_SHIFT: usize = 24;

/// Declares the table of a kind of handle, the object that each entry has, and what holds that, if not an `Arc`.
macro_rules! tabled {
    ($handle:ident: $object:ty) => {
        $crate::core::table::tabled!($handle: $object, std::sync::Arc<$object>);
    };
    ($handle:ident: $object:ty, $pointer:ty) => {
        impl $crate::core::table::Tabled for $handle {
            type Object = $object;
            type Pointer = $pointer;

            #[inline(always)]
            fn table() -> $crate::core::table::Table<$pointer> {
                use $crate::core::table::Store;
                use $crate::core::table::lookup::{BLOCK_ROWS, Kind};
                static STORE: Store<$pointer, { Kind::$handle.size() / BLOCK_ROWS }> = Store::new();
                STORE.table(Kind::$handle, const { Kind::$handle.rows() })
            }
        }
    };
}
pub(super) use tabled;

/// Where a table has the backend's handle. A column and an index fold into one instruction, as an address would not.
#[derive(Clone, Copy)]
pub struct NativeCell(&'static [Cell<Word>], usize);

impl NativeCell {
    #[inline(always)]
    pub fn get(self) -> Word {
        // SAFETY: the table gave the index.
        *unsafe { self.0.get_unchecked(self.1) }.get()
    }
}

pub trait Tabled: Handle {
    type Object;
    type Pointer: Deref<Target = Self::Object> + From<Self::Object> + Clone + Send + Sync + 'static;

    fn table() -> Table<Self::Pointer>;

    /// The word that holds the backend's handle, if this one is live and in the first block. That serves a quick path.
    #[inline(always)]
    fn native_cell(self) -> Option<NativeCell> {
        let table = Self::table();
        table.find_static(self.number()).map(|index| NativeCell(table.natives, index))
    }

    /// The backend's handle.
    #[inline(always)]
    fn native(self) -> Result<Word> {
        Self::table().read_row(self.number(), |row| *row.native.get()).ok_or_else(|| Error::bad_handle(self))
    }

    /// The same for a predefined one that is known to be live.
    #[inline(always)]
    fn predefined_native(self) -> Word {
        *Self::table().natives[self.number() % PREDEFINED].get()
    }

    /// Looks at the object. `look` must not call into the application, which could free it.
    #[inline(always)]
    fn peek<R>(self, look: impl FnOnce(&Self::Pointer) -> R) -> Result<R> {
        self.glimpse(look).ok_or_else(|| Error::bad_handle(self))
    }

    /// The same, with nothing in place of the error.
    #[inline(always)]
    fn glimpse<R>(self, look: impl FnOnce(&Self::Pointer) -> R) -> Option<R> {
        Self::table().read_row(self.number(), |row| row.object.get().as_ref())?.map(look)
    }

    fn object(self) -> Result<Self::Pointer> {
        self.peek(Clone::clone)
    }

    fn is_predefined(self) -> bool {
        self.number() < PREDEFINED
    }

    /// Refuses to free a predefined object.
    fn check_freeable(self) -> Result<()> {
        self.peek(|_| ())?;
        if self.is_predefined() {
            return Err(Error::new(Self::CLASS, format!("a predefined {} cannot be freed", Self::NOUN)));
        }
        Ok(())
    }

    /// Prepares the table for calls that reach the backend: an empty entry holds 0, which the handle 0 would match.
    fn open() {
        Self::table().get_row(0).handle.replace(usize::MAX);
    }

    /// Makes this predefined handle live.
    fn define(self, native: Word, object: Self::Object) {
        Self::table().get_row(self.number()).fill(self.number(), native, Some(object.into()));
    }

    /// A new handle, with one reference.
    #[inline(always)]
    fn insert(native: Word, object: Self::Object) -> Result<Self> {
        let (table, object) = (Self::table(), object.into());
        let _turn = table.turn();
        let row = table.allocate_row().ok_or_else(|| Error::too_many::<Self>(table.freed.get().ever_used))?;
        let handle = (table.kind as usize) << TAG_SHIFT | row.index;
        row.fill(handle, native, Some(object));
        Ok(Self::new(handle))
    }

    /// The word that holds the backend's handle, for a backend that writes it after its call has returned.
    fn native_address(self) -> *mut Word {
        let table = Self::table();
        table.get_row(self.number() % table.kind.size()).native.address()
    }

    /// Adds a reference, which keeps the handle alive until it is released.
    fn retain(self) -> Result<Self> {
        let table = Self::table();
        let _turn = table.turn();
        let row = table.read_row(self.number(), identity).filter(|row| row.index != 0);
        let references = row.ok_or_else(|| Error::bad_handle(self))?.references;
        references.replace(references.get() + 1);
        Ok(self)
    }

    /// Drops a reference. With the last one the handle dies, and its object is returned.
    #[inline]
    fn release(self) -> Option<Self::Pointer> {
        let table = Self::table();
        let _turn = table.turn();
        let row = table.read_row(self.number(), identity).filter(|_| !self.is_predefined())?;
        if row.references.replace(row.references.get() - 1) > 1 {
            return None;
        }
        table.free_row(row)
    }

    /// Kills every handle, for good.
    fn clear() {
        let table = Self::table();
        let end = PREDEFINED + table.freed.get().ever_used;
        // Writing an empty entry could cost a page.
        let live = (1..end).rev().map(|index| table.get_row(index)).filter(|row| *row.handle.get() != 0);
        live.for_each(|row| drop(row.fill(0, 0, None)));
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::abi::Message;
    use crate::core::errors::Owner;

    proptest! {
        #![proptest_config(crate::core::seeded())]

        #[test]
        fn a_handle_finds_its_own_entry_or_none(steps in prop::collection::vec((0..3, any::<usize>()), 0..400)) {
            let mut live: Vec<(Message, usize)> = Vec::new();
            for (action, value) in steps {
                if action > 0 || live.is_empty() {
                    live.push((Message::insert(value, Owner(value)).unwrap(), value));
                    continue;
                }
                let (handle, value) = live.swap_remove(value % live.len());
                drop(Held::new(handle).unwrap());
                prop_assert_eq!(handle.release().map(|object| object.0), Some(value));
                prop_assert!(handle.native().is_err() && handle.release().is_none());
            }
            for (handle, value) in live {
                prop_assert_eq!((handle.native().unwrap(), handle.object().unwrap().0), (value, value));
                prop_assert!(Message(handle.0 ^ 1 << TAG_SHIFT).native().is_err());
                prop_assert!(Message(handle.0 | 1 << 32).native().is_err());
                handle.release();
            }
            prop_assert!(Message::table().freed.get().ever_used <= 400 + QUARANTINE);
        }
    }
}
