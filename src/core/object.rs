//! What communicators, datatypes and windows have in common.

use std::sync::Mutex;

use super::args::Attribute;
use super::attributes::Attributes;
use super::errors::Result;
use super::table::Tabled;

#[derive(Default)]
pub struct Common {
    pub name: Mutex<Vec<u8>>,
    pub attributes: Attributes,
}

impl Common {
    pub fn named(name: &str) -> Self {
        Self { name: Mutex::new(name.into()), ..Self::default() }
    }
}

/// A kind of object that has a name and attributes.
pub trait Caching: Tabled {
    fn common(object: &Self::Object) -> &Common;

    /// The attribute under a predefined key: the outer option says whether this kind has that key.
    fn predefined_attribute(self, _keyval: i32) -> Option<Result<Option<Attribute>>> {
        None
    }
}
