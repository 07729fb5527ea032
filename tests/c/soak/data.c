#include <stdlib.h>
#include <string.h>

#include "soak.h"

int draw(Team *team, int limit) {
    team->state = team->state * 6364136223846793005u + 1442695040888963407u;
    return (team->state >> 33) % limit;
}

int draw_length(Team *team, int bits) {
    int power = 1 << draw(team, bits + 1);
    /* Protocols change at the powers of two. */
    return draw(team, 4) == 0 ? power - draw(team, 2) : draw(team, power + 1);
}

uint8_t *blank(long length, int stride) { return memset(malloc(length * stride + 1), UNTOUCHED, length * stride + 1); }

uint8_t *filled(int key, long length, int stride) {
    uint8_t *data = blank(length, stride);
    for (long i = 0; i < length; i++) data[i * stride] = byte_of(key, i);
    return data;
}

void expect(const uint8_t *data, int key, long length, int stride) {
    long wrong_bytes = 0;
    for (long i = 0; i < length; i++) {
        wrong_bytes += data[i * stride] != byte_of(key, i);
        for (int gap = 1; gap < stride; gap++) wrong_bytes += data[i * stride + gap] != UNTOUCHED;
    }
    EQUAL(wrong_bytes, 0);
}

void discard(uint8_t *data, long length) {
    EQUAL(data[length], UNTOUCHED);
    free(data);
}
