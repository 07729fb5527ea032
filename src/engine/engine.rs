//! One rank's engine: its start, its end, and the lock around its state.

use std::cell::{Cell, UnsafeCell};
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::{ptr, thread};

use crate::dynamic::Acquaintances;
use crate::job::bell;
use crate::job::layout::Block;
use crate::job::{self, Member, Phase};
use crate::lock::Lock;
use crate::messaging::{Endpoint, Protocol};
use crate::progress::Cores;
use crate::window::Service;
use crate::{Comm, Error, Result};

thread_local! {
    /// Set in the thread that has aborted the job, and is running the process's exit handlers.
    static ABORT_STATUS: Cell<Option<i32>> = const { Cell::new(None) };
}

pub struct Engine {
    pub(crate) me: &'static Member,
    pub(crate) block: &'static Block,
    pub(crate) cores: Cores,
    pub(crate) multiple: bool,
    /// `MORPHMPI_STRICT`: every mismatched collective is an error, even one that MPICH and Open MPI tolerate.
    pub(crate) is_strict: bool,
    /// Its sum over all ranks is 0 if the members of each communicator have made equally many collective calls.
    pub(crate) call_checksum: AtomicU64,
    /// A send that had no request has been cancelled, at some time.
    pub(crate) recalls: AtomicBool,
    /// Made by the first window over private memory.
    pub(crate) windows: OnceLock<Box<Service>>,
    pub(crate) acquaintances: Acquaintances,
    /// A thread is using the endpoint, which under `multiple` the lock says instead.
    occupied: AtomicBool,
    is_aborting: AtomicBool,
    pub(crate) lock: Lock,
    /// The activity when the lock was taken.
    locked_at: AtomicU64,
    endpoint: UnsafeCell<Endpoint>,
    explanation: Mutex<Option<String>>,
}

// SAFETY: the endpoint is reached only through `with`, which locks it unless the program has promised to call from one
// thread at a time. Nothing in it is tied to a thread.
unsafe impl Sync for Engine {}

impl Engine {
    /// Joins the job. Unless `multiple` is set, only one thread at a time may use the engine.
    pub fn start(multiple: bool, is_strict: bool) -> std::result::Result<&'static Self, job::Error> {
        let protocol = Protocol::from_environment()?;
        let member = Member::join()?;
        member.register_strict_mode(is_strict)?;
        Ok(Self::new(member, protocol, multiple, is_strict))
    }

    pub(crate) fn new(me: Member, protocol: Protocol, multiple: bool, is_strict: bool) -> &'static Self {
        let me = Box::leak(Box::new(me));
        let block = me.segment.block(me.rank);
        block.address.store(ptr::from_ref(block).addr() as u64, Relaxed);
        Phase::Running.publish(block);
        if let Some(birth) = me.birth {
            bell::wake(&me.segment, me.segment.block(birth.root));
        }
        Box::leak(Box::new(Self {
            me,
            block,
            cores: Cores::count(me),
            multiple,
            is_strict,
            call_checksum: AtomicU64::new(0),
            recalls: AtomicBool::new(false),
            windows: OnceLock::new(),
            acquaintances: Acquaintances::default(),
            occupied: AtomicBool::new(false),
            is_aborting: AtomicBool::new(false),
            lock: Lock::default(),
            locked_at: AtomicU64::new(0),
            endpoint: UnsafeCell::new(Endpoint::new(me, protocol)),
            explanation: Mutex::new(None),
        }))
    }

    /// This process's number in the job, by which groups name it. A first rank's is its rank in the world.
    pub fn rank(&self) -> usize {
        self.me.rank
    }

    pub fn appnum(&self) -> usize {
        self.me.appnum
    }

    /// Waits for every rank, so that no message that someone will receive is left at its sender.
    pub fn finalize(&self, world: &Comm) -> Result<()> {
        // An exit handler of an aborting process must not wait for the other ranks.
        if self.is_aborting.load(Relaxed) {
            return Ok(());
        }
        self.block.call_checksum.store(self.call_checksum.load(Relaxed), SeqCst);
        world.last_barrier()?;
        self.stop_helper();
        self.part_from_other_worlds(world);
        self.check_unmatched_collectives(world)?;
        Phase::Finalized.publish(self.block);
        self.cores.vacate();
        self.me.segment.excuse(self.rank());
        Ok(())
    }

    /// Ends the job. It takes no lock, so a signal handler may call it.
    pub fn abort(&self, code: i32) -> ! {
        if !self.is_aborting.swap(true, SeqCst) {
            // A status keeps only 8 bits, and a failure must stay one.
            ABORT_STATUS.set(Some(if code != 0 && code as u8 == 0 { 1 } else { code }));
            // This diverts every later call of `with`.
            self.occupied.store(true, Relaxed);
            Phase::Aborted(code).publish(self.block);
            self.me.notify_launcher();
        }
        self.resume_abort()
    }

    /// Runs the exit handlers, which flush the output of C and Fortran. If one of them communicates it comes back here,
    /// and the nested `exit` continues with the next. Any other thread stops.
    #[cold]
    fn resume_abort(&self) -> ! {
        if let Some(status) = ABORT_STATUS.get() {
            // SAFETY: only one thread gets here, and glibc supports `exit` in an exit handler.
            unsafe { libc::exit(status) }
        }
        loop {
            thread::park();
        }
    }

    #[cold]
    #[inline(never)]
    fn handle_concurrent_entry(&self) -> ! {
        if self.is_aborting.load(SeqCst) {
            self.resume_abort();
        }
        panic!("morphmpi: two threads are inside MPI at once, which needs MPI_THREAD_MULTIPLE")
    }

    /// Takes what is known about the last error, beyond its class.
    pub fn explanation(&self) -> Option<String> {
        self.explanation.lock().unwrap_or_else(PoisonError::into_inner).take()
    }

    #[cold]
    pub(crate) fn mismatch(&self, error: Error, explanation: String) -> Error {
        self.me.segment.header().mismatched.store(true, SeqCst);
        *self.explanation.lock().unwrap_or_else(PoisonError::into_inner) = Some(explanation);
        error
    }

    /// Runs `work`, which must not call the program's code, on the rank's state.
    #[inline(always)]
    pub(crate) fn with<T>(&self, work: impl FnOnce(&mut Endpoint) -> T) -> T {
        let multiple = self.multiple;
        if multiple {
            self.lock()
        } else if self.occupied.load(Relaxed) {
            self.handle_concurrent_entry()
        } else {
            self.occupied.store(true, Relaxed)
        }
        // SAFETY: the lock, or the program's thread level, makes this the only reference.
        let result = work(unsafe { &mut *self.endpoint.get() });
        if multiple {
            self.unlock()
        } else {
            self.occupied.store(false, Relaxed)
        }
        result
    }

    #[cold]
    #[inline(never)]
    fn lock(&self) {
        // The other threads continue, because an exit handler may join them.
        if self.is_aborting.load(Relaxed) && ABORT_STATUS.get().is_some() {
            self.resume_abort();
        }
        self.lock.acquire();
        // SAFETY: this thread holds the lock.
        self.locked_at.store(unsafe { (*self.endpoint.get()).activity }, Relaxed);
    }

    #[cold]
    #[inline(never)]
    fn unlock(&self) {
        // SAFETY: this thread holds the lock.
        let active = unsafe { (*self.endpoint.get()).activity } != self.locked_at.load(Relaxed);
        self.lock.release();
        if active {
            // This thread may have done what another is waiting for.
            bell::wake(&self.me.segment, self.block);
        }
    }
}
