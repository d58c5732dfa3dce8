#include "cli/symbols.h"

#include "cli/messages.h"
#include "cli/names.h"

#include <stdio.h>

bool symbols_place(Target *target, Buffers *symbols, Arena *arena)
{
    ARRAY_EACH (i, target->symbol_names) {
        Buffer symbol = {.name = target->symbol_names.items[i],
                         .bytes = target->symbols[i].bytes,
                         .type = target->symbols[i].type};
        if (!target->operations->place_symbol(target, symbol.name, &symbol.address))
            return false;
        ARRAY_PUSH(arena, *symbols, symbol);
    }
    return true;
}

Buffer *symbols_find(const Buffers *symbols, const Target *target, const char *name, const char *others,
                     Arena *arena)
{
    size_t index = 0;
    Words matches = match_names(target->symbol_names, name, VARIABLE_NAME, &index, arena);
    if (matches.count == 1)
        return &symbols->items[index];
    if (matches.count)
        print_error("%s has several variables called '%s'%s", target->input_name, name,
                    list_names(matches, arena));
    else
        print_error("no %svariable is called '%s'; %s has%s", others, name, target->input_name,
                    list_names(target->symbol_names, arena));
    return NULL;
}

/* Programs often fill only the start of a table. But floats given for doubles look the same, hence the
 * warning. */
static bool fill(const Buffer *symbol, const char *value, const void *from, size_t bytes, bool may_be_short,
                 Target *target)
{
    if (bytes > symbol->bytes || (bytes < symbol->bytes && !may_be_short))
        return print_error("the variable %s has %zu bytes, and %s has %zu", symbol->name, symbol->bytes,
                           value, bytes);
    if (bytes < symbol->bytes)
        fprintf(stderr, WARNING_PREFIX "%s fills only the first %zu of the %zu bytes of %s\n", value, bytes,
                symbol->bytes, symbol->name);
    return target->operations->copy_in(target, symbol->address, from, bytes);
}

bool symbol_set(Buffer *symbol, const char *value, const Scope *scope)
{
    if (looks_like_argument(value)) {
        size_t bytes;
        const void *from = read_variable_value(value, symbol->name, scope, &bytes);
        return from && fill(symbol, value, from, bytes, value[0] == '{', scope->target);
    }
    Buffer source = *symbol;
    source.path = value;
    Text file = {0};
    bool is_set =
        buffer_read(&source, scope->target, &file, scope->arena) &&
        fill(symbol, value, text_string(&file) + source.npy.header_bytes, source.bytes, true, scope->target);
    text_free(&file);
    if (source.bytes == symbol->bytes)
        *symbol = source;
    else if (source.type.bytes && symbol->bytes % source.type.bytes == 0)
        symbol->type = source.type;
    return is_set;
}
