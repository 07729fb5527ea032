/* Info objects and names, up to the limits in our header, which exceed some backends' own. */
#include "check.h"

#include <string.h>

static const char *value_of(MPI_Info info, const char *key) {
    static char value[MPI_MAX_INFO_VAL + 1];
    int found, length = -1;
    MPI_Info_get(info, key, MPI_MAX_INFO_VAL, value, &found);
    if (!found) return "(absent)";
    MPI_Info_get_valuelen(info, key, &length, &found);
    EQUAL(length, strlen(value));
    return value;
}

static char *repeated(char *text, char letter, int count) {
    memset(text, letter, count);
    text[count] = '\0';
    return text;
}

static void keys_and_values(void) {
    MPI_Info info, copy;
    char text[MPI_MAX_INFO_KEY + 1] = "";
    int count, found, length = 3;
    MPI_Info_create(&info);
    MPI_Info_set(info, "zebra", "one");
    MPI_Info_set(info, "ant", "two");
    MPI_Info_set(info, "zebra", "three");
    MPI_Info_dup(info, &copy);
    MPI_Info_delete(info, "ant");
    TEXT(value_of(info, "ant"), "(absent)");
    TEXT(value_of(info, "ZEBRA"), "(absent)");
    MPI_Info_free(&info);
    CHECK(info == MPI_INFO_NULL);
    MPI_Info_get_nkeys(copy, &count);
    EQUAL(count, 2);
    MPI_Info_get_nthkey(copy, 0, text);
    TEXT(value_of(copy, text), strcmp(text, "ant") ? "three" : "two");
    MPI_Info_get(copy, "zebra", 3, text, &found);
    TEXT(text, "thr");
    MPI_Info_get_string(copy, "zebra", &length, text, &found);
    TEXT(text, "th");
    EQUAL(length, 6);
    MPI_Info_free(&copy);
}

static void long_and_empty_entries_survive_a_backend(void) {
    char key[MPI_MAX_INFO_KEY], value[MPI_MAX_INFO_VAL];
    MPI_Info info, hints;
    MPI_Comm comm;
    MPI_Info_create(&info);
    MPI_Info_set(info, repeated(key, 'k', sizeof key - 1), repeated(value, 'v', sizeof value - 1));
    MPI_Info_set(info, "empty", "");
    MPI_Info_set(info, "mpi_assert_no_any_tag", "true");
    MPI_Comm_dup_with_info(MPI_COMM_WORLD, info, &comm);
    MPI_Comm_set_info(comm, info);
    TEXT(value_of(info, key), value);
    TEXT(value_of(info, "empty"), "");
    MPI_Info_free(&info);
    MPI_Comm_get_info(comm, &hints);
    /* A backend need not report the hint, but one that does must have received it. */
    CHECK(strcmp(value_of(hints, "mpi_assert_no_any_tag"), "false") != 0);
    MPI_Info_free(&hints);
    MPI_Comm_free(&comm);
}

static void names(void) {
    char name[MPI_MAX_OBJECT_NAME], longest[MPI_MAX_OBJECT_NAME];
    int length;
    MPI_Comm comm, copy;
    MPI_Datatype type;
    MPI_Comm_get_name(MPI_COMM_WORLD, name, &length);
    TEXT(name, "MPI_COMM_WORLD");
    MPI_Comm_get_name(MPI_COMM_SELF, name, &length);
    TEXT(name, "MPI_COMM_SELF");
    MPI_Type_get_name(MPI_DOUBLE_INT, name, &length);
    TEXT(name, "MPI_DOUBLE_INT");
    MPI_Comm_dup(MPI_COMM_SELF, &comm);
    MPI_Comm_set_name(comm, repeated(longest, 'n', sizeof longest - 1));
    MPI_Comm_get_name(comm, name, &length);
    TEXT(name, longest);
    EQUAL(length, sizeof longest - 1);
    MPI_Comm_dup(comm, &copy);
    MPI_Comm_get_name(copy, name, &length);
    CHECK(length == 0 && name[0] == '\0');
    MPI_Type_dup(MPI_INT, &type);
    MPI_Type_set_name(type, longest);
    MPI_Type_get_name(type, name, &length);
    TEXT(name, longest);
    MPI_Type_free(&type);
    MPI_Comm_free(&comm);
    MPI_Comm_free(&copy);
}

static void bad_entries(void) {
    char text[MPI_MAX_INFO_VAL + 2];
    MPI_Info info;
    return_errors();
    MPI_Info_create(&info);
    FAILS(MPI_Info_set(info, repeated(text, 'k', MPI_MAX_INFO_KEY + 1), "v"), MPI_ERR_INFO_KEY);
    FAILS(MPI_Info_set(info, "k", repeated(text, 'v', MPI_MAX_INFO_VAL + 1)), MPI_ERR_INFO_VALUE);
    FAILS(MPI_Info_set(info, "", "v"), MPI_ERR_INFO_KEY);
    FAILS(MPI_Info_delete(info, "k"), MPI_ERR_INFO_NOKEY);
    FAILS(MPI_Info_get_nthkey(info, 0, text), MPI_ERR_ARG);
    MPI_Info_free(&info);
}

int main(int argc, char **argv) {
    start(argc, argv);
    RUN(keys_and_values);
    RUN(long_and_empty_entries_survive_a_backend);
    RUN(names);
    RUN(bad_entries);
    return finish();
}
