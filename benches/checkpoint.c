/* Times a checkpoint of a cube of doubles through a subarray view, from MPI_File_open to MPI_File_close.
 *
 *   mpiexec -n N checkpoint
 *
 * It uses a scratch file in the current folder, and prints the best of several runs in milliseconds: on a virtual
 * machine, a run whose page cache is new to the host takes several times as long. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { AXES = 3, RUNS = 7 };

static const char NAME[] = "checkpoint.scratch";
static int rank, size;

static int ascending(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

static double milliseconds(int writing, MPI_Datatype view, double *cells, int count) {
    MPI_File file;
    int mode = writing ? MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_WRONLY : MPI_MODE_RDONLY;
    MPI_Barrier(MPI_COMM_WORLD);
    double start = MPI_Wtime();
    MPI_File_open(MPI_COMM_WORLD, NAME, mode, MPI_INFO_NULL, &file);
    MPI_File_set_view(file, 0, MPI_DOUBLE, view, "native", MPI_INFO_NULL);
    if (writing) MPI_File_write_all(file, cells, count, MPI_DOUBLE, MPI_STATUS_IGNORE);
    else MPI_File_read_all(file, cells, count, MPI_DOUBLE, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
    MPI_Barrier(MPI_COMM_WORLD);
    return (MPI_Wtime() - start) * 1e3;
}

/* The first axis is cut first, so C's order gives longer runs than Fortran's. */
static void measure(int side, int order) {
    int grid[AXES] = {0}, parts[AXES], starts[AXES], count = 1;
    MPI_Dims_create(size, AXES, grid);
    for (int axis = 0, rest = rank; axis < AXES; rest /= grid[axis++]) {
        starts[axis] = side * (rest % grid[axis]) / grid[axis];
        count *= parts[axis] = side * (rest % grid[axis] + 1) / grid[axis] - starts[axis];
    }
    MPI_Datatype view;
    MPI_Type_create_subarray(AXES, (int[]){side, side, side}, parts, starts, order, MPI_DOUBLE, &view);
    MPI_Type_commit(&view);
    double *out = malloc(count * sizeof *out), *in = calloc(count, sizeof *in), writes[RUNS], reads[RUNS];
    for (int i = 0; i < count; i++) out[i] = (double)i * size + rank;
    for (int run = 0; run < RUNS; run++) {
        writes[run] = milliseconds(1, view, out, count);
        reads[run] = milliseconds(0, view, in, count);
        if (rank == 0) MPI_File_delete(NAME, MPI_INFO_NULL);
    }
    for (int i = 0; i < count; i++)
        if (in[i] != out[i]) MPI_Abort(MPI_COMM_WORLD, 1);
    qsort(writes, RUNS, sizeof *writes, ascending);
    qsort(reads, RUNS, sizeof *reads, ascending);
    if (rank == 0)
        for (int reading = 0; reading < 2; reading++)
            printf("%-5s %3d %-7s %8.3f\n", reading ? "read" : "write", side, order == MPI_ORDER_C ? "C" : "Fortran",
                   (reading ? reads : writes)[0]);
    MPI_Type_free(&view);
    free(out);
    free(in);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
    measure(32, MPI_ORDER_FORTRAN);
    measure(192, MPI_ORDER_FORTRAN);
    measure(192, MPI_ORDER_C);
    MPI_Finalize();
    return 0;
}
