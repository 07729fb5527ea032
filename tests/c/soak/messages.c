/* A batch of messages between random pairs, in every mode, with and without wildcards and gaps. */
#include <unistd.h>

#include "soak.h"

enum { MOST = 48 };

typedef struct {
    int from, to, tag, key, length, out_stride, in_stride, mode, wildcard;
    uint8_t *out, *in;
} Message;

static MPI_Datatype spaced(int stride) {
    MPI_Datatype type;
    MPI_Type_create_resized(MPI_BYTE, 0, stride, &type);
    return committed(type);
}

static void send(const Team *team, Message *m, int may_block, MPI_Request *request) {
    MPI_Datatype type = spaced(m->out_stride);
    m->out = filled(m->key, m->length, m->out_stride);
    if (m->mode == 0 && may_block) MPI_Send(m->out, m->length, type, m->to, m->tag, team->comm);
    else if (m->mode == 1) MPI_Issend(m->out, m->length, type, m->to, m->tag, team->comm, request);
    else MPI_Isend(m->out, m->length, type, m->to, m->tag, team->comm, request);
    MPI_Type_free(&type);
}

static void receive(const Team *team, Message *m, int may_block, MPI_Request *request) {
    MPI_Datatype type = spaced(m->in_stride);
    MPI_Message claimed;
    int from = m->wildcard == 0 ? MPI_ANY_SOURCE : m->from, tag = m->wildcard == 1 ? MPI_ANY_TAG : m->tag;
    m->in = blank(m->length, m->in_stride);
    if (m->mode == 0 && may_block) {
        MPI_Recv(m->in, m->length, type, from, tag, team->comm, MPI_STATUS_IGNORE);
    } else if (m->mode == 2 && may_block) {
        MPI_Mprobe(from, tag, team->comm, &claimed, MPI_STATUS_IGNORE);
        MPI_Imrecv(m->in, m->length, type, &claimed, request);
    } else {
        MPI_Irecv(m->in, m->length, type, from, tag, team->comm, request);
    }
    MPI_Type_free(&type);
}

void messages(Team *team) {
    Message all[MOST];
    MPI_Request requests[2 * MOST];
    int count = 1 + draw(team, MOST), bits = draw(team, 4) == 0 ? 20 : 14, receives_first = draw(team, 2);
    int sleeper = draw(team, 4 * team->size), poller = draw(team, 2 * team->size);
    for (Message *m = all; m < all + count; m++) {
        *m = (Message){.tag = team->tags++};
        m->from = draw(team, team->size), m->to = draw(team, team->size), m->key = draw(team, 1 << 30);
        m->length = draw_length(team, bits), m->mode = draw(team, 3), m->wildcard = draw(team, 4);
        m->out_stride = 1 + (draw(team, 6) == 0), m->in_stride = 1 + 2 * (draw(team, 6) == 0);
    }
    for (int i = 0; i < 2 * count; i++) requests[i] = MPI_REQUEST_NULL;
    /* What comes second may block, since every rank has then started what it needs. */
    for (int second = 0; second < 2; second++)
        for (int i = 0; i < count; i++) {
            if (second == receives_first && all[i].from == team->me) send(team, &all[i], second, &requests[i]);
            if (second != receives_first && all[i].to == team->me) receive(team, &all[i], second, &requests[count + i]);
        }
    /* Its receivers must fetch its data, or go to sleep. */
    if (team->me == sleeper) usleep(3000);
    for (int done = 0; team->me == poller && !done;) MPI_Testall(2 * count, requests, &done, MPI_STATUSES_IGNORE);
    MPI_Waitall(2 * count, requests, MPI_STATUSES_IGNORE);
    for (Message *m = all; m < all + count; m++) {
        if (m->in) expect(m->in, m->key, m->length, m->in_stride), discard(m->in, m->length * m->in_stride);
        if (m->out) expect(m->out, m->key, m->length, m->out_stride), discard(m->out, m->length * m->out_stride);
    }
}
