/* What the audit library needs from a C library. It loads none, since a second copy would cost every process time,
 * and could confuse debuggers and sanitizers. */
#include <fcntl.h>
#include <link.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Returns a negative number on failure. */
static long call_kernel(long number, long first, long second, long third, long fourth) {
#if defined(__x86_64__)
    register long r10 __asm__("r10") = fourth;
    __asm__ volatile("syscall" : "+a"(number) : "D"(first), "S"(second), "d"(third), "r"(r10) : "rcx", "r11", "memory");
    return number;
#else
    return syscall(number, first, second, third, fourth);
#endif
}

/* Returns the rest of `text` if it starts with `prefix`, and otherwise null. */
static const char *skip_prefix(const char *text, const char *prefix) {
    while (*prefix && *text == *prefix) text++, prefix++;
    return *prefix ? NULL : text;
}

/* Returns the first occurrence of `pattern` in `text`, or null. */
static const char *find_substring(const char *text, const char *pattern) {
    for (; *text; text++)
        if (skip_prefix(text, pattern)) return text;
    return NULL;
}

static const char *get_basename(const char *path) {
    const char *basename = path;
    for (; *path; path++)
        if (*path == '/') basename = path + 1;
    return basename;
}

/* A string that is truncated when it is full. */
typedef struct {
    size_t length;
    char text[4096];
} StringBuffer;

/* Appends `text` up to `end`, or all of it if `end` is null. */
static void append_range(StringBuffer *buffer, const char *text, const char *end) {
    while (*text && text != end && buffer->length + 1 < sizeof buffer->text) buffer->text[buffer->length++] = *text++;
    buffer->text[buffer->length] = 0;
}

static void append_string(StringBuffer *buffer, const char *text) { append_range(buffer, text, NULL); }

static bool read_link(const char *path, StringBuffer *target) {
    long length = call_kernel(SYS_readlinkat, AT_FDCWD, (long)path, (long)target->text, sizeof target->text - 1);
    target->length = length < 0 ? 0 : length;
    target->text[target->length] = 0;
    return length > 0;
}

static bool file_exists(const char *path) { return call_kernel(SYS_faccessat, AT_FDCWD, (long)path, F_OK, 0) == 0; }

static char **process_arguments, **process_environment;

/* `prefix` is the variable's name and "=". Returns "" if the variable is unset. */
static const char *get_variable(const char *prefix) {
    for (char **entry = process_environment; *entry; entry++)
        if (skip_prefix(*entry, prefix)) return skip_prefix(*entry, prefix);
    return "";
}

/* Returns the value of the first entry with `tag` in the dynamic section, or 0. */
static size_t get_dynamic_value(const struct link_map *map, long tag) {
    for (const ElfW(Dyn) *entry = map->l_ld; entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag) return entry->d_un.d_val;
    return 0;
}

/* The dynamic linker has added the load address, except where the section is read-only. */
static const void *get_dynamic_table(const struct link_map *map, long tag) {
    size_t address = get_dynamic_value(map, tag);
    return (const void *)(address < map->l_addr ? map->l_addr + address : address);
}
