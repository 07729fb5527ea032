/* What a self-checking program needs. A failed check prints its place and values, and the program goes on. */
#ifndef CHECK_H
#define CHECK_H

#include <mpi.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* This process's place in MPI_COMM_WORLD, and its neighbours in a ring. */
extern int rank, size, next, previous;

/* Initialises MPI unless the program has. An argument on the command line selects one test by name. */
void start(int argc, char **argv);

/* Finalises MPI unless the program has, prints the verdict that the harness looks for, and gives the exit status. */
int finish(void);

/* Runs a function of no arguments as a named test. */
#define RUN(test) run_test(#test, test, 0)
/* The same, but only when the command line names it: for tests that end the job. */
#define ON_REQUEST(test) run_test(#test, test, 1)

#define LENGTH(array) ((int)(sizeof(array) / sizeof *(array)))
#define CHECK(condition) check_equal(!!(condition), 1, #condition, __FILE__, __LINE__)
#define EQUAL(actual, expected) check_equal(actual, expected, #actual, __FILE__, __LINE__)
#define TEXT(actual, expected) check_text(actual, expected, #actual, __FILE__, __LINE__)
/* Compares the start of an array of int with the values that follow. */
#define INTS(actual, ...) \
    check_ints(actual, (int[]){__VA_ARGS__}, LENGTH(((int[]){__VA_ARGS__})), #actual, __FILE__, __LINE__)
/* The call must return an error of this class. */
#define FAILS(call, expected) check_equal(class_of(call), expected, #call, __FILE__, __LINE__)

/* Says, in the failures that follow, which row of a table or turn of a loop is being checked. */
void context(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Makes errors on MPI_COMM_WORLD and MPI_COMM_SELF return. */
void return_errors(void);

int class_of(int error);
int count_of(const MPI_Status *status, MPI_Datatype type);
MPI_Datatype committed(MPI_Datatype type);

/* The most memory that this process has had resident. */
long peak_kibibytes(void);

void run_test(const char *name, void (*test)(void), int on_request);
void check_equal(long double actual, long double expected, const char *what, const char *file, int line);
void check_text(const char *actual, const char *expected, const char *what, const char *file, int line);
void check_ints(const int *actual, const int *expected, int count, const char *what, const char *file, int line);

#ifdef __cplusplus
}
#endif

#endif
