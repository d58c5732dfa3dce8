/* What kernels report: the output of printf, and why a thread stopped its launch.
 *
 * Translated code writes both into two of its module's symbols. docs/module-format.md gives their layout.
 */
#ifndef RUNTIME_LOG_H
#define RUNTIME_LOG_H

#include "runtime/ptx2cl.h"

/* The least size of one of the two symbols, and 0 for any other name. */
uint64_t log_least_bytes(const char *symbol);

/* Prints the module's output, and leaves the message of a stop with the device. The caller holds the lock. */
Ptx2clStatus log_collect(Ptx2clModule *module);

/* Collects from every module, and then fails if a thread has stopped. */
Ptx2clStatus log_deliver(Ptx2clDevice *device);

#endif
