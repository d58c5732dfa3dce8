/* A command's INPUT. A function that fails has said why. */
#ifndef CLI_INPUT_H
#define CLI_INPUT_H

#include "cli/compile.h"

typedef struct Input {
    const char *name; /* for messages */
    Text text;
    bool is_module; /* OpenCL C that is already translated */
} Input;

/* The caller frees `input->text`, also after a failure. */
bool input_read(const char *path, Input *input);
/* Prints the errors and warnings. */
CompileResult input_translate(const Input *input, const CompileOptions *options, Text *out);

#endif
