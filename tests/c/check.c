#include "check.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

int rank, size, next, previous;

static const char *selected, *current = "main";
static char detail[200];
static _Atomic long checks, failures;

void start(int argc, char **argv) {
    int initialized;
    MPI_Initialized(&initialized);
    if (!initialized) MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    next = (rank + 1) % size;
    previous = (rank + size - 1) % size;
    selected = argc > 1 ? argv[1] : NULL;
}

int finish(void) {
    int finalized;
    MPI_Finalized(&finalized);
    if (!finalized) MPI_Finalize();
    if (failures > 0 || checks == 0) {
        fprintf(stderr, "rank %d FAILED %ld of %ld checks\n", rank, failures, checks);
        return 1;
    }
    printf("rank %d of %d passed %ld checks\n", rank, size, checks);
    return 0;
}

void run_test(const char *name, void (*test)(void), int on_request) {
    if (selected ? strcmp(selected, name) != 0 : on_request) return;
    /* After a crash or a hang, the last name printed tells where it was. */
    if (rank == 0) printf("%s%c", name, '\n');
    fflush(stdout);
    current = name;
    test();
    current = "main";
    detail[0] = '\0';
}

void context(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(detail, sizeof detail, format, arguments);
    va_end(arguments);
}

/* Counts a check, and tells whether to report it: a wrong array must not bury the other failures. */
static int to_report(int passed) {
    checks++;
    return !passed && ++failures <= 40;
}

#define REPORT(format, ...) \
    fprintf(stderr, "%s:%d: rank %d FAILED %s [%s]: " format "\n", file, line, rank, current, detail, __VA_ARGS__)

void check_equal(long double actual, long double expected, const char *what, const char *file, int line) {
    if (to_report(actual == expected)) REPORT("%s is %.20Lg, not %.20Lg", what, actual, expected);
}

void check_text(const char *actual, const char *expected, const char *what, const char *file, int line) {
    if (to_report(strcmp(actual, expected) == 0)) REPORT("%s is \"%s\", not \"%s\"", what, actual, expected);
}

void check_ints(const int *actual, const int *expected, int count, const char *what, const char *file, int line) {
    for (int i = 0; i < count; i++)
        if (to_report(actual[i] == expected[i])) REPORT("%s[%d] is %d, not %d", what, i, actual[i], expected[i]);
}

void return_errors(void) {
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
}

int class_of(int error) {
    int class = -1;
    MPI_Error_class(error, &class);
    return class;
}

int count_of(const MPI_Status *status, MPI_Datatype type) {
    int count = -1;
    MPI_Get_count(status, type, &count);
    return count;
}

MPI_Datatype committed(MPI_Datatype type) {
    MPI_Type_commit(&type);
    return type;
}

long peak_kibibytes(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}
