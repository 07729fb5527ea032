//! Statuses (MPI 5.0, "Return Status").

use std::ffi::c_void;

use morphmpi_engine::Status;

use super::entry::{Unused, argument, entries};
use super::error::{Failure, Result};
use crate::abi;
use crate::backend::Word;

entries!(get_elements_x, status_set_elements_x, test_cancelled, status_set_cancelled);

#[derive(Clone, Copy)]
#[repr(C, packed(4))]
pub struct Fields {
    source: i32,
    tag: i32,
    error: i32,
    cancelled: i32,
    bytes: usize,
}

impl Fields {
    #[inline(always)]
    pub fn of(status: Status) -> Self {
        let Status { source, tag, bytes, cancelled, error } = status;
        let error = error.map_or(abi::SUCCESS, |error| Failure::from(error).class());
        Self { source, tag, error, cancelled: cancelled.into(), bytes }
    }

    pub fn status(self) -> Status {
        Status { source: self.source, tag: self.tag, bytes: self.bytes, cancelled: self.cancelled != 0, error: None }
    }
}

/// One status or an array of them, or null if they are to be ignored.
#[derive(Clone, Copy)]
pub struct Statuses(*mut Fields);

argument!(Statuses, |start: *mut c_void| Ok(Self(start.cast())));

impl Statuses {
    #[inline(always)]
    fn at<'a>(self, index: usize) -> Option<&'a mut Fields> {
        // SAFETY: the standard gives the array room for every request of the call.
        (!self.0.is_null()).then(|| unsafe { &mut *self.0.add(index) })
    }

    /// Stores the status of one of several requests, and tells whether that one failed.
    #[inline(always)]
    pub fn store(self, index: usize, status: Status) -> bool {
        if let Some(fields) = self.at(index) {
            *fields = Fields::of(status);
        }
        status.error.is_some()
    }

    /// Stores the status of a call's only operation, whose error is the call's.
    #[inline(always)]
    pub fn report(self, status: Status) -> Result<()> {
        if let Some(fields) = self.at(0) {
            // The standard has such a call leave the error field alone.
            *fields = Fields { error: fields.error, ..Fields::of(Status { error: None, ..status }) };
        }
        status.error.map_or(Ok(()), |error| Err(error.into()))
    }

    /// The same, if there is a status yet.
    #[inline(always)]
    pub fn report_if(self, status: Option<Status>, flag: &mut i32) -> Result<()> {
        *flag = status.is_some().into();
        status.map_or(Ok(()), |status| self.report(status))
    }

    fn only<'a>(self) -> Result<&'a mut Fields> {
        self.at(0).ok_or_else(|| Failure::new(abi::ERR_ARG, "the status is MPI_STATUS_IGNORE"))
    }
}

/// The core counts elements itself, and asks only for bytes.
fn get_elements_x(status: Statuses, _: Unused<Word>, bytes: &mut i64) -> Result<()> {
    status.only().map(|fields| *bytes = fields.bytes as i64)
}

fn status_set_elements_x(status: Statuses, _: Unused<Word>, bytes: i64) -> Result<()> {
    status.only().map(|fields| fields.bytes = bytes as usize)
}

fn test_cancelled(status: Statuses, flag: &mut i32) -> Result<()> {
    status.only().map(|fields| *flag = fields.cancelled)
}

fn status_set_cancelled(status: Statuses, flag: bool) -> Result<()> {
    status.only().map(|fields| fields.cancelled = flag.into())
}
