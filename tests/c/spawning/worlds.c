/* Spawned worlds on the engine: talking to them, joining them up, and parting. */
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "family.h"

enum { LONG = 100000 };

/* Uses every protocol, the pool of the collectives and a window, and frees the communicator. */
static void exercise(MPI_Comm all, int expected_size) {
    static int out[LONG], in[LONG];
    int me, count, cell = 0;
    MPI_Win window;
    MPI_Comm_rank(all, &me), MPI_Comm_size(all, &count);
    EQUAL(count, expected_size);
    int after = (me + 1) % count, before = (me + count - 1) % count;
    for (int length = 1; length <= LONG; length *= 10) {
        for (int i = 0; i < length; i++) out[i] = me * length + i;
        MPI_Sendrecv(out, length, MPI_INT, after, 0, in, length, MPI_INT, before, 0, all, MPI_STATUS_IGNORE);
        CHECK(in[0] == before * length && in[length - 1] == before * length + length - 1);
        MPI_Allreduce(out, in, length, MPI_INT, MPI_MAX, all);
        CHECK(in[0] == (count - 1) * length && in[length - 1] == count * length - 1);
    }
    MPI_Win_create(&cell, sizeof cell, sizeof cell, MPI_INFO_NULL, all, &window);
    MPI_Win_fence(0, window);
    MPI_Put(&me, 1, MPI_INT, after, 0, 1, MPI_INT, window);
    MPI_Win_fence(0, window);
    EQUAL(cell, before);
    MPI_Win_free(&window);
    MPI_Comm_free(&all);
}

/* It takes the place of the intercommunicator, which is freed. */
static MPI_Comm merged(MPI_Comm sides, int high) {
    MPI_Comm all;
    MPI_Intercomm_merge(sides, high, &all);
    MPI_Comm_free(&sides);
    return all;
}

static void exercise_both(MPI_Comm sides, int high) {
    int ours, theirs;
    MPI_Comm_size(sides, &ours), MPI_Comm_remote_size(sides, &theirs);
    exercise(merged(sides, high), ours + theirs);
}

/* In each, a rank that wakes late finds its leader's packet of the last step beside its notice of the first. */
static void barriers(MPI_Comm sides) {
    for (int turn = 0; turn < 30; turn++) {
        if (rank == 0) usleep(3000);
        MPI_Barrier(sides);
    }
}

static void merger(void) { barriers(parent), exercise_both(parent, 1); }

static void parents_and_children_merge(void) {
    MPI_Comm children = spawn("merger", 3, WORLD);
    barriers(children);
    exercise(merged(children, 0), size + 3);
}

/* The first ranks and their grandchildren meet through a communicator that holds a leader of each. */
static void middle_generation(void) {
    MPI_Comm children = spawn("grandchild", 2, WORLD), younger = merged(children, 0), bridge = merged(parent, 1), sides;
    MPI_Intercomm_create(younger, 0, bridge, 0, 7, &sides);
    MPI_Comm_free(&younger), MPI_Comm_free(&bridge);
    exercise_both(sides, 1);
}

static void grandchild(void) {
    MPI_Comm younger = merged(parent, 1), sides;
    MPI_Intercomm_create(younger, 0, MPI_COMM_NULL, 0, 7, &sides);
    MPI_Comm_free(&younger);
    exercise_both(sides, 1);
}

static void children_spawn_too(void) {
    MPI_Comm children = spawn("middle_generation", 2, WORLD), bridge = merged(children, 0), sides;
    MPI_Intercomm_create(WORLD, 0, bridge, size, 7, &sides);
    MPI_Comm_free(&bridge);
    exercise(merged(sides, 0), size + 4);
}

static void server(void) {
    char port[MPI_MAX_PORT_NAME];
    MPI_Comm client;
    if (rank == 0) MPI_Open_port(MPI_INFO_NULL, port), MPI_Publish_name("a service", MPI_INFO_NULL, port);
    MPI_Barrier(parent);
    MPI_Comm_accept(port, MPI_INFO_NULL, 0, WORLD, &client);
    exercise(merged(client, 0), 5);
    if (rank == 0) MPI_Unpublish_name("a service", MPI_INFO_NULL, port), MPI_Close_port(port);
    MPI_Barrier(parent);
    MPI_Comm_disconnect(&parent);
}

static void client(void) {
    char port[MPI_MAX_PORT_NAME];
    MPI_Comm served;
    if (rank == 2) MPI_Lookup_name("a service", MPI_INFO_NULL, port);
    MPI_Comm_connect(port, MPI_INFO_NULL, 2, WORLD, &served);
    exercise(merged(served, 1), 5);
    MPI_Comm_disconnect(&parent);
}

static void two_spawns_meet_at_a_port(void) {
    MPI_Comm servers = spawn("server", 2, WORLD);
    MPI_Barrier(servers);
    MPI_Comm clients = spawn("client", 3, WORLD);
    MPI_Barrier(servers);
    MPI_Comm_disconnect(&servers), MPI_Comm_disconnect(&clients);
}

/* A socket in the working folder. */
static struct sockaddr_un socket_of(int process) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "socket.%d", process);
    return address;
}

static void joiner(void) {
    int process, end = socket(AF_UNIX, SOCK_STREAM, 0);
    MPI_Comm other;
    MPI_Recv(&process, 1, MPI_INT, 0, 0, parent, MPI_STATUS_IGNORE);
    struct sockaddr_un address = socket_of(process);
    EQUAL(connect(end, (struct sockaddr *)&address, sizeof address), 0);
    MPI_Comm_join(end, &other);
    exercise(merged(other, 1), 2);
    EQUAL(write(end, "!", 1), 1);
    MPI_Comm_disconnect(&parent);
}

static void processes_join_through_a_socket(void) {
    int process = getpid(), door = socket(AF_UNIX, SOCK_STREAM, 0);
    struct sockaddr_un address = socket_of(process);
    char byte = 0;
    MPI_Comm child = spawn("joiner", 1, MPI_COMM_SELF), other;
    CHECK(bind(door, (struct sockaddr *)&address, sizeof address) == 0 && listen(door, 1) == 0);
    MPI_Send(&process, 1, MPI_INT, 0, 0, child);
    int end = accept(door, NULL, NULL);
    unlink(address.sun_path);
    MPI_Comm_join(end, &other);
    exercise(merged(other, 0), 2);
    CHECK(read(end, &byte, 1) == 1 && byte == '!');
    MPI_Comm_disconnect(&child);
}

/* It neither waits for its sends nor disconnects. */
static void hasty(void) {
    static int data[LONG];
    MPI_Request request;
    data[0] = 5, data[LONG - 1] = 6;
    MPI_Send(data, 1, MPI_INT, 0, 1, parent);
    EQUAL(MPI_Isend(data, LONG, MPI_INT, 0, 0, parent, &request), MPI_SUCCESS);
    MPI_Request_free(&request);
    MPI_Comm_free(&parent);
}

static void messages_outlive_their_senders(void) {
    static int data[LONG];
    MPI_Comm child = spawn("hasty", 1, MPI_COMM_SELF);
    usleep(50000);
    MPI_Recv(data, LONG, MPI_INT, 0, 0, child, MPI_STATUS_IGNORE);
    CHECK(data[0] == 5 && data[LONG - 1] == 6);
    usleep(50000);
    parents_and_children_merge();
    MPI_Recv(&data[1], 1, MPI_INT, 0, 1, child, MPI_STATUS_IGNORE);
    EQUAL(data[1], 5);
    MPI_Comm_disconnect(&child);
}

static void echo(void) {
    static int data[1000];
    MPI_Bcast(data, LENGTH(data), MPI_INT, 0, parent);
    EQUAL(MPI_Reduce(data, NULL, LENGTH(data), MPI_INT, MPI_SUM, 0, parent), MPI_SUCCESS);
    MPI_Comm_disconnect(&parent);
}

static int mapped_areas(void) {
    char line[400];
    int count = 0;
    FILE *maps = fopen("/proc/self/maps", "r");
    while (fgets(line, sizeof line, maps)) count += strstr(line, "memfd:morphmpi") != NULL;
    fclose(maps);
    return count;
}

/* The test leaves room for few processes, so each number is used many times. */
static void cycles(void) {
    MPI_Group last = MPI_GROUP_EMPTY, now;
    for (int turn = 0; turn < 100; turn++) {
        int data[1000], root = rank == 0 ? MPI_ROOT : MPI_PROC_NULL, likeness;
        MPI_Comm children = spawn("echo", 3, WORLD);
        for (int i = 0; i < LENGTH(data); i++) data[i] = turn + i;
        MPI_Bcast(data, LENGTH(data), MPI_INT, root, children);
        MPI_Reduce(NULL, data, LENGTH(data), MPI_INT, MPI_SUM, root, children);
        if (rank == 0) CHECK(data[0] == 3 * turn && data[999] == 3 * (turn + 999));
        MPI_Comm_remote_group(children, &now);
        MPI_Group_compare(last, now, &likeness);
        EQUAL(likeness, MPI_UNEQUAL);
        MPI_Group_free(&last), last = now;
        if (turn % 2) MPI_Comm_disconnect(&children);
        else MPI_Comm_free(&children);
    }
    CHECK(mapped_areas() < 30);
}

int main(int argc, char **argv) {
    start_family(argc, argv);
    ROLE(merger);
    ROLE(middle_generation);
    ROLE(grandchild);
    ROLE(server);
    ROLE(client);
    ROLE(joiner);
    ROLE(hasty);
    ROLE(echo);
    RUN(parents_and_children_merge);
    RUN(children_spawn_too);
    RUN(two_spawns_meet_at_a_port);
    RUN(processes_join_through_a_socket);
    RUN(messages_outlive_their_senders);
    ON_REQUEST(cycles);
    return finish();
}
