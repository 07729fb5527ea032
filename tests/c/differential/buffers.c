/* Random layouts. None overlaps itself, so each can be received into. */
#include <stdlib.h>

#include "differential.h"

enum { MARGIN = 64, DEPTH = 3, BLOCKS = 24 };

static MPI_Datatype layout(int length, int depth);

static MPI_Aint extent_of(MPI_Datatype type) {
    MPI_Aint lower, extent;
    MPI_Type_get_extent(type, &lower, &extent);
    return extent;
}

/* A divisor of a positive number; as often large as small. */
static int divisor_of(int number) {
    int divisor = 1 + own(12);
    while (number % divisor) divisor--;
    return own(2) ? divisor : number / divisor;
}

static void indexed(int count, MPI_Datatype inner, MPI_Datatype *type) {
    int lengths[BLOCKS], places[BLOCKS], blocks = 1 + own(BLOCKS), end = 0, backwards = own(2);
    for (int i = 0; i < blocks; i++) {
        int slot = backwards ? blocks - 1 - i : i;
        lengths[slot] = i == blocks - 1 ? count : own(2 * count / (blocks - i) + 1);
        places[slot] = end;
        count -= lengths[slot];
        if (lengths[slot]) end += lengths[slot] + own(3);
    }
    MPI_Type_indexed(blocks, lengths, places, inner, type);
}

static void structure(int length, int depth, MPI_Datatype *type) {
    int first = 1 + own(length - 1);
    MPI_Datatype members[2];
    members[0] = layout(first, depth);
    members[1] = layout(length - first, depth);
    MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){extent_of(members[1]) + 8 * own(3), 0}, members, type);
    MPI_Type_free(&members[0]);
    MPI_Type_free(&members[1]);
}

/* A new type of `length` elements, with a lower bound of 0. */
static MPI_Datatype layout(int length, int depth) {
    MPI_Datatype type;
    if (depth == 0) {
        MPI_Type_contiguous(length, element, &type);
        return type;
    }
    int kind = own(5), count = divisor_of(length), block = divisor_of(count), rows = count / block;
    if (kind == 0 && length > 1) {
        structure(length, depth - 1, &type);
    } else {
        MPI_Datatype inner = layout(length / count, depth - 1);
        if (kind == 1)
            indexed(count, inner, &type);
        else if (kind == 2)
            MPI_Type_create_subarray(2, (int[]){block + 1, rows + 1}, (int[]){block, rows}, (int[]){own(2), 1},
                                     own(2) ? MPI_ORDER_C : MPI_ORDER_FORTRAN, inner, &type);
        else
            MPI_Type_vector(rows, block, block + own(3), inner, &type);
        MPI_Type_free(&inner);
    }
    /* The MPIs differ on the padding and the markers of a structure, so state the bounds. */
    MPI_Aint lower, extent;
    MPI_Datatype resized;
    MPI_Type_get_true_extent(type, &lower, &extent);
    MPI_Type_create_resized(type, 0, (lower + extent + 7) / 8 * 8, &resized);
    MPI_Type_free(&type);
    return resized;
}

static Items noisy_items(int count, int length) {
    Items items = {.count = count, .type = layout(length, own(2) ? 0 : 1 + own(DEPTH))};
    MPI_Type_commit(&items.type);
    items.span = count * extent_of(items.type) + 2 * MARGIN;
    uint32_t *words = malloc(items.span + sizeof *words), noise = own(1 << 30);
    for (size_t i = 0; i <= items.span / sizeof *words; i++) words[i] = noise = noise * 1664525 + 1013904223;
    items.base = (char *)words + MARGIN;
    return items;
}

int size_of(MPI_Datatype type) {
    int bytes;
    MPI_Type_size(type, &bytes);
    return bytes;
}

Buffer array_of(int count, int length) {
    Items items = noisy_items(count, length);
    Buffer buffer = {items.base, count, items.type, items};
    if (flat) {
        int bytes = count * size_of(items.type);
        buffer.base = malloc(bytes + 1);
        MPI_Pack(items.base, count, items.type, buffer.base, bytes, &(int){0}, comm);
        MPI_Type_contiguous(size_of(items.type), MPI_BYTE, &buffer.type);
        MPI_Type_commit(&buffer.type);
    }
    return buffer;
}

Buffer buffer_of(int length) {
    if (length == 0) return array_of(0, 1);
    int items = divisor_of(length);
    return array_of(items, length / items);
}

uint64_t release(Buffer buffer) {
    Items items = buffer.items;
    if (flat) {
        MPI_Unpack(buffer.base, items.count * size_of(items.type), &(int){0}, items.base, items.count, items.type, comm);
        free(buffer.base);
        MPI_Type_free(&buffer.type);
    }
    uint64_t result = digest(items.base - MARGIN, items.span);
    free(items.base - MARGIN);
    MPI_Type_free(&items.type);
    return result;
}
