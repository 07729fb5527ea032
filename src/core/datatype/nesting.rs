//! Iterative traversals of deeply nested datatypes, on which recursion would overflow the stack.

use std::mem;

use super::{Members, Native, Origin, Shape};
use crate::abi;
use crate::core::errors::Result;

/// A type of up to this depth may be traversed by recursion.
pub const MAX_RECURSION_DEPTH: u32 = 16;

impl Shape {
    /// Builds the models of the deep types within this one in post-order, so that each finds those of its members cached.
    #[cold]
    pub(super) fn build_nested_models(&self) -> Result<()> {
        let mut stack = vec![(self, self.origin.get_members().iter())];
        while let Some((shape, members)) = stack.last_mut() {
            match members.find(|member| member.depth > MAX_RECURSION_DEPTH && member.model.get().is_none()) {
                Some(member) => stack.push((member, member.origin.get_members().iter())),
                None => {
                    shape.build_model()?;
                    stack.pop();
                }
            }
        }
        Ok(())
    }

    /// Frees the backend's type and returns the origin, which owns the members. Freeing a type before its members keeps
    /// the backend from recursing too.
    fn take_origin(&mut self) -> Origin {
        (self.native, self.depth) = (Native::borrowed(0), 0);
        mem::replace(&mut self.origin, Origin::Marker(abi::LB))
    }

    #[cold]
    #[inline(never)]
    fn drop_members_iteratively(&mut self) {
        let mut origins = vec![self.take_origin()];
        while let Some(origin) = origins.pop() {
            let members = match origin {
                Origin::Derived { members: Members::One(member), .. } => Vec::from(member),
                Origin::Derived { members: Members::Several(members), .. } => members.into_vec(),
                _ => continue,
            };
            origins.extend(members.into_iter().filter_map(|mut member| member.get_mut().map(Self::take_origin)));
        }
    }
}

impl Drop for Shape {
    #[inline(always)]
    fn drop(&mut self) {
        if self.depth > MAX_RECURSION_DEPTH {
            self.drop_members_iteratively();
        }
    }
}
