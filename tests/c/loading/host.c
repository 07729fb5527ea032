/* A program with no MPI of its own, like an interpreter: it opens a plugin privately and runs the plugin's main. */
#include <dlfcn.h>
#include <stdio.h>

int main(int argc, char **argv) {
    void *plugin = dlopen(argv[1], RTLD_LAZY | RTLD_LOCAL);
    if (!plugin) {
        fprintf(stderr, "%s\n", dlerror());
        return 1;
    }
    int (*run)(int, char **) = dlsym(plugin, "main");
    return run(argc - 1, argv + 1);
}
