/* Reads a command's INPUT, tells by its contents what it is, and hands it to the compiler. */
#include "cli/input.h"

#include "cli/files.h"

#include <stdio.h>
#include <string.h>

enum { MAX_INPUT_BYTES = 1 << 30 };

static bool has_line_starting(const char *text, const char *start)
{
    for (const char *at = text; (at = strstr(at, start)) != NULL; at++)
        if (at == text || at[-1] == '\n' || at[-1] == '\r')
            return true;
    return false;
}

/* The facts come last, so a module that is cut short is known by its kernels. */
static bool is_module(const char *text)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    if (strncmp(text, byte_order_mark, strlen(byte_order_mark)) == 0)
        text += strlen(byte_order_mark);
    return has_line_starting(text, "//! module version=") ||
           (has_line_starting(text, "kernel ") && !strstr(text, ".version"));
}

bool input_read(const char *path, Input *input)
{
    input->name = strcmp(path, "-") == 0 ? "<stdin>" : path;
    if (!read_file(path, MAX_INPUT_BYTES, "an input", &input->text))
        return false;
    input->is_module = is_module(text_string(&input->text));
    return true;
}

CompileResult input_translate(const Input *input, const CompileOptions *options, Text *out)
{
    Diagnostics diagnostics = {0};
    CompileResult result =
        compile(input->name, text_string(&input->text), input->text.length, options, out, &diagnostics);
    fputs(text_string(&diagnostics.messages), stderr);
    text_free(&diagnostics.messages);
    return result;
}
