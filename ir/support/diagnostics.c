#include "ir/support/diagnostics.h"

#include <string.h>

/* How much of a long line is shown on each side of the caret. */
enum { CONTEXT_BYTES = 100 };

Source *source_create(Arena *arena, const char *name, const char *text, size_t length)
{
    Source *source = ARENA_NEW(arena, Source);
    *source = (Source){.name = name, .text = text, .length = length};
    ARRAY_PUSH(arena, source->line_starts, 0);
    for (size_t at = 0; at < length; at++)
        if (text[at] == '\n' || (text[at] == '\r' && text[at + 1] != '\n'))
            ARRAY_PUSH(arena, source->line_starts, (uint32_t)at + 1);
    return source;
}

uint32_t location_line(Location location)
{
    if (!location.source)
        return 0;
    size_t low = 0, high = location.source->line_starts.count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (location.source->line_starts.items[middle] <= location.offset)
            low = middle;
        else
            high = middle;
    }
    return (uint32_t)low + 1;
}

/* Control characters and non-ASCII bytes become '?', which keeps the terminal safe and the caret in place. */
static void quote_line(Text *out, Location location, size_t start)
{
    const Source *source = location.source;
    if (location.offset - start > CONTEXT_BYTES)
        start = location.offset - CONTEXT_BYTES;
    for (size_t at = start; at < source->length && at < (size_t)location.offset + CONTEXT_BYTES; at++) {
        char byte = source->text[at];
        if (byte == '\n' || byte == '\r')
            break;
        text_append(out, byte == '\t' || (byte >= ' ' && byte <= '~') ? &byte : "?", 1);
    }
    text_put(out, "\n");
    for (size_t at = start; at < location.offset; at++)
        text_put(out, source->text[at] == '\t' ? "\t" : " ");
    text_put(out, "^\n");
}

PRINTF_LIKE(4, 0)
static void report(Text *out, const char *severity, Location location, const char *format, va_list arguments)
{
    uint32_t line = location_line(location);
    uint32_t start = line ? location.source->line_starts.items[line - 1] : 0;
    if (line)
        text_printf(out, "%s:%u:%u: %s: ", location.source->name, line, location.offset - start + 1,
                    severity);
    else
        text_printf(out, "ptx2cl: %s: ", severity);
    text_vprintf(out, format, arguments);
    text_put(out, "\n");
    if (line)
        quote_line(out, location, start);
}

void report_error_list(Diagnostics *diagnostics, Location location, const char *format, va_list arguments)
{
    diagnostics->error_count++;
    report(&diagnostics->messages, "error", location, format, arguments);
}

void report_error(Diagnostics *diagnostics, Location location, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report_error_list(diagnostics, location, format, arguments);
    va_end(arguments);
}

void report_warning(Diagnostics *diagnostics, Location location, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(&diagnostics->messages, "warning", location, format, arguments);
    va_end(arguments);
}

void report_note(Diagnostics *diagnostics, Location location, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(&diagnostics->messages, "note", location, format, arguments);
    va_end(arguments);
}
