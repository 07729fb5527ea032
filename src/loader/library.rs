//! An outside MPI's library, opened.

use std::env;
use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::mem::transmute;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::ptr::NonNull;
use std::sync::OnceLock;

use crate::identity::Identity;
use crate::native::CORE;
use crate::{Error, Family, Product, file, objects, privilege, rebind};

/// The largest `MPI_MAX_LIBRARY_VERSION_STRING` of any MPI.
const VERSION_TEXT_BYTES: usize = 8192;
const ABI_VERSION: c_int = 1;

/// The library that was opened as a backend. A query before `MPI_Init` opens it early.
pub(crate) static OPENED: OnceLock<PathBuf> = OnceLock::new();

/// A result of `dlopen`. It is never closed: MPIs leave threads and exit handlers behind.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Handle(pub NonNull<c_void>);

// SAFETY: the dynamic linker's functions may be given a handle from any thread.
unsafe impl Send for Handle {}
// SAFETY: as for `Send`.
unsafe impl Sync for Handle {}

impl Handle {
    pub fn open(path: &Path, flags: c_int) -> Result<Self, String> {
        let name = CString::new(path.as_os_str().as_bytes()).map_err(|error| error.to_string())?;
        // SAFETY: `name` is a C string. Running the library's constructors is what the user has asked for.
        if let Some(handle) = NonNull::new(unsafe { libc::dlopen(name.as_ptr(), flags) }) {
            return Ok(Self(handle));
        }
        // SAFETY: `dlerror` gives null, or a C string that lasts until this thread's next such call.
        let text = unsafe { libc::dlerror().as_ref().map(|text| CStr::from_ptr(text).to_string_lossy()) };
        Err(format!("the dynamic linker cannot load it ({})", text.unwrap_or_default()))
    }

    /// Searches the library and what it depends on, and never the rest of the program.
    pub fn symbol(self, name: &CStr) -> Option<NonNull<c_void>> {
        // SAFETY: the handle is open and `name` is a C string.
        NonNull::new(unsafe { libc::dlsym(self.0.as_ptr(), name.as_ptr()) })
    }
}

/// Returns the absolute `path` in the form that the audit library does not redirect to a shim.
pub(crate) fn exempt_from_audit(path: &Path) -> PathBuf {
    let mut exempt_path = std::ffi::OsString::from(if env::var_os("LD_AUDIT").is_some() { "/." } else { "" });
    exempt_path.push(path);
    exempt_path.into()
}

/// Finds a function of the MPI that MorphMPI was linked with. The dynamic linker knows none of a static library's.
pub type Lookup = fn(&CStr) -> Option<NonNull<c_void>>;

/// An MPI whose calls to its own functions stay inside it.
#[derive(Clone, Debug)]
pub struct Library {
    /// Nothing in a program that holds MorphMPI and the MPI itself.
    pub(crate) handle: Option<Handle>,
    lookup: Lookup,
    path: PathBuf,
    identity: Identity,
    standard_abi: bool,
    /// Whether the program was linked with it.
    was_loaded: bool,
}

impl Library {
    /// Loads the MPI at `path`, without initialising it.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let unusable = |reason| Error::Unusable { path: path.into(), reason };
        let path = path.canonicalize().map_err(|error| unusable(file::describe(&error)))?;
        file::check(&path).map_err(unusable)?;
        privilege::forget_plugin_paths();
        let has_shim = rebind::publish_shim().map_err(unusable)?;
        let was_loaded = !has_shim && objects::is_loaded(&path);
        let handle = Handle::open(&exempt_from_audit(&path), libc::RTLD_LAZY | libc::RTLD_LOCAL).map_err(unusable)?;
        if handle.symbol(c"MorphMPI_Init").is_some() {
            return Err(unusable("it is MorphMPI's own library, or is linked with it".into()));
        }
        if handle.symbol(c"MPI_Init").is_none() {
            return Err(unusable("it is not an MPI library (it has no MPI_Init)".into()));
        }
        OPENED.get_or_init(|| path.clone());
        let library = Self::new(Some(handle), |_| None, path, was_loaded).map_err(unusable)?;
        match (library.product(), library.standard_abi) {
            // It claims the standard ABI, but has other values for the error handlers, seek modes and attribute keys.
            (Product::IntelMpi, true) => Self::open(&library.path.with_file_name("libmpi.so.12")),
            (Product::Other, false) => {
                Err(Error::UnknownFamily { path: library.path, text: library.identity.description })
            }
            _ => Ok(library),
        }
    }

    /// The MPI that MorphMPI was linked with.
    pub fn linked(lookup: Lookup) -> Result<Self, Error> {
        if let Some(shim) = crate::shim::find_shim() {
            let reason =
                "a MorphMPI with the linked backend serves a program that was built for another MPI only on the engine";
            return Err(Error::Unusable { path: shim.path, reason: reason.into() });
        }
        let core = objects::loaded().into_iter().find(|object| object.name == CORE).map(|object| object.path);
        let handle = core.as_ref().map(|core| Handle::open(core, libc::RTLD_LAZY | libc::RTLD_NOLOAD)).transpose();
        let path = core.unwrap_or_else(|| env::current_exe().unwrap_or_default());
        let library = handle.and_then(|handle| Self::new(handle, lookup, path.clone(), true));
        library.map_err(|reason| Error::Unusable { path, reason })
    }

    fn new(handle: Option<Handle>, lookup: Lookup, path: PathBuf, was_loaded: bool) -> Result<Self, String> {
        handle.map(rebind::own_calls).transpose()?;
        let (identity, standard_abi) = identify(|name| lookup(name).or_else(|| handle?.symbol(name)))?;
        if let Some(handle) = handle.filter(|_| identity.product == Product::OpenMpi) {
            rebind::serve_plugins(handle, &path, was_loaded)?;
        }
        Ok(Self { handle, lookup, path, identity, standard_abi, was_loaded })
    }

    /// The address of one of the MPI's own functions.
    pub fn symbol(&self, name: &str) -> Option<NonNull<c_void>> {
        let name = CString::new(name).ok()?;
        (self.lookup)(&name).or_else(|| self.handle?.symbol(&name))
    }

    /// The address at which the MPI uses one of its variables. A program that is linked with it may hold the variable.
    pub fn variable(&self, name: &str) -> Option<NonNull<c_void>> {
        let own = self.symbol(name)?;
        let name = CString::new(name).ok().filter(|_| self.was_loaded);
        // SAFETY: `name` is a C string.
        name.and_then(|name| NonNull::new(unsafe { libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr()) })).or(Some(own))
    }

    /// Whether the program can call the MPI directly, because the standard's names in it are not MorphMPI's.
    pub fn is_linked_by_program(&self) -> bool {
        self.was_loaded && self.handle.is_some() && crate::native::resident().is_some()
    }

    pub fn has_standard_abi(&self) -> bool {
        self.standard_abi
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn family(&self) -> Option<Family> {
        self.identity.product.family()
    }

    pub fn product(&self) -> Product {
        self.identity.product
    }

    /// The product's name and version, such as "MPICH 4.0.2".
    pub fn description(&self) -> &str {
        &self.identity.description
    }

    pub fn has_ch3(&self) -> bool {
        self.identity.has_ch3
    }

    pub fn version(&self) -> [u32; 3] {
        self.identity.version
    }
}

/// Asks the library what it is and whether it has the standard ABI, with calls that are allowed before `MPI_Init`.
fn identify(symbol: impl Fn(&CStr) -> Option<NonNull<c_void>>) -> Result<(Identity, bool), String> {
    type GetAbiVersion = unsafe extern "C" fn(*mut c_int, *mut c_int) -> c_int;
    type GetLibraryVersion = unsafe extern "C" fn(*mut c_char, *mut c_int) -> c_int;

    // A library and its standard-ABI twin describe themselves in the same words; only this call tells them apart.
    let (mut major, mut minor) = (-1, -1);
    if let Some(address) = symbol(c"PMPI_Abi_get_version") {
        // SAFETY: the standard gives the function this signature.
        unsafe { transmute::<NonNull<c_void>, GetAbiVersion>(address)(&mut major, &mut minor) };
    }
    if major > ABI_VERSION {
        return Err(format!("it has version {major} of the standard ABI, and MorphMPI knows version {ABI_VERSION}"));
    }
    let address = symbol(c"PMPI_Get_library_version").ok_or("it is older than MPI 3.0")?;
    let mut bytes = vec![0u8; VERSION_TEXT_BYTES + 1];
    // SAFETY: the standard gives the function this signature, and the buffer is as large as any MPI asks.
    unsafe { transmute::<NonNull<c_void>, GetLibraryVersion>(address)(bytes.as_mut_ptr().cast(), &mut 0) };
    let text = CStr::from_bytes_until_nul(&bytes).unwrap_or_default().to_string_lossy();
    Ok((Identity::parse(&text), major == ABI_VERSION))
}
