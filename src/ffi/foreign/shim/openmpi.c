/* The shim for the ABI of Open MPI. */
#include "shim.h"

static int omit_attribute(word object, int keyval, void *state, void *value, void **copy, int *flag) {
    (void)object, (void)keyval, (void)state, (void)value, (void)copy;
    *flag = 0;
    return 0;
}

static int return_success(void) { return 0; }

#include "openmpi_symbols.h"

void *MPI_F_STATUS_IGNORE = mpi_fortran_status_ignore_, *MPI_F_STATUSES_IGNORE = mpi_fortran_statuses_ignore_;
void *MPI_F08_STATUS_IGNORE = mpi_fortran_status_ignore_, *MPI_F08_STATUSES_IGNORE = mpi_fortran_statuses_ignore_;

/* Every C++ file that includes the mpi.h of Open MPI 3 or 4 imports these members, whether or not it uses them. */
typedef struct {
    const void *virtual_table;
    word handle;
} CxxObject;

/* MPI::Comm::Comm(). The class is abstract, so the constructor of a derived one sets the virtual table. */
void _ZN3MPI4CommC2Ev(CxxObject *comm) { comm->handle = (word)ompi_mpi_comm_null; }
/* MPI::Datatype::Free() */
void _ZN3MPI8Datatype4FreeEv(CxxObject *datatype) { MPI_Type_free((word)&datatype->handle); }
/* MPI::Win::Free() */
void _ZN3MPI3Win4FreeEv(CxxObject *win) { MPI_Win_free((word)&win->handle); }
