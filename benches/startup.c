/* An empty job. Rank 0 prints the KiB that it has resident: all of them, then those that no file backs. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv) {
    char line[200];
    long all = 0, own = 0;
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0) {
        FILE *status = fopen("/proc/self/status", "r");
        while (fgets(line, sizeof line, status)) sscanf(line, "VmRSS: %ld", &all), sscanf(line, "RssAnon: %ld", &own);
        fclose(status);
        printf("%ld %ld\n", all, own);
    }
    return MPI_Finalize();
}
