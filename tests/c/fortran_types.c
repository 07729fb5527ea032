/* Each Fortran datatype must look and compute the same, whichever row of the fallback table serves it. */
#include "check.h"

#include <float.h>
#include <stdint.h>
#include <string.h>

#define WORLD MPI_COMM_WORLD
#define TYPE(datatype, kind, width) {datatype, #datatype, kind, width}

#if LDBL_MANT_DIG == 113
typedef long double quad;
#else
typedef __float128 quad;
#endif

enum kind { INTEGER, REAL, COMPLEX, LOGICAL, INTEGER_PAIR, REAL_PAIR, CHARACTER };

struct type {
    MPI_Datatype handle;
    const char *name;
    enum kind kind;
    int width; /* of one number, of which a complex or a pair has two */
};

static const struct type types[] = {
    TYPE(MPI_CHARACTER, CHARACTER, 1),
    TYPE(MPI_INTEGER, INTEGER, 4),       TYPE(MPI_INTEGER1, INTEGER, 1),       TYPE(MPI_INTEGER2, INTEGER, 2),
    TYPE(MPI_INTEGER4, INTEGER, 4),      TYPE(MPI_INTEGER8, INTEGER, 8),       TYPE(MPI_INTEGER16, INTEGER, 16),
    TYPE(MPI_REAL, REAL, 4),             TYPE(MPI_DOUBLE_PRECISION, REAL, 8),  TYPE(MPI_REAL4, REAL, 4),
    TYPE(MPI_REAL8, REAL, 8),            TYPE(MPI_REAL16, REAL, 16),          TYPE(MPI_REAL2, REAL, 2),
    TYPE(MPI_COMPLEX, COMPLEX, 4),       TYPE(MPI_DOUBLE_COMPLEX, COMPLEX, 8), TYPE(MPI_COMPLEX8, COMPLEX, 4),
    TYPE(MPI_COMPLEX16, COMPLEX, 8),     TYPE(MPI_COMPLEX32, COMPLEX, 16),    TYPE(MPI_COMPLEX4, COMPLEX, 2),
    TYPE(MPI_LOGICAL, LOGICAL, 4),       TYPE(MPI_LOGICAL1, LOGICAL, 1),       TYPE(MPI_LOGICAL2, LOGICAL, 2),
    TYPE(MPI_LOGICAL4, LOGICAL, 4),      TYPE(MPI_LOGICAL8, LOGICAL, 8),       TYPE(MPI_LOGICAL16, LOGICAL, 16),
    TYPE(MPI_2INTEGER, INTEGER_PAIR, 4), TYPE(MPI_2REAL, REAL_PAIR, 4),
    TYPE(MPI_2DOUBLE_PRECISION, REAL_PAIR, 8),
};

/* What rank 0 and rank 1 give, and the result. Four numbers make two complexes or pairs. */
static const struct sum {
    const char *name;
    MPI_Op op;
    unsigned kinds;
    int given[2][4], result[4];
} sums[] = {
#define SUM(op, ...) {#op, op, __VA_ARGS__}
    SUM(MPI_SUM, 1 << INTEGER | 1 << REAL | 1 << COMPLEX, {{1, 2, -3, 0}, {3, 4, 5, -6}}, {4, 6, 2, -6}),
    SUM(MPI_PROD, 1 << INTEGER | 1 << REAL, {{1, 2, -3, 1}, {3, 4, 5, -6}}, {3, 8, -15, -6}),
    SUM(MPI_PROD, 1 << COMPLEX, {{1, 2, -3, 1}, {3, 4, 5, -6}}, {-5, 10, -9, 23}),
    SUM(MPI_MAX, 1 << INTEGER | 1 << REAL, {{1, 9, -3, -7}, {3, 4, 5, -6}}, {3, 9, 5, -6}),
    SUM(MPI_MIN, 1 << INTEGER | 1 << REAL, {{1, 9, -3, -7}, {3, 4, 5, -6}}, {1, 4, -3, -7}),
    SUM(MPI_BAND, 1 << INTEGER, {{6, -1, 0, 5}, {3, 4, 5, 5}}, {2, 4, 0, 5}),
    SUM(MPI_BOR, 1 << INTEGER, {{6, -1, 0, 5}, {3, 4, 5, 5}}, {7, -1, 5, 5}),
    SUM(MPI_BXOR, 1 << INTEGER, {{6, -1, 0, 5}, {3, 4, 5, 5}}, {5, -5, 5, 0}),
    SUM(MPI_LAND, 1 << LOGICAL, {{0, 0, 1, 1}, {0, 1, 0, 1}}, {0, 0, 0, 1}),
    SUM(MPI_LOR, 1 << LOGICAL, {{0, 0, 1, 1}, {0, 1, 0, 1}}, {0, 1, 1, 1}),
    SUM(MPI_LXOR, 1 << LOGICAL, {{0, 0, 1, 1}, {0, 1, 0, 1}}, {0, 1, 1, 0}),
    SUM(MPI_MAXLOC, 1 << INTEGER_PAIR | 1 << REAL_PAIR, {{-2, 7, 5, 9}, {-1, 8, 5, 3}}, {-1, 8, 5, 3}),
    SUM(MPI_MINLOC, 1 << INTEGER_PAIR | 1 << REAL_PAIR, {{-2, 7, 5, 9}, {-1, 8, 5, 3}}, {-2, 7, 5, 3}),
};

union numbers {
    int8_t i1[4];
    int16_t i2[4];
    int32_t i4[4];
    int64_t i8[4];
    __int128 i16[4];
    _Float16 r2[4];
    float r4[4];
    double r8[4];
    quad r16[4];
};

static int parts(const struct type *type) {
    return type->kind == COMPLEX || type->kind == INTEGER_PAIR || type->kind == REAL_PAIR ? 2 : 1;
}

static union numbers encode(const struct type *type, const int *values) {
    int real = type->kind == REAL || type->kind == COMPLEX || type->kind == REAL_PAIR;
    union numbers out;
    memset(&out, 0, sizeof out);
    for (int i = 0; i < 4; i++) {
        if (type->width == 1) out.i1[i] = values[i];
        if (type->width == 2) real ? (void)(out.r2[i] = values[i]) : (void)(out.i2[i] = values[i]);
        if (type->width == 4) real ? (void)(out.r4[i] = values[i]) : (void)(out.i4[i] = values[i]);
        if (type->width == 8) real ? (void)(out.r8[i] = values[i]) : (void)(out.i8[i] = values[i]);
        if (type->width == 16) real ? (void)(out.r16[i] = values[i]) : (void)(out.i16[i] = values[i]);
    }
    return out;
}

static int holds(const union numbers *found, const struct type *type, const int *values) {
    union numbers expected = encode(type, values);
    return memcmp(found, &expected, sizeof expected) == 0;
}

static const int zeros[4];

static void descriptions(void) {
    for (const struct type *type = types; type < types + LENGTH(types); type++) {
        char name[MPI_MAX_OBJECT_NAME];
        int envelope[4], length, bytes = parts(type) * type->width;
        MPI_Aint lower, extent;
        context("%s", type->name);
        MPI_Type_get_name(type->handle, name, &length);
        TEXT(name, type->name);
        MPI_Type_size(type->handle, &length);
        EQUAL(length, bytes);
        MPI_Type_get_extent(type->handle, &lower, &extent);
        CHECK(lower == 0 && extent == bytes);
        MPI_Type_get_true_extent(type->handle, &lower, &extent);
        CHECK(lower == 0 && extent == bytes);
        MPI_Type_get_envelope(type->handle, &envelope[0], &envelope[1], &envelope[2], &envelope[3]);
        INTS(envelope, 0, 0, 0, MPI_COMBINER_NAMED);
    }
}

static void transfers(void) {
    for (const struct type *type = types; type < types + LENGTH(types); type++) {
        union numbers out = encode(type, (int[]){1, 2, 3, 4 + rank}), in = encode(type, zeros);
        int count = 4 / parts(type), elements;
        MPI_Datatype all, member;
        MPI_Status status;
        context("%s", type->name);
        MPI_Type_contiguous(count, type->handle, &all);
        MPI_Sendrecv(&out, 1, committed(all), next, 0, &in, count, type->handle, previous, 0, WORLD, &status);
        CHECK(holds(&in, type, (int[]){1, 2, 3, 4 + previous}));
        EQUAL(count_of(&status, type->handle), count);
        MPI_Get_elements(&status, all, &elements);
        EQUAL(elements, type->kind == COMPLEX ? 2 : 4);
        MPI_Type_get_contents(all, 1, 0, 1, &count, NULL, &member);
        CHECK(member == type->handle);
        MPI_Type_free(&all);
    }
}

/* A struct is padded to its members' alignment, so a substitute must have the same one. */
static void alignment_in_a_struct(void) {
    for (const struct type *type = types; type < types + LENGTH(types); type++) {
        MPI_Aint bytes = parts(type) * type->width, lower, extent;
        MPI_Datatype padded;
        context("%s", type->name);
        MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, bytes}, (MPI_Datatype[]){type->handle, MPI_CHAR},
                               &padded);
        MPI_Type_get_extent(padded, &lower, &extent);
        EQUAL(extent, bytes + type->width);
        MPI_Type_free(&padded);
    }
}

static void reductions(void) {
    for (const struct type *type = types; type < types + LENGTH(types); type++) {
        for (const struct sum *sum = sums; sum < sums + LENGTH(sums); sum++) {
            if (!(sum->kinds & 1 << type->kind)) continue;
            union numbers mine = encode(type, sum->given[rank]), local = encode(type, sum->given[next]);
            union numbers all = encode(type, zeros), scanned = all, in_place = mine;
            int count = 4 / parts(type);
            MPI_Request requests[2];
            context("%s on %s", sum->name, type->name);
            MPI_Iallreduce(MPI_IN_PLACE, &in_place, count, type->handle, sum->op, WORLD, &requests[0]);
            MPI_Iscan(&mine, &scanned, count, type->handle, sum->op, WORLD, &requests[1]);
            MPI_Allreduce(&mine, &all, count, type->handle, sum->op, WORLD);
            MPI_Reduce_local(&mine, &local, count, type->handle, sum->op);
            MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
            CHECK(holds(&all, type, sum->result));
            CHECK(holds(&in_place, type, sum->result));
            CHECK(holds(&local, type, sum->result));
            CHECK(holds(&scanned, type, rank ? sum->result : sum->given[0]));
        }
    }
}

/* The sums need 101 bits, which x87's long double has not. */
static void quadruple_precision(void) {
    quad tiny = 0x1p-100, out[] = {rank ? tiny : 1, rank ? 1 : tiny}, in[2];
    MPI_Request request;
    MPI_Allreduce(out, in, 2, MPI_REAL16, MPI_SUM, WORLD);
    CHECK(in[0] - 1 == tiny && in[1] - 1 == tiny);
    MPI_Reduce_scatter_block(out, in, 1, MPI_REAL16, MPI_SUM, WORLD);
    CHECK(in[0] - 1 == tiny);
    MPI_Ireduce(out, in, 1, MPI_COMPLEX32, MPI_SUM, 0, WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    if (rank == 0) CHECK(in[0] - 1 == tiny && in[1] - 1 == tiny);
    out[0] = 1 + rank * tiny;
    MPI_Allreduce(out, in, 1, MPI_REAL16, MPI_MAX, WORLD);
    CHECK(in[0] - 1 == tiny);
}

static MPI_Datatype seen;

static void note_type(void *left, void *right, int *count, MPI_Datatype *type) {
    (void)left, (void)right, (void)count;
    seen = *type;
}

static void user_operations_see_the_fortran_type(void) {
    MPI_Op op;
    MPI_Op_create(note_type, 1, &op);
    for (const struct type *type = types; type < types + LENGTH(types); type++) {
        union numbers left = encode(type, zeros), right = left;
        context("%s", type->name);
        MPI_Reduce_local(&left, &right, 1, type->handle, op);
        CHECK(seen == type->handle);
    }
    MPI_Op_free(&op);
}

static void operations_that_make_no_sense(void) {
    quad left[2] = {0}, right[2] = {0};
    return_errors();
    FAILS(MPI_Reduce_local(left, right, 1, MPI_COMPLEX, MPI_MAX), MPI_ERR_OP);
    FAILS(MPI_Reduce_local(left, right, 1, MPI_COMPLEX32, MPI_MAX), MPI_ERR_OP);
    FAILS(MPI_Reduce_local(left, right, 1, MPI_REAL16, MPI_BAND), MPI_ERR_OP);
    FAILS(MPI_Reduce_local(left, right, 1, MPI_LOGICAL, MPI_SUM), MPI_ERR_OP);
    FAILS(MPI_Reduce_local(left, right, 1, MPI_2REAL, MPI_SUM), MPI_ERR_OP);
}

int main(int argc, char **argv) {
    start(argc, argv);
    RUN(descriptions);
    RUN(transfers);
    RUN(alignment_in_a_struct);
    RUN(reductions);
    RUN(quadruple_precision);
    RUN(user_operations_see_the_fortran_type);
    RUN(operations_that_make_no_sense);
    return finish();
}
