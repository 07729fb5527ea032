//! Makes a backend of an MPI's library.
//!
//! Faults belong to the product, and values to the binary interface. The two go together unless the library has the
//! standard ABI or was linked.

use std::any::Any;

use morphmpi_loader::{Error, Family, Library};

#[cfg(feature = "linked")]
use super::linked;
use super::mpich::Mpich;
use super::openmpi::OpenMpi;
use super::{Backend, Calls, Faults, Layout, standard_abi};

/// The values and the layout of one binary interface.
pub struct Interface {
    pub value: fn(&str) -> Option<i64>,
    pub layout: Layout,
}

/// A library with another interface than its family's, or with no family.
struct Described {
    library: Library,
    family: Option<Box<dyn Backend>>,
    interface: Interface,
}

impl Backend for Described {
    fn description(&self) -> &str {
        self.library.description()
    }

    fn calls(&self) -> Calls {
        self.family.as_ref().map_or_else(|| Calls::of(&self.library), |family| family.calls())
    }

    fn value(&self, name: &str) -> Option<i64> {
        (self.interface.value)(name)
    }

    fn library(&self) -> Option<&Library> {
        Some(&self.library)
    }

    fn layout(&self) -> Layout {
        self.interface.layout
    }

    fn faults(&self) -> Faults {
        self.family.as_ref().map_or_else(Faults::default, |family| family.faults())
    }

    unsafe fn configure(&self) {
        // SAFETY: the same contract.
        self.family.iter().for_each(|family| unsafe { family.configure() });
    }

    fn prepare(&self) {
        self.family.iter().for_each(|family| family.prepare());
    }

    fn hold_fast_datatypes(&self) -> Option<Box<dyn Any>> {
        self.family.as_ref()?.hold_fast_datatypes()
    }
}

fn of_family(library: Library) -> Option<Box<dyn Backend>> {
    Some(match library.family()? {
        Family::Mpich => Box::new(Mpich(library)),
        Family::OpenMpi => Box::new(OpenMpi(library)),
    })
}

pub fn outside(library: Library) -> Box<dyn Backend> {
    #[cfg(feature = "linked")]
    let interface = Some(linked::INTERFACE);
    #[cfg(not(feature = "linked"))]
    let interface = library.has_standard_abi().then_some(standard_abi::INTERFACE);
    match (of_family(library.clone()), interface) {
        (Some(backend), None) => backend,
        (family, interface) => {
            Box::new(Described { library, family, interface: interface.unwrap_or(standard_abi::INTERFACE) })
        }
    }
}

/// The MPI that this MorphMPI was compiled against.
pub fn linked_library() -> Result<Library, Error> {
    #[cfg(feature = "linked")]
    return linked::library();
    #[cfg(not(feature = "linked"))]
    Err(Error::NotLinked)
}
