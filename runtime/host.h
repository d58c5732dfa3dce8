/* All that the runtime asks of the operating system. */
#ifndef RUNTIME_HOST_H
#define RUNTIME_HOST_H

#include <stddef.h>
#include <stdint.h>

typedef struct HostLock HostLock;

/* NULL if memory runs out. */
HostLock *host_lock_create(void);
void host_lock_free(HostLock *lock);
void host_lock(HostLock *lock);
void host_unlock(HostLock *lock);

/* Takes addresses away from the process, with no memory behind them. NULL if there is no room. */
void *host_reserve_addresses(size_t bytes);
void host_release_addresses(void *start, size_t bytes);

/* The stack that a new thread gets unless its creator asks for another size. */
size_t host_thread_stack_bytes(void);

#endif
