//! Files (MPI 5.0, "I/O"). Each rank has a descriptor of its own, and the kernel's cache keeps them consistent.

mod access;
mod agreement;
mod error;
mod independent;
mod items;
mod system;
#[cfg(test)]
mod tests;
mod together;
mod transfer;
mod view;

use std::fs::{self, OpenOptions};
use std::path::{self, Path, PathBuf};
use std::sync::atomic::AtomicI64;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Mutex, MutexGuard, PoisonError};

pub use access::{Position, Whence};
use agreement::{by_first, combined, everywhere, same};
pub use error::{Error, Result};
use system::Descriptor;
pub use view::{Representation, View};

use crate::Comm;
use crate::reduce::Operation;

/// An access mode: the standard ABI's `MPI_MODE_` flags, OR-ed.
#[derive(Clone, Copy)]
pub struct Mode(pub i32);

impl Mode {
    pub const APPEND: i32 = 1;
    pub const CREATE: i32 = 2;
    pub const DELETE_ON_CLOSE: i32 = 4;
    pub const EXCLUSIVE: i32 = 8;
    pub const READ_ONLY: i32 = 16;
    pub const READ_WRITE: i32 = 32;
    pub const SEQUENTIAL: i32 = 64;
    pub const WRITE_ONLY: i32 = 256;

    fn has(self, flags: i32) -> bool {
        self.0 & flags != 0
    }

    fn check(self) -> Result<()> {
        if (self.0 & (Self::READ_ONLY | Self::READ_WRITE | Self::WRITE_ONLY)).count_ones() != 1 {
            Err(Error::Mode("give exactly one of MPI_MODE_RDONLY, MPI_MODE_RDWR and MPI_MODE_WRONLY"))
        } else if self.has(Self::READ_ONLY) && self.has(Self::CREATE | Self::EXCLUSIVE) {
            Err(Error::Mode("MPI_MODE_RDONLY does not go with MPI_MODE_CREATE or MPI_MODE_EXCL"))
        } else if self.has(Self::READ_WRITE) && self.has(Self::SEQUENTIAL) {
            Err(Error::Mode("MPI_MODE_RDWR does not go with MPI_MODE_SEQUENTIAL"))
        } else {
            Ok(())
        }
    }

    fn open(self, path: &Path, first: bool) -> Result<Descriptor> {
        let create = first && self.has(Self::CREATE);
        let mut options = OpenOptions::new();
        options.read(!self.has(Self::WRITE_ONLY)).write(!self.has(Self::READ_ONLY));
        let file = options.create(create).create_new(create && self.has(Self::EXCLUSIVE)).open(path)?;
        match file.metadata()? {
            found if found.is_dir() => Err(std::io::Error::from_raw_os_error(libc::EISDIR).into()),
            found => Ok(Descriptor::new(file, found.len())),
        }
    }
}

/// What a rank keeps for itself. File pointers count the bytes of the view's stream.
#[derive(Clone, Default)]
struct State {
    view: View,
    /// Whether any rank's view has gaps.
    gaps: bool,
    pointer: i64,
    atomic: bool,
}

pub struct File {
    comm: Comm,
    file: Descriptor,
    /// Absolute, since the program may change its folder before the file is deleted.
    path: PathBuf,
    mode: Mode,
    /// One more than the shared file pointer: 0 marks a free place in the job's table.
    shared: &'static AtomicI64,
    state: Mutex<State>,
}

impl File {
    pub fn open(comm: &Comm, path: &Path, mode: Mode) -> Result<Self> {
        comm.check_intra()?;
        let comm = comm.duplicate()?;
        comm.set_name(&format!("the file {}", path.display()));
        same(&comm, "the access mode", mode.0.into())?;
        mode.check()?;
        // One rank creates the file before the others look for it.
        let first = everywhere(&comm, (comm.rank() == 0).then(|| mode.open(path, true)).transpose())?;
        let opened = first.map_or_else(|| mode.open(path, false), Ok).and_then(|file| {
            let pointer = if mode.has(Mode::APPEND) { file.metadata()?.len() as i64 } else { 0 };
            Ok((file, path::absolute(path)?, pointer))
        });
        let (file, path, pointer) = everywhere(&comm, opened)?;
        let table = &comm.engine().me.segment.header().file_pointers;
        let claim = |place: &AtomicI64| place.compare_exchange(0, pointer + 1, SeqCst, SeqCst).is_ok();
        let index = by_first(&comm, || Ok(table.iter().position(claim).ok_or(Error::TooMany(table.len()))? as i64))?;
        let state = Mutex::new(State { pointer, ..State::default() });
        Ok(Self { comm, file, path, mode, shared: &table[index as usize], state })
    }

    /// Afterwards the file may only be dropped, even if this fails.
    pub fn close(&self) -> Result<()> {
        let written = if self.mode.has(Mode::READ_ONLY) { Ok(()) } else { system::collect_errors(&self.file) };
        let written = everywhere(&self.comm, written.map_err(Error::from));
        let release = || {
            self.shared.store(0, SeqCst);
            match self.mode.has(Mode::DELETE_ON_CLOSE).then(|| fs::remove_file(&self.path)) {
                Some(Err(error)) if error.kind() != std::io::ErrorKind::NotFound => Err(error.into()),
                _ => Ok(0),
            }
        };
        written.and(by_first(&self.comm, release)).map(drop)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn comm(&self) -> &Comm {
        &self.comm
    }

    pub fn mode(&self) -> Mode {
        self.mode
    }

    pub fn representation(&self) -> Representation {
        self.state().view.representation
    }

    pub fn size(&self) -> Result<i64> {
        Ok(self.file.metadata()?.len() as i64)
    }

    pub fn set_size(&self, size: i64) -> Result<()> {
        self.resize(size, || self.file.set_len(size as u64)).map(|()| self.file.note_size(size as u64))
    }

    pub fn preallocate(&self, size: i64) -> Result<()> {
        self.resize(size, || system::allocate(&self.file, size))
    }

    fn resize(&self, size: i64, change: impl FnOnce() -> std::io::Result<()>) -> Result<()> {
        same(&self.comm, "the size", size)?;
        self.check_writable().and(self.check_seekable())?;
        if size < 0 {
            return Err(Error::Position);
        }
        by_first(&self.comm, || Ok(change().map(|()| 0)?)).map(drop)
    }

    /// `make` runs once every rank's earlier accesses are over, so it may ask for the shared file pointer.
    pub fn set_view(&self, make: impl FnOnce() -> Result<View>) -> Result<()> {
        everywhere(&self.comm, Ok(()))?;
        let checked = make().and_then(|view| match view.overlaps && !self.mode.has(Mode::READ_ONLY) {
            true => Err(Error::Displacements(
                "the elements of a view may overlap only in a file opened with MPI_MODE_RDONLY",
            )),
            false => Ok(view),
        });
        let view = everywhere(&self.comm, checked)?;
        same(&self.comm, "the data representation", view.representation as i64)?;
        let [gaps] = combined(&self.comm, Operation::Max, [view.has_gaps().into()])?;
        let mut state = self.state();
        (state.view, state.gaps, state.pointer) = (view, gaps != 0, 0);
        drop(state);
        self.move_shared(|| Ok(0))
    }

    pub fn is_atomic(&self) -> bool {
        self.state().atomic
    }

    pub fn set_atomic(&self, atomic: bool) -> Result<()> {
        same(&self.comm, "the atomicity", atomic.into()).map(|()| self.state().atomic = atomic)
    }

    /// Waits until what every rank has written is on the device.
    pub fn sync(&self) -> Result<()> {
        let synced = if self.mode.has(Mode::READ_ONLY) { Ok(()) } else { self.file.sync_data() };
        everywhere(&self.comm, synced.map_err(Error::from))
    }

    fn check_writable(&self) -> Result<()> {
        if self.mode.has(Mode::READ_ONLY) { Err(Error::ReadOnly) } else { Ok(()) }
    }

    fn check_seekable(&self) -> Result<()> {
        if self.mode.has(Mode::SEQUENTIAL) { Err(Error::Sequential) } else { Ok(()) }
    }
}
