/* The runtime's operating-system calls, for POSIX. */
#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier): shows MAP_ANONYMOUS under -std=c11 */

#include "runtime/host.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>

struct HostLock {
    pthread_mutex_t mutex;
};

HostLock *host_lock_create(void)
{
    HostLock *lock = malloc(sizeof *lock);
    if (lock && pthread_mutex_init(&lock->mutex, NULL) != 0) {
        free(lock);
        return NULL;
    }
    return lock;
}

void host_lock_free(HostLock *lock)
{
    if (lock)
        pthread_mutex_destroy(&lock->mutex);
    free(lock);
}

void host_lock(HostLock *lock)
{
    pthread_mutex_lock(&lock->mutex);
}

void host_unlock(HostLock *lock)
{
    pthread_mutex_unlock(&lock->mutex);
}

void *host_reserve_addresses(size_t bytes)
{
    void *start = mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return start == MAP_FAILED ? NULL : start;
}

void host_release_addresses(void *start, size_t bytes)
{
    munmap(start, bytes);
}

size_t host_thread_stack_bytes(void)
{
    pthread_attr_t attributes;
    size_t bytes = 0;
    if (pthread_attr_init(&attributes) == 0) {
        pthread_attr_getstacksize(&attributes, &bytes);
        pthread_attr_destroy(&attributes);
    }
    return bytes;
}
