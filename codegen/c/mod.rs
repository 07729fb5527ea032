//! The C side: parameter types, the two headers and the facade.

pub mod facade;
pub mod headers;
mod modules;
pub mod types;
