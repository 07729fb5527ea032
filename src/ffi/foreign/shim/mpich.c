/* The shim for the ABI of the MPICH family. */
#include "shim.h"

enum { STATUS_SIZE = 5 };

/* A status has one layout in every binding. */
static void copy_fortran_status(const int *source, int *target, int *ierror) {
    memmove(target, source, STATUS_SIZE * sizeof *source);
    if (ierror) *ierror = 0;
}

static int load_handle(const int *handle) { return *handle; }

#include "mpich_symbols.h"

/* These hold MorphMPI's own values, so they need no conversion. */
int *MPI_UNWEIGHTED = (int *)10, *MPI_WEIGHTS_EMPTY = (int *)11;
void *MPI_T_PVAR_ALL_HANDLES = (void *)1;

void *MPI_F_STATUS_IGNORE = mpipriv1_ + 8, *MPI_F_STATUSES_IGNORE = mpipriv2_;
void *MPI_F08_STATUS_IGNORE = MPIR_F08_MPI_STATUS_IGNORE_OBJ;
void *MPI_F08_STATUSES_IGNORE = MPIR_F08_MPI_STATUSES_IGNORE_OBJ;

/* Profilers that wrap the Fortran routines compare their arguments with these. */
void *MPIR_F_MPI_BOTTOM = mpipriv1_, *MPIR_F_MPI_IN_PLACE = mpipriv1_ + 4, *MPIR_F_MPI_BUFFER_AUTOMATIC = mpifcmba_;
void *MPIR_F_MPI_UNWEIGHTED = mpifcmb5_, *MPIR_F_MPI_WEIGHTS_EMPTY = mpifcmb9_, *MPI_F_ERRCODES_IGNORE = mpipriv2_ + 20;
void *MPI_F_ARGVS_NULL = mpiprivc_, *MPI_F_ARGV_NULL = mpiprivc_ + 1;
int MPIR_F_NeedInit = 0;
void mpirinitf_(void) {}
