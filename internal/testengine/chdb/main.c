// Runs ClickHouse's command line from the chDB library at LIBRARY, in a process of its own.
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#ifdef __linux__
#include <signal.h>
#include <sys/prctl.h>

// Where a server logs an error that ends a connection, such as a shard's query being cut short, chDB aborts.
// Only that connection's thread is given up, so that the tests which share the server go on.
void abort(void) {
    char thread[16] = "";
    prctl(PR_GET_NAME, thread);
    while (strcmp(thread, "TCPHandler") == 0) {
        pause();
    }
    signal(SIGABRT, SIG_DFL);
    raise(SIGABRT);
    _exit(134);
}
#endif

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
