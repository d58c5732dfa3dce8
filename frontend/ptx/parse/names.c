/* Scopes and the names in them: the module, a function, and the blocks in braces inside it.
 *
 * A range such as %r<1000000> is one binding. Its registers are made when they are first used.
 */
#include "frontend/ptx/parse/parser.h"

#include <ctype.h>
#include <inttypes.h>

/* A look-up can take a step for each scope, and for each digit that ends the name. */
enum { MOST_SCOPES = 256, MOST_DIGITS = 10 };

static Binding **innermost(Parser *parser, const Binding *binding)
{
    Map *map = binding->is_range ? &parser->ranges : &parser->names;
    return (Binding **)map_place(map, &parser->scratch, binding->name.text, binding->name.length);
}

bool ptx_open_scope(Parser *parser)
{
    if (parser->scopes.count == MOST_SCOPES)
        return ptx_fail(parser, parser->token, "blocks nest more than %d deep", MOST_SCOPES);
    ARRAY_PUSH(&parser->scratch, parser->scopes, ((Scope){parser->bindings.count, parser->label_uses.count}));
    return true;
}

/* A label can be used before its definition, so uses wait for the end of a scope that defines it. */
static void bind_labels(Parser *parser, size_t first_use)
{
    size_t waiting = first_use;
    for (size_t i = first_use; i < parser->label_uses.count; i++) {
        LabelUse use = parser->label_uses.items[i];
        const Binding *binding = map_get(&parser->names, use.name.text, use.name.length);
        if (binding && binding->kind == BINDS_LABEL && binding->depth == parser->scopes.count)
            use.operand->target = binding->target;
        else if (parser->scopes.count > 1)
            parser->label_uses.items[waiting++] = use;
        else
            ptx_fail(parser, use.name, "unknown label %.*s", TOKEN_TEXT(use.name));
    }
    parser->label_uses.count = waiting;
}

void ptx_close_scope(Parser *parser)
{
    bind_labels(parser, ARRAY_LAST(parser->scopes).label_use_count);
    Scope scope = ARRAY_POP(parser->scopes);
    while (parser->bindings.count > scope.binding_count) {
        const Binding *binding = ARRAY_POP(parser->bindings);
        *innermost(parser, binding) = binding->hidden;
    }
}

Binding *ptx_bind(Parser *parser, Binding binding)
{
    Binding **place = innermost(parser, &binding);
    binding.depth = parser->scopes.count;
    binding.hidden = *place;
    if (binding.hidden && binding.hidden->depth == binding.depth) {
        ptx_fail(parser, binding.name, "%.*s is already declared, on line %u", TOKEN_TEXT(binding.name),
                 location_line(ptx_locate(parser, binding.hidden->name)));
        return NULL;
    }
    *place = ARENA_NEW(&parser->scratch, Binding);
    **place = binding;
    ARRAY_PUSH(&parser->scratch, parser->bindings, *place);
    return *place;
}

Binding *ptx_look_up(Parser *parser, Token name, uint64_t *number)
{
    Binding *found = map_get(&parser->names, name.text, name.length);
    *number = 0;
    uint64_t suffix = 0, weight = 1;
    for (size_t digits = 1; digits <= MOST_DIGITS && digits < name.length; digits++, weight *= 10) {
        unsigned char digit = (unsigned char)name.text[name.length - digits];
        if (!isdigit(digit))
            break;
        suffix += (uint64_t)(digit - '0') * weight;
        if (digit == '0' && digits > 1)
            continue;
        Binding *range = map_get(&parser->ranges, name.text, name.length - digits);
        while (range && suffix >= range->count)
            range = range->hidden;
        if (range && (!found || range->depth > found->depth)) {
            found = range;
            *number = suffix;
        }
    }
    return found;
}

PtxRegister *ptx_register(Parser *parser, Binding *binding, uint64_t number, unsigned element)
{
    uint64_t key = number * binding->vector_length + element;
    void **place = map_place(&binding->registers, &parser->scratch, &key, sizeof key);
    if (!*place) {
        const char *name =
            binding->is_range ? arena_printf(parser->arena, "%.*s%" PRIu64, TOKEN_TEXT(binding->name), number)
                              : arena_copy_text(parser->arena, binding->name.text, binding->name.length);
        PtxRegister *reg = *place = ARENA_NEW(parser->arena, PtxRegister);
        *reg = (PtxRegister){.name = name,
                             .type = binding->type,
                             .index = parser->module->register_count++,
                             .owner = binding->depth ? parser->function : NULL};
    }
    return *place;
}
