/* Turns a variable's initial values into its bytes. */
#include "frontend/ptx/parse/parser.h"

/* A short row leaves a gap, so a few bytes of text could otherwise ask for gigabytes. */
enum { MOST_INITIAL_BYTES = 1 << 28 };

/* Skips to the comma, brace or semicolon that ends a value. */
static void skip_value(Parser *parser)
{
    while (parser->token.kind != TOKEN_END && !ptx_is_among(parser->token, ",|}|;"))
        ptx_advance(parser);
}

/* value: constant | name | 'generic' '(' name ')' | mask '(' ... ')' */
static bool parse_value(Parser *parser, PtxVariable *variable, uint64_t offset)
{
    Token start = parser->token;
    Constant constant = {0};
    bool is_name = start.kind == TOKEN_WORD && !ptx_at_constant(parser);
    if (!is_name && !ptx_parse_constant(parser, &constant))
        return false;
    if (is_name || parser->token.kind == '(') {
        if (!variable->refusal)
            variable->refusal = "has an address among its initial values, which is not supported";
        skip_value(parser);
        return true;
    }
    uint64_t bits;
    unsigned size = ptx_size(variable->type);
    if (size > sizeof bits || !ptx_convert_constant(constant, variable->type, &bits))
        return ptx_fail(parser, start, "this value is not of type .%s", ptx_types[variable->type].name);
    if (offset + size > MOST_INITIAL_BYTES)
        return ptx_fail(parser, start, "initial values beyond %d bytes are not supported",
                        MOST_INITIAL_BYTES);
    while (variable->initial.count < offset)
        ARRAY_PUSH(parser->arena, variable->initial, 0);
    for (unsigned byte = 0; byte < size; byte++)
        ARRAY_PUSH(parser->arena, variable->initial, (uint8_t)(bits >> 8 * byte));
    return true;
}

/* initializer: value | '{' initializer (',' initializer)* '}'   with one level of braces per dimension */
bool ptx_parse_initializer(Parser *parser, PtxVariable *variable, Shape *shape)
{
    if (variable->space != PTX_GLOBAL && variable->space != PTX_CONSTANT)
        return ptx_fail(parser, parser->previous,
                        "only .global and .const variables can have initial values");
    if (variable->refusal) {
        while (parser->token.kind != TOKEN_END && parser->token.kind != ';')
            ptx_advance(parser);
        return true;
    }
    uint64_t indices[COUNT_OF(shape->lengths)] = {0};
    unsigned depth = 0;
    do {
        for (; depth < shape->rank; depth++) {
            if (!ptx_expect(parser, '{'))
                return false;
            indices[depth] = 0;
        }
        uint64_t element = 0;
        for (unsigned i = 0; i < shape->rank; i++) {
            if (shape->lengths[i] && indices[i] >= shape->lengths[i])
                return ptx_fail(parser, parser->token, "too many initial values for %s", variable->name);
            element = element * shape->lengths[i] + indices[i];
        }
        if (!parse_value(parser, variable, element * ptx_size(variable->type)))
            return false;
        for (; depth && !ptx_accept(parser, ','); depth--)
            if (!ptx_expect(parser, '}'))
                return false;
        if (depth)
            indices[depth - 1]++;
    } while (depth);
    if (shape->rank && !shape->lengths[0])
        shape->lengths[0] = indices[0] + 1;
    return true;
}
