/* -cl-denorms-are-zero is only a hint. A small kernel shows whether a device takes it. */
#ifndef RUNTIME_FLUSH_PROBE_H
#define RUNTIME_FLUSH_PROBE_H

#include "runtime/device.h"

/* Settles `device->flushing`, at the first call. The caller holds the device's lock. */
Ptx2clStatus probe_flushing(Ptx2clDevice *device);

#endif
