//! Published names (MPI 5.0, "Name Publishing"). They last until they are unpublished, or the job ends.
#![forbid(unsafe_code)]

use super::{Error, Result, shown};
use crate::Engine;

impl Engine {
    pub fn publish(&self, name: &[u8], port: &[u8]) -> Result<()> {
        self.post(|notices| match notices.names.insert(name.into(), port.into()) {
            Some(other) if other != port => Err(Error::Taken(shown(name))),
            _ => Ok(()),
        })
    }

    pub fn unpublish(&self, name: &[u8], port: &[u8]) -> Result<()> {
        self.post(|notices| match notices.names.remove(name) {
            Some(published) if published == port => Ok(()),
            _ => Err(Error::Unpublished(shown(name))),
        })
    }

    pub fn look_up(&self, name: &[u8]) -> Result<Vec<u8>> {
        self.notices().names.remove(name).ok_or_else(|| Error::Name(shown(name)))
    }
}
