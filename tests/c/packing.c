/* MPI_Pack, and the bytes of external32. */
#include "check.h"

#include <stdio.h>
#include <string.h>

#define WORLD MPI_COMM_WORLD

static void packed_and_typed_messages_are_interchangeable(void) {
    int out[] = {1, -1, 2, -1, 3 + rank}, in[5] = {0}, position = 0, room;
    char buffer[64];
    MPI_Datatype type;
    MPI_Status status;
    MPI_Type_vector(3, 1, 2, MPI_INT, &type);
    MPI_Pack(out, 1, committed(type), buffer, sizeof buffer, &position, WORLD);
    MPI_Pack_size(1, type, WORLD, &room);
    CHECK(position > 0 && position <= room);
    MPI_Sendrecv(buffer, position, MPI_PACKED, next, 0, in, 1, type, previous, 0, WORLD, &status);
    INTS(in, 1, 0, 2, 0, 3 + previous);
    MPI_Sendrecv(out, 1, type, next, 0, buffer, sizeof buffer, MPI_PACKED, previous, 0, WORLD, &status);
    position = 0;
    MPI_Unpack(buffer, sizeof buffer, &position, in, 1, MPI_INT, WORLD);
    MPI_Unpack(buffer, sizeof buffer, &position, in + 1, 2, MPI_INT, WORLD);
    INTS(in, 1, 2, 3 + previous);
    EQUAL(position, count_of(&status, MPI_PACKED));
    MPI_Type_free(&type);
}

static void expect_external(const void *value, size_t length, MPI_Datatype type, const char *hexadecimal) {
    unsigned char packed[64], back[64] = {0};
    char text[129] = "";
    MPI_Aint position = 1, bytes;
    context("%s", hexadecimal);
    MPI_Pack_external("external32", value, 1, type, packed, sizeof packed, &position);
    for (int i = 1; i < position; i++) sprintf(text + 2 * (i - 1), "%02x", packed[i]);
    TEXT(text, hexadecimal);
    MPI_Pack_external_size("external32", 1, type, &bytes);
    EQUAL(2 * bytes, strlen(hexadecimal));
    position = 1;
    MPI_Unpack_external("external32", packed, sizeof packed, &position, back, 1, type);
    EQUAL(position, 1 + bytes);
    CHECK(memcmp(back, value, length) == 0);
}

#define EXTERNAL(type, hexadecimal, element, ...) \
    expect_external((element[]){__VA_ARGS__}, sizeof((element[]){__VA_ARGS__}), type, hexadecimal)

static void external32(void) {
    static const long double extended = -1.5L;
    MPI_Datatype type;
    EXTERNAL(MPI_CHAR, "41", char, 'A');
    EXTERNAL(MPI_SHORT, "0102", short, 0x102);
    EXTERNAL(MPI_INT, "01020304", int, 0x1020304);
    EXTERNAL(MPI_LONG, "fffffffe", long, -2);
    EXTERNAL(MPI_UNSIGNED_LONG, "fffffffe", unsigned long, 0xfffffffe);
    EXTERNAL(MPI_LONG_LONG, "0102030405060708", long long, 0x102030405060708);
    EXTERNAL(MPI_DOUBLE, "3ff8000000000000", double, 1.5);
    EXTERNAL(MPI_REAL, "3fc00000", float, 1.5f);
    EXTERNAL(MPI_COMPLEX, "3f80000040000000", float, 1, 2);
    EXTERNAL(MPI_C_FLOAT_COMPLEX, "3f80000040000000", float, 1, 2);
    EXTERNAL(MPI_DOUBLE_COMPLEX, "3ff00000000000004000000000000000", double, 1, 2);
    EXTERNAL(MPI_2INT, "0000000100000002", int, 1, 2);
    expect_external(&extended, sizeof extended, MPI_LONG_DOUBLE, "bfff8000000000000000000000000000");
    MPI_Type_vector(2, 1, 2, MPI_LONG, &type);
    EXTERNAL(committed(type), "0000000100000002", long, 1, 0, 2);
    MPI_Type_free(&type);
}

static void short_buffers_are_refused(void) {
    int data[4] = {1, 2, 3, 4}, buffer[4] = {0}, position = 0;
    MPI_Aint wide = 0;
    return_errors();
    CHECK(MPI_Pack(data, 4, MPI_INT, buffer, 2 * sizeof(int), &position, WORLD) != MPI_SUCCESS);
    CHECK(MPI_Pack_external("external32", data, 4, MPI_INT, buffer, 2 * sizeof(int), &wide) != MPI_SUCCESS);
    INTS(buffer + 2, 0, 0);
    position = 0;
    CHECK(MPI_Unpack(buffer, 2 * sizeof(int), &position, data, 4, MPI_INT, WORLD) != MPI_SUCCESS);
}

int main(int argc, char **argv) {
    start(argc, argv);
    RUN(packed_and_typed_messages_are_interchangeable);
    RUN(external32);
    RUN(short_buffers_are_refused);
    return finish();
}
