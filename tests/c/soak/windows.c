/* The life of one window: puts between fences, gets under a lock, and every rank adding to one. */
#include <string.h>

#include "soak.h"

enum { CREATED, ALLOCATED, DYNAMIC };

void window(Team *team) {
    int kind = draw(team, 3), length = draw_length(team, 19), key = draw(team, 1 << 30), me = team->me;
    int shift = draw(team, team->size), hub = draw(team, team->size), exclusive = draw(team, 2);
    int target = (me + shift) % team->size, origin = (me + team->size - shift) % team->size;
    uint8_t *own = blank(length, 1), *memory = own, *out = filled(key + me, length, 1), *in = blank(length, 1);
    MPI_Aint start = 0, starts[team->size];
    MPI_Win win;
    if (kind == CREATED) MPI_Win_create(own, length, 1, MPI_INFO_NULL, team->comm, &win);
    if (kind == ALLOCATED) MPI_Win_allocate(length + 1, 1, MPI_INFO_NULL, team->comm, &memory, &win);
    if (kind == DYNAMIC) MPI_Win_create_dynamic(MPI_INFO_NULL, team->comm, &win);
    if (kind == DYNAMIC) MPI_Win_attach(win, own, length + 1), MPI_Get_address(own, &start);
    MPI_Allgather(&start, 1, MPI_AINT, starts, 1, MPI_AINT, team->comm);

    MPI_Win_fence(0, win);
    MPI_Put(out, length, MPI_BYTE, target, starts[target], length, MPI_BYTE, win);
    MPI_Win_fence(MPI_MODE_NOSUCCEED, win);
    expect(memory, key + origin, length, 1);

    MPI_Win_lock(exclusive ? MPI_LOCK_EXCLUSIVE : MPI_LOCK_SHARED, hub, 0, win);
    MPI_Get(in, length, MPI_BYTE, hub, starts[hub], length, MPI_BYTE, win);
    MPI_Win_unlock(hub, win);
    int hubs_origin = (hub + team->size - shift) % team->size;
    expect(in, key + hubs_origin, length, 1);
    MPI_Barrier(team->comm);

    memset(out, 1, length);
    MPI_Win_lock_all(0, win);
    MPI_Accumulate(out, length, MPI_UINT8_T, hub, starts[hub], length, MPI_UINT8_T, MPI_SUM, win);
    MPI_Win_unlock_all(win);
    MPI_Barrier(team->comm);
    for (int i = 0; i < length && me == hub; i++) memory[i] -= team->size;
    expect(memory, key + origin, length, 1);

    if (kind == DYNAMIC) MPI_Win_detach(win, own);
    MPI_Win_free(&win);
    discard(own, length), discard(out, length), discard(in, length);
}
