/* MPI_Comm_join, between two ranks that share a socket on the loopback interface. */
#include <arpa/inet.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "check.h"

static int connected_socket(void) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    struct sockaddr *name = (struct sockaddr *)&address;
    socklen_t length = sizeof address;
    int own = socket(AF_INET, SOCK_STREAM, 0);
    if (rank == 0) CHECK(!bind(own, name, length) && !listen(own, 1) && !getsockname(own, name, &length));
    MPI_Bcast(&address, sizeof address, MPI_BYTE, 0, MPI_COMM_WORLD);
    if (rank == 0) return accept(own, NULL, NULL);
    EQUAL(connect(own, name, length), 0);
    return own;
}

static void joins(void) {
    int line = connected_socket(), heard = -1, remote;
    MPI_Comm pair;
    MPI_Comm_join(line, &pair);
    MPI_Comm_remote_size(pair, &remote);
    EQUAL(remote, 1);
    MPI_Sendrecv(&rank, 1, MPI_INT, 0, 0, &heard, 1, MPI_INT, 0, 0, pair, MPI_STATUS_IGNORE);
    EQUAL(heard, next);
    /* The call must leave the socket open, with nothing of its own unread. MPICH leaves it non-blocking. */
    EQUAL(fcntl(line, F_SETFL, 0), 0);
    EQUAL(write(line, &(int){40 + rank}, sizeof(int)), sizeof(int));
    EQUAL(recv(line, &heard, sizeof heard, MSG_WAITALL), sizeof heard);
    EQUAL(heard, 40 + next);
    MPI_Comm_disconnect(&pair);
    CHECK(pair == MPI_COMM_NULL);
}

int main(int argc, char **argv) {
    start(argc, argv);
    RUN(joins);
    return finish();
}
