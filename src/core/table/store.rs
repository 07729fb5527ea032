//! The entries of one table, and the order in which freed ones are used again.

use std::sync::{Mutex, MutexGuard};

use morphmpi_engine::shared::is_serial;

use super::lookup::{BLOCK_ROWS, Cell, Kind, PREDEFINED};
use crate::backend::Word;
use crate::core::lock;
use crate::hint::{expect, opaque};

/// How many freed entries wait before one is reused, so that a stale handle is usually still refused.
pub const QUARANTINE: usize = 64;

/// The freed entries: a list that is linked through their `natives`.
#[derive(Clone, Copy)]
pub struct Freed {
    first: usize,
    last: usize,
    count: usize,
    pub(super) ever_used: usize,
}

/// A row of a block after the first.
struct OverflowRow<T> {
    handle: Cell<usize>,
    native: Cell<Word>,
    object: Cell<Option<T>>,
    references: Cell<usize>,
}

/// A block that is allocated when its first row is needed, and never freed.
type OverflowBlock<T> = Cell<Option<&'static [OverflowRow<T>; BLOCK_ROWS]>>;

/// The columns of a table's first block that only the rarer calls read, and its other blocks.
pub struct Store<T: 'static, const BLOCKS: usize> {
    objects: [Cell<Option<T>>; BLOCK_ROWS],
    references: [Cell<usize>; BLOCK_ROWS],
    /// The first entry stays empty.
    blocks: [OverflowBlock<T>; BLOCKS],
    freed: Cell<Freed>,
    lock: Mutex<()>,
}

impl<T, const BLOCKS: usize> Store<T, BLOCKS> {
    pub const fn new() -> Self {
        Self {
            objects: [const { Cell::new(None) }; _],
            references: [const { Cell::new(0) }; _],
            blocks: [const { Cell::new(None) }; _],
            freed: Cell::new(Freed { first: 0, last: 0, count: 0, ever_used: 0 }),
            lock: Mutex::new(()),
        }
    }

    #[inline(always)]
    pub fn table(&'static self, kind: Kind, rows: std::ops::Range<usize>) -> Table<T> {
        let (Self { objects, references, blocks, freed, lock }, all) = (self, &super::LOOKUP);
        Table {
            kind,
            handles: &all.handles[rows.clone()],
            natives: &all.natives[rows],
            objects,
            references,
            blocks,
            freed,
            lock,
        }
    }
}

pub struct Table<T: 'static> {
    pub(super) kind: Kind,
    handles: &'static [Cell<usize>],
    pub(super) natives: &'static [Cell<Word>],
    objects: &'static [Cell<Option<T>>],
    references: &'static [Cell<usize>],
    blocks: &'static [OverflowBlock<T>],
    pub(super) freed: &'static Cell<Freed>,
    lock: &'static Mutex<()>,
}

/// The cells of one entry, in any block.
pub(super) struct Row<T: 'static> {
    pub index: usize,
    pub handle: &'static Cell<usize>,
    pub native: &'static Cell<Word>,
    pub object: &'static Cell<Option<T>>,
    pub references: &'static Cell<usize>,
}

impl<T> Row<T> {
    /// Returns the object that was there.
    #[inline(always)]
    pub fn fill(&self, handle: usize, native: Word, object: Option<T>) -> Option<T> {
        self.handle.replace(handle);
        self.native.replace(native);
        self.references.replace(object.is_some().into());
        self.object.replace(object)
    }
}

impl<T> Table<T> {
    #[inline(always)]
    fn get_static_row(&self, index: usize) -> Row<T> {
        let (handle, native) = (&self.handles[index], &self.natives[index]);
        Row { index, handle, native, object: &self.objects[index], references: &self.references[index] }
    }

    #[inline(always)]
    fn get_overflow_row(&self, index: usize) -> Option<Row<T>> {
        let block = self.blocks[index / BLOCK_ROWS].get().filter(|_| self.blocks.len() > 1)?;
        let OverflowRow { handle, native, object, references } = &block[index % BLOCK_ROWS];
        Some(Row { index, handle, native, object, references })
    }

    /// The row at an `index` that is predefined or has been allocated.
    #[inline(always)]
    pub(super) fn get_row(&self, index: usize) -> Row<T> {
        match expect(index < BLOCK_ROWS) {
            Some(()) => self.get_static_row(index),
            None => self.get_overflow_row(index).expect("`allocate_row` made the block"),
        }
    }

    /// The index of a live handle in the first block.
    #[inline(always)]
    pub(super) fn find_static(&self, handle: usize) -> Option<usize> {
        let index = opaque(handle % BLOCK_ROWS);
        // SAFETY: it is a remainder, which `opaque` returns unchanged.
        unsafe { std::hint::assert_unchecked(index < BLOCK_ROWS) };
        expect(*self.handles[index].get() == handle).map(|()| index)
    }

    /// Applies `read` to the row of a live handle. Each branch calls it, so that the first needs no address of a row.
    #[inline(always)]
    pub(super) fn read_row<R>(&self, handle: usize, read: impl FnOnce(Row<T>) -> R) -> Option<R> {
        match self.find_static(handle) {
            Some(index) => Some(read(self.get_static_row(index))),
            None => {
                self.get_overflow_row(handle % self.kind.size()).filter(|row| *row.handle.get() == handle).map(read)
            }
        }
    }

    /// Lets this thread alone change the table. Any thread may use some kinds at any time.
    #[inline(always)]
    pub(super) fn turn(&self) -> Option<MutexGuard<'static, ()>> {
        (matches!(self.kind, Kind::Errhandler | Kind::Info | Kind::Session) || !is_serial()).then(|| lock(self.lock))
    }

    /// Programs depend unawares on getting back the datatype that they freed last.
    fn reuses_at_once(&self) -> bool {
        matches!(self.kind, Kind::Datatype)
    }

    #[cold]
    #[inline(never)]
    fn allocate_block(block: &OverflowBlock<T>) -> Option<()> {
        let mut rows = Vec::new();
        rows.try_reserve_exact(BLOCK_ROWS).ok()?;
        rows.resize_with(BLOCK_ROWS, || OverflowRow {
            handle: Cell::new(0),
            native: Cell::new(0),
            object: Cell::new(None),
            references: Cell::new(0),
        });
        block.replace(rows.leak().first_chunk());
        Some(())
    }

    /// The row for a new entry, unless the table is full or there is no memory for it.
    #[inline(always)]
    pub(super) fn allocate_row(&self) -> Option<Row<T>> {
        let freed = *self.freed.get();
        let (fresh, waiting) = (PREDEFINED + freed.ever_used, if self.reuses_at_once() { 0 } else { QUARANTINE });
        if freed.count <= waiting && fresh < self.kind.size() {
            if fresh.is_multiple_of(BLOCK_ROWS) {
                Self::allocate_block(&self.blocks[fresh / BLOCK_ROWS])?;
            }
            self.freed.replace(Freed { ever_used: freed.ever_used + 1, ..freed });
            return Some(self.get_row(fresh));
        }
        let (count, row) = (freed.count.checked_sub(1)?, self.get_row(freed.first));
        self.freed.replace(Freed { count, first: *row.native.get(), ..freed });
        Some(row)
    }

    /// Empties an entry, and returns its object.
    #[inline(always)]
    pub(super) fn free_row(&self, row: Row<T>) -> Option<T> {
        let mut freed = *self.freed.get();
        let object = row.fill(0, freed.first, None);
        if freed.count == 0 || self.reuses_at_once() {
            freed.first = row.index;
        } else {
            self.get_row(freed.last).native.replace(row.index);
        }
        self.freed.replace(Freed { last: row.index, count: freed.count + 1, ..freed });
        object
    }
}
