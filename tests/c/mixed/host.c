/* Opens each argument privately, after MPI_Init, as an interpreter does. Each is a build of library.F90. */
#include "check.h"

#include <dlfcn.h>

int main(int argc, char **argv) {
    start(1, argv);
    for (int i = 1; i < argc; i++) {
        void *plugin = dlopen(argv[i], RTLD_NOW | RTLD_LOCAL);
        context("%s", plugin ? argv[i] : dlerror());
        CHECK(plugin);
        if (plugin) EQUAL(((int (*)(void))dlsym(plugin, "library_fault"))(), 0);
    }
    return finish();
}
