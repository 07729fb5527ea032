//! Spawning (MPI 5.0, "Process Manager Interface").
#![forbid(unsafe_code)]

use std::{env, thread};

use super::{Error, Result};
use crate::collective::Name;
use crate::job::{Order, Part, Phase, UNIVERSE_VARIABLE};
use crate::{Comm, Engine};

pub struct Spawned {
    pub children: Comm,
    /// For each process that was asked for, whether it was started.
    pub started: Vec<bool>,
}

impl Comm {
    /// Only the root's `parts` count.
    pub fn spawn(&self, parts: Vec<Part>, root: i32) -> Result<Spawned> {
        let engine = self.engine();
        let (identity, world, started, joined) = self.at_root(Name::Spawn, root, || {
            let asked: Vec<_> = parts.iter().map(|part| part.most).collect();
            let order = self.order(parts)?;
            let answer = engine.me.place(&order).map_err(|error| format!("cannot reach the launcher: {error}"));
            let (world, counts) = answer.flatten().map_err(Error::Spawn)?;
            let each = |(asked, count)| (0..asked).map(move |index| index < count);
            let joined = engine.await_children(&world);
            Ok::<_, Error>((order.identity, world, asked.into_iter().zip(counts).flat_map(each).collect(), joined))
        })??;
        // Children that never joined are forgotten by way of a communicator too.
        let children = self.facing(identity, &world);
        if !joined {
            return Err(Error::Spawn("the spawned program ended without calling MPI_Init".to_owned()));
        }
        Ok(Spawned { children, started })
    }

    fn order(&self, parts: Vec<Part>) -> Result<Order> {
        let folder =
            env::current_dir().map_err(|error| Error::Spawn(format!("the working folder is lost: {error}")))?;
        let (parents, identity) = (self.group().processes().collect(), self.engine().new_identity());
        Ok(Order { parts, folder: folder.into(), variables: env::vars_os().collect(), parents, identity })
    }
}

impl Engine {
    /// The intercommunicator to those who spawned this process.
    pub fn parent(world: &Comm) -> Option<Comm> {
        world.engine().me.birth.map(|birth| world.facing(birth.identity, &birth.parents))
    }

    /// How many processes it is useful to have in all.
    pub fn universe_size(&self) -> usize {
        let first_ranks = self.me.segment.geometry.ranks;
        let given = env::var(UNIVERSE_VARIABLE).ok().and_then(|size| size.trim().parse().ok());
        // Programs take a universe that their world fills to mean that they cannot spawn.
        let cores = || thread::available_parallelism().map_or(1, usize::from).max(first_ranks + 1);
        let known = self.me.birth.map_or(0, |birth| birth.parents.len() + birth.world.len());
        given.unwrap_or_else(cores).max(first_ranks).max(known)
    }

    /// Waits until each has joined or ended, and says whether any has joined.
    fn await_children(&self, world: &[usize]) -> bool {
        let segment = &self.me.segment;
        let has_joined = |&process: &usize| Phase::of(segment.block(process)) != Phase::Outside;
        let mut awaited = world.iter().peekable();
        let ready = || {
            while awaited.next_if(|process| has_joined(process) || segment.is_absent(**process)).is_some() {}
            awaited.peek().is_none().then(|| world.iter().any(has_joined))
        };
        self.block(|| "MPI_Comm_spawn".to_owned(), ready)
    }
}
