/* Tells the library the default kinds of the program's Fortran units.
 *
 * Each unit that includes mpif.h or uses a module defines a common block whose label spells its kinds: f for mpif.h or m
 * for a module, the bytes of an INTEGER, and p or n for the sign of .TRUE., or h for a positive one where there are
 * also 2-byte reals. A module that calls the routines of mpif.h has both labels. Only C can refer to those weakly.
 *
 * The library holds one copy of this file. The wrappers link another into each program and shared library, so that a
 * plugin reports as it is loaded. A copy compiled with one of the macros below carries a link-time setting.
 */

/* The bits of src/core/kinds.rs. */
enum {
    NARROW_MPIF = 1,
    WIDE_MPIF = 2,
    WIDE_MODULE = 4,
    POSITIVE_TRUE = 8,
    NEGATIVE_TRUE = 16,
    LINKED_NATIVE_INTEGERS = 32,
    LINKED_NATIVE_REALS = 64,
    LINKED_PROMOTED_REALS = 128,
    NARROW_MODULE = 256,
    HALF_REALS = 512,
    LINKED_PROMOTED_INTEGERS = 1024,
    LINKED_WIDE_INTEGERS = 2048,
};

#define COMPILERS(X, unit, bits)                                                                                       \
    X(unit##p, bits | POSITIVE_TRUE)                                                                                   \
    X(unit##h, bits | POSITIVE_TRUE | HALF_REALS)                                                                      \
    X(unit##n, bits | NEGATIVE_TRUE)

#define LABELS(X)                                                                                                      \
    COMPILERS(X, f4, NARROW_MPIF)                                                                                      \
    COMPILERS(X, f8, WIDE_MPIF)                                                                                        \
    COMPILERS(X, m4, NARROW_MODULE)                                                                                    \
    COMPILERS(X, m8, WIDE_MODULE)

#define DECLARE(label, bits) extern char morphmpi_std_##label[] __attribute__((weak)), morphmpi_own_##label[] __attribute__((weak));
LABELS(DECLARE)

/* The wrapper adds it to an object that has 8-byte default integers and calls a routine with no interface. */
extern char morphmpi_wide_implicit_calls[] __attribute__((weak));

void morphmpi_report_kinds(unsigned kinds);

__attribute__((constructor)) static void report(void) {
    unsigned kinds = morphmpi_wide_implicit_calls ? WIDE_MPIF : 0;
#define COLLECT(label, bits) kinds |= morphmpi_std_##label || morphmpi_own_##label ? (bits) : 0;
    LABELS(COLLECT)
#ifdef MORPHMPI_INTEGER_KINDS_NATIVE
    kinds |= LINKED_NATIVE_INTEGERS;
#endif
#ifdef MORPHMPI_INTEGER_KINDS_PROMOTED
    kinds |= LINKED_PROMOTED_INTEGERS;
#endif
#ifdef MORPHMPI_INTEGER_KINDS_UNSET
    kinds |= LINKED_WIDE_INTEGERS;
#endif
#ifdef MORPHMPI_REAL_KINDS_NATIVE
    kinds |= LINKED_NATIVE_REALS;
#endif
#ifdef MORPHMPI_REAL_KINDS_PROMOTED
    kinds |= LINKED_PROMOTED_REALS;
#endif
    morphmpi_report_kinds(kinds);
}
