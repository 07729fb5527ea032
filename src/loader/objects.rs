//! The program and the libraries that are loaded in this process, as the dynamic linker holds them.

use std::ffi::{CStr, OsStr, c_char, c_int, c_void};
use std::ops::Range;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::{io, ptr, slice};

use elf::abi;
use elf::dynamic::Elf64_Dyn;
use elf::relocation::Elf64_Rela;
use elf::symbol::Elf64_Sym;

use crate::library::Handle;

pub(crate) struct Object {
    /// Empty for the program.
    pub path: PathBuf,
    /// The soname, or failing that the file's name.
    pub name: String,
    pub needed: Vec<String>,
    base: usize,
    dynamic: *const Elf64_Dyn,
    /// What the dynamic linker made read-only after filling it in.
    sealed: Range<usize>,
}

/// A word in which an object keeps the address of a function or a variable.
pub(crate) struct Slot<'a> {
    pub symbol: &'a CStr,
    pub is_variable: bool,
    /// Whether another object must define the symbol.
    pub is_required_import: bool,
    place: usize,
    addend: isize,
    object: &'a Object,
}

/// Everything that is loaded now, the program first.
pub(crate) fn loaded() -> Vec<Object> {
    unsafe extern "C" fn visit(info: *mut libc::dl_phdr_info, _size: usize, list: *mut c_void) -> c_int {
        // SAFETY: `list` is the vector below, and the object stays loaded during this call.
        unsafe { (*list.cast::<Vec<Object>>()).extend(Object::read(&*info)) };
        0
    }
    let mut objects: Vec<Object> = Vec::new();
    // SAFETY: `visit` treats its last argument as this vector.
    unsafe { libc::dl_iterate_phdr(Some(visit), (&raw mut objects).cast()) };
    objects
}

/// Whether the library with this canonical path is loaded.
pub(crate) fn is_loaded(path: &Path) -> bool {
    loaded().iter().any(|object| object.path.canonicalize().is_ok_and(|own| own == path))
}

/// The library behind `handle` and all that it depends on. They stay loaded as long as it does.
pub(crate) fn behind(handle: Handle) -> Vec<Object> {
    /// The public start of the dynamic linker's `struct link_map`.
    #[repr(C)]
    struct LinkMap {
        base: usize,
        name: *const c_char,
        dynamic: *const Elf64_Dyn,
    }
    let mut map: *const LinkMap = ptr::null();
    // SAFETY: the handle is open, and this request stores a pointer to its link map.
    let dynamic = unsafe {
        libc::dlinfo(handle.0.as_ptr(), libc::RTLD_DI_LINKMAP, (&raw mut map).cast());
        map.as_ref().map(|map| map.dynamic)
    };
    with_dependencies(|object| Some(object.dynamic) == dynamic)
}

/// The loaded objects that `is_root` selects, and all that they depend on.
pub(crate) fn with_dependencies(is_root: impl Fn(&Object) -> bool) -> Vec<Object> {
    let (mut found, mut rest): (Vec<_>, Vec<_>) = loaded().into_iter().partition(is_root);
    let mut next = 0;
    while let Some(user) = found.get(next) {
        let needed: Vec<_> = rest.extract_if(.., |object| user.needed.contains(&object.name)).collect();
        found.extend(needed);
        next += 1;
    }
    found
}

fn page_size() -> usize {
    // SAFETY: `sysconf` has no preconditions.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as usize }
}

fn page_of(address: usize) -> usize {
    address - address % page_size()
}

impl Object {
    /// # Safety
    /// `info` must describe an object that is loaded.
    unsafe fn read(info: &libc::dl_phdr_info) -> Option<Self> {
        // SAFETY: the dynamic linker gives valid headers and a C string.
        let (headers, path) =
            unsafe { (slice::from_raw_parts(info.dlpi_phdr, info.dlpi_phnum.into()), CStr::from_ptr(info.dlpi_name)) };
        let base = info.dlpi_addr as usize;
        let segment = |kind| {
            let header = headers.iter().find(|header| header.p_type == kind)?;
            let start = base.wrapping_add(header.p_vaddr as usize);
            Some(start..start + header.p_memsz as usize)
        };
        let mut object = Self {
            path: OsStr::from_bytes(path.to_bytes()).into(),
            name: String::new(),
            needed: Vec::new(),
            base,
            dynamic: segment(abi::PT_DYNAMIC)?.start as *const Elf64_Dyn,
            sealed: segment(abi::PT_GNU_RELRO).map_or(0..0, |range| page_of(range.start)..page_of(range.end)),
        };
        // SAFETY: the object is loaded, and these tags hold offsets into its strings.
        let texts = |tag| unsafe {
            let strings = object.table(abi::DT_STRTAB).unwrap_or_default();
            let text = move |offset| CStr::from_ptr((strings + offset) as *const c_char).to_string_lossy().into_owned();
            object.values(tag).map(text).collect::<Vec<_>>()
        };
        let file_name = || object.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        (object.name, object.needed) = (texts(abi::DT_SONAME).pop().unwrap_or_else(file_name), texts(abi::DT_NEEDED));
        Some(object)
    }

    /// Returns the path of its file, which `path` lacks for the program.
    pub fn get_file_path(&self) -> PathBuf {
        if self.path.as_os_str().is_empty() { std::env::current_exe().unwrap_or_default() } else { self.path.clone() }
    }

    /// The values that the dynamic section has for `tag`.
    ///
    /// # Safety
    /// The object must still be loaded.
    unsafe fn values(&self, tag: i64) -> impl Iterator<Item = usize> {
        // SAFETY: the section is mapped, and the walk stops at the entry that ends it.
        let entries = (0..).map(|index| unsafe { &*self.dynamic.add(index) });
        entries
            .take_while(|entry| entry.d_tag != abi::DT_NULL)
            .filter(move |entry| entry.d_tag == tag)
            .map(|entry| entry.d_un as usize)
    }

    /// The address of the table that `tag` points to.
    ///
    /// # Safety
    /// The object must still be loaded.
    unsafe fn table(&self, tag: i64) -> Option<usize> {
        // SAFETY: the caller's promise.
        let value = unsafe { self.values(tag) }.next()?;
        // The dynamic linker has added the base already, except where the section is read-only.
        Some(if value < self.base { self.base + value } else { value })
    }

    /// Every place where the object refers to a function or a variable by name.
    ///
    /// # Safety
    /// The object must stay loaded while the result is in use.
    pub unsafe fn slots(&self) -> impl Iterator<Item = Slot<'_>> {
        // SAFETY: the object is loaded, and the dynamic linker has relied on the same tables, sizes and indices.
        unsafe {
            let symbols = self.table(abi::DT_SYMTAB).unwrap_or_default() as *const Elf64_Sym;
            let strings = self.table(abi::DT_STRTAB).unwrap_or_default();
            [(abi::DT_RELA, abi::DT_RELASZ), (abi::DT_JMPREL, abi::DT_PLTRELSZ)]
                .into_iter()
                .filter_map(|(table, size)| Some((self.table(table)?, self.values(size).next()?)))
                .flat_map(|(table, size)| {
                    slice::from_raw_parts(table as *const Elf64_Rela, size / size_of::<Elf64_Rela>())
                })
                .filter_map(move |relocation| {
                    let index = (relocation.r_info >> 32) as usize;
                    let symbol = &*symbols.add(index);
                    let (symbol_type, binding) = (symbol.st_info & 0xf, symbol.st_info >> 4);
                    let is_address =
                        index != 0 && matches!(symbol_type, abi::STT_FUNC | abi::STT_NOTYPE | abi::STT_OBJECT);
                    is_address.then(|| Slot {
                        is_variable: symbol_type == abi::STT_OBJECT,
                        is_required_import: symbol.st_shndx == abi::SHN_UNDEF && binding != abi::STB_WEAK,
                        symbol: CStr::from_ptr((strings + symbol.st_name as usize) as *const c_char),
                        place: self.base + relocation.r_offset as usize,
                        addend: relocation.r_addend as isize,
                        object: self,
                    })
                })
        }
    }
}

impl Slot<'_> {
    /// Sends the object's uses of this symbol to `definition`.
    ///
    /// # Safety
    /// `definition` must have the symbol's type, and the object must be a shared library.
    pub unsafe fn bind(&self, definition: usize) -> io::Result<()> {
        let (word, value) = (self.place as *mut usize, definition.wrapping_add_signed(self.addend));
        let protect = |rights| {
            // SAFETY: the page holds the object's own data, and ends with the rights that it had.
            let failed = self.object.sealed.contains(&self.place)
                && unsafe { libc::mprotect(page_of(self.place) as *mut c_void, page_size(), rights) } != 0;
            if failed { Err(io::Error::last_os_error()) } else { Ok(()) }
        };
        // SAFETY: a relocation for a symbol in position-independent code names a word of the object's data, which is
        // writable once it is unsealed.
        unsafe {
            if word.read_unaligned() != value {
                protect(libc::PROT_READ | libc::PROT_WRITE)?;
                word.write_unaligned(value);
                protect(libc::PROT_READ)?;
            }
        }
        Ok(())
    }
}
