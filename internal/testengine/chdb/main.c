// Runs ClickHouse's command line from the chDB library at LIBRARY, in a process of its own.
#include <dlfcn.h>
#include <stdio.h>

int main(int argc, char **argv) {
    void *library = dlopen(LIBRARY, RTLD_NOW);
    void *(*query)(int, char **) = library ? dlsym(library, "chdb_query_cmdline") : NULL;
    const char *(*error_of)(void *) = query ? dlsym(library, "chdb_result_error") : NULL;
    if (!error_of) {
        fprintf(stderr, "%s\n", dlerror());
        return 1;
    }
    argv[0] = "clickhouse";
    const char *error = error_of(query(argc, argv));
    if (error) {
        fprintf(stderr, "%s\n", error);
    }
    return error != NULL;
}
