/* Writes the launch facts, which docs/module-format.md describes. */
#ifndef EMITTERS_OPENCL_FACTS_H
#define EMITTERS_OPENCL_FACTS_H

#include "emitters/opencl/kernel.h"

/* The first fact, and the symbols. */
void write_module_facts(const IrModule *module, Text *out);
void write_kernel_facts(const Translation *translation, Text *out, Arena *arena);

#endif
