/* Point-to-point steps. Every rank draws the whole pattern, and plays its own part. */
#include "differential.h"

enum { MESSAGES = 24, TAGS = 3, LONGEST = 1 << 19 };

typedef struct {
    int from, to, tag, length;
} Message;

static int draw_pattern(Message *messages) {
    int count = 1 + agreed(MESSAGES);
    for (Message *message = messages; message < messages + count; message++) {
        message->from = agreed(size);
        message->to = agreed(size);
        message->tag = agreed(TAGS);
        message->length = agreed_length(LONGEST);
    }
    return count;
}

static int start_sends(const Message *messages, int count, Buffer *buffers, MPI_Request *requests) {
    int sent = 0;
    for (const Message *message = messages; message < messages + count; message++) {
        if (message->from != rank) continue;
        Buffer data = buffers[sent] = buffer_of(message->length);
        (own(4) ? MPI_Isend : MPI_Issend)(data.base, data.count, data.type, message->to, message->tag, comm,
                                          &requests[sent++]);
    }
    return sent;
}

static void finish_sends(int sent, Buffer *buffers, MPI_Request *requests) {
    MPI_Status statuses[MESSAGES];
    MPI_Waitall(sent, requests, statuses);
    for (int i = 0; i < sent; i++) record(release(buffers[i]));
}

static uint64_t envelope(const MPI_Status *status) {
    int fields[3] = {status->MPI_SOURCE, status->MPI_TAG};
    MPI_Get_count(status, element, &fields[2]);
    return digest(fields, sizeof fields);
}

/* Receives name their source, so the rule that messages do not overtake decides every match. */
void ordered_messages(void) {
    Message messages[MESSAGES];
    Buffer out[MESSAGES], in[MESSAGES];
    MPI_Request sends[MESSAGES], receives[MESSAGES];
    MPI_Status statuses[MESSAGES];
    int count = draw_pattern(messages), sends_first = own(2), by_tag = own(2), sent = 0, posted = 0;
    if (sends_first) sent = start_sends(messages, count, out, sends);
    for (int pass = by_tag ? TAGS - 1 : 0; pass >= 0; pass--) {
        for (Message *message = messages; message < messages + count; message++) {
            if (message->to != rank || (by_tag && message->tag != pass)) continue;
            Buffer space = in[posted] = buffer_of(message->length + own(3));
            int tag = by_tag || own(2) ? message->tag : MPI_ANY_TAG;
            MPI_Irecv(space.base, space.count, space.type, message->from, tag, comm, &receives[posted++]);
        }
    }
    if (!sends_first) sent = start_sends(messages, count, out, sends);
    if (own(2)) {
        MPI_Waitall(posted, receives, statuses);
    } else {
        for (int left = posted, index; left > 0; left--) {
            MPI_Status status;
            MPI_Waitany(posted, receives, &index, &status);
            statuses[index] = status;
        }
    }
    for (int i = 0; i < posted; i++) record(envelope(&statuses[i]) ^ release(in[i]));
    finish_sends(sent, out, sends);
}

/* Messages from different ranks may match in any order, so each sender's sequence has a digest of its own. */
void wildcard_messages(void) {
    static char packed[2 * LONGEST];
    Message messages[MESSAGES];
    Buffer out[MESSAGES];
    MPI_Request sends[MESSAGES];
    uint64_t from[MOST_RANKS] = {0};
    int count = draw_pattern(messages), sent = start_sends(messages, count, out, sends);
    for (int i = 0; i < count; i++) {
        if (messages[i].to != rank) continue;
        MPI_Status status;
        MPI_Message claimed;
        int way = own(3), bytes;
        if (way == 0) {
            MPI_Recv(packed, sizeof packed, MPI_PACKED, MPI_ANY_SOURCE, MPI_ANY_TAG, comm, &status);
        } else if (way == 1) {
            MPI_Probe(MPI_ANY_SOURCE, MPI_ANY_TAG, comm, &status);
            MPI_Recv(packed, sizeof packed, MPI_PACKED, status.MPI_SOURCE, status.MPI_TAG, comm, &status);
        } else {
            MPI_Mprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, comm, &claimed, &status);
            MPI_Mrecv(packed, sizeof packed, MPI_PACKED, &claimed, &status);
        }
        MPI_Get_count(&status, MPI_PACKED, &bytes);
        from[status.MPI_SOURCE] = from[status.MPI_SOURCE] * 31 + (envelope(&status) ^ digest(packed, bytes));
    }
    record(digest(from, sizeof from));
    finish_sends(sent, out, sends);
    /* A later step's message must not meet these wildcards. */
    MPI_Barrier(comm);
}
