/* Usage: checkpoint write|read FILE. A 3-D array, cut among the ranks and stored with ghost cells. */
#include "check.h"

#include <stdlib.h>
#include <string.h>

enum { AXES = 3, HEADER = 20, GHOST = -1 };

static const int sizes[AXES] = {61, 50, 67};
static int parts[AXES], starts[AXES], padded[AXES];

/* The value of a cell of this rank's padded array. */
static double value(int cell) {
    double index = 0;
    for (int axis = 0, scale = 1; axis < AXES; scale *= sizes[axis], cell /= padded[axis++]) {
        int at = cell % padded[axis] - 1;
        if (at < 0 || at == parts[axis]) return GHOST;
        index += scale * (starts[axis] + at);
    }
    return index / 4;
}

static MPI_Datatype block_of(const int *whole, const int *first) {
    MPI_Datatype type;
    MPI_Type_create_subarray(AXES, whole, parts, first, MPI_ORDER_FORTRAN, MPI_DOUBLE, &type);
    return committed(type);
}

int main(int argc, char **argv) {
    start(1, argv);
    if (argc != 3) MPI_Abort(MPI_COMM_WORLD, 2);
    int writing = strcmp(argv[1], "write") == 0, grid[AXES] = {0}, cells = 1;
    MPI_Dims_create(size, AXES, grid);
    for (int axis = 0, rest = rank; axis < AXES; rest /= grid[axis++]) {
        starts[axis] = sizes[axis] * (rest % grid[axis]) / grid[axis];
        parts[axis] = sizes[axis] * (rest % grid[axis] + 1) / grid[axis] - starts[axis];
        cells *= padded[axis] = parts[axis] + 2;
    }
    MPI_Datatype in_file = block_of(sizes, starts), in_memory = block_of(padded, (int[]){1, 1, 1});
    double *field = malloc(cells * sizeof *field);
    for (int cell = 0; cell < cells; cell++) field[cell] = writing ? value(cell) : GHOST;

    MPI_File file;
    MPI_Status status;
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
    MPI_File_open(MPI_COMM_WORLD, argv[2], writing ? MPI_MODE_CREATE | MPI_MODE_WRONLY : MPI_MODE_RDONLY, MPI_INFO_NULL,
                  &file);
    if (writing && rank == 0) MPI_File_write(file, "a checkpoint", 12, MPI_CHAR, MPI_STATUS_IGNORE);
    MPI_File_set_view(file, HEADER, MPI_DOUBLE, in_file, "native", MPI_INFO_NULL);
    if (writing) MPI_File_write_all(file, field, 1, in_memory, &status);
    else MPI_File_read_all(file, field, 1, in_memory, &status);
    MPI_File_close(&file);

    EQUAL(count_of(&status, in_memory), 1);
    int wrong = 0;
    for (int cell = 0; cell < cells; cell++) wrong += field[cell] != value(cell);
    EQUAL(wrong, 0);
    free(field);
    return finish();
}
