/* What the runtime's test programs share. A check that fails ends the program. */
#ifndef TESTSUITE_RUNTIME_CHECKS_H
#define TESTSUITE_RUNTIME_CHECKS_H

#include <ptx2cl.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#define CHECK(condition) ((condition) ? (void)0 : check_failed(__FILE__, __LINE__, #condition))
#define OK(call) CHECK((call) == PTX2CL_OK)
/* The call gives this status, and the error text holds these words. */
#define FAILS(call, status, words) CHECK((call) == PTX2CL_ERROR_##status && error_says(words))

enum { EXIT_SKIPPED = 77 };

_Noreturn void check_failed(const char *file, int line, const char *condition);
bool error_says(const char *words);

Ptx2clDevice *open_device(void);
/* Lets a test pretend that the device is a lesser one. */
Ptx2clDeviceInfo *pretend(Ptx2clDevice *device);

/* Loads kernels.cl. */
Ptx2clModule *load_kernels(Ptx2clDevice *device);
Ptx2clKernel *find_kernel(Ptx2clModule *module, const char *name);
/* The kernel of a module that is `code`, and `facts` about one kernel. The facts are separated by semicolons.
 */
Ptx2clKernel *load_kernel(Ptx2clDevice *device, int address_bits, const char *code, const char *facts);
/* Loads a module that is `code`, then `facts`. */
Ptx2clStatus load_facts(Ptx2clDevice *device, const char *code, const char *facts, Ptx2clModule **module);

Ptx2clAddress upload(Ptx2clDevice *device, const void *contents, size_t bytes, unsigned flags);

#endif
