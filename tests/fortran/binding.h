! Lets a test that is written as for mpi_f08 build with every binding. TYPE(INTEGER) is standard Fortran 2008.
#ifdef BINDING_MPI_F08
#define STATUS(name) name
#define STATUSES(name, count) name(count)
#define STATUS_AT(statuses, index) statuses(index)
#define FIELD(status, field) status%field
#define FIELD_AT(statuses, index, field) statuses(index)%field
#define NUMBER(handle) handle%MPI_VAL
#else
#define MPI_Comm integer
#define MPI_Datatype integer
#define MPI_Errhandler integer
#define MPI_File integer
#define MPI_Group integer
#define MPI_Info integer
#define MPI_Message integer
#define MPI_Op integer
#define MPI_Request integer
#define MPI_Status integer
#define MPI_Win integer
#define STATUS(name) name(MPI_STATUS_SIZE)
#define STATUSES(name, count) name(MPI_STATUS_SIZE, count)
#define STATUS_AT(statuses, index) statuses(:, index)
#define FIELD(status, field) status(field)
#define FIELD_AT(statuses, index, field) statuses(field, index)
#define NUMBER(handle) handle
#endif
