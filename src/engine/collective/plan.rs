//! A collective that has its arguments, and has not begun.
#![forbid(unsafe_code)]

use std::pin::Pin;

use super::{Call, Exchange, Name, Part};
use crate::comm::Channel;
use crate::messaging::{Operation, Role};
use crate::progress::{Task, resume};
use crate::{Buffer, Comm, Engine, Request, Result, Status};

pub trait Collective {
    fn run(self) -> Result<()>;
    fn start(self) -> Result<Request>;
}

/// Plans a call of a method of [`Exchange`], which borrows the arguments. `total` is the size that all must give, or 0.
macro_rules! plan {
    ($comm:expr, $name:expr, $root:expr, $total:expr, $method:ident($($argument:ident),*)) => {
        $crate::collective::Plan::new(
            ($comm, $name, $root, $total),
            ($($argument,)*),
            #[inline(always)]
            |exchange, ($($argument,)*)| exchange.$method($($argument),*),
            async |exchange, ($($argument,)*)| exchange.$method($($argument),*).await,
        )
    };
}
pub(crate) use plan;

pub struct Plan<'a, Arguments, Now, Later> {
    call: (&'a Comm, Name, Option<i32>, usize),
    is_skipped: bool,
    arguments: Arguments,
    now: Now,
    later: Later,
}

impl<'a, Arguments, Now, Later> Plan<'a, Arguments, Now, Later>
where
    Now: FnOnce(&mut Exchange, &Arguments) -> Result<()>,
    Later: AsyncFnOnce(&mut Exchange<false>, &Arguments) -> Result<()>,
{
    #[inline(always)]
    pub fn new(call: (&'a Comm, Name, Option<i32>, usize), arguments: Arguments, now: Now, later: Later) -> Self {
        Self { call, is_skipped: false, arguments, now, later }
    }

    /// Makes the call local if `is_empty`, which must mean that no rank has data. Other ranks may then omit the call, as
    /// MPICH and Open MPI allow. On an intercommunicator, a rank that passes `MPI_PROC_NULL` cannot know that.
    #[inline(always)]
    pub fn skip_if(self, is_empty: bool) -> Self {
        let comm = self.call.0;
        Self { is_skipped: is_empty && comm.remote_group().is_none() && !comm.engine().is_strict, ..self }
    }

    #[inline(always)]
    fn get_part(&self) -> Result<Part> {
        self.call.2.map_or(Ok(Part::Idle), |root| self.call.0.part(root))
    }

    #[inline(always)]
    fn open(&self, channel: Channel) -> Result<Exchange<'a>> {
        let ((comm, name, _, total), part) = (self.call, self.get_part()?);
        let (context, sequence_number) = comm.begin_collective(channel);
        let mut exchange = Exchange::new(comm, name, context, sequence_number);
        exchange.envelope.signature = name.signature(if let Part::Within(root) = part { Some(root) } else { None });
        (exchange.envelope.total, exchange.stated, exchange.part) = (total, total, part);
        Ok(exchange)
    }
}

impl<Arguments: 'static, Now, Later> Collective for Plan<'_, Arguments, Now, Later>
where
    Now: FnOnce(&mut Exchange, &Arguments) -> Result<()>,
    Later: AsyncFnOnce(&mut Exchange<false>, &Arguments) -> Result<()> + 'static,
{
    #[inline(always)]
    fn run(self) -> Result<()> {
        if self.is_skipped {
            return self.open(Channel::FifoCollectives).map(drop);
        }
        let mut exchange = self.open(self.call.1.get_blocking_channel())?;
        (self.now)(&mut exchange, &self.arguments)
    }

    #[inline(always)]
    fn start(self) -> Result<Request> {
        if self.is_skipped {
            self.get_part()?;
            self.call.0.update_call_checksum();
            return Ok(self.call.0.engine().create_complete_request(Ok(())));
        }
        let Exchange { envelope, number, part, stated, engine, .. } = self.open(Channel::NonblockingCollectives)?;
        let (comm, name, arguments, later) = (self.call.0.clone(), self.call.1, self.arguments, self.later);
        let mut steps = Box::pin(async move {
            let exchange = Exchange::new(&comm, name, envelope.context, number);
            later(&mut Exchange { envelope, part, stated, ..exchange }, &arguments).await
        });
        Ok(match resume(steps.as_mut()) {
            Some(result) => engine.create_complete_request(result),
            None => engine.create_task(Call(envelope), steps),
        })
    }
}

impl Engine {
    fn create_complete_request(&self, result: Result<()>) -> Request {
        let role = Role::Ended(Box::new(Status { error: result.err(), ..Status::EMPTY }));
        self.with(|endpoint| {
            let request = endpoint.register(Operation::new(role, Buffer::EMPTY));
            endpoint.complete(request);
            request
        })
    }

    fn create_task(&self, call: Call, steps: Pin<Box<dyn Future<Output = Result<()>>>>) -> Request {
        self.with(|endpoint| {
            let request = endpoint.register(Operation::new(Role::Collective(Box::new(call)), Buffer::EMPTY));
            endpoint.tasks.push(Task { request, context: call.0.context, steps });
            request
        })
    }
}
