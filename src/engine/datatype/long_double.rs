//! The format of C's `long double` on this platform.

#[cfg(target_arch = "x86_64")]
pub(crate) type Format = rustc_apfloat::ieee::X87DoubleExtended;
#[cfg(target_arch = "powerpc64")]
pub(crate) type Format = rustc_apfloat::ppc::DoubleDouble;
#[cfg(not(any(target_arch = "x86_64", target_arch = "powerpc64")))]
pub(crate) type Format = rustc_apfloat::ieee::Quad;

/// Its storage, which on x86-64 includes six bytes of padding.
pub(crate) type Bits = u128;

const _: () = assert!(cfg!(all(target_os = "linux", target_pointer_width = "64")), "only 64-bit Linux is described");
