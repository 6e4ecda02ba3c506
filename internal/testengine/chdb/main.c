// Runs ClickHouse's command line from the chDB library at LIBRARY, in a process of its own.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#ifdef __linux__
#include <link.h>
#include <pthread.h>
#include <signal.h>
#include <sys/prctl.h>

// Unlocks the library's static mutexes that this thread holds. They have no symbols, so they are found by their owner.
static int unlock_own(struct dl_phdr_info *object, size_t, void *) {
    const pid_t self = gettid();
    for (int i = 0; strcmp(object->dlpi_name, LIBRARY) == 0 && i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_W)) {
            continue;
        }
        const ElfW(Addr) start = object->dlpi_addr + segment->p_vaddr, end = start + segment->p_memsz;
        for (ElfW(Addr) at = start & ~7; at + sizeof(pthread_mutex_t) <= end; at += 8) {
            pthread_mutex_t *mutex = (pthread_mutex_t *)at;
            if (mutex->__data.__owner == self && mutex->__data.__nusers == 1 && mutex->__data.__lock != 0) {
                pthread_mutex_unlock(mutex);
            }
        }
    }
    return 0;
}

// Where a server logs an error that ends a connection, such as a shard's query being cut short, chDB aborts.
// Only that connection's thread is given up, so that the tests which share the server go on.
void abort(void) {
    char thread[16] = "";
    prctl(PR_GET_NAME, thread);
    if (strcmp(thread, "TCPHandler") == 0) {
        // It holds the error handler's lock, without which no new connection is accepted.
        dl_iterate_phdr(unlock_own, nullptr);
        for (;;) {
            pause();
        }
    }
    signal(SIGABRT, SIG_DFL);
    raise(SIGABRT);
    _exit(134);
}
#endif

int main(int argc, char **argv) {
    void *library = dlopen(LIBRARY, RTLD_NOW);
    void *(*query)(int, char **) = library ? dlsym(library, "chdb_query_cmdline") : nullptr;
    const char *(*error_of)(void *) = query ? dlsym(library, "chdb_result_error") : nullptr;
    if (!error_of) {
        fprintf(stderr, "%s\n", dlerror());
        return 1;
    }
    argv[0] = "clickhouse";
    const char *error = error_of(query(argc, argv));
    if (error) {
        fprintf(stderr, "%s\n", error);
    }
    return error != nullptr;
}
