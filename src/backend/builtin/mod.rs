//! The built-in engine, behind the C signatures that every backend has.
//!
//! Constants have their values in the standard ABI, and an object's handle is its address. The core has checked every
//! handle and output pointer, and has replaced each argument that is not significant by a harmless one.

mod collective;
mod comm;
mod datatype;
mod distributed_graph;
mod dynamic;
mod entry;
mod environment;
mod error;
mod file;
mod file_access;
mod group;
mod memory;
mod neighbourhood;
mod object;
mod point_to_point;
mod reduction;
mod request;
mod status;
mod topology;
mod window;
mod window_access;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::{Backend, Calls, Layout};
use crate::abi;

pub struct Builtin;

impl Backend for Builtin {
    fn description(&self) -> &str {
        "the built-in engine"
    }

    fn is_refusal(&self, code: i32) -> bool {
        code & error::REFUSAL_BIT != 0
    }

    fn calls(&self) -> Calls {
        let mut calls = Calls::NONE;
        let chapters = [
            collective::install,
            comm::install,
            datatype::install,
            distributed_graph::install,
            dynamic::install,
            environment::install,
            error::install,
            file::install,
            file_access::install,
            group::install,
            neighbourhood::install,
            point_to_point::install,
            reduction::install,
            request::install,
            status::install,
            topology::install,
            window::install,
            window_access::install,
        ];
        chapters.iter().for_each(|install| install(&mut calls));
        calls
    }

    fn value(&self, name: &str) -> Option<i64> {
        static VALUES: LazyLock<BTreeMap<&str, i64>> = LazyLock::new(values);
        environment::predefined_comm(name).map(|comm| comm as i64).or_else(|| VALUES.get(name).copied())
    }

    fn layout(&self) -> Layout {
        Layout {
            handle_size: size_of::<super::Word>(),
            status_size: size_of::<status::Fields>(),
            source_offset: 0,
            private_offset: 12,
        }
    }
}

fn values() -> BTreeMap<&'static str, i64> {
    let addresses = [
        ("COMM_NULL", object::NULL),
        ("INFO_NULL", object::NULL),
        ("OP_NULL", object::NULL),
        ("GROUP_EMPTY", object::handle(&*group::EMPTY)),
        ("IN_PLACE", memory::IN_PLACE),
        ("UNWEIGHTED", distributed_graph::UNWEIGHTED),
        ("WEIGHTS_EMPTY", distributed_graph::WEIGHTS_EMPTY),
    ];
    let addresses = addresses.into_iter().chain(datatype::predefined()).chain(reduction::predefined());
    let constants = abi::GROUPS.iter().copied().flatten().map(|constant| (constant.name, constant.value));
    constants.chain(addresses.map(|(name, address)| (name, address as i64))).collect()
}
