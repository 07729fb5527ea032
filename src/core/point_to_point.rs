//! The point-to-point calls that backends get wrong or lack.

use super::args::Buffer;
use super::errors::Result;
use super::forward;
use super::outbox::{self, Envelope};
use super::request::{self, Attachment};
use crate::abi::{self, Comm, Datatype, Request};
use crate::backend::{self, Frame};

/// Gives a persistent receive from `MPI_PROC_NULL` its status.
struct NullSource;

impl Attachment for NullSource {
    fn complete(&mut self, status: &mut Frame) {
        *status = Frame::empty(backend::rank_to_native(abi::PROC_NULL));
    }
}

pub fn recv_init(buffer: Buffer, count: i64, datatype: Datatype, source: i64, tag: i64, comm: Comm) -> Result<Request> {
    let request = forward::recv_init(buffer, count, datatype, source, tag, comm)?;
    if source == abi::PROC_NULL.into() && backend::active().faults.persistent_null_source {
        request::attach(request, Box::new(NullSource));
    }
    Ok(request)
}

/// The request is that of the receive, and so has its status. The send goes on from a copy.
pub fn start_exchange(
    out: Buffer,
    out_count: i64,
    out_type: Datatype,
    destination: i64,
    out_tag: i64,
    into: Buffer,
    count: i64,
    datatype: Datatype,
    source: i64,
    tag: i64,
    comm: Comm,
) -> Result<Request> {
    if destination != abi::PROC_NULL.into() {
        outbox::post(out, out_count, out_type, Envelope { destination, tag: out_tag, comm }, None)?;
    }
    forward::irecv(into, count, datatype, source, tag, comm)
}

pub fn start_replace(
    data: Buffer,
    count: i64,
    datatype: Datatype,
    destination: i64,
    out_tag: i64,
    source: i64,
    tag: i64,
    comm: Comm,
) -> Result<Request> {
    start_exchange(data, count, datatype, destination, out_tag, data, count, datatype, source, tag, comm)
}
