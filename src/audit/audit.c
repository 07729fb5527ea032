/* The library that `mpiexec` names in LD_AUDIT (see rtld-audit(7)). When a process asks for the library of another MPI,
 * it has the dynamic linker load MorphMPI's shim for that ABI instead. */
#define _GNU_SOURCE
#include "system.h"

#include "static_tls.h"

#define EXPORT __attribute__((visibility("default")))
#define COUNT(array) (sizeof(array) / sizeof *(array))
#define AUDIT_LIBRARY "libmorphmpi_audit.so.1"
#define CORE_LIBRARY "libmorphmpi.so.1"
/* The loader starts the path of a backend with this, so that it gets the real library. */
#define BACKEND_PATH_PREFIX "/./"

static const struct {
    const char *soname, *shim;
} REDIRECTIONS[] = {
#include "sonames.h"
    {"libmpi_abi.so.1", "morphmpi-abi/libmpi_abi.so.1"},
};

/* These report on an MPI's own installation, through its internal functions. */
static const char *const NATIVE_TOOLS[] = {"ompi_info", "oshmem_info", "mpichversion", "mpivars", "impi_info"};

/* A cookie is the address of an object's link map, with this bit if the object is a part of the backend. */
enum { BACKEND_BIT = 1 };

static const struct link_map *program;
static bool is_starting = true, is_disabled, has_redirected, is_loading_backend;

/* glibc passes these to every constructor. */
__attribute__((constructor)) static void save_arguments(int count, char **arguments, char **environment) {
    process_arguments = arguments;
    process_environment = environment;
    for (size_t index = 0; count > 0 && index < COUNT(NATIVE_TOOLS); index++)
        is_disabled |= skip_prefix(get_basename(arguments[0]), NATIVE_TOOLS[index]) != NULL;
}

/* Returns the path of `file_name` beside this library. It is valid until the next call. */
static char *locate_library(const char *file_name) {
    static StringBuffer path;
    const char *libraries = get_variable("LD_AUDIT="), *end = find_substring(libraries, AUDIT_LIBRARY), *start = end;
    while (start && start > libraries && start[-1] != ':') start--;
    path.length = 0;
    if (start) append_range(&path, start, end);
    append_string(&path, file_name);
    return path.text;
}

/* If `file_name` and `soname` name the same library, returns the rest of each from ".so" on. Packagers may
 * add "-TEXT". */
static const char *match_stem(const char *file_name, const char **soname) {
    const char *rest = *soname;
    while (*rest != '.' && *file_name == *rest) file_name++, rest++;
    *soname = rest;
    if (*rest != '.' || (*file_name != '-' && *file_name != '.')) return NULL;
    /* Users name their own libraries like libmpi-helpers.so, so a suffix counts only beside a version. */
    return find_substring(file_name, *file_name == '-' ? ".so." : ".so");
}

/* Returns the shim for `file_name`, or null. `is_mpi` tells whether it names an MPI's library, of any version. */
static const char *find_shim(const char *file_name, bool *is_mpi) {
    *is_mpi = false;
    for (size_t index = 0; index < COUNT(REDIRECTIONS); index++) {
        const char *expected_version = REDIRECTIONS[index].soname, *version = match_stem(file_name, &expected_version);
        const char *rest = version ? skip_prefix(version, expected_version) : NULL;
        if (rest && (*rest == 0 || *rest == '.')) return *is_mpi = true, REDIRECTIONS[index].shim;
        *is_mpi |= version && !find_substring(file_name, "-");
    }
    return NULL;
}

/* The same for a path such as /usr/lib/libmpi.so, whose version is in the name that its symbolic links lead to. */
static const char *find_shim_through_links(const char *first_path) {
    static StringBuffer path, target;
    bool is_mpi;
    const char *shim = NULL;
    path.length = 0;
    append_string(&path, first_path);
    for (int depth = 0; depth < 8 && !shim && read_link(path.text, &target); depth++) {
        path.length = target.text[0] == '/' ? 0 : get_basename(path.text) - path.text;
        append_string(&path, target.text);
        shim = find_shim(get_basename(path.text), &is_mpi);
    }
    return shim;
}

/* Intel MPI's standard-ABI header has other values than the standard's, and only its library shows that. So the library
 * with the standard ABI is replaced when the search finds it, unless it is beside one of Intel's. */
static bool is_replaceable(const char *path) {
    static StringBuffer intel_library;
    if (!skip_prefix(get_basename(path), "libmpi_abi")) return true;
    intel_library.length = 0;
    append_range(&intel_library, path, get_basename(path));
    append_string(&intel_library, "libmpi_ilp64.so.4");
    return get_basename(path) != path && file_exists(path) && !file_exists(intel_library.text);
}

static const char *get_soname(const struct link_map *map) {
    size_t offset = get_dynamic_value(map, DT_SONAME);
    return offset ? (const char *)get_dynamic_table(map, DT_STRTAB) + offset : "";
}

static bool is_linked_with_morphmpi(const struct link_map *map) {
    const char *strings = get_dynamic_table(map, DT_STRTAB);
    for (const ElfW(Dyn) *entry = map->l_ld; entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == DT_NEEDED && skip_prefix(strings + entry->d_un.d_val, "libmorphmpi")) return true;
    return false;
}

static void refuse_library(const struct link_map *map) {
    static StringBuffer message;
    const char *parts[] = {
        "morphmpi: ", process_arguments[0] ? process_arguments[0] : "the program", " loads ", map->l_name, " (soname ",
        get_soname(map), "), which MorphMPI cannot replace, so each rank would run as a separate job. It replaces "
        "libmpi.so.40 (Open MPI 3 to 5) and libmpi.so.12 (the MPICH family) when they are requested by those names. "
        "Rebuild the program, or launch it with its own MPI's mpiexec.\n",
    };
    for (size_t index = 0; index < COUNT(parts); index++) append_string(&message, parts[index]);
    call_kernel(SYS_write, STDERR_FILENO, (long)message.text, message.length, 0);
    call_kernel(SYS_exit_group, 1, 0, 0, 0);
}

/* Version 1 has all that this library uses, but some processors' dynamic linkers accept only their current one. */
EXPORT unsigned la_version(unsigned version) { return version < LAV_CURRENT ? version : LAV_CURRENT; }

EXPORT void la_activity(uintptr_t *cookie, unsigned flag) {
    (void)cookie;
    is_starting &= flag != LA_ACT_CONSISTENT || !program;
}

EXPORT char *la_objsearch(const char *name, uintptr_t *cookie, unsigned flag) {
    if (flag == LA_SER_ORIG) is_loading_backend = *cookie & BACKEND_BIT || skip_prefix(name, BACKEND_PATH_PREFIX);
    if (is_disabled || is_loading_backend) return (char *)name;
    /* A shim works only with the core of its own build, whatever LD_LIBRARY_PATH says. */
    if (has_redirected && flag == LA_SER_ORIG && skip_prefix(name, CORE_LIBRARY)) return locate_library(CORE_LIBRARY);
    bool is_mpi;
    const char *shim = find_shim(get_basename(name), &is_mpi);
    if (!shim && is_mpi && get_basename(name) != name) shim = find_shim_through_links(name);
    if (!shim || !is_replaceable(name)) return (char *)name;
    has_redirected = true;
    return locate_library(shim);
}

EXPORT unsigned la_objopen(struct link_map *map, Lmid_t namespace, uintptr_t *cookie) {
    if (namespace != LM_ID_BASE && !program) return 0;
    if (!program) program = map;
    else if (is_starting) reserve_static_tls(program, map);
    /* Such a program shares its backend with any library that was linked with that MPI, or else refuses the library. */
    is_disabled |= !has_redirected && is_linked_with_morphmpi(map);
    bool is_mpi;
    find_shim(get_soname(map), &is_mpi);
    if (is_loading_backend) *cookie |= BACKEND_BIT;
    else if (is_mpi && !is_disabled && !is_linked_with_morphmpi(map)) refuse_library(map);
    return 0;
}
