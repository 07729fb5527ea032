/* MorphMPI under its own names.
 * Generated from api/ by `UPDATE=1 cargo test -p morphmpi-codegen`: do not edit. */

#ifndef MORPHMPI_H
#define MORPHMPI_H

#define MORPHMPI 1

typedef struct MorphMPI_ABI_Comm *MorphMPI_Comm;
typedef struct MorphMPI_ABI_Datatype *MorphMPI_Datatype;
typedef struct MorphMPI_ABI_Errhandler *MorphMPI_Errhandler;
typedef struct MorphMPI_ABI_File *MorphMPI_File;
typedef struct MorphMPI_ABI_Group *MorphMPI_Group;
typedef struct MorphMPI_ABI_Info *MorphMPI_Info;
typedef struct MorphMPI_ABI_Message *MorphMPI_Message;
typedef struct MorphMPI_ABI_Op *MorphMPI_Op;
typedef struct MorphMPI_ABI_Request *MorphMPI_Request;
typedef struct MorphMPI_ABI_Session *MorphMPI_Session;
typedef struct MorphMPI_ABI_Win *MorphMPI_Win;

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

#define MorphMPI_SOURCE MPI_SOURCE
#define MorphMPI_TAG MPI_TAG
#define MorphMPI_ERROR MPI_ERROR

#define MorphMPI_COMM_NULL MORPHMPI_POINTER_CAST(MorphMPI_Comm, 0x100)
#define MorphMPI_COMM_WORLD MORPHMPI_POINTER_CAST(MorphMPI_Comm, 0x101)
#define MorphMPI_COMM_SELF MORPHMPI_POINTER_CAST(MorphMPI_Comm, 0x102)
#define MorphMPI_GROUP_NULL MORPHMPI_POINTER_CAST(MorphMPI_Group, 0x108)
#define MorphMPI_GROUP_EMPTY MORPHMPI_POINTER_CAST(MorphMPI_Group, 0x109)
#define MorphMPI_WIN_NULL MORPHMPI_POINTER_CAST(MorphMPI_Win, 0x110)
#define MorphMPI_FILE_NULL MORPHMPI_POINTER_CAST(MorphMPI_File, 0x118)
#define MorphMPI_SESSION_NULL MORPHMPI_POINTER_CAST(MorphMPI_Session, 0x120)
#define MorphMPI_MESSAGE_NULL MORPHMPI_POINTER_CAST(MorphMPI_Message, 0x128)
#define MorphMPI_MESSAGE_NO_PROC MORPHMPI_POINTER_CAST(MorphMPI_Message, 0x129)
#define MorphMPI_INFO_NULL MORPHMPI_POINTER_CAST(MorphMPI_Info, 0x130)
#define MorphMPI_INFO_ENV MORPHMPI_POINTER_CAST(MorphMPI_Info, 0x131)
#define MorphMPI_ERRHANDLER_NULL MORPHMPI_POINTER_CAST(MorphMPI_Errhandler, 0x140)
#define MorphMPI_ERRORS_ARE_FATAL MORPHMPI_POINTER_CAST(MorphMPI_Errhandler, 0x141)
#define MorphMPI_ERRORS_ABORT MORPHMPI_POINTER_CAST(MorphMPI_Errhandler, 0x142)
#define MorphMPI_ERRORS_RETURN MORPHMPI_POINTER_CAST(MorphMPI_Errhandler, 0x143)
#define MorphMPI_REQUEST_NULL MORPHMPI_POINTER_CAST(MorphMPI_Request, 0x180)
#define MorphMPI_OP_NULL MORPHMPI_POINTER_CAST(MorphMPI_Op, 0x20)
#define MorphMPI_SUM MORPHMPI_POINTER_CAST(MorphMPI_Op, 0x21)
#define MorphMPI_MIN MORPHMPI_POINTER_CAST(MorphMPI_Op, 0x22)
#define MorphMPI_MAX MORPHMPI_POINTER_CAST(MorphMPI_Op, 0x23)
#define MorphMPI_PROD MORPHMPI_POINTER_CAST(MorphMPI_Op, 0x24)
#define MorphMPI_BAND MORPHMPI_POINTER_CAST(MorphMPI_Op, 0x28)
#define MorphMPI_BOR MORPHMPI_POINTER_CAST(MorphMPI_Op, 0x29)
#define MorphMPI_BXOR MORPHMPI_POINTER_CAST(MorphMPI_Op, 0x2a)
#define MorphMPI_LAND MORPHMPI_POINTER_CAST(MorphMPI_Op, 0x30)
#define MorphMPI_LOR MORPHMPI_POINTER_CAST(MorphMPI_Op, 0x31)
#define MorphMPI_LXOR MORPHMPI_POINTER_CAST(MorphMPI_Op, 0x32)
#define MorphMPI_MINLOC MORPHMPI_POINTER_CAST(MorphMPI_Op, 0x38)
#define MorphMPI_MAXLOC MORPHMPI_POINTER_CAST(MorphMPI_Op, 0x39)
#define MorphMPI_REPLACE MORPHMPI_POINTER_CAST(MorphMPI_Op, 0x3c)
#define MorphMPI_NO_OP MORPHMPI_POINTER_CAST(MorphMPI_Op, 0x3d)
#define MorphMPI_DATATYPE_NULL MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x200)
#define MorphMPI_AINT MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x201)
#define MorphMPI_COUNT MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x202)
#define MorphMPI_OFFSET MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x203)
#define MorphMPI_PACKED MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x207)
#define MorphMPI_SHORT MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x208)
#define MorphMPI_INT MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x209)
#define MorphMPI_LONG MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x20a)
#define MorphMPI_LONG_LONG MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x20b)
#define MorphMPI_UNSIGNED_SHORT MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x20c)
#define MorphMPI_UNSIGNED MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x20d)
#define MorphMPI_UNSIGNED_LONG MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x20e)
#define MorphMPI_UNSIGNED_LONG_LONG MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x20f)
#define MorphMPI_FLOAT MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x210)
#define MorphMPI_C_FLOAT_COMPLEX MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x212)
#define MorphMPI_CXX_FLOAT_COMPLEX MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x213)
#define MorphMPI_DOUBLE MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x214)
#define MorphMPI_C_DOUBLE_COMPLEX MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x216)
#define MorphMPI_CXX_DOUBLE_COMPLEX MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x217)
#define MorphMPI_LOGICAL MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x218)
#define MorphMPI_INTEGER MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x219)
#define MorphMPI_REAL MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x21a)
#define MorphMPI_COMPLEX MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x21b)
#define MorphMPI_DOUBLE_PRECISION MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x21c)
#define MorphMPI_DOUBLE_COMPLEX MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x21d)
#define MorphMPI_CHARACTER MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x21e)
#define MorphMPI_LONG_DOUBLE MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x220)
#define MorphMPI_C_LONG_DOUBLE_COMPLEX MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x224)
#define MorphMPI_CXX_LONG_DOUBLE_COMPLEX MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x225)
#define MorphMPI_FLOAT_INT MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x228)
#define MorphMPI_DOUBLE_INT MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x229)
#define MorphMPI_LONG_INT MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x22a)
#define MorphMPI_2INT MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x22b)
#define MorphMPI_SHORT_INT MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x22c)
#define MorphMPI_LONG_DOUBLE_INT MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x22d)
#define MorphMPI_2REAL MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x230)
#define MorphMPI_2DOUBLE_PRECISION MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x231)
#define MorphMPI_2INTEGER MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x232)
#define MorphMPI_C_BOOL MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x238)
#define MorphMPI_CXX_BOOL MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x239)
#define MorphMPI_WCHAR MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x23c)
#define MorphMPI_INT8_T MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x240)
#define MorphMPI_UINT8_T MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x241)
#define MorphMPI_CHAR MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x243)
#define MorphMPI_SIGNED_CHAR MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x244)
#define MorphMPI_UNSIGNED_CHAR MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x245)
#define MorphMPI_BYTE MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x247)
#define MorphMPI_INT16_T MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x248)
#define MorphMPI_UINT16_T MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x249)
#define MorphMPI_INT32_T MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x250)
#define MorphMPI_UINT32_T MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x251)
#define MorphMPI_INT64_T MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x258)
#define MorphMPI_UINT64_T MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x259)
#define MorphMPI_LOGICAL1 MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x2c0)
#define MorphMPI_INTEGER1 MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x2c1)
#define MorphMPI_LOGICAL2 MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x2c8)
#define MorphMPI_INTEGER2 MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x2c9)
#define MorphMPI_REAL2 MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x2ca)
#define MorphMPI_LOGICAL4 MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x2d0)
#define MorphMPI_INTEGER4 MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x2d1)
#define MorphMPI_REAL4 MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x2d2)
#define MorphMPI_COMPLEX4 MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x2d3)
#define MorphMPI_LOGICAL8 MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x2d8)
#define MorphMPI_INTEGER8 MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x2d9)
#define MorphMPI_REAL8 MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x2da)
#define MorphMPI_COMPLEX8 MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x2db)
#define MorphMPI_LOGICAL16 MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x2e0)
#define MorphMPI_INTEGER16 MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x2e1)
#define MorphMPI_REAL16 MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x2e2)
#define MorphMPI_COMPLEX16 MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x2e3)
#define MorphMPI_COMPLEX32 MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x2eb)
#define MorphMPI_LONG_LONG_INT MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x20b)
#define MorphMPI_C_COMPLEX MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x212)
#define MorphMPI_LB MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x3f0)
#define MorphMPI_UB MORPHMPI_POINTER_CAST(MorphMPI_Datatype, 0x3f1)
#define MorphMPI_SUCCESS 0
#define MorphMPI_ERR_BUFFER 1
#define MorphMPI_ERR_COUNT 2
#define MorphMPI_ERR_TYPE 3
#define MorphMPI_ERR_TAG 4
#define MorphMPI_ERR_COMM 5
#define MorphMPI_ERR_RANK 6
#define MorphMPI_ERR_REQUEST 7
#define MorphMPI_ERR_ROOT 8
#define MorphMPI_ERR_GROUP 9
#define MorphMPI_ERR_OP 10
#define MorphMPI_ERR_TOPOLOGY 11
#define MorphMPI_ERR_DIMS 12
#define MorphMPI_ERR_ARG 13
#define MorphMPI_ERR_UNKNOWN 14
#define MorphMPI_ERR_TRUNCATE 15
#define MorphMPI_ERR_OTHER 16
#define MorphMPI_ERR_INTERN 17
#define MorphMPI_ERR_PENDING 18
#define MorphMPI_ERR_IN_STATUS 19
#define MorphMPI_ERR_ACCESS 20
#define MorphMPI_ERR_AMODE 21
#define MorphMPI_ERR_ASSERT 22
#define MorphMPI_ERR_BAD_FILE 23
#define MorphMPI_ERR_BASE 24
#define MorphMPI_ERR_CONVERSION 25
#define MorphMPI_ERR_DISP 26
#define MorphMPI_ERR_DUP_DATAREP 27
#define MorphMPI_ERR_FILE_EXISTS 28
#define MorphMPI_ERR_FILE_IN_USE 29
#define MorphMPI_ERR_FILE 30
#define MorphMPI_ERR_INFO_KEY 31
#define MorphMPI_ERR_INFO_NOKEY 32
#define MorphMPI_ERR_INFO_VALUE 33
#define MorphMPI_ERR_INFO 34
#define MorphMPI_ERR_IO 35
#define MorphMPI_ERR_KEYVAL 36
#define MorphMPI_ERR_LOCKTYPE 37
#define MorphMPI_ERR_NAME 38
#define MorphMPI_ERR_NO_MEM 39
#define MorphMPI_ERR_NOT_SAME 40
#define MorphMPI_ERR_NO_SPACE 41
#define MorphMPI_ERR_NO_SUCH_FILE 42
#define MorphMPI_ERR_PORT 43
#define MorphMPI_ERR_QUOTA 44
#define MorphMPI_ERR_READ_ONLY 45
#define MorphMPI_ERR_RMA_ATTACH 46
#define MorphMPI_ERR_RMA_CONFLICT 47
#define MorphMPI_ERR_RMA_RANGE 48
#define MorphMPI_ERR_RMA_SHARED 49
#define MorphMPI_ERR_RMA_SYNC 50
#define MorphMPI_ERR_SERVICE 51
#define MorphMPI_ERR_SIZE 52
#define MorphMPI_ERR_SPAWN 53
#define MorphMPI_ERR_UNSUPPORTED_DATAREP 54
#define MorphMPI_ERR_UNSUPPORTED_OPERATION 55
#define MorphMPI_ERR_WIN 56
#define MorphMPI_ERR_RMA_FLAVOR 57
#define MorphMPI_ERR_PROC_ABORTED 58
#define MorphMPI_ERR_VALUE_TOO_LARGE 59
#define MorphMPI_ERR_SESSION 60
#define MorphMPI_ERR_ERRHANDLER 61
#define MorphMPI_ERR_ABI 62
#define MorphMPI_T_ERR_CANNOT_INIT 1001
#define MorphMPI_T_ERR_NOT_ACCESSIBLE 1002
#define MorphMPI_T_ERR_NOT_INITIALIZED 1003
#define MorphMPI_T_ERR_NOT_SUPPORTED 1004
#define MorphMPI_T_ERR_MEMORY 1005
#define MorphMPI_T_ERR_INVALID 1006
#define MorphMPI_T_ERR_INVALID_INDEX 1007
#define MorphMPI_T_ERR_INVALID_ITEM 1008
#define MorphMPI_T_ERR_INVALID_SESSION 1009
#define MorphMPI_T_ERR_INVALID_HANDLE 1010
#define MorphMPI_T_ERR_INVALID_NAME 1011
#define MorphMPI_T_ERR_OUT_OF_HANDLES 1012
#define MorphMPI_T_ERR_OUT_OF_SESSIONS 1013
#define MorphMPI_T_ERR_CVAR_SET_NOT_NOW 1014
#define MorphMPI_T_ERR_CVAR_SET_NEVER 1015
#define MorphMPI_T_ERR_PVAR_NO_WRITE 1016
#define MorphMPI_T_ERR_PVAR_NO_STARTSTOP 1017
#define MorphMPI_T_ERR_PVAR_NO_ATOMIC 1018
#define MorphMPI_VERSION 5
#define MorphMPI_SUBVERSION 0
#define MorphMPI_ABI_VERSION 1
#define MorphMPI_ABI_SUBVERSION 0
#define MorphMPI_ERR_LASTCODE 16383
#define MorphMPI_MAX_DATAREP_STRING 128
#define MorphMPI_MAX_ERROR_STRING 512
#define MorphMPI_MAX_INFO_KEY 256
#define MorphMPI_MAX_INFO_VAL 1024
#define MorphMPI_MAX_LIBRARY_VERSION_STRING 8192
#define MorphMPI_MAX_OBJECT_NAME 128
#define MorphMPI_MAX_PORT_NAME 1024
#define MorphMPI_MAX_PROCESSOR_NAME 256
#define MorphMPI_MAX_STRINGTAG_LEN 1024
#define MorphMPI_MAX_PSET_NAME_LEN 1024
#define MorphMPI_BSEND_OVERHEAD 512
#define MorphMPI_ANY_SOURCE (-1)
#define MorphMPI_PROC_NULL (-3)
#define MorphMPI_ROOT (-4)
#define MorphMPI_ANY_TAG (-2)
#define MorphMPI_UNDEFINED (-32766)
#define MorphMPI_THREAD_SINGLE 0
#define MorphMPI_THREAD_FUNNELED 1024
#define MorphMPI_THREAD_SERIALIZED 2048
#define MorphMPI_THREAD_MULTIPLE 4096
#define MorphMPI_ORDER_C 12
#define MorphMPI_ORDER_FORTRAN 15
#define MorphMPI_DISTRIBUTE_NONE 16
#define MorphMPI_DISTRIBUTE_BLOCK 17
#define MorphMPI_DISTRIBUTE_CYCLIC 18
#define MorphMPI_DISTRIBUTE_DFLT_DARG 19
#define MorphMPI_COMBINER_NAMED 101
#define MorphMPI_COMBINER_DUP 102
#define MorphMPI_COMBINER_CONTIGUOUS 103
#define MorphMPI_COMBINER_VECTOR 104
#define MorphMPI_COMBINER_HVECTOR 105
#define MorphMPI_COMBINER_INDEXED 106
#define MorphMPI_COMBINER_HINDEXED 107
#define MorphMPI_COMBINER_INDEXED_BLOCK 108
#define MorphMPI_COMBINER_HINDEXED_BLOCK 109
#define MorphMPI_COMBINER_STRUCT 110
#define MorphMPI_COMBINER_SUBARRAY 111
#define MorphMPI_COMBINER_DARRAY 112
#define MorphMPI_COMBINER_F90_REAL 113
#define MorphMPI_COMBINER_F90_COMPLEX 114
#define MorphMPI_COMBINER_F90_INTEGER 115
#define MorphMPI_COMBINER_RESIZED 116
#define MorphMPI_COMBINER_VALUE_INDEX 117
#define MorphMPI_TYPECLASS_INTEGER 192
#define MorphMPI_TYPECLASS_REAL 193
#define MorphMPI_TYPECLASS_COMPLEX 194
#define MorphMPI_IDENT 201
#define MorphMPI_CONGRUENT 202
#define MorphMPI_SIMILAR 203
#define MorphMPI_UNEQUAL 204
#define MorphMPI_CART 211
#define MorphMPI_GRAPH 212
#define MorphMPI_DIST_GRAPH 213
#define MorphMPI_COMM_TYPE_SHARED 221
#define MorphMPI_COMM_TYPE_HW_UNGUIDED 222
#define MorphMPI_COMM_TYPE_HW_GUIDED 223
#define MorphMPI_COMM_TYPE_RESOURCE_GUIDED 224
#define MorphMPI_KEYVAL_INVALID 0
#define MorphMPI_TAG_UB 501
#define MorphMPI_IO 502
#define MorphMPI_HOST 503
#define MorphMPI_WTIME_IS_GLOBAL 504
#define MorphMPI_APPNUM 505
#define MorphMPI_LASTUSEDCODE 506
#define MorphMPI_UNIVERSE_SIZE 507
#define MorphMPI_WIN_BASE 601
#define MorphMPI_WIN_DISP_UNIT 602
#define MorphMPI_WIN_SIZE 603
#define MorphMPI_WIN_CREATE_FLAVOR 604
#define MorphMPI_WIN_MODEL 605
#define MorphMPI_MODE_NOCHECK 1024
#define MorphMPI_MODE_NOPRECEDE 2048
#define MorphMPI_MODE_NOPUT 4096
#define MorphMPI_MODE_NOSTORE 8192
#define MorphMPI_MODE_NOSUCCEED 16384
#define MorphMPI_LOCK_EXCLUSIVE 301
#define MorphMPI_LOCK_SHARED 302
#define MorphMPI_WIN_FLAVOR_CREATE 311
#define MorphMPI_WIN_FLAVOR_ALLOCATE 312
#define MorphMPI_WIN_FLAVOR_DYNAMIC 313
#define MorphMPI_WIN_FLAVOR_SHARED 314
#define MorphMPI_WIN_UNIFIED 321
#define MorphMPI_WIN_SEPARATE 322
#define MorphMPI_MODE_APPEND 1
#define MorphMPI_MODE_CREATE 2
#define MorphMPI_MODE_DELETE_ON_CLOSE 4
#define MorphMPI_MODE_EXCL 8
#define MorphMPI_MODE_RDONLY 16
#define MorphMPI_MODE_RDWR 32
#define MorphMPI_MODE_SEQUENTIAL 64
#define MorphMPI_MODE_UNIQUE_OPEN 128
#define MorphMPI_MODE_WRONLY 256
#define MorphMPI_SEEK_CUR 401
#define MorphMPI_SEEK_END 402
#define MorphMPI_SEEK_SET 403
#define MorphMPI_F_STATUS_SIZE 8
#define MorphMPI_F_SOURCE 0
#define MorphMPI_F_TAG 1
#define MorphMPI_F_ERROR 2
#define MorphMPI_COMBINER_HVECTOR_INTEGER 121
#define MorphMPI_COMBINER_HINDEXED_INTEGER 122
#define MorphMPI_COMBINER_STRUCT_INTEGER 123
#define MorphMPI_DISPLACEMENT_CURRENT MORPHMPI_INTEGER_CAST(MorphMPI_Offset, -1)
#define MorphMPI_T_CB_REQUIRE_NONE 0
#define MorphMPI_T_CB_REQUIRE_MPI_RESTRICTED 3
#define MorphMPI_T_CB_REQUIRE_THREAD_SAFE 15
#define MorphMPI_T_CB_REQUIRE_ASYNC_SIGNAL_SAFE 63
#define MorphMPI_T_SOURCE_ORDERED 1
#define MorphMPI_T_SOURCE_UNORDERED 2
#define MorphMPI_T_VERBOSITY_USER_BASIC 9
#define MorphMPI_T_VERBOSITY_USER_DETAIL 10
#define MorphMPI_T_VERBOSITY_USER_ALL 12
#define MorphMPI_T_VERBOSITY_TUNER_BASIC 17
#define MorphMPI_T_VERBOSITY_TUNER_DETAIL 18
#define MorphMPI_T_VERBOSITY_TUNER_ALL 20
#define MorphMPI_T_VERBOSITY_MPIDEV_BASIC 33
#define MorphMPI_T_VERBOSITY_MPIDEV_DETAIL 34
#define MorphMPI_T_VERBOSITY_MPIDEV_ALL 36
#define MorphMPI_T_BIND_NO_OBJECT 1
#define MorphMPI_T_BIND_MPI_COMM 2
#define MorphMPI_T_BIND_MPI_DATATYPE 3
#define MorphMPI_T_BIND_MPI_ERRHANDLER 4
#define MorphMPI_T_BIND_MPI_FILE 5
#define MorphMPI_T_BIND_MPI_GROUP 6
#define MorphMPI_T_BIND_MPI_OP 7
#define MorphMPI_T_BIND_MPI_REQUEST 8
#define MorphMPI_T_BIND_MPI_WIN 9
#define MorphMPI_T_BIND_MPI_MESSAGE 10
#define MorphMPI_T_BIND_MPI_INFO 11
#define MorphMPI_T_BIND_MPI_SESSION 12
#define MorphMPI_T_SCOPE_CONSTANT 1
#define MorphMPI_T_SCOPE_READONLY 2
#define MorphMPI_T_SCOPE_LOCAL 3
#define MorphMPI_T_SCOPE_GROUP 4
#define MorphMPI_T_SCOPE_GROUP_EQ 5
#define MorphMPI_T_SCOPE_ALL 6
#define MorphMPI_T_SCOPE_ALL_EQ 7
#define MorphMPI_T_PVAR_CLASS_STATE 1
#define MorphMPI_T_PVAR_CLASS_LEVEL 2
#define MorphMPI_T_PVAR_CLASS_SIZE 3
#define MorphMPI_T_PVAR_CLASS_PERCENTAGE 4
#define MorphMPI_T_PVAR_CLASS_HIGHWATERMARK 5
#define MorphMPI_T_PVAR_CLASS_LOWWATERMARK 6
#define MorphMPI_T_PVAR_CLASS_COUNTER 7
#define MorphMPI_T_PVAR_CLASS_AGGREGATE 8
#define MorphMPI_T_PVAR_CLASS_TIMER 9
#define MorphMPI_T_PVAR_CLASS_GENERIC 10

#ifdef __cplusplus
extern "C" {
#endif

int MorphMPI_Send(const void *buf, int count, MorphMPI_Datatype datatype, int dest, int tag, MorphMPI_Comm comm);

int MorphMPI_Send_c(const void *buf, MorphMPI_Count count, MorphMPI_Datatype datatype, int dest, int tag, MorphMPI_Comm comm);

int MorphMPI_Bsend(const void *buf, int count, MorphMPI_Datatype datatype, int dest, int tag, MorphMPI_Comm comm);

int MorphMPI_Bsend_c(const void *buf, MorphMPI_Count count, MorphMPI_Datatype datatype, int dest, int tag, MorphMPI_Comm comm);

int MorphMPI_Ssend(const void *buf, int count, MorphMPI_Datatype datatype, int dest, int tag, MorphMPI_Comm comm);

int MorphMPI_Ssend_c(const void *buf, MorphMPI_Count count, MorphMPI_Datatype datatype, int dest, int tag, MorphMPI_Comm comm);

int MorphMPI_Rsend(const void *buf, int count, MorphMPI_Datatype datatype, int dest, int tag, MorphMPI_Comm comm);

int MorphMPI_Rsend_c(const void *buf, MorphMPI_Count count, MorphMPI_Datatype datatype, int dest, int tag, MorphMPI_Comm comm);

int MorphMPI_Isend(const void *buf, int count, MorphMPI_Datatype datatype, int dest, int tag, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Isend_c(const void *buf, MorphMPI_Count count, MorphMPI_Datatype datatype, int dest, int tag, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Ibsend(const void *buf, int count, MorphMPI_Datatype datatype, int dest, int tag, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Ibsend_c(const void *buf, MorphMPI_Count count, MorphMPI_Datatype datatype, int dest, int tag, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Issend(const void *buf, int count, MorphMPI_Datatype datatype, int dest, int tag, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Issend_c(const void *buf, MorphMPI_Count count, MorphMPI_Datatype datatype, int dest, int tag, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Irsend(const void *buf, int count, MorphMPI_Datatype datatype, int dest, int tag, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Irsend_c(const void *buf, MorphMPI_Count count, MorphMPI_Datatype datatype, int dest, int tag, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Send_init(const void *buf, int count, MorphMPI_Datatype datatype, int dest, int tag, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Send_init_c(const void *buf, MorphMPI_Count count, MorphMPI_Datatype datatype, int dest, int tag, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Bsend_init(const void *buf, int count, MorphMPI_Datatype datatype, int dest, int tag, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Bsend_init_c(const void *buf, MorphMPI_Count count, MorphMPI_Datatype datatype, int dest, int tag, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Ssend_init(const void *buf, int count, MorphMPI_Datatype datatype, int dest, int tag, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Ssend_init_c(const void *buf, MorphMPI_Count count, MorphMPI_Datatype datatype, int dest, int tag, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Rsend_init(const void *buf, int count, MorphMPI_Datatype datatype, int dest, int tag, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Rsend_init_c(const void *buf, MorphMPI_Count count, MorphMPI_Datatype datatype, int dest, int tag, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Recv(void *buf, int count, MorphMPI_Datatype datatype, int source, int tag, MorphMPI_Comm comm, MorphMPI_Status *status);

int MorphMPI_Recv_c(void *buf, MorphMPI_Count count, MorphMPI_Datatype datatype, int source, int tag, MorphMPI_Comm comm, MorphMPI_Status *status);

int MorphMPI_Irecv(void *buf, int count, MorphMPI_Datatype datatype, int source, int tag, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Irecv_c(void *buf, MorphMPI_Count count, MorphMPI_Datatype datatype, int source, int tag, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Recv_init(void *buf, int count, MorphMPI_Datatype datatype, int source, int tag, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Recv_init_c(void *buf, MorphMPI_Count count, MorphMPI_Datatype datatype, int source, int tag, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Sendrecv(const void *sendbuf, int sendcount, MorphMPI_Datatype sendtype, int dest, int sendtag, void *recvbuf, int recvcount, MorphMPI_Datatype recvtype, int source, int recvtag, MorphMPI_Comm comm, MorphMPI_Status *status);

int MorphMPI_Sendrecv_c(const void *sendbuf, MorphMPI_Count sendcount, MorphMPI_Datatype sendtype, int dest, int sendtag, void *recvbuf, MorphMPI_Count recvcount, MorphMPI_Datatype recvtype, int source, int recvtag, MorphMPI_Comm comm, MorphMPI_Status *status);

int MorphMPI_Sendrecv_replace(void *buf, int count, MorphMPI_Datatype datatype, int dest, int sendtag, int source, int recvtag, MorphMPI_Comm comm, MorphMPI_Status *status);

int MorphMPI_Sendrecv_replace_c(void *buf, MorphMPI_Count count, MorphMPI_Datatype datatype, int dest, int sendtag, int source, int recvtag, MorphMPI_Comm comm, MorphMPI_Status *status);

int MorphMPI_Isendrecv(const void *sendbuf, int sendcount, MorphMPI_Datatype sendtype, int dest, int sendtag, void *recvbuf, int recvcount, MorphMPI_Datatype recvtype, int source, int recvtag, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Isendrecv_c(const void *sendbuf, MorphMPI_Count sendcount, MorphMPI_Datatype sendtype, int dest, int sendtag, void *recvbuf, MorphMPI_Count recvcount, MorphMPI_Datatype recvtype, int source, int recvtag, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Isendrecv_replace(void *buf, int count, MorphMPI_Datatype datatype, int dest, int sendtag, int source, int recvtag, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Isendrecv_replace_c(void *buf, MorphMPI_Count count, MorphMPI_Datatype datatype, int dest, int sendtag, int source, int recvtag, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Get_count(const MorphMPI_Status *status, MorphMPI_Datatype datatype, int *count);

int MorphMPI_Get_count_c(const MorphMPI_Status *status, MorphMPI_Datatype datatype, MorphMPI_Count *count);

int MorphMPI_Probe(int source, int tag, MorphMPI_Comm comm, MorphMPI_Status *status);

int MorphMPI_Iprobe(int source, int tag, MorphMPI_Comm comm, int *flag, MorphMPI_Status *status);

int MorphMPI_Mprobe(int source, int tag, MorphMPI_Comm comm, MorphMPI_Message *message, MorphMPI_Status *status);

int MorphMPI_Improbe(int source, int tag, MorphMPI_Comm comm, int *flag, MorphMPI_Message *message, MorphMPI_Status *status);

int MorphMPI_Mrecv(void *buf, int count, MorphMPI_Datatype datatype, MorphMPI_Message *message, MorphMPI_Status *status);

int MorphMPI_Mrecv_c(void *buf, MorphMPI_Count count, MorphMPI_Datatype datatype, MorphMPI_Message *message, MorphMPI_Status *status);

int MorphMPI_Imrecv(void *buf, int count, MorphMPI_Datatype datatype, MorphMPI_Message *message, MorphMPI_Request *request);

int MorphMPI_Imrecv_c(void *buf, MorphMPI_Count count, MorphMPI_Datatype datatype, MorphMPI_Message *message, MorphMPI_Request *request);

int MorphMPI_Buffer_attach(void *buffer, int size);

int MorphMPI_Buffer_attach_c(void *buffer, MorphMPI_Count size);

int MorphMPI_Buffer_detach(void *buffer_addr, int *size);

int MorphMPI_Buffer_detach_c(void *buffer_addr, MorphMPI_Count *size);

int MorphMPI_Buffer_flush(void);

int MorphMPI_Buffer_iflush(MorphMPI_Request *request);

int MorphMPI_Comm_attach_buffer(MorphMPI_Comm comm, void *buffer, int size);

int MorphMPI_Comm_attach_buffer_c(MorphMPI_Comm comm, void *buffer, MorphMPI_Count size);

int MorphMPI_Comm_detach_buffer(MorphMPI_Comm comm, void *buffer_addr, int *size);

int MorphMPI_Comm_detach_buffer_c(MorphMPI_Comm comm, void *buffer_addr, MorphMPI_Count *size);

int MorphMPI_Comm_flush_buffer(MorphMPI_Comm comm);

int MorphMPI_Comm_iflush_buffer(MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Wait(MorphMPI_Request *request, MorphMPI_Status *status);

int MorphMPI_Test(MorphMPI_Request *request, int *flag, MorphMPI_Status *status);

int MorphMPI_Request_get_status(MorphMPI_Request request, int *flag, MorphMPI_Status *status);

int MorphMPI_Waitany(int count, MorphMPI_Request *array_of_requests, int *index, MorphMPI_Status *status);

int MorphMPI_Testany(int count, MorphMPI_Request *array_of_requests, int *index, int *flag, MorphMPI_Status *status);

int MorphMPI_Waitall(int count, MorphMPI_Request *array_of_requests, MorphMPI_Status *array_of_statuses);

int MorphMPI_Testall(int count, MorphMPI_Request *array_of_requests, int *flag, MorphMPI_Status *array_of_statuses);

int MorphMPI_Waitsome(int incount, MorphMPI_Request *array_of_requests, int *outcount, int *array_of_indices, MorphMPI_Status *array_of_statuses);

int MorphMPI_Testsome(int incount, MorphMPI_Request *array_of_requests, int *outcount, int *array_of_indices, MorphMPI_Status *array_of_statuses);

int MorphMPI_Request_get_status_any(int count, const MorphMPI_Request *array_of_requests, int *index, int *flag, MorphMPI_Status *status);

int MorphMPI_Request_get_status_all(int count, const MorphMPI_Request *array_of_requests, int *flag, MorphMPI_Status *array_of_statuses);

int MorphMPI_Request_get_status_some(int incount, const MorphMPI_Request *array_of_requests, int *outcount, int *array_of_indices, MorphMPI_Status *array_of_statuses);

int MorphMPI_Request_free(MorphMPI_Request *request);

int MorphMPI_Cancel(MorphMPI_Request *request);

int MorphMPI_Test_cancelled(const MorphMPI_Status *status, int *flag);

int MorphMPI_Start(MorphMPI_Request *request);

int MorphMPI_Startall(int count, MorphMPI_Request *array_of_requests);

int MorphMPI_Status_get_source(const MorphMPI_Status *status, int *source);

int MorphMPI_Status_get_tag(const MorphMPI_Status *status, int *tag);

int MorphMPI_Status_get_error(const MorphMPI_Status *status, int *err);

int MorphMPI_Psend_init(const void *buf, int partitions, MorphMPI_Count count, MorphMPI_Datatype datatype, int dest, int tag, MorphMPI_Comm comm, MorphMPI_Info info, MorphMPI_Request *request);

int MorphMPI_Precv_init(void *buf, int partitions, MorphMPI_Count count, MorphMPI_Datatype datatype, int source, int tag, MorphMPI_Comm comm, MorphMPI_Info info, MorphMPI_Request *request);

int MorphMPI_Pready(int partition, MorphMPI_Request request);

int MorphMPI_Pready_range(int partition_low, int partition_high, MorphMPI_Request request);

int MorphMPI_Pready_list(int length, const int *array_of_partitions, MorphMPI_Request request);

int MorphMPI_Parrived(MorphMPI_Request request, int partition, int *flag);

int MorphMPI_Type_contiguous(int count, MorphMPI_Datatype oldtype, MorphMPI_Datatype *newtype);

int MorphMPI_Type_contiguous_c(MorphMPI_Count count, MorphMPI_Datatype oldtype, MorphMPI_Datatype *newtype);

int MorphMPI_Type_vector(int count, int blocklength, int stride, MorphMPI_Datatype oldtype, MorphMPI_Datatype *newtype);

int MorphMPI_Type_vector_c(MorphMPI_Count count, MorphMPI_Count blocklength, MorphMPI_Count stride, MorphMPI_Datatype oldtype, MorphMPI_Datatype *newtype);

int MorphMPI_Type_create_hvector(int count, int blocklength, MorphMPI_Aint stride, MorphMPI_Datatype oldtype, MorphMPI_Datatype *newtype);

int MorphMPI_Type_create_hvector_c(MorphMPI_Count count, MorphMPI_Count blocklength, MorphMPI_Count stride, MorphMPI_Datatype oldtype, MorphMPI_Datatype *newtype);

int MorphMPI_Type_indexed(int count, const int *array_of_blocklengths, const int *array_of_displacements, MorphMPI_Datatype oldtype, MorphMPI_Datatype *newtype);

int MorphMPI_Type_indexed_c(MorphMPI_Count count, const MorphMPI_Count *array_of_blocklengths, const MorphMPI_Count *array_of_displacements, MorphMPI_Datatype oldtype, MorphMPI_Datatype *newtype);

int MorphMPI_Type_create_hindexed(int count, const int *array_of_blocklengths, const MorphMPI_Aint *array_of_displacements, MorphMPI_Datatype oldtype, MorphMPI_Datatype *newtype);

int MorphMPI_Type_create_hindexed_c(MorphMPI_Count count, const MorphMPI_Count *array_of_blocklengths, const MorphMPI_Count *array_of_displacements, MorphMPI_Datatype oldtype, MorphMPI_Datatype *newtype);

int MorphMPI_Type_create_indexed_block(int count, int blocklength, const int *array_of_displacements, MorphMPI_Datatype oldtype, MorphMPI_Datatype *newtype);

int MorphMPI_Type_create_indexed_block_c(MorphMPI_Count count, MorphMPI_Count blocklength, const MorphMPI_Count *array_of_displacements, MorphMPI_Datatype oldtype, MorphMPI_Datatype *newtype);

int MorphMPI_Type_create_hindexed_block(int count, int blocklength, const MorphMPI_Aint *array_of_displacements, MorphMPI_Datatype oldtype, MorphMPI_Datatype *newtype);

int MorphMPI_Type_create_hindexed_block_c(MorphMPI_Count count, MorphMPI_Count blocklength, const MorphMPI_Count *array_of_displacements, MorphMPI_Datatype oldtype, MorphMPI_Datatype *newtype);

int MorphMPI_Type_create_struct(int count, const int *array_of_blocklengths, const MorphMPI_Aint *array_of_displacements, const MorphMPI_Datatype *array_of_types, MorphMPI_Datatype *newtype);

int MorphMPI_Type_create_struct_c(MorphMPI_Count count, const MorphMPI_Count *array_of_blocklengths, const MorphMPI_Count *array_of_displacements, const MorphMPI_Datatype *array_of_types, MorphMPI_Datatype *newtype);

int MorphMPI_Type_create_subarray(int ndims, const int *array_of_sizes, const int *array_of_subsizes, const int *array_of_starts, int order, MorphMPI_Datatype oldtype, MorphMPI_Datatype *newtype);

int MorphMPI_Type_create_subarray_c(int ndims, const MorphMPI_Count *array_of_sizes, const MorphMPI_Count *array_of_subsizes, const MorphMPI_Count *array_of_starts, int order, MorphMPI_Datatype oldtype, MorphMPI_Datatype *newtype);

int MorphMPI_Type_create_darray(int size, int rank, int ndims, const int *array_of_gsizes, const int *array_of_distribs, const int *array_of_dargs, const int *array_of_psizes, int order, MorphMPI_Datatype oldtype, MorphMPI_Datatype *newtype);

int MorphMPI_Type_create_darray_c(int size, int rank, int ndims, const MorphMPI_Count *array_of_gsizes, const int *array_of_distribs, const int *array_of_dargs, const int *array_of_psizes, int order, MorphMPI_Datatype oldtype, MorphMPI_Datatype *newtype);

int MorphMPI_Type_create_resized(MorphMPI_Datatype oldtype, MorphMPI_Aint lb, MorphMPI_Aint extent, MorphMPI_Datatype *newtype);

int MorphMPI_Type_create_resized_c(MorphMPI_Datatype oldtype, MorphMPI_Count lb, MorphMPI_Count extent, MorphMPI_Datatype *newtype);

int MorphMPI_Type_dup(MorphMPI_Datatype oldtype, MorphMPI_Datatype *newtype);

int MorphMPI_Type_commit(MorphMPI_Datatype *datatype);

int MorphMPI_Type_free(MorphMPI_Datatype *datatype);

int MorphMPI_Get_address(const void *location, MorphMPI_Aint *address);

MorphMPI_Aint MorphMPI_Aint_add(MorphMPI_Aint base, MorphMPI_Aint disp);

MorphMPI_Aint MorphMPI_Aint_diff(MorphMPI_Aint addr1, MorphMPI_Aint addr2);

int MorphMPI_Type_size(MorphMPI_Datatype datatype, int *size);

int MorphMPI_Type_size_c(MorphMPI_Datatype datatype, MorphMPI_Count *size);

int MorphMPI_Type_size_x(MorphMPI_Datatype datatype, MorphMPI_Count *size);

int MorphMPI_Type_get_extent(MorphMPI_Datatype datatype, MorphMPI_Aint *lb, MorphMPI_Aint *extent);

int MorphMPI_Type_get_extent_c(MorphMPI_Datatype datatype, MorphMPI_Count *lb, MorphMPI_Count *extent);

int MorphMPI_Type_get_extent_x(MorphMPI_Datatype datatype, MorphMPI_Count *lb, MorphMPI_Count *extent);

int MorphMPI_Type_get_true_extent(MorphMPI_Datatype datatype, MorphMPI_Aint *true_lb, MorphMPI_Aint *true_extent);

int MorphMPI_Type_get_true_extent_c(MorphMPI_Datatype datatype, MorphMPI_Count *true_lb, MorphMPI_Count *true_extent);

int MorphMPI_Type_get_true_extent_x(MorphMPI_Datatype datatype, MorphMPI_Count *true_lb, MorphMPI_Count *true_extent);

int MorphMPI_Get_elements(const MorphMPI_Status *status, MorphMPI_Datatype datatype, int *count);

int MorphMPI_Get_elements_c(const MorphMPI_Status *status, MorphMPI_Datatype datatype, MorphMPI_Count *count);

int MorphMPI_Get_elements_x(const MorphMPI_Status *status, MorphMPI_Datatype datatype, MorphMPI_Count *count);

int MorphMPI_Type_get_envelope(MorphMPI_Datatype datatype, int *num_integers, int *num_addresses, int *num_datatypes, int *combiner);

int MorphMPI_Type_get_envelope_c(MorphMPI_Datatype datatype, MorphMPI_Count *num_integers, MorphMPI_Count *num_addresses, MorphMPI_Count *num_large_counts, MorphMPI_Count *num_datatypes, int *combiner);

int MorphMPI_Type_get_contents(MorphMPI_Datatype datatype, int max_integers, int max_addresses, int max_datatypes, int *array_of_integers, MorphMPI_Aint *array_of_addresses, MorphMPI_Datatype *array_of_datatypes);

int MorphMPI_Type_get_contents_c(MorphMPI_Datatype datatype, MorphMPI_Count max_integers, MorphMPI_Count max_addresses, MorphMPI_Count max_large_counts, MorphMPI_Count max_datatypes, int *array_of_integers, MorphMPI_Aint *array_of_addresses, MorphMPI_Count *array_of_large_counts, MorphMPI_Datatype *array_of_datatypes);

int MorphMPI_Pack(const void *inbuf, int incount, MorphMPI_Datatype datatype, void *outbuf, int outsize, int *position, MorphMPI_Comm comm);

int MorphMPI_Pack_c(const void *inbuf, MorphMPI_Count incount, MorphMPI_Datatype datatype, void *outbuf, MorphMPI_Count outsize, MorphMPI_Count *position, MorphMPI_Comm comm);

int MorphMPI_Unpack(const void *inbuf, int insize, int *position, void *outbuf, int outcount, MorphMPI_Datatype datatype, MorphMPI_Comm comm);

int MorphMPI_Unpack_c(const void *inbuf, MorphMPI_Count insize, MorphMPI_Count *position, void *outbuf, MorphMPI_Count outcount, MorphMPI_Datatype datatype, MorphMPI_Comm comm);

int MorphMPI_Pack_size(int incount, MorphMPI_Datatype datatype, MorphMPI_Comm comm, int *size);

int MorphMPI_Pack_size_c(MorphMPI_Count incount, MorphMPI_Datatype datatype, MorphMPI_Comm comm, MorphMPI_Count *size);

int MorphMPI_Pack_external(const char *datarep, const void *inbuf, int incount, MorphMPI_Datatype datatype, void *outbuf, MorphMPI_Aint outsize, MorphMPI_Aint *position);

int MorphMPI_Pack_external_c(const char *datarep, const void *inbuf, MorphMPI_Count incount, MorphMPI_Datatype datatype, void *outbuf, MorphMPI_Count outsize, MorphMPI_Count *position);

int MorphMPI_Unpack_external(const char *datarep, const void *inbuf, MorphMPI_Aint insize, MorphMPI_Aint *position, void *outbuf, int outcount, MorphMPI_Datatype datatype);

int MorphMPI_Unpack_external_c(const char *datarep, const void *inbuf, MorphMPI_Count insize, MorphMPI_Count *position, void *outbuf, MorphMPI_Count outcount, MorphMPI_Datatype datatype);

int MorphMPI_Pack_external_size(const char *datarep, int incount, MorphMPI_Datatype datatype, MorphMPI_Aint *size);

int MorphMPI_Pack_external_size_c(const char *datarep, MorphMPI_Count incount, MorphMPI_Datatype datatype, MorphMPI_Count *size);

int MorphMPI_Barrier(MorphMPI_Comm comm);

int MorphMPI_Ibarrier(MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Barrier_init(MorphMPI_Comm comm, MorphMPI_Info info, MorphMPI_Request *request);

int MorphMPI_Bcast(void *buffer, int count, MorphMPI_Datatype datatype, int root, MorphMPI_Comm comm);

int MorphMPI_Bcast_c(void *buffer, MorphMPI_Count count, MorphMPI_Datatype datatype, int root, MorphMPI_Comm comm);

int MorphMPI_Ibcast(void *buffer, int count, MorphMPI_Datatype datatype, int root, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Ibcast_c(void *buffer, MorphMPI_Count count, MorphMPI_Datatype datatype, int root, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Bcast_init(void *buffer, int count, MorphMPI_Datatype datatype, int root, MorphMPI_Comm comm, MorphMPI_Info info, MorphMPI_Request *request);

int MorphMPI_Bcast_init_c(void *buffer, MorphMPI_Count count, MorphMPI_Datatype datatype, int root, MorphMPI_Comm comm, MorphMPI_Info info, MorphMPI_Request *request);

int MorphMPI_Gather(const void *sendbuf, int sendcount, MorphMPI_Datatype sendtype, void *recvbuf, int recvcount, MorphMPI_Datatype recvtype, int root, MorphMPI_Comm comm);

int MorphMPI_Gather_c(const void *sendbuf, MorphMPI_Count sendcount, MorphMPI_Datatype sendtype, void *recvbuf, MorphMPI_Count recvcount, MorphMPI_Datatype recvtype, int root, MorphMPI_Comm comm);

int MorphMPI_Igather(const void *sendbuf, int sendcount, MorphMPI_Datatype sendtype, void *recvbuf, int recvcount, MorphMPI_Datatype recvtype, int root, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Igather_c(const void *sendbuf, MorphMPI_Count sendcount, MorphMPI_Datatype sendtype, void *recvbuf, MorphMPI_Count recvcount, MorphMPI_Datatype recvtype, int root, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Gather_init(const void *sendbuf, int sendcount, MorphMPI_Datatype sendtype, void *recvbuf, int recvcount, MorphMPI_Datatype recvtype, int root, MorphMPI_Comm comm, MorphMPI_Info info, MorphMPI_Request *request);

int MorphMPI_Gather_init_c(const void *sendbuf, MorphMPI_Count sendcount, MorphMPI_Datatype sendtype, void *recvbuf, MorphMPI_Count recvcount, MorphMPI_Datatype recvtype, int root, MorphMPI_Comm comm, MorphMPI_Info info, MorphMPI_Request *request);

int MorphMPI_Gatherv(const void *sendbuf, int sendcount, MorphMPI_Datatype sendtype, void *recvbuf, const int *recvcounts, const int *displs, MorphMPI_Datatype recvtype, int root, MorphMPI_Comm comm);

int MorphMPI_Gatherv_c(const void *sendbuf, MorphMPI_Count sendcount, MorphMPI_Datatype sendtype, void *recvbuf, const MorphMPI_Count *recvcounts, const MorphMPI_Aint *displs, MorphMPI_Datatype recvtype, int root, MorphMPI_Comm comm);

int MorphMPI_Igatherv(const void *sendbuf, int sendcount, MorphMPI_Datatype sendtype, void *recvbuf, const int *recvcounts, const int *displs, MorphMPI_Datatype recvtype, int root, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Igatherv_c(const void *sendbuf, MorphMPI_Count sendcount, MorphMPI_Datatype sendtype, void *recvbuf, const MorphMPI_Count *recvcounts, const MorphMPI_Aint *displs, MorphMPI_Datatype recvtype, int root, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Gatherv_init(const void *sendbuf, int sendcount, MorphMPI_Datatype sendtype, void *recvbuf, const int *recvcounts, const int *displs, MorphMPI_Datatype recvtype, int root, MorphMPI_Comm comm, MorphMPI_Info info, MorphMPI_Request *request);

int MorphMPI_Gatherv_init_c(const void *sendbuf, MorphMPI_Count sendcount, MorphMPI_Datatype sendtype, void *recvbuf, const MorphMPI_Count *recvcounts, const MorphMPI_Aint *displs, MorphMPI_Datatype recvtype, int root, MorphMPI_Comm comm, MorphMPI_Info info, MorphMPI_Request *request);

int MorphMPI_Scatter(const void *sendbuf, int sendcount, MorphMPI_Datatype sendtype, void *recvbuf, int recvcount, MorphMPI_Datatype recvtype, int root, MorphMPI_Comm comm);

int MorphMPI_Scatter_c(const void *sendbuf, MorphMPI_Count sendcount, MorphMPI_Datatype sendtype, void *recvbuf, MorphMPI_Count recvcount, MorphMPI_Datatype recvtype, int root, MorphMPI_Comm comm);

int MorphMPI_Iscatter(const void *sendbuf, int sendcount, MorphMPI_Datatype sendtype, void *recvbuf, int recvcount, MorphMPI_Datatype recvtype, int root, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Iscatter_c(const void *sendbuf, MorphMPI_Count sendcount, MorphMPI_Datatype sendtype, void *recvbuf, MorphMPI_Count recvcount, MorphMPI_Datatype recvtype, int root, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Scatter_init(const void *sendbuf, int sendcount, MorphMPI_Datatype sendtype, void *recvbuf, int recvcount, MorphMPI_Datatype recvtype, int root, MorphMPI_Comm comm, MorphMPI_Info info, MorphMPI_Request *request);

int MorphMPI_Scatter_init_c(const void *sendbuf, MorphMPI_Count sendcount, MorphMPI_Datatype sendtype, void *recvbuf, MorphMPI_Count recvcount, MorphMPI_Datatype recvtype, int root, MorphMPI_Comm comm, MorphMPI_Info info, MorphMPI_Request *request);

int MorphMPI_Scatterv(const void *sendbuf, const int *sendcounts, const int *displs, MorphMPI_Datatype sendtype, void *recvbuf, int recvcount, MorphMPI_Datatype recvtype, int root, MorphMPI_Comm comm);

int MorphMPI_Scatterv_c(const void *sendbuf, const MorphMPI_Count *sendcounts, const MorphMPI_Aint *displs, MorphMPI_Datatype sendtype, void *recvbuf, MorphMPI_Count recvcount, MorphMPI_Datatype recvtype, int root, MorphMPI_Comm comm);

int MorphMPI_Iscatterv(const void *sendbuf, const int *sendcounts, const int *displs, MorphMPI_Datatype sendtype, void *recvbuf, int recvcount, MorphMPI_Datatype recvtype, int root, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Iscatterv_c(const void *sendbuf, const MorphMPI_Count *sendcounts, const MorphMPI_Aint *displs, MorphMPI_Datatype sendtype, void *recvbuf, MorphMPI_Count recvcount, MorphMPI_Datatype recvtype, int root, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Scatterv_init(const void *sendbuf, const int *sendcounts, const int *displs, MorphMPI_Datatype sendtype, void *recvbuf, int recvcount, MorphMPI_Datatype recvtype, int root, MorphMPI_Comm comm, MorphMPI_Info info, MorphMPI_Request *request);

int MorphMPI_Scatterv_init_c(const void *sendbuf, const MorphMPI_Count *sendcounts, const MorphMPI_Aint *displs, MorphMPI_Datatype sendtype, void *recvbuf, MorphMPI_Count recvcount, MorphMPI_Datatype recvtype, int root, MorphMPI_Comm comm, MorphMPI_Info info, MorphMPI_Request *request);

int MorphMPI_Allgather(const void *sendbuf, int sendcount, MorphMPI_Datatype sendtype, void *recvbuf, int recvcount, MorphMPI_Datatype recvtype, MorphMPI_Comm comm);

int MorphMPI_Allgather_c(const void *sendbuf, MorphMPI_Count sendcount, MorphMPI_Datatype sendtype, void *recvbuf, MorphMPI_Count recvcount, MorphMPI_Datatype recvtype, MorphMPI_Comm comm);

int MorphMPI_Iallgather(const void *sendbuf, int sendcount, MorphMPI_Datatype sendtype, void *recvbuf, int recvcount, MorphMPI_Datatype recvtype, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Iallgather_c(const void *sendbuf, MorphMPI_Count sendcount, MorphMPI_Datatype sendtype, void *recvbuf, MorphMPI_Count recvcount, MorphMPI_Datatype recvtype, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Allgather_init(const void *sendbuf, int sendcount, MorphMPI_Datatype sendtype, void *recvbuf, int recvcount, MorphMPI_Datatype recvtype, MorphMPI_Comm comm, MorphMPI_Info info, MorphMPI_Request *request);

int MorphMPI_Allgather_init_c(const void *sendbuf, MorphMPI_Count sendcount, MorphMPI_Datatype sendtype, void *recvbuf, MorphMPI_Count recvcount, MorphMPI_Datatype recvtype, MorphMPI_Comm comm, MorphMPI_Info info, MorphMPI_Request *request);

int MorphMPI_Allgatherv(const void *sendbuf, int sendcount, MorphMPI_Datatype sendtype, void *recvbuf, const int *recvcounts, const int *displs, MorphMPI_Datatype recvtype, MorphMPI_Comm comm);

int MorphMPI_Allgatherv_c(const void *sendbuf, MorphMPI_Count sendcount, MorphMPI_Datatype sendtype, void *recvbuf, const MorphMPI_Count *recvcounts, const MorphMPI_Aint *displs, MorphMPI_Datatype recvtype, MorphMPI_Comm comm);

int MorphMPI_Iallgatherv(const void *sendbuf, int sendcount, MorphMPI_Datatype sendtype, void *recvbuf, const int *recvcounts, const int *displs, MorphMPI_Datatype recvtype, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Iallgatherv_c(const void *sendbuf, MorphMPI_Count sendcount, MorphMPI_Datatype sendtype, void *recvbuf, const MorphMPI_Count *recvcounts, const MorphMPI_Aint *displs, MorphMPI_Datatype recvtype, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Allgatherv_init(const void *sendbuf, int sendcount, MorphMPI_Datatype sendtype, void *recvbuf, const int *recvcounts, const int *displs, MorphMPI_Datatype recvtype, MorphMPI_Comm comm, MorphMPI_Info info, MorphMPI_Request *request);

int MorphMPI_Allgatherv_init_c(const void *sendbuf, MorphMPI_Count sendcount, MorphMPI_Datatype sendtype, void *recvbuf, const MorphMPI_Count *recvcounts, const MorphMPI_Aint *displs, MorphMPI_Datatype recvtype, MorphMPI_Comm comm, MorphMPI_Info info, MorphMPI_Request *request);

int MorphMPI_Alltoall(const void *sendbuf, int sendcount, MorphMPI_Datatype sendtype, void *recvbuf, int recvcount, MorphMPI_Datatype recvtype, MorphMPI_Comm comm);

int MorphMPI_Alltoall_c(const void *sendbuf, MorphMPI_Count sendcount, MorphMPI_Datatype sendtype, void *recvbuf, MorphMPI_Count recvcount, MorphMPI_Datatype recvtype, MorphMPI_Comm comm);

int MorphMPI_Ialltoall(const void *sendbuf, int sendcount, MorphMPI_Datatype sendtype, void *recvbuf, int recvcount, MorphMPI_Datatype recvtype, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Ialltoall_c(const void *sendbuf, MorphMPI_Count sendcount, MorphMPI_Datatype sendtype, void *recvbuf, MorphMPI_Count recvcount, MorphMPI_Datatype recvtype, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Alltoall_init(const void *sendbuf, int sendcount, MorphMPI_Datatype sendtype, void *recvbuf, int recvcount, MorphMPI_Datatype recvtype, MorphMPI_Comm comm, MorphMPI_Info info, MorphMPI_Request *request);

int MorphMPI_Alltoall_init_c(const void *sendbuf, MorphMPI_Count sendcount, MorphMPI_Datatype sendtype, void *recvbuf, MorphMPI_Count recvcount, MorphMPI_Datatype recvtype, MorphMPI_Comm comm, MorphMPI_Info info, MorphMPI_Request *request);

int MorphMPI_Alltoallv(const void *sendbuf, const int *sendcounts, const int *sdispls, MorphMPI_Datatype sendtype, void *recvbuf, const int *recvcounts, const int *rdispls, MorphMPI_Datatype recvtype, MorphMPI_Comm comm);

int MorphMPI_Alltoallv_c(const void *sendbuf, const MorphMPI_Count *sendcounts, const MorphMPI_Aint *sdispls, MorphMPI_Datatype sendtype, void *recvbuf, const MorphMPI_Count *recvcounts, const MorphMPI_Aint *rdispls, MorphMPI_Datatype recvtype, MorphMPI_Comm comm);

int MorphMPI_Ialltoallv(const void *sendbuf, const int *sendcounts, const int *sdispls, MorphMPI_Datatype sendtype, void *recvbuf, const int *recvcounts, const int *rdispls, MorphMPI_Datatype recvtype, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Ialltoallv_c(const void *sendbuf, const MorphMPI_Count *sendcounts, const MorphMPI_Aint *sdispls, MorphMPI_Datatype sendtype, void *recvbuf, const MorphMPI_Count *recvcounts, const MorphMPI_Aint *rdispls, MorphMPI_Datatype recvtype, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Alltoallv_init(const void *sendbuf, const int *sendcounts, const int *sdispls, MorphMPI_Datatype sendtype, void *recvbuf, const int *recvcounts, const int *rdispls, MorphMPI_Datatype recvtype, MorphMPI_Comm comm, MorphMPI_Info info, MorphMPI_Request *request);

int MorphMPI_Alltoallv_init_c(const void *sendbuf, const MorphMPI_Count *sendcounts, const MorphMPI_Aint *sdispls, MorphMPI_Datatype sendtype, void *recvbuf, const MorphMPI_Count *recvcounts, const MorphMPI_Aint *rdispls, MorphMPI_Datatype recvtype, MorphMPI_Comm comm, MorphMPI_Info info, MorphMPI_Request *request);

int MorphMPI_Alltoallw(const void *sendbuf, const int *sendcounts, const int *sdispls, const MorphMPI_Datatype *sendtypes, void *recvbuf, const int *recvcounts, const int *rdispls, const MorphMPI_Datatype *recvtypes, MorphMPI_Comm comm);

int MorphMPI_Alltoallw_c(const void *sendbuf, const MorphMPI_Count *sendcounts, const MorphMPI_Aint *sdispls, const MorphMPI_Datatype *sendtypes, void *recvbuf, const MorphMPI_Count *recvcounts, const MorphMPI_Aint *rdispls, const MorphMPI_Datatype *recvtypes, MorphMPI_Comm comm);

int MorphMPI_Ialltoallw(const void *sendbuf, const int *sendcounts, const int *sdispls, const MorphMPI_Datatype *sendtypes, void *recvbuf, const int *recvcounts, const int *rdispls, const MorphMPI_Datatype *recvtypes, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Ialltoallw_c(const void *sendbuf, const MorphMPI_Count *sendcounts, const MorphMPI_Aint *sdispls, const MorphMPI_Datatype *sendtypes, void *recvbuf, const MorphMPI_Count *recvcounts, const MorphMPI_Aint *rdispls, const MorphMPI_Datatype *recvtypes, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Alltoallw_init(const void *sendbuf, const int *sendcounts, const int *sdispls, const MorphMPI_Datatype *sendtypes, void *recvbuf, const int *recvcounts, const int *rdispls, const MorphMPI_Datatype *recvtypes, MorphMPI_Comm comm, MorphMPI_Info info, MorphMPI_Request *request);

int MorphMPI_Alltoallw_init_c(const void *sendbuf, const MorphMPI_Count *sendcounts, const MorphMPI_Aint *sdispls, const MorphMPI_Datatype *sendtypes, void *recvbuf, const MorphMPI_Count *recvcounts, const MorphMPI_Aint *rdispls, const MorphMPI_Datatype *recvtypes, MorphMPI_Comm comm, MorphMPI_Info info, MorphMPI_Request *request);

int MorphMPI_Reduce(const void *sendbuf, void *recvbuf, int count, MorphMPI_Datatype datatype, MorphMPI_Op op, int root, MorphMPI_Comm comm);

int MorphMPI_Reduce_c(const void *sendbuf, void *recvbuf, MorphMPI_Count count, MorphMPI_Datatype datatype, MorphMPI_Op op, int root, MorphMPI_Comm comm);

int MorphMPI_Ireduce(const void *sendbuf, void *recvbuf, int count, MorphMPI_Datatype datatype, MorphMPI_Op op, int root, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Ireduce_c(const void *sendbuf, void *recvbuf, MorphMPI_Count count, MorphMPI_Datatype datatype, MorphMPI_Op op, int root, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Reduce_init(const void *sendbuf, void *recvbuf, int count, MorphMPI_Datatype datatype, MorphMPI_Op op, int root, MorphMPI_Comm comm, MorphMPI_Info info, MorphMPI_Request *request);

int MorphMPI_Reduce_init_c(const void *sendbuf, void *recvbuf, MorphMPI_Count count, MorphMPI_Datatype datatype, MorphMPI_Op op, int root, MorphMPI_Comm comm, MorphMPI_Info info, MorphMPI_Request *request);

int MorphMPI_Allreduce(const void *sendbuf, void *recvbuf, int count, MorphMPI_Datatype datatype, MorphMPI_Op op, MorphMPI_Comm comm);

int MorphMPI_Allreduce_c(const void *sendbuf, void *recvbuf, MorphMPI_Count count, MorphMPI_Datatype datatype, MorphMPI_Op op, MorphMPI_Comm comm);

int MorphMPI_Iallreduce(const void *sendbuf, void *recvbuf, int count, MorphMPI_Datatype datatype, MorphMPI_Op op, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Iallreduce_c(const void *sendbuf, void *recvbuf, MorphMPI_Count count, MorphMPI_Datatype datatype, MorphMPI_Op op, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Allreduce_init(const void *sendbuf, void *recvbuf, int count, MorphMPI_Datatype datatype, MorphMPI_Op op, MorphMPI_Comm comm, MorphMPI_Info info, MorphMPI_Request *request);

int MorphMPI_Allreduce_init_c(const void *sendbuf, void *recvbuf, MorphMPI_Count count, MorphMPI_Datatype datatype, MorphMPI_Op op, MorphMPI_Comm comm, MorphMPI_Info info, MorphMPI_Request *request);

int MorphMPI_Reduce_scatter_block(const void *sendbuf, void *recvbuf, int recvcount, MorphMPI_Datatype datatype, MorphMPI_Op op, MorphMPI_Comm comm);

int MorphMPI_Reduce_scatter_block_c(const void *sendbuf, void *recvbuf, MorphMPI_Count recvcount, MorphMPI_Datatype datatype, MorphMPI_Op op, MorphMPI_Comm comm);

int MorphMPI_Ireduce_scatter_block(const void *sendbuf, void *recvbuf, int recvcount, MorphMPI_Datatype datatype, MorphMPI_Op op, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Ireduce_scatter_block_c(const void *sendbuf, void *recvbuf, MorphMPI_Count recvcount, MorphMPI_Datatype datatype, MorphMPI_Op op, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Reduce_scatter_block_init(const void *sendbuf, void *recvbuf, int recvcount, MorphMPI_Datatype datatype, MorphMPI_Op op, MorphMPI_Comm comm, MorphMPI_Info info, MorphMPI_Request *request);

int MorphMPI_Reduce_scatter_block_init_c(const void *sendbuf, void *recvbuf, MorphMPI_Count recvcount, MorphMPI_Datatype datatype, MorphMPI_Op op, MorphMPI_Comm comm, MorphMPI_Info info, MorphMPI_Request *request);

int MorphMPI_Reduce_scatter(const void *sendbuf, void *recvbuf, const int *recvcounts, MorphMPI_Datatype datatype, MorphMPI_Op op, MorphMPI_Comm comm);

int MorphMPI_Reduce_scatter_c(const void *sendbuf, void *recvbuf, const MorphMPI_Count *recvcounts, MorphMPI_Datatype datatype, MorphMPI_Op op, MorphMPI_Comm comm);

int MorphMPI_Ireduce_scatter(const void *sendbuf, void *recvbuf, const int *recvcounts, MorphMPI_Datatype datatype, MorphMPI_Op op, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Ireduce_scatter_c(const void *sendbuf, void *recvbuf, const MorphMPI_Count *recvcounts, MorphMPI_Datatype datatype, MorphMPI_Op op, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Reduce_scatter_init(const void *sendbuf, void *recvbuf, const int *recvcounts, MorphMPI_Datatype datatype, MorphMPI_Op op, MorphMPI_Comm comm, MorphMPI_Info info, MorphMPI_Request *request);

int MorphMPI_Reduce_scatter_init_c(const void *sendbuf, void *recvbuf, const MorphMPI_Count *recvcounts, MorphMPI_Datatype datatype, MorphMPI_Op op, MorphMPI_Comm comm, MorphMPI_Info info, MorphMPI_Request *request);

int MorphMPI_Scan(const void *sendbuf, void *recvbuf, int count, MorphMPI_Datatype datatype, MorphMPI_Op op, MorphMPI_Comm comm);

int MorphMPI_Scan_c(const void *sendbuf, void *recvbuf, MorphMPI_Count count, MorphMPI_Datatype datatype, MorphMPI_Op op, MorphMPI_Comm comm);

int MorphMPI_Iscan(const void *sendbuf, void *recvbuf, int count, MorphMPI_Datatype datatype, MorphMPI_Op op, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Iscan_c(const void *sendbuf, void *recvbuf, MorphMPI_Count count, MorphMPI_Datatype datatype, MorphMPI_Op op, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Scan_init(const void *sendbuf, void *recvbuf, int count, MorphMPI_Datatype datatype, MorphMPI_Op op, MorphMPI_Comm comm, MorphMPI_Info info, MorphMPI_Request *request);

int MorphMPI_Scan_init_c(const void *sendbuf, void *recvbuf, MorphMPI_Count count, MorphMPI_Datatype datatype, MorphMPI_Op op, MorphMPI_Comm comm, MorphMPI_Info info, MorphMPI_Request *request);

int MorphMPI_Exscan(const void *sendbuf, void *recvbuf, int count, MorphMPI_Datatype datatype, MorphMPI_Op op, MorphMPI_Comm comm);

int MorphMPI_Exscan_c(const void *sendbuf, void *recvbuf, MorphMPI_Count count, MorphMPI_Datatype datatype, MorphMPI_Op op, MorphMPI_Comm comm);

int MorphMPI_Iexscan(const void *sendbuf, void *recvbuf, int count, MorphMPI_Datatype datatype, MorphMPI_Op op, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Iexscan_c(const void *sendbuf, void *recvbuf, MorphMPI_Count count, MorphMPI_Datatype datatype, MorphMPI_Op op, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Exscan_init(const void *sendbuf, void *recvbuf, int count, MorphMPI_Datatype datatype, MorphMPI_Op op, MorphMPI_Comm comm, MorphMPI_Info info, MorphMPI_Request *request);

int MorphMPI_Exscan_init_c(const void *sendbuf, void *recvbuf, MorphMPI_Count count, MorphMPI_Datatype datatype, MorphMPI_Op op, MorphMPI_Comm comm, MorphMPI_Info info, MorphMPI_Request *request);

int MorphMPI_Reduce_local(const void *inbuf, void *inoutbuf, int count, MorphMPI_Datatype datatype, MorphMPI_Op op);

int MorphMPI_Reduce_local_c(const void *inbuf, void *inoutbuf, MorphMPI_Count count, MorphMPI_Datatype datatype, MorphMPI_Op op);

int MorphMPI_Op_create(MorphMPI_User_function *user_fn, int commute, MorphMPI_Op *op);

int MorphMPI_Op_create_c(MorphMPI_User_function_c *user_fn, int commute, MorphMPI_Op *op);

int MorphMPI_Op_free(MorphMPI_Op *op);

int MorphMPI_Op_commutative(MorphMPI_Op op, int *commute);

int MorphMPI_Type_get_value_index(MorphMPI_Datatype value_type, MorphMPI_Datatype index_type, MorphMPI_Datatype *pair_type);

int MorphMPI_Group_size(MorphMPI_Group group, int *size);

int MorphMPI_Group_rank(MorphMPI_Group group, int *rank);

int MorphMPI_Group_translate_ranks(MorphMPI_Group group1, int n, const int *ranks1, MorphMPI_Group group2, int *ranks2);

int MorphMPI_Group_compare(MorphMPI_Group group1, MorphMPI_Group group2, int *result);

int MorphMPI_Comm_group(MorphMPI_Comm comm, MorphMPI_Group *group);

int MorphMPI_Group_union(MorphMPI_Group group1, MorphMPI_Group group2, MorphMPI_Group *newgroup);

int MorphMPI_Group_intersection(MorphMPI_Group group1, MorphMPI_Group group2, MorphMPI_Group *newgroup);

int MorphMPI_Group_difference(MorphMPI_Group group1, MorphMPI_Group group2, MorphMPI_Group *newgroup);

int MorphMPI_Group_incl(MorphMPI_Group group, int n, const int *ranks, MorphMPI_Group *newgroup);

int MorphMPI_Group_excl(MorphMPI_Group group, int n, const int *ranks, MorphMPI_Group *newgroup);

int MorphMPI_Group_range_incl(MorphMPI_Group group, int n, int (*ranges)[3], MorphMPI_Group *newgroup);

int MorphMPI_Group_range_excl(MorphMPI_Group group, int n, int (*ranges)[3], MorphMPI_Group *newgroup);

int MorphMPI_Group_from_session_pset(MorphMPI_Session session, const char *pset_name, MorphMPI_Group *newgroup);

int MorphMPI_Group_free(MorphMPI_Group *group);

int MorphMPI_Comm_size(MorphMPI_Comm comm, int *size);

int MorphMPI_Comm_rank(MorphMPI_Comm comm, int *rank);

int MorphMPI_Comm_compare(MorphMPI_Comm comm1, MorphMPI_Comm comm2, int *result);

int MorphMPI_Comm_dup(MorphMPI_Comm comm, MorphMPI_Comm *newcomm);

int MorphMPI_Comm_dup_with_info(MorphMPI_Comm comm, MorphMPI_Info info, MorphMPI_Comm *newcomm);

int MorphMPI_Comm_idup(MorphMPI_Comm comm, MorphMPI_Comm *newcomm, MorphMPI_Request *request);

int MorphMPI_Comm_idup_with_info(MorphMPI_Comm comm, MorphMPI_Info info, MorphMPI_Comm *newcomm, MorphMPI_Request *request);

int MorphMPI_Comm_create(MorphMPI_Comm comm, MorphMPI_Group group, MorphMPI_Comm *newcomm);

int MorphMPI_Comm_create_group(MorphMPI_Comm comm, MorphMPI_Group group, int tag, MorphMPI_Comm *newcomm);

int MorphMPI_Comm_split(MorphMPI_Comm comm, int color, int key, MorphMPI_Comm *newcomm);

int MorphMPI_Comm_split_type(MorphMPI_Comm comm, int split_type, int key, MorphMPI_Info info, MorphMPI_Comm *newcomm);

int MorphMPI_Comm_create_from_group(MorphMPI_Group group, const char *stringtag, MorphMPI_Info info, MorphMPI_Errhandler errhandler, MorphMPI_Comm *newcomm);

int MorphMPI_Comm_free(MorphMPI_Comm *comm);

int MorphMPI_Comm_set_info(MorphMPI_Comm comm, MorphMPI_Info info);

int MorphMPI_Comm_get_info(MorphMPI_Comm comm, MorphMPI_Info *info_used);

int MorphMPI_Comm_test_inter(MorphMPI_Comm comm, int *flag);

int MorphMPI_Comm_remote_size(MorphMPI_Comm comm, int *size);

int MorphMPI_Comm_remote_group(MorphMPI_Comm comm, MorphMPI_Group *group);

int MorphMPI_Intercomm_create(MorphMPI_Comm local_comm, int local_leader, MorphMPI_Comm peer_comm, int remote_leader, int tag, MorphMPI_Comm *newintercomm);

int MorphMPI_Intercomm_create_from_groups(MorphMPI_Group local_group, int local_leader, MorphMPI_Group remote_group, int remote_leader, const char *stringtag, MorphMPI_Info info, MorphMPI_Errhandler errhandler, MorphMPI_Comm *newintercomm);

int MorphMPI_Intercomm_merge(MorphMPI_Comm intercomm, int high, MorphMPI_Comm *newintracomm);

int MorphMPI_Comm_create_keyval(MorphMPI_Comm_copy_attr_function *comm_copy_attr_fn, MorphMPI_Comm_delete_attr_function *comm_delete_attr_fn, int *comm_keyval, void *extra_state);

int MorphMPI_Comm_free_keyval(int *comm_keyval);

int MorphMPI_Comm_set_attr(MorphMPI_Comm comm, int comm_keyval, void *attribute_val);

int MorphMPI_Comm_get_attr(MorphMPI_Comm comm, int comm_keyval, void *attribute_val, int *flag);

int MorphMPI_Comm_delete_attr(MorphMPI_Comm comm, int comm_keyval);

int MorphMPI_Type_create_keyval(MorphMPI_Type_copy_attr_function *type_copy_attr_fn, MorphMPI_Type_delete_attr_function *type_delete_attr_fn, int *type_keyval, void *extra_state);

int MorphMPI_Type_free_keyval(int *type_keyval);

int MorphMPI_Type_set_attr(MorphMPI_Datatype datatype, int type_keyval, void *attribute_val);

int MorphMPI_Type_get_attr(MorphMPI_Datatype datatype, int type_keyval, void *attribute_val, int *flag);

int MorphMPI_Type_delete_attr(MorphMPI_Datatype datatype, int type_keyval);

int MorphMPI_Win_create_keyval(MorphMPI_Win_copy_attr_function *win_copy_attr_fn, MorphMPI_Win_delete_attr_function *win_delete_attr_fn, int *win_keyval, void *extra_state);

int MorphMPI_Win_free_keyval(int *win_keyval);

int MorphMPI_Win_set_attr(MorphMPI_Win win, int win_keyval, void *attribute_val);

int MorphMPI_Win_get_attr(MorphMPI_Win win, int win_keyval, void *attribute_val, int *flag);

int MorphMPI_Win_delete_attr(MorphMPI_Win win, int win_keyval);

int MorphMPI_Comm_set_name(MorphMPI_Comm comm, const char *comm_name);

int MorphMPI_Comm_get_name(MorphMPI_Comm comm, char *comm_name, int *resultlen);

int MorphMPI_Type_set_name(MorphMPI_Datatype datatype, const char *type_name);

int MorphMPI_Type_get_name(MorphMPI_Datatype datatype, char *type_name, int *resultlen);

int MorphMPI_Win_set_name(MorphMPI_Win win, const char *win_name);

int MorphMPI_Win_get_name(MorphMPI_Win win, char *win_name, int *resultlen);

int MorphMPI_Dims_create(int nnodes, int ndims, int *dims);

int MorphMPI_Topo_test(MorphMPI_Comm comm, int *status);

int MorphMPI_Cart_create(MorphMPI_Comm comm_old, int ndims, const int *dims, const int *periods, int reorder, MorphMPI_Comm *comm_cart);

int MorphMPI_Cartdim_get(MorphMPI_Comm comm, int *ndims);

int MorphMPI_Cart_get(MorphMPI_Comm comm, int maxdims, int *dims, int *periods, int *coords);

int MorphMPI_Cart_rank(MorphMPI_Comm comm, const int *coords, int *rank);

int MorphMPI_Cart_coords(MorphMPI_Comm comm, int rank, int maxdims, int *coords);

int MorphMPI_Cart_shift(MorphMPI_Comm comm, int direction, int disp, int *rank_source, int *rank_dest);

int MorphMPI_Cart_sub(MorphMPI_Comm comm, const int *remain_dims, MorphMPI_Comm *newcomm);

int MorphMPI_Cart_map(MorphMPI_Comm comm, int ndims, const int *dims, const int *periods, int *newrank);

int MorphMPI_Graph_create(MorphMPI_Comm comm_old, int nnodes, const int *index, const int *edges, int reorder, MorphMPI_Comm *comm_graph);

int MorphMPI_Graphdims_get(MorphMPI_Comm comm, int *nnodes, int *nedges);

int MorphMPI_Graph_get(MorphMPI_Comm comm, int maxindex, int maxedges, int *index, int *edges);

int MorphMPI_Graph_neighbors_count(MorphMPI_Comm comm, int rank, int *nneighbors);

int MorphMPI_Graph_neighbors(MorphMPI_Comm comm, int rank, int maxneighbors, int *neighbors);

int MorphMPI_Graph_map(MorphMPI_Comm comm, int nnodes, const int *index, const int *edges, int *newrank);

int MorphMPI_Dist_graph_create_adjacent(MorphMPI_Comm comm_old, int indegree, const int *sources, const int *sourceweights, int outdegree, const int *destinations, const int *destweights, MorphMPI_Info info, int reorder, MorphMPI_Comm *comm_dist_graph);

int MorphMPI_Dist_graph_create(MorphMPI_Comm comm_old, int n, const int *sources, const int *degrees, const int *destinations, const int *weights, MorphMPI_Info info, int reorder, MorphMPI_Comm *comm_dist_graph);

int MorphMPI_Dist_graph_neighbors_count(MorphMPI_Comm comm, int *indegree, int *outdegree, int *weighted);

int MorphMPI_Dist_graph_neighbors(MorphMPI_Comm comm, int maxindegree, int *sources, int *sourceweights, int maxoutdegree, int *destinations, int *destweights);

int MorphMPI_Neighbor_allgather(const void *sendbuf, int sendcount, MorphMPI_Datatype sendtype, void *recvbuf, int recvcount, MorphMPI_Datatype recvtype, MorphMPI_Comm comm);

int MorphMPI_Neighbor_allgather_c(const void *sendbuf, MorphMPI_Count sendcount, MorphMPI_Datatype sendtype, void *recvbuf, MorphMPI_Count recvcount, MorphMPI_Datatype recvtype, MorphMPI_Comm comm);

int MorphMPI_Ineighbor_allgather(const void *sendbuf, int sendcount, MorphMPI_Datatype sendtype, void *recvbuf, int recvcount, MorphMPI_Datatype recvtype, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Ineighbor_allgather_c(const void *sendbuf, MorphMPI_Count sendcount, MorphMPI_Datatype sendtype, void *recvbuf, MorphMPI_Count recvcount, MorphMPI_Datatype recvtype, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Neighbor_allgather_init(const void *sendbuf, int sendcount, MorphMPI_Datatype sendtype, void *recvbuf, int recvcount, MorphMPI_Datatype recvtype, MorphMPI_Comm comm, MorphMPI_Info info, MorphMPI_Request *request);

int MorphMPI_Neighbor_allgather_init_c(const void *sendbuf, MorphMPI_Count sendcount, MorphMPI_Datatype sendtype, void *recvbuf, MorphMPI_Count recvcount, MorphMPI_Datatype recvtype, MorphMPI_Comm comm, MorphMPI_Info info, MorphMPI_Request *request);

int MorphMPI_Neighbor_allgatherv(const void *sendbuf, int sendcount, MorphMPI_Datatype sendtype, void *recvbuf, const int *recvcounts, const int *displs, MorphMPI_Datatype recvtype, MorphMPI_Comm comm);

int MorphMPI_Neighbor_allgatherv_c(const void *sendbuf, MorphMPI_Count sendcount, MorphMPI_Datatype sendtype, void *recvbuf, const MorphMPI_Count *recvcounts, const MorphMPI_Aint *displs, MorphMPI_Datatype recvtype, MorphMPI_Comm comm);

int MorphMPI_Ineighbor_allgatherv(const void *sendbuf, int sendcount, MorphMPI_Datatype sendtype, void *recvbuf, const int *recvcounts, const int *displs, MorphMPI_Datatype recvtype, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Ineighbor_allgatherv_c(const void *sendbuf, MorphMPI_Count sendcount, MorphMPI_Datatype sendtype, void *recvbuf, const MorphMPI_Count *recvcounts, const MorphMPI_Aint *displs, MorphMPI_Datatype recvtype, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Neighbor_allgatherv_init(const void *sendbuf, int sendcount, MorphMPI_Datatype sendtype, void *recvbuf, const int *recvcounts, const int *displs, MorphMPI_Datatype recvtype, MorphMPI_Comm comm, MorphMPI_Info info, MorphMPI_Request *request);

int MorphMPI_Neighbor_allgatherv_init_c(const void *sendbuf, MorphMPI_Count sendcount, MorphMPI_Datatype sendtype, void *recvbuf, const MorphMPI_Count *recvcounts, const MorphMPI_Aint *displs, MorphMPI_Datatype recvtype, MorphMPI_Comm comm, MorphMPI_Info info, MorphMPI_Request *request);

int MorphMPI_Neighbor_alltoall(const void *sendbuf, int sendcount, MorphMPI_Datatype sendtype, void *recvbuf, int recvcount, MorphMPI_Datatype recvtype, MorphMPI_Comm comm);

int MorphMPI_Neighbor_alltoall_c(const void *sendbuf, MorphMPI_Count sendcount, MorphMPI_Datatype sendtype, void *recvbuf, MorphMPI_Count recvcount, MorphMPI_Datatype recvtype, MorphMPI_Comm comm);

int MorphMPI_Ineighbor_alltoall(const void *sendbuf, int sendcount, MorphMPI_Datatype sendtype, void *recvbuf, int recvcount, MorphMPI_Datatype recvtype, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Ineighbor_alltoall_c(const void *sendbuf, MorphMPI_Count sendcount, MorphMPI_Datatype sendtype, void *recvbuf, MorphMPI_Count recvcount, MorphMPI_Datatype recvtype, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Neighbor_alltoall_init(const void *sendbuf, int sendcount, MorphMPI_Datatype sendtype, void *recvbuf, int recvcount, MorphMPI_Datatype recvtype, MorphMPI_Comm comm, MorphMPI_Info info, MorphMPI_Request *request);

int MorphMPI_Neighbor_alltoall_init_c(const void *sendbuf, MorphMPI_Count sendcount, MorphMPI_Datatype sendtype, void *recvbuf, MorphMPI_Count recvcount, MorphMPI_Datatype recvtype, MorphMPI_Comm comm, MorphMPI_Info info, MorphMPI_Request *request);

int MorphMPI_Neighbor_alltoallv(const void *sendbuf, const int *sendcounts, const int *sdispls, MorphMPI_Datatype sendtype, void *recvbuf, const int *recvcounts, const int *rdispls, MorphMPI_Datatype recvtype, MorphMPI_Comm comm);

int MorphMPI_Neighbor_alltoallv_c(const void *sendbuf, const MorphMPI_Count *sendcounts, const MorphMPI_Aint *sdispls, MorphMPI_Datatype sendtype, void *recvbuf, const MorphMPI_Count *recvcounts, const MorphMPI_Aint *rdispls, MorphMPI_Datatype recvtype, MorphMPI_Comm comm);

int MorphMPI_Ineighbor_alltoallv(const void *sendbuf, const int *sendcounts, const int *sdispls, MorphMPI_Datatype sendtype, void *recvbuf, const int *recvcounts, const int *rdispls, MorphMPI_Datatype recvtype, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Ineighbor_alltoallv_c(const void *sendbuf, const MorphMPI_Count *sendcounts, const MorphMPI_Aint *sdispls, MorphMPI_Datatype sendtype, void *recvbuf, const MorphMPI_Count *recvcounts, const MorphMPI_Aint *rdispls, MorphMPI_Datatype recvtype, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Neighbor_alltoallv_init(const void *sendbuf, const int *sendcounts, const int *sdispls, MorphMPI_Datatype sendtype, void *recvbuf, const int *recvcounts, const int *rdispls, MorphMPI_Datatype recvtype, MorphMPI_Comm comm, MorphMPI_Info info, MorphMPI_Request *request);

int MorphMPI_Neighbor_alltoallv_init_c(const void *sendbuf, const MorphMPI_Count *sendcounts, const MorphMPI_Aint *sdispls, MorphMPI_Datatype sendtype, void *recvbuf, const MorphMPI_Count *recvcounts, const MorphMPI_Aint *rdispls, MorphMPI_Datatype recvtype, MorphMPI_Comm comm, MorphMPI_Info info, MorphMPI_Request *request);

int MorphMPI_Neighbor_alltoallw(const void *sendbuf, const int *sendcounts, const MorphMPI_Aint *sdispls, const MorphMPI_Datatype *sendtypes, void *recvbuf, const int *recvcounts, const MorphMPI_Aint *rdispls, const MorphMPI_Datatype *recvtypes, MorphMPI_Comm comm);

int MorphMPI_Neighbor_alltoallw_c(const void *sendbuf, const MorphMPI_Count *sendcounts, const MorphMPI_Aint *sdispls, const MorphMPI_Datatype *sendtypes, void *recvbuf, const MorphMPI_Count *recvcounts, const MorphMPI_Aint *rdispls, const MorphMPI_Datatype *recvtypes, MorphMPI_Comm comm);

int MorphMPI_Ineighbor_alltoallw(const void *sendbuf, const int *sendcounts, const MorphMPI_Aint *sdispls, const MorphMPI_Datatype *sendtypes, void *recvbuf, const int *recvcounts, const MorphMPI_Aint *rdispls, const MorphMPI_Datatype *recvtypes, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Ineighbor_alltoallw_c(const void *sendbuf, const MorphMPI_Count *sendcounts, const MorphMPI_Aint *sdispls, const MorphMPI_Datatype *sendtypes, void *recvbuf, const MorphMPI_Count *recvcounts, const MorphMPI_Aint *rdispls, const MorphMPI_Datatype *recvtypes, MorphMPI_Comm comm, MorphMPI_Request *request);

int MorphMPI_Neighbor_alltoallw_init(const void *sendbuf, const int *sendcounts, const MorphMPI_Aint *sdispls, const MorphMPI_Datatype *sendtypes, void *recvbuf, const int *recvcounts, const MorphMPI_Aint *rdispls, const MorphMPI_Datatype *recvtypes, MorphMPI_Comm comm, MorphMPI_Info info, MorphMPI_Request *request);

int MorphMPI_Neighbor_alltoallw_init_c(const void *sendbuf, const MorphMPI_Count *sendcounts, const MorphMPI_Aint *sdispls, const MorphMPI_Datatype *sendtypes, void *recvbuf, const MorphMPI_Count *recvcounts, const MorphMPI_Aint *rdispls, const MorphMPI_Datatype *recvtypes, MorphMPI_Comm comm, MorphMPI_Info info, MorphMPI_Request *request);

int MorphMPI_Get_version(int *version, int *subversion);

int MorphMPI_Get_library_version(char *version, int *resultlen);

int MorphMPI_Get_processor_name(char *name, int *resultlen);

int MorphMPI_Get_hw_resource_info(MorphMPI_Info *hw_info);

int MorphMPI_Alloc_mem(MorphMPI_Aint size, MorphMPI_Info info, void *baseptr);

int MorphMPI_Free_mem(void *base);

double MorphMPI_Wtime(void);

double MorphMPI_Wtick(void);

int MorphMPI_Comm_create_errhandler(MorphMPI_Comm_errhandler_function *comm_errhandler_fn, MorphMPI_Errhandler *errhandler);

int MorphMPI_Comm_set_errhandler(MorphMPI_Comm comm, MorphMPI_Errhandler errhandler);

int MorphMPI_Comm_get_errhandler(MorphMPI_Comm comm, MorphMPI_Errhandler *errhandler);

int MorphMPI_Comm_call_errhandler(MorphMPI_Comm comm, int errorcode);

int MorphMPI_Win_create_errhandler(MorphMPI_Win_errhandler_function *win_errhandler_fn, MorphMPI_Errhandler *errhandler);

int MorphMPI_Win_set_errhandler(MorphMPI_Win win, MorphMPI_Errhandler errhandler);

int MorphMPI_Win_get_errhandler(MorphMPI_Win win, MorphMPI_Errhandler *errhandler);

int MorphMPI_Win_call_errhandler(MorphMPI_Win win, int errorcode);

int MorphMPI_File_create_errhandler(MorphMPI_File_errhandler_function *file_errhandler_fn, MorphMPI_Errhandler *errhandler);

int MorphMPI_File_set_errhandler(MorphMPI_File file, MorphMPI_Errhandler errhandler);

int MorphMPI_File_get_errhandler(MorphMPI_File file, MorphMPI_Errhandler *errhandler);

int MorphMPI_File_call_errhandler(MorphMPI_File fh, int errorcode);

int MorphMPI_Session_create_errhandler(MorphMPI_Session_errhandler_function *session_errhandler_fn, MorphMPI_Errhandler *errhandler);

int MorphMPI_Session_set_errhandler(MorphMPI_Session session, MorphMPI_Errhandler errhandler);

int MorphMPI_Session_get_errhandler(MorphMPI_Session session, MorphMPI_Errhandler *errhandler);

int MorphMPI_Session_call_errhandler(MorphMPI_Session session, int errorcode);

int MorphMPI_Errhandler_free(MorphMPI_Errhandler *errhandler);

int MorphMPI_Error_class(int errorcode, int *errorclass);

int MorphMPI_Error_string(int errorcode, char *string, int *resultlen);

int MorphMPI_Add_error_class(int *errorclass);

int MorphMPI_Add_error_code(int errorclass, int *errorcode);

int MorphMPI_Add_error_string(int errorcode, const char *string);

int MorphMPI_Remove_error_class(int errorclass);

int MorphMPI_Remove_error_code(int errorcode);

int MorphMPI_Remove_error_string(int errorcode);

int MorphMPI_Info_create(MorphMPI_Info *info);

int MorphMPI_Info_create_env(int argc, char **argv, MorphMPI_Info *info);

int MorphMPI_Info_dup(MorphMPI_Info info, MorphMPI_Info *newinfo);

int MorphMPI_Info_free(MorphMPI_Info *info);

int MorphMPI_Info_set(MorphMPI_Info info, const char *key, const char *value);

int MorphMPI_Info_delete(MorphMPI_Info info, const char *key);

int MorphMPI_Info_get_string(MorphMPI_Info info, const char *key, int *buflen, char *value, int *flag);

int MorphMPI_Info_get(MorphMPI_Info info, const char *key, int valuelen, char *value, int *flag);

int MorphMPI_Info_get_valuelen(MorphMPI_Info info, const char *key, int *valuelen, int *flag);

int MorphMPI_Info_get_nkeys(MorphMPI_Info info, int *nkeys);

int MorphMPI_Info_get_nthkey(MorphMPI_Info info, int n, char *key);

int MorphMPI_Init(int *argc, char ***argv);

int MorphMPI_Init_thread(int *argc, char ***argv, int required, int *provided);

int MorphMPI_Finalize(void);

int MorphMPI_Initialized(int *flag);

int MorphMPI_Finalized(int *flag);

int MorphMPI_Query_thread(int *provided);

int MorphMPI_Is_thread_main(int *flag);

int MorphMPI_Abort(MorphMPI_Comm comm, int errorcode);

int MorphMPI_Session_init(MorphMPI_Info info, MorphMPI_Errhandler errhandler, MorphMPI_Session *session);

int MorphMPI_Session_finalize(MorphMPI_Session *session);

int MorphMPI_Session_get_info(MorphMPI_Session session, MorphMPI_Info *info_used);

int MorphMPI_Session_get_num_psets(MorphMPI_Session session, MorphMPI_Info info, int *npset_names);

int MorphMPI_Session_get_nth_pset(MorphMPI_Session session, MorphMPI_Info info, int n, int *pset_len, char *pset_name);

int MorphMPI_Session_get_pset_info(MorphMPI_Session session, const char *pset_name, MorphMPI_Info *info);

int MorphMPI_Session_attach_buffer(MorphMPI_Session session, void *buffer, int size);

int MorphMPI_Session_attach_buffer_c(MorphMPI_Session session, void *buffer, MorphMPI_Count size);

int MorphMPI_Session_detach_buffer(MorphMPI_Session session, void *buffer_addr, int *size);

int MorphMPI_Session_detach_buffer_c(MorphMPI_Session session, void *buffer_addr, MorphMPI_Count *size);

int MorphMPI_Session_flush_buffer(MorphMPI_Session session);

int MorphMPI_Session_iflush_buffer(MorphMPI_Session session, MorphMPI_Request *request);

int MorphMPI_Comm_get_parent(MorphMPI_Comm *parent);

int MorphMPI_Comm_spawn(const char *command, char **argv, int maxprocs, MorphMPI_Info info, int root, MorphMPI_Comm comm, MorphMPI_Comm *intercomm, int *array_of_errcodes);

int MorphMPI_Comm_spawn_multiple(int count, char **array_of_commands, char ***array_of_argv, const int *array_of_maxprocs, const MorphMPI_Info *array_of_info, int root, MorphMPI_Comm comm, MorphMPI_Comm *intercomm, int *array_of_errcodes);

int MorphMPI_Open_port(MorphMPI_Info info, char *port_name);

int MorphMPI_Close_port(const char *port_name);

int MorphMPI_Comm_accept(const char *port_name, MorphMPI_Info info, int root, MorphMPI_Comm comm, MorphMPI_Comm *newcomm);

int MorphMPI_Comm_connect(const char *port_name, MorphMPI_Info info, int root, MorphMPI_Comm comm, MorphMPI_Comm *newcomm);

int MorphMPI_Comm_join(int fd, MorphMPI_Comm *intercomm);

int MorphMPI_Comm_disconnect(MorphMPI_Comm *comm);

int MorphMPI_Publish_name(const char *service_name, MorphMPI_Info info, const char *port_name);

int MorphMPI_Unpublish_name(const char *service_name, MorphMPI_Info info, const char *port_name);

int MorphMPI_Lookup_name(const char *service_name, MorphMPI_Info info, char *port_name);

int MorphMPI_Win_create(void *base, MorphMPI_Aint size, int disp_unit, MorphMPI_Info info, MorphMPI_Comm comm, MorphMPI_Win *win);

int MorphMPI_Win_create_c(void *base, MorphMPI_Aint size, MorphMPI_Aint disp_unit, MorphMPI_Info info, MorphMPI_Comm comm, MorphMPI_Win *win);

int MorphMPI_Win_allocate(MorphMPI_Aint size, int disp_unit, MorphMPI_Info info, MorphMPI_Comm comm, void *baseptr, MorphMPI_Win *win);

int MorphMPI_Win_allocate_c(MorphMPI_Aint size, MorphMPI_Aint disp_unit, MorphMPI_Info info, MorphMPI_Comm comm, void *baseptr, MorphMPI_Win *win);

int MorphMPI_Win_allocate_shared(MorphMPI_Aint size, int disp_unit, MorphMPI_Info info, MorphMPI_Comm comm, void *baseptr, MorphMPI_Win *win);

int MorphMPI_Win_allocate_shared_c(MorphMPI_Aint size, MorphMPI_Aint disp_unit, MorphMPI_Info info, MorphMPI_Comm comm, void *baseptr, MorphMPI_Win *win);

int MorphMPI_Win_shared_query(MorphMPI_Win win, int rank, MorphMPI_Aint *size, int *disp_unit, void *baseptr);

int MorphMPI_Win_shared_query_c(MorphMPI_Win win, int rank, MorphMPI_Aint *size, MorphMPI_Aint *disp_unit, void *baseptr);

int MorphMPI_Win_create_dynamic(MorphMPI_Info info, MorphMPI_Comm comm, MorphMPI_Win *win);

int MorphMPI_Win_attach(MorphMPI_Win win, void *base, MorphMPI_Aint size);

int MorphMPI_Win_detach(MorphMPI_Win win, const void *base);

int MorphMPI_Win_free(MorphMPI_Win *win);

int MorphMPI_Win_get_group(MorphMPI_Win win, MorphMPI_Group *group);

int MorphMPI_Win_set_info(MorphMPI_Win win, MorphMPI_Info info);

int MorphMPI_Win_get_info(MorphMPI_Win win, MorphMPI_Info *info_used);

int MorphMPI_Put(const void *origin_addr, int origin_count, MorphMPI_Datatype origin_datatype, int target_rank, MorphMPI_Aint target_disp, int target_count, MorphMPI_Datatype target_datatype, MorphMPI_Win win);

int MorphMPI_Put_c(const void *origin_addr, MorphMPI_Count origin_count, MorphMPI_Datatype origin_datatype, int target_rank, MorphMPI_Aint target_disp, MorphMPI_Count target_count, MorphMPI_Datatype target_datatype, MorphMPI_Win win);

int MorphMPI_Rput(const void *origin_addr, int origin_count, MorphMPI_Datatype origin_datatype, int target_rank, MorphMPI_Aint target_disp, int target_count, MorphMPI_Datatype target_datatype, MorphMPI_Win win, MorphMPI_Request *request);

int MorphMPI_Rput_c(const void *origin_addr, MorphMPI_Count origin_count, MorphMPI_Datatype origin_datatype, int target_rank, MorphMPI_Aint target_disp, MorphMPI_Count target_count, MorphMPI_Datatype target_datatype, MorphMPI_Win win, MorphMPI_Request *request);

int MorphMPI_Get(void *origin_addr, int origin_count, MorphMPI_Datatype origin_datatype, int target_rank, MorphMPI_Aint target_disp, int target_count, MorphMPI_Datatype target_datatype, MorphMPI_Win win);

int MorphMPI_Get_c(void *origin_addr, MorphMPI_Count origin_count, MorphMPI_Datatype origin_datatype, int target_rank, MorphMPI_Aint target_disp, MorphMPI_Count target_count, MorphMPI_Datatype target_datatype, MorphMPI_Win win);

int MorphMPI_Rget(void *origin_addr, int origin_count, MorphMPI_Datatype origin_datatype, int target_rank, MorphMPI_Aint target_disp, int target_count, MorphMPI_Datatype target_datatype, MorphMPI_Win win, MorphMPI_Request *request);

int MorphMPI_Rget_c(void *origin_addr, MorphMPI_Count origin_count, MorphMPI_Datatype origin_datatype, int target_rank, MorphMPI_Aint target_disp, MorphMPI_Count target_count, MorphMPI_Datatype target_datatype, MorphMPI_Win win, MorphMPI_Request *request);

int MorphMPI_Accumulate(const void *origin_addr, int origin_count, MorphMPI_Datatype origin_datatype, int target_rank, MorphMPI_Aint target_disp, int target_count, MorphMPI_Datatype target_datatype, MorphMPI_Op op, MorphMPI_Win win);

int MorphMPI_Accumulate_c(const void *origin_addr, MorphMPI_Count origin_count, MorphMPI_Datatype origin_datatype, int target_rank, MorphMPI_Aint target_disp, MorphMPI_Count target_count, MorphMPI_Datatype target_datatype, MorphMPI_Op op, MorphMPI_Win win);

int MorphMPI_Raccumulate(const void *origin_addr, int origin_count, MorphMPI_Datatype origin_datatype, int target_rank, MorphMPI_Aint target_disp, int target_count, MorphMPI_Datatype target_datatype, MorphMPI_Op op, MorphMPI_Win win, MorphMPI_Request *request);

int MorphMPI_Raccumulate_c(const void *origin_addr, MorphMPI_Count origin_count, MorphMPI_Datatype origin_datatype, int target_rank, MorphMPI_Aint target_disp, MorphMPI_Count target_count, MorphMPI_Datatype target_datatype, MorphMPI_Op op, MorphMPI_Win win, MorphMPI_Request *request);

int MorphMPI_Get_accumulate(const void *origin_addr, int origin_count, MorphMPI_Datatype origin_datatype, void *result_addr, int result_count, MorphMPI_Datatype result_datatype, int target_rank, MorphMPI_Aint target_disp, int target_count, MorphMPI_Datatype target_datatype, MorphMPI_Op op, MorphMPI_Win win);

int MorphMPI_Get_accumulate_c(const void *origin_addr, MorphMPI_Count origin_count, MorphMPI_Datatype origin_datatype, void *result_addr, MorphMPI_Count result_count, MorphMPI_Datatype result_datatype, int target_rank, MorphMPI_Aint target_disp, MorphMPI_Count target_count, MorphMPI_Datatype target_datatype, MorphMPI_Op op, MorphMPI_Win win);

int MorphMPI_Rget_accumulate(const void *origin_addr, int origin_count, MorphMPI_Datatype origin_datatype, void *result_addr, int result_count, MorphMPI_Datatype result_datatype, int target_rank, MorphMPI_Aint target_disp, int target_count, MorphMPI_Datatype target_datatype, MorphMPI_Op op, MorphMPI_Win win, MorphMPI_Request *request);

int MorphMPI_Rget_accumulate_c(const void *origin_addr, MorphMPI_Count origin_count, MorphMPI_Datatype origin_datatype, void *result_addr, MorphMPI_Count result_count, MorphMPI_Datatype result_datatype, int target_rank, MorphMPI_Aint target_disp, MorphMPI_Count target_count, MorphMPI_Datatype target_datatype, MorphMPI_Op op, MorphMPI_Win win, MorphMPI_Request *request);

int MorphMPI_Fetch_and_op(const void *origin_addr, void *result_addr, MorphMPI_Datatype datatype, int target_rank, MorphMPI_Aint target_disp, MorphMPI_Op op, MorphMPI_Win win);

int MorphMPI_Compare_and_swap(const void *origin_addr, const void *compare_addr, void *result_addr, MorphMPI_Datatype datatype, int target_rank, MorphMPI_Aint target_disp, MorphMPI_Win win);

int MorphMPI_Win_fence(int assert, MorphMPI_Win win);

int MorphMPI_Win_start(MorphMPI_Group group, int assert, MorphMPI_Win win);

int MorphMPI_Win_complete(MorphMPI_Win win);

int MorphMPI_Win_post(MorphMPI_Group group, int assert, MorphMPI_Win win);

int MorphMPI_Win_wait(MorphMPI_Win win);

int MorphMPI_Win_test(MorphMPI_Win win, int *flag);

int MorphMPI_Win_lock(int lock_type, int rank, int assert, MorphMPI_Win win);

int MorphMPI_Win_lock_all(int assert, MorphMPI_Win win);

int MorphMPI_Win_unlock(int rank, MorphMPI_Win win);

int MorphMPI_Win_unlock_all(MorphMPI_Win win);

int MorphMPI_Win_flush(int rank, MorphMPI_Win win);

int MorphMPI_Win_flush_all(MorphMPI_Win win);

int MorphMPI_Win_flush_local(int rank, MorphMPI_Win win);

int MorphMPI_Win_flush_local_all(MorphMPI_Win win);

int MorphMPI_Win_sync(MorphMPI_Win win);

int MorphMPI_Grequest_start(MorphMPI_Grequest_query_function *query_fn, MorphMPI_Grequest_free_function *free_fn, MorphMPI_Grequest_cancel_function *cancel_fn, void *extra_state, MorphMPI_Request *request);

int MorphMPI_Grequest_complete(MorphMPI_Request request);

int MorphMPI_Status_set_elements(MorphMPI_Status *status, MorphMPI_Datatype datatype, int count);

int MorphMPI_Status_set_elements_c(MorphMPI_Status *status, MorphMPI_Datatype datatype, MorphMPI_Count count);

int MorphMPI_Status_set_elements_x(MorphMPI_Status *status, MorphMPI_Datatype datatype, MorphMPI_Count count);

int MorphMPI_Status_set_cancelled(MorphMPI_Status *status, int flag);

int MorphMPI_Status_set_source(MorphMPI_Status *status, int source);

int MorphMPI_Status_set_tag(MorphMPI_Status *status, int tag);

int MorphMPI_Status_set_error(MorphMPI_Status *status, int err);

int MorphMPI_File_open(MorphMPI_Comm comm, const char *filename, int amode, MorphMPI_Info info, MorphMPI_File *fh);

int MorphMPI_File_close(MorphMPI_File *fh);

int MorphMPI_File_delete(const char *filename, MorphMPI_Info info);

int MorphMPI_File_set_size(MorphMPI_File fh, MorphMPI_Offset size);

int MorphMPI_File_preallocate(MorphMPI_File fh, MorphMPI_Offset size);

int MorphMPI_File_get_size(MorphMPI_File fh, MorphMPI_Offset *size);

int MorphMPI_File_get_group(MorphMPI_File fh, MorphMPI_Group *group);

int MorphMPI_File_get_amode(MorphMPI_File fh, int *amode);

int MorphMPI_File_set_info(MorphMPI_File fh, MorphMPI_Info info);

int MorphMPI_File_get_info(MorphMPI_File fh, MorphMPI_Info *info_used);

int MorphMPI_File_set_view(MorphMPI_File fh, MorphMPI_Offset disp, MorphMPI_Datatype etype, MorphMPI_Datatype filetype, const char *datarep, MorphMPI_Info info);

int MorphMPI_File_get_view(MorphMPI_File fh, MorphMPI_Offset *disp, MorphMPI_Datatype *etype, MorphMPI_Datatype *filetype, char *datarep);

int MorphMPI_File_get_type_extent(MorphMPI_File fh, MorphMPI_Datatype datatype, MorphMPI_Aint *extent);

int MorphMPI_File_get_type_extent_c(MorphMPI_File fh, MorphMPI_Datatype datatype, MorphMPI_Count *extent);

int MorphMPI_Register_datarep(const char *datarep, MorphMPI_Datarep_conversion_function *read_conversion_fn, MorphMPI_Datarep_conversion_function *write_conversion_fn, MorphMPI_Datarep_extent_function *dtype_file_extent_fn, void *extra_state);

int MorphMPI_Register_datarep_c(const char *datarep, MorphMPI_Datarep_conversion_function_c *read_conversion_fn, MorphMPI_Datarep_conversion_function_c *write_conversion_fn, MorphMPI_Datarep_extent_function *dtype_file_extent_fn, void *extra_state);

int MorphMPI_File_set_atomicity(MorphMPI_File fh, int flag);

int MorphMPI_File_get_atomicity(MorphMPI_File fh, int *flag);

int MorphMPI_File_sync(MorphMPI_File fh);

int MorphMPI_File_read_at(MorphMPI_File fh, MorphMPI_Offset offset, void *buf, int count, MorphMPI_Datatype datatype, MorphMPI_Status *status);

int MorphMPI_File_read_at_c(MorphMPI_File fh, MorphMPI_Offset offset, void *buf, MorphMPI_Count count, MorphMPI_Datatype datatype, MorphMPI_Status *status);

int MorphMPI_File_read_at_all(MorphMPI_File fh, MorphMPI_Offset offset, void *buf, int count, MorphMPI_Datatype datatype, MorphMPI_Status *status);

int MorphMPI_File_read_at_all_c(MorphMPI_File fh, MorphMPI_Offset offset, void *buf, MorphMPI_Count count, MorphMPI_Datatype datatype, MorphMPI_Status *status);

int MorphMPI_File_write_at(MorphMPI_File fh, MorphMPI_Offset offset, const void *buf, int count, MorphMPI_Datatype datatype, MorphMPI_Status *status);

int MorphMPI_File_write_at_c(MorphMPI_File fh, MorphMPI_Offset offset, const void *buf, MorphMPI_Count count, MorphMPI_Datatype datatype, MorphMPI_Status *status);

int MorphMPI_File_write_at_all(MorphMPI_File fh, MorphMPI_Offset offset, const void *buf, int count, MorphMPI_Datatype datatype, MorphMPI_Status *status);

int MorphMPI_File_write_at_all_c(MorphMPI_File fh, MorphMPI_Offset offset, const void *buf, MorphMPI_Count count, MorphMPI_Datatype datatype, MorphMPI_Status *status);

int MorphMPI_File_iread_at(MorphMPI_File fh, MorphMPI_Offset offset, void *buf, int count, MorphMPI_Datatype datatype, MorphMPI_Request *request);

int MorphMPI_File_iread_at_c(MorphMPI_File fh, MorphMPI_Offset offset, void *buf, MorphMPI_Count count, MorphMPI_Datatype datatype, MorphMPI_Request *request);

int MorphMPI_File_iread_at_all(MorphMPI_File fh, MorphMPI_Offset offset, void *buf, int count, MorphMPI_Datatype datatype, MorphMPI_Request *request);

int MorphMPI_File_iread_at_all_c(MorphMPI_File fh, MorphMPI_Offset offset, void *buf, MorphMPI_Count count, MorphMPI_Datatype datatype, MorphMPI_Request *request);

int MorphMPI_File_iwrite_at(MorphMPI_File fh, MorphMPI_Offset offset, const void *buf, int count, MorphMPI_Datatype datatype, MorphMPI_Request *request);

int MorphMPI_File_iwrite_at_c(MorphMPI_File fh, MorphMPI_Offset offset, const void *buf, MorphMPI_Count count, MorphMPI_Datatype datatype, MorphMPI_Request *request);

int MorphMPI_File_iwrite_at_all(MorphMPI_File fh, MorphMPI_Offset offset, const void *buf, int count, MorphMPI_Datatype datatype, MorphMPI_Request *request);

int MorphMPI_File_iwrite_at_all_c(MorphMPI_File fh, MorphMPI_Offset offset, const void *buf, MorphMPI_Count count, MorphMPI_Datatype datatype, MorphMPI_Request *request);

int MorphMPI_File_read(MorphMPI_File fh, void *buf, int count, MorphMPI_Datatype datatype, MorphMPI_Status *status);

int MorphMPI_File_read_c(MorphMPI_File fh, void *buf, MorphMPI_Count count, MorphMPI_Datatype datatype, MorphMPI_Status *status);

int MorphMPI_File_read_all(MorphMPI_File fh, void *buf, int count, MorphMPI_Datatype datatype, MorphMPI_Status *status);

int MorphMPI_File_read_all_c(MorphMPI_File fh, void *buf, MorphMPI_Count count, MorphMPI_Datatype datatype, MorphMPI_Status *status);

int MorphMPI_File_read_shared(MorphMPI_File fh, void *buf, int count, MorphMPI_Datatype datatype, MorphMPI_Status *status);

int MorphMPI_File_read_shared_c(MorphMPI_File fh, void *buf, MorphMPI_Count count, MorphMPI_Datatype datatype, MorphMPI_Status *status);

int MorphMPI_File_read_ordered(MorphMPI_File fh, void *buf, int count, MorphMPI_Datatype datatype, MorphMPI_Status *status);

int MorphMPI_File_read_ordered_c(MorphMPI_File fh, void *buf, MorphMPI_Count count, MorphMPI_Datatype datatype, MorphMPI_Status *status);

int MorphMPI_File_write(MorphMPI_File fh, const void *buf, int count, MorphMPI_Datatype datatype, MorphMPI_Status *status);

int MorphMPI_File_write_c(MorphMPI_File fh, const void *buf, MorphMPI_Count count, MorphMPI_Datatype datatype, MorphMPI_Status *status);

int MorphMPI_File_write_all(MorphMPI_File fh, const void *buf, int count, MorphMPI_Datatype datatype, MorphMPI_Status *status);

int MorphMPI_File_write_all_c(MorphMPI_File fh, const void *buf, MorphMPI_Count count, MorphMPI_Datatype datatype, MorphMPI_Status *status);

int MorphMPI_File_write_shared(MorphMPI_File fh, const void *buf, int count, MorphMPI_Datatype datatype, MorphMPI_Status *status);

int MorphMPI_File_write_shared_c(MorphMPI_File fh, const void *buf, MorphMPI_Count count, MorphMPI_Datatype datatype, MorphMPI_Status *status);

int MorphMPI_File_write_ordered(MorphMPI_File fh, const void *buf, int count, MorphMPI_Datatype datatype, MorphMPI_Status *status);

int MorphMPI_File_write_ordered_c(MorphMPI_File fh, const void *buf, MorphMPI_Count count, MorphMPI_Datatype datatype, MorphMPI_Status *status);

int MorphMPI_File_iread(MorphMPI_File fh, void *buf, int count, MorphMPI_Datatype datatype, MorphMPI_Request *request);

int MorphMPI_File_iread_c(MorphMPI_File fh, void *buf, MorphMPI_Count count, MorphMPI_Datatype datatype, MorphMPI_Request *request);

int MorphMPI_File_iread_all(MorphMPI_File fh, void *buf, int count, MorphMPI_Datatype datatype, MorphMPI_Request *request);

int MorphMPI_File_iread_all_c(MorphMPI_File fh, void *buf, MorphMPI_Count count, MorphMPI_Datatype datatype, MorphMPI_Request *request);

int MorphMPI_File_iread_shared(MorphMPI_File fh, void *buf, int count, MorphMPI_Datatype datatype, MorphMPI_Request *request);

int MorphMPI_File_iread_shared_c(MorphMPI_File fh, void *buf, MorphMPI_Count count, MorphMPI_Datatype datatype, MorphMPI_Request *request);

int MorphMPI_File_iwrite(MorphMPI_File fh, const void *buf, int count, MorphMPI_Datatype datatype, MorphMPI_Request *request);

int MorphMPI_File_iwrite_c(MorphMPI_File fh, const void *buf, MorphMPI_Count count, MorphMPI_Datatype datatype, MorphMPI_Request *request);

int MorphMPI_File_iwrite_all(MorphMPI_File fh, const void *buf, int count, MorphMPI_Datatype datatype, MorphMPI_Request *request);

int MorphMPI_File_iwrite_all_c(MorphMPI_File fh, const void *buf, MorphMPI_Count count, MorphMPI_Datatype datatype, MorphMPI_Request *request);

int MorphMPI_File_iwrite_shared(MorphMPI_File fh, const void *buf, int count, MorphMPI_Datatype datatype, MorphMPI_Request *request);

int MorphMPI_File_iwrite_shared_c(MorphMPI_File fh, const void *buf, MorphMPI_Count count, MorphMPI_Datatype datatype, MorphMPI_Request *request);

int MorphMPI_File_seek(MorphMPI_File fh, MorphMPI_Offset offset, int whence);

int MorphMPI_File_seek_shared(MorphMPI_File fh, MorphMPI_Offset offset, int whence);

int MorphMPI_File_get_position(MorphMPI_File fh, MorphMPI_Offset *offset);

int MorphMPI_File_get_position_shared(MorphMPI_File fh, MorphMPI_Offset *offset);

int MorphMPI_File_get_byte_offset(MorphMPI_File fh, MorphMPI_Offset offset, MorphMPI_Offset *disp);

int MorphMPI_File_read_at_all_begin(MorphMPI_File fh, MorphMPI_Offset offset, void *buf, int count, MorphMPI_Datatype datatype);

int MorphMPI_File_read_at_all_begin_c(MorphMPI_File fh, MorphMPI_Offset offset, void *buf, MorphMPI_Count count, MorphMPI_Datatype datatype);

int MorphMPI_File_write_at_all_begin(MorphMPI_File fh, MorphMPI_Offset offset, const void *buf, int count, MorphMPI_Datatype datatype);

int MorphMPI_File_write_at_all_begin_c(MorphMPI_File fh, MorphMPI_Offset offset, const void *buf, MorphMPI_Count count, MorphMPI_Datatype datatype);

int MorphMPI_File_read_all_begin(MorphMPI_File fh, void *buf, int count, MorphMPI_Datatype datatype);

int MorphMPI_File_read_all_begin_c(MorphMPI_File fh, void *buf, MorphMPI_Count count, MorphMPI_Datatype datatype);

int MorphMPI_File_read_ordered_begin(MorphMPI_File fh, void *buf, int count, MorphMPI_Datatype datatype);

int MorphMPI_File_read_ordered_begin_c(MorphMPI_File fh, void *buf, MorphMPI_Count count, MorphMPI_Datatype datatype);

int MorphMPI_File_write_all_begin(MorphMPI_File fh, const void *buf, int count, MorphMPI_Datatype datatype);

int MorphMPI_File_write_all_begin_c(MorphMPI_File fh, const void *buf, MorphMPI_Count count, MorphMPI_Datatype datatype);

int MorphMPI_File_write_ordered_begin(MorphMPI_File fh, const void *buf, int count, MorphMPI_Datatype datatype);

int MorphMPI_File_write_ordered_begin_c(MorphMPI_File fh, const void *buf, MorphMPI_Count count, MorphMPI_Datatype datatype);

int MorphMPI_File_read_at_all_end(MorphMPI_File fh, void *buf, MorphMPI_Status *status);

int MorphMPI_File_read_all_end(MorphMPI_File fh, void *buf, MorphMPI_Status *status);

int MorphMPI_File_read_ordered_end(MorphMPI_File fh, void *buf, MorphMPI_Status *status);

int MorphMPI_File_write_at_all_end(MorphMPI_File fh, const void *buf, MorphMPI_Status *status);

int MorphMPI_File_write_all_end(MorphMPI_File fh, const void *buf, MorphMPI_Status *status);

int MorphMPI_File_write_ordered_end(MorphMPI_File fh, const void *buf, MorphMPI_Status *status);

int MorphMPI_Pcontrol(int level, ...);

int MorphMPI_T_init_thread(int required, int *provided);

int MorphMPI_T_finalize(void);

int MorphMPI_T_enum_get_info(MorphMPI_T_enum enumtype, int *num, char *name, int *name_len);

int MorphMPI_T_enum_get_item(MorphMPI_T_enum enumtype, int index, int *value, char *name, int *name_len);

int MorphMPI_T_cvar_get_num(int *num_cvar);

int MorphMPI_T_cvar_get_info(int cvar_index, char *name, int *name_len, int *verbosity, MorphMPI_Datatype *datatype, MorphMPI_T_enum *enumtype, char *desc, int *desc_len, int *bind, int *scope);

int MorphMPI_T_cvar_get_index(const char *name, int *cvar_index);

int MorphMPI_T_cvar_handle_alloc(int cvar_index, void *obj_handle, MorphMPI_T_cvar_handle *handle, int *count);

int MorphMPI_T_cvar_handle_free(MorphMPI_T_cvar_handle *handle);

int MorphMPI_T_cvar_read(MorphMPI_T_cvar_handle handle, void *buf);

int MorphMPI_T_cvar_write(MorphMPI_T_cvar_handle handle, const void *buf);

int MorphMPI_T_pvar_get_num(int *num_pvar);

int MorphMPI_T_pvar_get_info(int pvar_index, char *name, int *name_len, int *verbosity, int *var_class, MorphMPI_Datatype *datatype, MorphMPI_T_enum *enumtype, char *desc, int *desc_len, int *bind, int *readonly, int *continuous, int *atomic);

int MorphMPI_T_pvar_get_index(const char *name, int var_class, int *pvar_index);

int MorphMPI_T_pvar_session_create(MorphMPI_T_pvar_session *pe_session);

int MorphMPI_T_pvar_session_free(MorphMPI_T_pvar_session *pe_session);

int MorphMPI_T_pvar_handle_alloc(MorphMPI_T_pvar_session pe_session, int pvar_index, void *obj_handle, MorphMPI_T_pvar_handle *handle, int *count);

int MorphMPI_T_pvar_handle_free(MorphMPI_T_pvar_session pe_session, MorphMPI_T_pvar_handle *handle);

int MorphMPI_T_pvar_start(MorphMPI_T_pvar_session pe_session, MorphMPI_T_pvar_handle handle);

int MorphMPI_T_pvar_stop(MorphMPI_T_pvar_session pe_session, MorphMPI_T_pvar_handle handle);

int MorphMPI_T_pvar_reset(MorphMPI_T_pvar_session pe_session, MorphMPI_T_pvar_handle handle);

int MorphMPI_T_pvar_read(MorphMPI_T_pvar_session pe_session, MorphMPI_T_pvar_handle handle, void *buf);

int MorphMPI_T_pvar_readreset(MorphMPI_T_pvar_session pe_session, MorphMPI_T_pvar_handle handle, void *buf);

int MorphMPI_T_pvar_write(MorphMPI_T_pvar_session pe_session, MorphMPI_T_pvar_handle handle, const void *buf);

int MorphMPI_T_source_get_num(int *num_sources);

int MorphMPI_T_source_get_info(int source_index, char *name, int *name_len, char *desc, int *desc_len, MorphMPI_T_source_order *ordering, MorphMPI_Count *ticks_per_second, MorphMPI_Count *max_ticks, MorphMPI_Info *info);

int MorphMPI_T_source_get_timestamp(int source_index, MorphMPI_Count *timestamp);

int MorphMPI_T_event_get_num(int *num_events);

int MorphMPI_T_event_get_info(int event_index, char *name, int *name_len, int *verbosity, MorphMPI_Datatype *array_of_datatypes, MorphMPI_Aint *array_of_displacements, int *num_elements, MorphMPI_T_enum *enumtype, MorphMPI_Info *info, char *desc, int *desc_len, int *bind);

int MorphMPI_T_event_get_index(const char *name, int *event_index);

int MorphMPI_T_event_handle_alloc(int event_index, void *obj_handle, MorphMPI_Info info, MorphMPI_T_event_registration *event_registration);

int MorphMPI_T_event_handle_set_info(MorphMPI_T_event_registration event_registration, MorphMPI_Info info);

int MorphMPI_T_event_handle_get_info(MorphMPI_T_event_registration event_registration, MorphMPI_Info *info_used);

int MorphMPI_T_event_register_callback(MorphMPI_T_event_registration event_registration, MorphMPI_T_cb_safety cb_safety, MorphMPI_Info info, void *user_data, MorphMPI_T_event_cb_function *event_cb_function);

int MorphMPI_T_event_callback_set_info(MorphMPI_T_event_registration event_registration, MorphMPI_T_cb_safety cb_safety, MorphMPI_Info info);

int MorphMPI_T_event_callback_get_info(MorphMPI_T_event_registration event_registration, MorphMPI_T_cb_safety cb_safety, MorphMPI_Info *info_used);

int MorphMPI_T_event_handle_free(MorphMPI_T_event_registration event_registration, void *user_data, MorphMPI_T_event_free_cb_function *free_cb_function);

int MorphMPI_T_event_set_dropped_handler(MorphMPI_T_event_registration event_registration, MorphMPI_T_event_dropped_cb_function *dropped_cb_function);

int MorphMPI_T_event_read(MorphMPI_T_event_instance event_instance, int element_index, void *buffer);

int MorphMPI_T_event_copy(MorphMPI_T_event_instance event_instance, void *buffer);

int MorphMPI_T_event_get_timestamp(MorphMPI_T_event_instance event_instance, MorphMPI_Count *event_timestamp);

int MorphMPI_T_event_get_source(MorphMPI_T_event_instance event_instance, int *source_index);

int MorphMPI_T_category_get_num(int *num_cat);

int MorphMPI_T_category_get_info(int cat_index, char *name, int *name_len, char *desc, int *desc_len, int *num_cvars, int *num_pvars, int *num_categories);

int MorphMPI_T_category_get_num_events(int cat_index, int *num_events);

int MorphMPI_T_category_get_index(const char *name, int *cat_index);

int MorphMPI_T_category_get_cvars(int cat_index, int len, int *indices);

int MorphMPI_T_category_get_pvars(int cat_index, int len, int *indices);

int MorphMPI_T_category_get_events(int cat_index, int len, int *indices);

int MorphMPI_T_category_get_categories(int cat_index, int len, int *indices);

int MorphMPI_T_category_changed(int *update_number);

int MorphMPI_Keyval_create(MorphMPI_Copy_function *copy_fn, MorphMPI_Delete_function *delete_fn, int *keyval, void *extra_state);

int MorphMPI_Keyval_free(int *keyval);

int MorphMPI_Attr_put(MorphMPI_Comm comm, int keyval, void *attribute_val);

int MorphMPI_Attr_get(MorphMPI_Comm comm, int keyval, void *attribute_val, int *flag);

int MorphMPI_Attr_delete(MorphMPI_Comm comm, int keyval);

int MorphMPI_Address(const void *location, MorphMPI_Aint *address);

int MorphMPI_Type_hvector(int count, int blocklength, MorphMPI_Aint stride, MorphMPI_Datatype oldtype, MorphMPI_Datatype *newtype);

int MorphMPI_Type_hindexed(int count, const int *array_of_blocklengths, const MorphMPI_Aint *array_of_displacements, MorphMPI_Datatype oldtype, MorphMPI_Datatype *newtype);

int MorphMPI_Type_struct(int count, const int *array_of_blocklengths, const MorphMPI_Aint *array_of_displacements, const MorphMPI_Datatype *array_of_types, MorphMPI_Datatype *newtype);

int MorphMPI_Type_extent(MorphMPI_Datatype datatype, MorphMPI_Aint *extent);

int MorphMPI_Type_lb(MorphMPI_Datatype datatype, MorphMPI_Aint *displacement);

int MorphMPI_Type_ub(MorphMPI_Datatype datatype, MorphMPI_Aint *displacement);

int MorphMPI_Errhandler_create(MorphMPI_Handler_function *function, MorphMPI_Errhandler *errhandler);

int MorphMPI_Errhandler_set(MorphMPI_Comm comm, MorphMPI_Errhandler errhandler);

int MorphMPI_Errhandler_get(MorphMPI_Comm comm, MorphMPI_Errhandler *errhandler);

int MorphMPI_Type_create_f90_integer(int r, MorphMPI_Datatype *newtype);

int MorphMPI_Type_create_f90_real(int p, int r, MorphMPI_Datatype *newtype);

int MorphMPI_Type_create_f90_complex(int p, int r, MorphMPI_Datatype *newtype);

int MorphMPI_Type_match_size(int typeclass, int size, MorphMPI_Datatype *datatype);

MorphMPI_Fint MorphMPI_Comm_c2f(MorphMPI_Comm comm);

MorphMPI_Comm MorphMPI_Comm_f2c(MorphMPI_Fint comm);

MorphMPI_Fint MorphMPI_Type_c2f(MorphMPI_Datatype datatype);

MorphMPI_Datatype MorphMPI_Type_f2c(MorphMPI_Fint datatype);

MorphMPI_Fint MorphMPI_Group_c2f(MorphMPI_Group group);

MorphMPI_Group MorphMPI_Group_f2c(MorphMPI_Fint group);

MorphMPI_Fint MorphMPI_Request_c2f(MorphMPI_Request request);

MorphMPI_Request MorphMPI_Request_f2c(MorphMPI_Fint request);

MorphMPI_Fint MorphMPI_Message_c2f(MorphMPI_Message message);

MorphMPI_Message MorphMPI_Message_f2c(MorphMPI_Fint message);

MorphMPI_Fint MorphMPI_Op_c2f(MorphMPI_Op op);

MorphMPI_Op MorphMPI_Op_f2c(MorphMPI_Fint op);

MorphMPI_Fint MorphMPI_Info_c2f(MorphMPI_Info info);

MorphMPI_Info MorphMPI_Info_f2c(MorphMPI_Fint info);

MorphMPI_Fint MorphMPI_Errhandler_c2f(MorphMPI_Errhandler errhandler);

MorphMPI_Errhandler MorphMPI_Errhandler_f2c(MorphMPI_Fint errhandler);

MorphMPI_Fint MorphMPI_Win_c2f(MorphMPI_Win win);

MorphMPI_Win MorphMPI_Win_f2c(MorphMPI_Fint win);

MorphMPI_Fint MorphMPI_File_c2f(MorphMPI_File file);

MorphMPI_File MorphMPI_File_f2c(MorphMPI_Fint file);

MorphMPI_Fint MorphMPI_Session_c2f(MorphMPI_Session session);

MorphMPI_Session MorphMPI_Session_f2c(MorphMPI_Fint session);

int MorphMPI_Status_c2f(const MorphMPI_Status *c_status, MorphMPI_Fint *f_status);

int MorphMPI_Status_f2c(const MorphMPI_Fint *f_status, MorphMPI_Status *c_status);

int MorphMPI_Status_c2f08(const MorphMPI_Status *c_status, MorphMPI_F08_status *f08_status);

int MorphMPI_Status_f082c(const MorphMPI_F08_status *f08_status, MorphMPI_Status *c_status);

int MorphMPI_Status_f2f08(const MorphMPI_Fint *f_status, MorphMPI_F08_status *f08_status);

int MorphMPI_Status_f082f(const MorphMPI_F08_status *f08_status, MorphMPI_Fint *f_status);

int MorphMPI_Abi_get_version(int *abi_major, int *abi_minor);

int MorphMPI_Abi_get_info(MorphMPI_Info *info);

int MorphMPI_Abi_get_fortran_info(MorphMPI_Info *info);

int MorphMPI_Abi_set_fortran_info(MorphMPI_Info info);

int MorphMPI_Abi_get_fortran_booleans(int logical_size, void *logical_true, void *logical_false, int *is_set);

int MorphMPI_Abi_set_fortran_booleans(int logical_size, void *logical_true, void *logical_false);

int MorphMPI_Comm_toint(MorphMPI_Comm comm);

MorphMPI_Comm MorphMPI_Comm_fromint(int comm);

int MorphMPI_Type_toint(MorphMPI_Datatype datatype);

MorphMPI_Datatype MorphMPI_Type_fromint(int datatype);

int MorphMPI_Group_toint(MorphMPI_Group group);

MorphMPI_Group MorphMPI_Group_fromint(int group);

int MorphMPI_Request_toint(MorphMPI_Request request);

MorphMPI_Request MorphMPI_Request_fromint(int request);

int MorphMPI_Message_toint(MorphMPI_Message message);

MorphMPI_Message MorphMPI_Message_fromint(int message);

int MorphMPI_Op_toint(MorphMPI_Op op);

MorphMPI_Op MorphMPI_Op_fromint(int op);

int MorphMPI_Info_toint(MorphMPI_Info info);

MorphMPI_Info MorphMPI_Info_fromint(int info);

int MorphMPI_Errhandler_toint(MorphMPI_Errhandler errhandler);

MorphMPI_Errhandler MorphMPI_Errhandler_fromint(int errhandler);

int MorphMPI_Win_toint(MorphMPI_Win win);

MorphMPI_Win MorphMPI_Win_fromint(int win);

int MorphMPI_File_toint(MorphMPI_File file);

MorphMPI_File MorphMPI_File_fromint(int file);

int MorphMPI_Session_toint(MorphMPI_Session session);

MorphMPI_Session MorphMPI_Session_fromint(int session);

int MorphMPI_Comm_to_native(MorphMPI_Comm comm, void *native);

int MorphMPI_Comm_from_native(const void *native, MorphMPI_Comm *comm);

int MorphMPI_Type_to_native(MorphMPI_Datatype datatype, void *native);

int MorphMPI_Type_from_native(const void *native, MorphMPI_Datatype *datatype);

int MorphMPI_Comm_to_native_f(MorphMPI_Comm comm, int *native);

int MorphMPI_Comm_from_native_f(int native, MorphMPI_Comm *comm);

int MorphMPI_Type_to_native_f(MorphMPI_Datatype datatype, int *native);

int MorphMPI_Type_from_native_f(int native, MorphMPI_Datatype *datatype);

int MorphMPI_GPU_query_support(int gpu_type, int *is_supported);

#ifdef __cplusplus
}
#endif

#endif
