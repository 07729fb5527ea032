/* With any audit library, glibc sizes the static TLS block before it loads the program's libraries. A library with more
 * than about 1 KiB of initial-exec TLS, such as a sanitizer's or an allocator's, then fails to load. A tunable enlarges
 * the block, but takes that much from every thread's stack. So only a process that needs it sets it, and starts again.
 */

#define TUNABLE "glibc.rtld.optional_static_tls="

enum { DEFAULT_SURPLUS_BYTES = 1024, EXTRA_SURPLUS_BYTES = 4096 };

static size_t get_tls_size(const struct link_map *library) {
    const ElfW(Ehdr) *header = (const void *)library->l_addr;
    const ElfW(Phdr) *segments = (const void *)(library->l_addr + header->e_phoff);
    for (int index = 0; index < header->e_phnum; index++)
        if (segments[index].p_type == PT_TLS) return segments[index].p_memsz + segments[index].p_align;
    return 0;
}

/* Whether `program` uses a thread-local variable of a library, which must then be in the static block. */
static bool imports_tls(const struct link_map *program) {
    const ElfW(Rela) *relocations = get_dynamic_table(program, DT_RELA);
    const ElfW(Sym) *symbols = get_dynamic_table(program, DT_SYMTAB);
    size_t count = get_dynamic_value(program, DT_RELASZ) / sizeof *relocations;
    for (size_t index = get_dynamic_value(program, DT_RELACOUNT); index < count; index++)
        if (ELF64_ST_TYPE(symbols[ELF64_R_SYM(relocations[index].r_info)].st_info) == STT_TLS) return true;
    return false;
}

/* Returns the last value of the tunable in `tunables`, or 0. */
static size_t parse_surplus(const char *tunables) {
    size_t surplus = 0;
    while ((tunables = find_substring(tunables, TUNABLE))) {
        tunables = skip_prefix(tunables, TUNABLE);
        for (surplus = 0; *tunables >= '0' && *tunables <= '9'; tunables++) surplus = 10 * surplus + (*tunables - '0');
    }
    return surplus;
}

static void append_number(StringBuffer *buffer, size_t number) {
    if (number >= 10) append_number(buffer, number / 10);
    append_string(buffer, (char[]){'0' + number % 10, 0});
}

/* Returns only if that fails. */
static void restart_with_surplus(const char *tunables, size_t surplus) {
    static StringBuffer setting, program;
    setting.length = 0;
    append_string(&setting, "GLIBC_TUNABLES=");
    append_string(&setting, tunables);
    append_string(&setting, *tunables ? ":" TUNABLE : TUNABLE);
    append_number(&setting, surplus);

    size_t count = 0;
    while (process_environment[count]) count++;
    char *environment[count + 2], **next = environment;
    for (size_t index = 0; index < count; index++)
        if (!skip_prefix(process_environment[index], "GLIBC_TUNABLES=")) *next++ = process_environment[index];
    next[0] = setting.text;
    next[1] = NULL;
    if (read_link("/proc/self/exe", &program))
        call_kernel(SYS_execve, (long)program.text, (long)process_arguments, (long)environment, 0);
}

/* Call it for each library that is loaded at the start of `program`. None of their code has run yet. */
static void reserve_static_tls(const struct link_map *program, const struct link_map *library) {
    static size_t required_bytes;
    size_t size = library->l_addr ? get_tls_size(library) : 0;
    if (size == 0 || !(get_dynamic_value(library, DT_FLAGS) & DF_STATIC_TLS || imports_tls(program))) return;
    required_bytes += size;
    const char *tunables = get_variable("GLIBC_TUNABLES=");
    /* Valgrind would not follow the new process. */
    bool is_under_valgrind = find_substring(get_variable("LD_PRELOAD="), "vgpreload");
    if (required_bytes > DEFAULT_SURPLUS_BYTES + parse_surplus(tunables) && !is_under_valgrind)
        restart_with_surplus(tunables, required_bytes + EXTRA_SURPLUS_BYTES);
}
