/* One-sided operations between two ranks, in plain MPI. Prints the best of several rounds, in microseconds each.
 *
 * A virtual machine's cores may move apart at any time, so each line also gives the nanoseconds of a cache line's round
 * trip, before and after. Compare only lines that agree in those. */
#include <mpi.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BYTES = 1 << 20, BURST = 64, ROUNDS = 5 };
static const double ROUND_SECONDS = 0.004;

static int rank;
static char *data;
static MPI_Datatype alternate;
static atomic_int *ball;

static double round_trip(void) {
    enum { TRIPS = 500 };
    static int turn;
    double best = 1;
    for (int round = 0; round < ROUNDS; round++) {
        double seconds = -MPI_Wtime();
        for (int trip = 0; trip < TRIPS; trip++, turn += 2) {
            while (atomic_load_explicit(ball, memory_order_acquire) != turn + rank) {}
            atomic_store_explicit(ball, turn + rank + 1, memory_order_release);
        }
        seconds += MPI_Wtime();
        if (seconds < best) best = seconds;
    }
    return best / TRIPS * 1e9;
}

static void put(MPI_Win window, int bytes) {
    MPI_Put(data, bytes, MPI_BYTE, 1 - rank, 0, bytes, MPI_BYTE, window);
}

static void get(MPI_Win window, int bytes) {
    MPI_Get(data, bytes, MPI_BYTE, 1 - rank, 0, bytes, MPI_BYTE, window);
}

static void burst(MPI_Win window, int bytes) {
    for (int i = 0; i < BURST; i++) MPI_Put(data, bytes, MPI_BYTE, 1 - rank, i * bytes, bytes, MPI_BYTE, window);
}

static void strided(MPI_Win window, int bytes) {
    int count = bytes / sizeof(double);
    MPI_Put(data, count, MPI_DOUBLE, 1 - rank, 0, count, alternate, window);
}

static void accumulate(MPI_Win window, int bytes) {
    int count = bytes / sizeof(double);
    MPI_Accumulate(data, count, MPI_DOUBLE, 1 - rank, 0, count, MPI_DOUBLE, MPI_SUM, window);
}

static void fetch_and_op(MPI_Win window, int bytes) {
    MPI_Fetch_and_op(data, data + bytes, MPI_INT64_T, 1 - rank, 0, MPI_SUM, window);
}

static const struct test {
    const char *name;
    void (*operation)(MPI_Win, int);
    int bytes;
    /* Both ranks act, and a fence follows. Otherwise rank 0 acts and flushes, while rank 1 waits in a broadcast. */
    int fenced;
} tests[] = {
    {"put", put, 8, 0},
    {"put", put, 4096, 0},
    {"put", put, 65536, 0},
    {"put", put, BYTES, 0},
    {"get", get, 8, 0},
    {"get", get, 4096, 0},
    {"get", get, 65536, 0},
    {"get", get, BYTES, 0},
    {"64-puts", burst, 8, 0},
    {"strided-put", strided, 65536, 0},
    {"accumulate", accumulate, 65536, 0},
    {"fetch-and-op", fetch_and_op, 8, 0},
    {"fence", NULL, 0, 1},
    {"put-and-fence", put, 8, 1},
    {"put-and-fence", put, 65536, 1},
};

static double seconds_for(const struct test *test, MPI_Win window, int turns) {
    MPI_Barrier(MPI_COMM_WORLD);
    double seconds = -MPI_Wtime();
    for (int turn = 0; turn < turns && (test->fenced || rank == 0); turn++) {
        if (test->operation) test->operation(window, test->bytes);
        if (test->fenced) MPI_Win_fence(0, window);
        else MPI_Win_flush(1, window);
    }
    seconds += MPI_Wtime();
    MPI_Bcast(&seconds, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    return seconds;
}

static void measure(const char *kind, MPI_Win window) {
    for (const struct test *test = tests; test < tests + sizeof tests / sizeof *tests; test++) {
        MPI_Barrier(MPI_COMM_WORLD);
        double before = round_trip();
        if (test->fenced) MPI_Win_fence(0, window);
        else MPI_Win_lock_all(0, window);
        int turns = 1;
        double best;
        seconds_for(test, window, turns);
        while ((best = seconds_for(test, window, turns)) < ROUND_SECONDS / 2) turns *= 2;
        for (int round = 0; round < ROUNDS; round++) {
            double seconds = seconds_for(test, window, turns);
            if (seconds < best) best = seconds;
        }
        if (test->fenced) MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
        else MPI_Win_unlock_all(window);
        MPI_Barrier(MPI_COMM_WORLD);
        double after = round_trip();
        if (rank == 0)
            printf("%-9s %-13s %7d %10.4f %4.0f %4.0f\n", kind, test->name, test->bytes, best / turns * 1e6,
                   before, after);
    }
    MPI_Win_free(&window);
}

int main(int argc, char **argv) {
    int size;
    char *allocated, *private = calloc(BYTES, 1);
    MPI_Win window, court;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    data = aligned_alloc(64, BYTES);
    if (size != 2 || !data || !private) {
        fputs("this benchmark needs 2 ranks with a core each, and a few MiB\n", stderr);
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
    /* Pages that were never written would all be one page of zeros, and always in the cache. */
    memset(data, 1, BYTES);
    MPI_Type_create_resized(MPI_DOUBLE, 0, 2 * sizeof(double), &alternate);
    MPI_Type_commit(&alternate);
    MPI_Win_allocate_shared(sizeof *ball, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &ball, &court);
    atomic_store(ball, 0);
    MPI_Win_shared_query(court, 0, &(MPI_Aint){0}, &(int){0}, &ball);
    MPI_Win_allocate(BYTES, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &allocated, &window);
    measure("allocated", window);
    MPI_Win_create(private, BYTES, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    measure("created", window);
    MPI_Win_free(&court);
    MPI_Type_free(&alternate);
    return MPI_Finalize();
}
