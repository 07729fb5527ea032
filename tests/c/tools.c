/* The tool information interface and the inquiries about the ABI, before MPI_Init and after it. */
#include <stdint.h>

#include "check.h"

static void initialisation_is_counted(void) {
    int provided = -1, count = -1;
    EQUAL(MPI_T_cvar_get_num(&count), MPI_T_ERR_NOT_INITIALIZED);
    EQUAL(MPI_T_init_thread(7, &provided), MPI_T_ERR_INVALID);
    MPI_T_init_thread(MPI_THREAD_SINGLE, &provided);
    MPI_T_init_thread(MPI_THREAD_MULTIPLE, &provided);
    EQUAL(provided, MPI_THREAD_MULTIPLE);
    EQUAL(MPI_T_finalize(), MPI_SUCCESS);
    EQUAL(MPI_T_cvar_get_num(&count), MPI_SUCCESS);
    EQUAL(count, 0);
    EQUAL(MPI_T_finalize(), MPI_SUCCESS);
    EQUAL(MPI_T_finalize(), MPI_T_ERR_NOT_INITIALIZED);
    EQUAL(MPI_T_pvar_get_index("any", MPI_T_PVAR_CLASS_TIMER, &count), MPI_T_ERR_NOT_INITIALIZED);
}

static void errors_are_returned(void) {
    MPI_T_pvar_session session, stale;
    MPI_T_pvar_handle handle;
    int number;
    MPI_T_init_thread(MPI_THREAD_SINGLE, &number);
    EQUAL(MPI_T_category_get_num(NULL), MPI_T_ERR_INVALID);
    FAILS(MPI_T_cvar_get_index("any", &number), MPI_T_ERR_INVALID_NAME);
    EQUAL(MPI_T_cvar_get_info(0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL), MPI_T_ERR_INVALID_INDEX);
    EQUAL(MPI_T_cvar_read(MPI_T_CVAR_HANDLE_NULL, &number), MPI_T_ERR_INVALID_HANDLE);
    MPI_T_pvar_session_create(&session);
    EQUAL(MPI_T_pvar_handle_alloc(session, 0, NULL, &handle, &number), MPI_T_ERR_INVALID_INDEX);
    EQUAL(MPI_T_pvar_start(session, MPI_T_PVAR_ALL_HANDLES), MPI_SUCCESS);
    EQUAL(MPI_T_pvar_stop(session, MPI_T_PVAR_HANDLE_NULL), MPI_T_ERR_INVALID_HANDLE);
    stale = session;
    MPI_T_pvar_session_free(&session);
    CHECK(session == MPI_T_PVAR_SESSION_NULL);
    EQUAL(MPI_T_pvar_read(stale, MPI_T_PVAR_HANDLE_NULL, &number), MPI_T_ERR_INVALID_SESSION);
    MPI_T_finalize();
}

static void has_value(MPI_Info info, const char *key, const char *expected) {
    char value[16] = "";
    int length = sizeof value, found;
    MPI_Info_get_string(info, key, &length, value, &found);
    TEXT(value, expected);
}

static void binary_interface(void) {
    MPI_Info info;
    int16_t values[] = {7, 7, 7};
    int is_set = 0;
    return_errors();
    MPI_Abi_get_info(&info);
    has_value(info, "mpi_count_size", "8");
    MPI_Info_free(&info);
    MPI_Abi_get_fortran_info(&info);
    has_value(info, "mpi_double_precision_size", "8");
    has_value(info, "mpi_complex32_supported", "true");
    FAILS(MPI_Abi_set_fortran_info(info), MPI_ERR_ABI);
    MPI_Info_free(&info);
    MPI_Abi_get_fortran_booleans(2, &values[1], &values[0], &is_set);
    CHECK(is_set && values[0] == 0 && values[1] == 1 && values[2] == 7);
    FAILS(MPI_Abi_get_fortran_booleans(3, &values[1], &values[0], &is_set), MPI_ERR_ARG);
    FAILS(MPI_Abi_set_fortran_booleans(2, &values[1], &values[0]), MPI_ERR_ABI);
    EQUAL(MPI_Get_hw_resource_info(&info), MPI_SUCCESS);
    EQUAL(MPI_Info_free(&info), MPI_SUCCESS);
}

int main(int argc, char **argv) {
    initialisation_is_counted();
    start(argc, argv);
    RUN(initialisation_is_counted);
    RUN(errors_are_returned);
    RUN(binary_interface);
    return finish();
}
