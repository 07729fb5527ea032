/* What a spawn on the engine may ask for, and what it, ports and names refuse. */
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "family.h"

typedef struct {
    char folder[1000], variable[20];
    int size, universe, input;
} Report;

static int universe(void) {
    int *value, found;
    MPI_Comm_get_attr(WORLD, MPI_UNIVERSE_SIZE, &value, &found);
    return found ? *value : -1;
}

static void reporter(void) {
    Report report = {.size = size, .universe = universe(), .input = getchar()};
    CHECK(getcwd(report.folder, sizeof report.folder));
    snprintf(report.variable, sizeof report.variable, "%s", getenv("HEIRLOOM") ? getenv("HEIRLOOM") : "");
    if (rank == 0) MPI_Bcast(&report, sizeof report, MPI_BYTE, MPI_ROOT, parent);
    else MPI_Bcast(NULL, 0, MPI_BYTE, MPI_PROC_NULL, parent);
}

static Report report;
static int codes[4];
static char cause[MPI_MAX_ERROR_STRING];

/* Spawns reporters, with a list of keys and values. */
static int ask(const char *command, int most, const char **hints) {
    MPI_Info info;
    MPI_Comm children;
    MPI_Info_create(&info);
    for (; *hints; hints += 2) MPI_Info_set(info, hints[0], hints[1]);
    memset(codes, -1, sizeof codes);
    int *room = most <= LENGTH(codes) ? codes : MPI_ERRCODES_IGNORE;
    int error = MPI_Comm_spawn(command, (char *[]){"reporter", NULL}, most, info, size - 1, WORLD, &children, room);
    MPI_Error_string(error, cause, &(int){0});
    MPI_Info_free(&info);
    if (error != MPI_SUCCESS) return error;
    MPI_Bcast(&report, sizeof report, MPI_BYTE, 0, children);
    return MPI_Comm_disconnect(&children);
}
#define ASK(command, most, ...) ask(command, most, (const char *[]){__VA_ARGS__, NULL})
#define REFUSED(call, phrase) FAILS(call, MPI_ERR_SPAWN), CHECK(strstr(cause, phrase))

static void children_start_where_the_root_is(void) {
    char here[1000];
    mkdir("sub é", 0700);
    CHECK(chdir("sub é") == 0 && getcwd(here, sizeof here));
    setenv("HEIRLOOM", rank == size - 1 ? "the root's" : "another's", 1);
    EQUAL(ASK(self, 2, "unknown", "ignored"), MPI_SUCCESS);
    TEXT(report.folder, here), TEXT(report.variable, "the root's");
    CHECK(report.size == 2 && report.input == EOF && report.universe >= size + 2 && universe() > size);
    CHECK(chdir("..") == 0);
    EQUAL(ASK(self, 1, "wdir", "sub é ", "env", "OTHER=1\nHEIRLOOM=a=b", "host", "LocalHost:2,127.0.0.1"), MPI_SUCCESS);
    TEXT(report.folder, here), TEXT(report.variable, "a=b");
}

static void programs_are_found(void) {
    const char *name = strrchr(self, '/') + 1;
    EQUAL(ASK(name, 1, "wdir", "/"), MPI_SUCCESS);
    TEXT(report.folder, "/");
    CHECK(chdir("sub é") == 0);
    REFUSED(ASK(name, 1, "path", "/nowhere"), "cannot find the program");
    EQUAL(ASK(name, 1, "path", "/nowhere:.."), MPI_SUCCESS);
    EQUAL(ASK(name, 1, "wdir", ".."), MPI_SUCCESS);
    CHECK(chdir("..") == 0);
}

static void a_soft_spawn_starts_the_most_that_is_allowed(void) {
    EQUAL(ASK(self, 4, "soft", "1:9:2"), MPI_SUCCESS);
    INTS(codes, MPI_SUCCESS, MPI_SUCCESS, MPI_SUCCESS, MPI_ERR_SPAWN);
    EQUAL(report.size, 3);
    EQUAL(ASK(self, 5000, "soft", "2,5000"), MPI_SUCCESS);
    EQUAL(report.size, 2);
    REFUSED(ASK(self, 2, "soft", "3:4"), "allows no number");
    REFUSED(ASK(self, 2, "soft", "some"), "soft=some");
}

static void a_spawn_that_cannot_be_done_is_an_error(void) {
    REFUSED(ASK("./no-such-program", 2, NULL), "no-such-program");
    INTS(codes, MPI_ERR_SPAWN, MPI_ERR_SPAWN, -1);
    REFUSED(ASK("/etc/passwd", 1, NULL), "not executable");
    REFUSED(ASK("true", 2, NULL), "without calling MPI_Init");
    REFUSED(ASK(self, 1, "wdir", "/no/such/folder"), "/no/such/folder");
    REFUSED(ASK(self, 1, "host", "elsewhere.invalid"), "elsewhere.invalid");
    REFUSED(ASK(self, 1024, NULL), "has room for");
    REFUSED(ASK(self, 0, NULL), "no process");
    EQUAL(ASK(self, 1, NULL), MPI_SUCCESS);
}

/* The first program starts before the second turns out not to. Its reporters would fail the job if they ran. */
static void half_a_spawn_is_undone(void) {
    MPI_Comm children;
    if (rank == 0) {
        FILE *script = fopen("broken", "w");
        fputs("#!/no/such/shell\n", script), fclose(script), chmod("broken", 0700);
    }
    char *commands[] = {self, "./broken"}, *words[] = {"reporter", NULL}, **arguments[] = {words, words};
    MPI_Info hints[] = {MPI_INFO_NULL, MPI_INFO_NULL};
    FAILS(MPI_Comm_spawn_multiple(2, commands, arguments, (int[]){2, 1}, hints, 0, WORLD, &children, codes), MPI_ERR_SPAWN);
    INTS(codes, MPI_ERR_SPAWN, MPI_ERR_SPAWN, MPI_ERR_SPAWN);
    EQUAL(ASK(self, 3, NULL), MPI_SUCCESS);
}

static void ports_and_names_that_are_not_there(void) {
    char port[MPI_MAX_PORT_NAME], found[MPI_MAX_PORT_NAME], name[20];
    MPI_Comm other;
    snprintf(name, sizeof name, "name %d", rank);
    FAILS(MPI_Lookup_name(name, MPI_INFO_NULL, found), MPI_ERR_NAME);
    FAILS(MPI_Unpublish_name(name, MPI_INFO_NULL, "a port"), MPI_ERR_SERVICE);
    MPI_Publish_name(name, MPI_INFO_NULL, "a port");
    FAILS(MPI_Publish_name(name, MPI_INFO_NULL, "another"), MPI_ERR_SERVICE);
    FAILS(MPI_Unpublish_name(name, MPI_INFO_NULL, "another"), MPI_ERR_SERVICE);
    MPI_Lookup_name(name, MPI_INFO_NULL, found);
    TEXT(found, "a port");
    FAILS(MPI_Comm_connect(found, MPI_INFO_NULL, 0, WORLD, &other), MPI_ERR_PORT);
    FAILS(MPI_Comm_connect("morphmpi:ffffffffffffffff:1", MPI_INFO_NULL, 0, WORLD, &other), MPI_ERR_UNSUPPORTED_OPERATION);
    FAILS(MPI_Comm_join(0, &other), MPI_ERR_OTHER);

    if (rank == 0) MPI_Open_port(MPI_INFO_NULL, port);
    MPI_Bcast(port, sizeof port, MPI_CHAR, 0, WORLD);
    if (rank == 0) usleep(50000), MPI_Close_port(port);
    FAILS(MPI_Comm_connect(port, MPI_INFO_NULL, 0, MPI_COMM_SELF, &other), MPI_ERR_PORT);
    FAILS(MPI_Close_port(port), MPI_ERR_PORT);
}

static void the_universe_has_seven(void) {
    EQUAL(ASK(self, 1, NULL), MPI_SUCCESS);
    CHECK(universe() == 7 && report.universe == 7);
}

int main(int argc, char **argv) {
    start_family(argc, argv);
    ROLE(reporter);
    return_errors();
    RUN(children_start_where_the_root_is);
    RUN(programs_are_found);
    RUN(a_soft_spawn_starts_the_most_that_is_allowed);
    RUN(a_spawn_that_cannot_be_done_is_an_error);
    RUN(half_a_spawn_is_undone);
    RUN(ports_and_names_that_are_not_there);
    ON_REQUEST(the_universe_has_seven);
    return finish();
}
