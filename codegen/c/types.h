#include <stddef.h>
#include <stdint.h>

/* A C cast in a constant would trigger -Wold-style-cast in the application's C++ code. */
#ifdef __cplusplus
#define MORPHMPI_POINTER_CAST(type, value) (reinterpret_cast<type>(value))
#define MORPHMPI_INTEGER_CAST(type, value) (static_cast<type>(value))
#else
#define MORPHMPI_POINTER_CAST(type, value) ((type)value)
#define MORPHMPI_INTEGER_CAST(type, value) ((type)value)
#endif

typedef intptr_t MorphMPI_Aint;
typedef int64_t MorphMPI_Offset;
typedef int64_t MorphMPI_Count;
typedef int MorphMPI_Fint;

typedef struct {
    int MPI_SOURCE;
    int MPI_TAG;
    int MPI_ERROR;
    int MPI_internal[5];
} MorphMPI_Status;
typedef MorphMPI_Status MorphMPI_F08_status;

typedef void(MorphMPI_User_function)(void *, void *, int *, MorphMPI_Datatype *);
typedef void(MorphMPI_User_function_c)(void *, void *, MorphMPI_Count *, MorphMPI_Datatype *);
typedef int(MorphMPI_Grequest_query_function)(void *, MorphMPI_Status *);
typedef int(MorphMPI_Grequest_free_function)(void *);
typedef int(MorphMPI_Grequest_cancel_function)(void *, int);
typedef int(MorphMPI_Comm_copy_attr_function)(MorphMPI_Comm, int, void *, void *, void *, int *);
typedef int(MorphMPI_Comm_delete_attr_function)(MorphMPI_Comm, int, void *, void *);
typedef int(MorphMPI_Type_copy_attr_function)(MorphMPI_Datatype, int, void *, void *, void *, int *);
typedef int(MorphMPI_Type_delete_attr_function)(MorphMPI_Datatype, int, void *, void *);
typedef int(MorphMPI_Win_copy_attr_function)(MorphMPI_Win, int, void *, void *, void *, int *);
typedef int(MorphMPI_Win_delete_attr_function)(MorphMPI_Win, int, void *, void *);
typedef int(MorphMPI_Datarep_extent_function)(MorphMPI_Datatype, MorphMPI_Aint *, void *);
typedef int(MorphMPI_Datarep_conversion_function)(void *, MorphMPI_Datatype, int, void *, MorphMPI_Offset, void *);
typedef int(MorphMPI_Datarep_conversion_function_c)(void *, MorphMPI_Datatype, MorphMPI_Count, void *, MorphMPI_Offset,
                                                    void *);
typedef void(MorphMPI_Comm_errhandler_function)(MorphMPI_Comm *, int *, ...);
typedef void(MorphMPI_File_errhandler_function)(MorphMPI_File *, int *, ...);
typedef void(MorphMPI_Win_errhandler_function)(MorphMPI_Win *, int *, ...);
typedef void(MorphMPI_Session_errhandler_function)(MorphMPI_Session *, int *, ...);

typedef struct morphmpi_t_enum *MorphMPI_T_enum;
typedef struct morphmpi_t_cvar_handle *MorphMPI_T_cvar_handle;
typedef struct morphmpi_t_pvar_handle *MorphMPI_T_pvar_handle;
typedef struct morphmpi_t_pvar_session *MorphMPI_T_pvar_session;
typedef struct morphmpi_t_event_registration *MorphMPI_T_event_registration;
typedef struct morphmpi_t_event_instance *MorphMPI_T_event_instance;
typedef int MorphMPI_T_cb_safety;
typedef int MorphMPI_T_source_order;
typedef void(MorphMPI_T_event_cb_function)(MorphMPI_T_event_instance, MorphMPI_T_event_registration,
                                           MorphMPI_T_cb_safety, void *);
typedef void(MorphMPI_T_event_free_cb_function)(MorphMPI_T_event_registration, MorphMPI_T_cb_safety, void *);
typedef void(MorphMPI_T_event_dropped_cb_function)(MorphMPI_Count, MorphMPI_T_event_registration, int,
                                                   MorphMPI_T_cb_safety, void *);

/* The names of earlier standards. */
typedef MorphMPI_Comm_copy_attr_function MorphMPI_Copy_function;
typedef MorphMPI_Comm_delete_attr_function MorphMPI_Delete_function;
typedef MorphMPI_Comm_errhandler_function MorphMPI_Handler_function;
typedef MorphMPI_Comm_errhandler_function MorphMPI_Comm_errhandler_fn;
typedef MorphMPI_File_errhandler_function MorphMPI_File_errhandler_fn;
typedef MorphMPI_Win_errhandler_function MorphMPI_Win_errhandler_fn;

#define MorphMPI_BOTTOM MORPHMPI_POINTER_CAST(void *, 0)
#define MorphMPI_IN_PLACE MORPHMPI_POINTER_CAST(void *, 1)
#define MorphMPI_BUFFER_AUTOMATIC MORPHMPI_POINTER_CAST(void *, 2)
#define MorphMPI_ARGV_NULL MORPHMPI_POINTER_CAST(char **, 0)
#define MorphMPI_ARGVS_NULL MORPHMPI_POINTER_CAST(char ***, 0)
#define MorphMPI_ERRCODES_IGNORE MORPHMPI_POINTER_CAST(int *, 0)
#define MorphMPI_STATUS_IGNORE MORPHMPI_POINTER_CAST(MorphMPI_Status *, 0)
#define MorphMPI_STATUSES_IGNORE MORPHMPI_POINTER_CAST(MorphMPI_Status *, 0)
#define MorphMPI_UNWEIGHTED MORPHMPI_POINTER_CAST(int *, 10)
#define MorphMPI_WEIGHTS_EMPTY MORPHMPI_POINTER_CAST(int *, 11)

#define MorphMPI_T_ENUM_NULL MORPHMPI_POINTER_CAST(MorphMPI_T_enum, 0)
#define MorphMPI_T_CVAR_HANDLE_NULL MORPHMPI_POINTER_CAST(MorphMPI_T_cvar_handle, 0)
#define MorphMPI_T_PVAR_SESSION_NULL MORPHMPI_POINTER_CAST(MorphMPI_T_pvar_session, 0)
#define MorphMPI_T_PVAR_HANDLE_NULL MORPHMPI_POINTER_CAST(MorphMPI_T_pvar_handle, 0)
#define MorphMPI_T_PVAR_ALL_HANDLES MORPHMPI_POINTER_CAST(MorphMPI_T_pvar_handle, 1)

#define MorphMPI_NULL_COPY_FN MORPHMPI_POINTER_CAST(MorphMPI_Copy_function *, 0)
#define MorphMPI_DUP_FN MORPHMPI_POINTER_CAST(MorphMPI_Copy_function *, 1)
#define MorphMPI_NULL_DELETE_FN MORPHMPI_POINTER_CAST(MorphMPI_Delete_function *, 0)
#define MorphMPI_COMM_NULL_COPY_FN MORPHMPI_POINTER_CAST(MorphMPI_Comm_copy_attr_function *, 0)
#define MorphMPI_COMM_DUP_FN MORPHMPI_POINTER_CAST(MorphMPI_Comm_copy_attr_function *, 1)
#define MorphMPI_COMM_NULL_DELETE_FN MORPHMPI_POINTER_CAST(MorphMPI_Comm_delete_attr_function *, 0)
#define MorphMPI_TYPE_NULL_COPY_FN MORPHMPI_POINTER_CAST(MorphMPI_Type_copy_attr_function *, 0)
#define MorphMPI_TYPE_DUP_FN MORPHMPI_POINTER_CAST(MorphMPI_Type_copy_attr_function *, 1)
#define MorphMPI_TYPE_NULL_DELETE_FN MORPHMPI_POINTER_CAST(MorphMPI_Type_delete_attr_function *, 0)
#define MorphMPI_WIN_NULL_COPY_FN MORPHMPI_POINTER_CAST(MorphMPI_Win_copy_attr_function *, 0)
#define MorphMPI_WIN_DUP_FN MORPHMPI_POINTER_CAST(MorphMPI_Win_copy_attr_function *, 1)
#define MorphMPI_WIN_NULL_DELETE_FN MORPHMPI_POINTER_CAST(MorphMPI_Win_delete_attr_function *, 0)
#define MorphMPI_CONVERSION_FN_NULL MORPHMPI_POINTER_CAST(MorphMPI_Datarep_conversion_function *, 0)
#define MorphMPI_CONVERSION_FN_NULL_C MORPHMPI_POINTER_CAST(MorphMPI_Datarep_conversion_function_c *, 0)

/* What C sees when Fortran passes it MPI_STATUS_IGNORE or MPI_STATUSES_IGNORE. */
#ifdef __cplusplus
extern "C" {
#endif
extern MorphMPI_Fint morphmpi_std_status_ignore[], morphmpi_std_statuses_ignore[];
extern MorphMPI_F08_status morphmpi_f08_status_ignore[], morphmpi_f08_statuses_ignore[];
#ifdef __cplusplus
}
#endif
#define MorphMPI_F_STATUS_IGNORE (&morphmpi_std_status_ignore[0])
#define MorphMPI_F_STATUSES_IGNORE (&morphmpi_std_statuses_ignore[0])
#define MorphMPI_F08_STATUS_IGNORE (&morphmpi_f08_status_ignore[0])
#define MorphMPI_F08_STATUSES_IGNORE (&morphmpi_f08_statuses_ignore[0])
