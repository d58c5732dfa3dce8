/* Literals and constant expressions, which PTX evaluates in 64 bits much as C does. */
#include "frontend/ptx/parse/parser.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PENDING = 64, UNARY_PRECEDENCE = 7, WARP_SIZE = 32 };

/* An operator or a parenthesis that waits for what follows it. */
typedef struct Pending {
    Token token;
    int precedence; /* 0 for a parenthesis */
    Constant left;
} Pending;

static double real_value(Constant constant)
{
    union {
        uint32_t bits;
        float value;
    } narrow = {(uint32_t)constant.bits};
    union {
        uint64_t bits;
        double value;
    } wide = {constant.bits};
    return constant.type == PTX_F32 ? narrow.value : wide.value;
}

static Constant real_constant(PtxType type, double value)
{
    union {
        float value;
        uint32_t bits;
    } narrow = {(float)value};
    union {
        double value;
        uint64_t bits;
    } wide = {value};
    return (Constant){type, type == PTX_F32 ? narrow.bits : wide.bits};
}

bool ptx_convert_constant(Constant constant, PtxType type, uint64_t *bits)
{
    unsigned size = ptx_size(type);
    if (ptx_is_float(constant.type)) {
        bool can_hold_float = ptx_is_float(type) || ptx_types[type].kind == PTX_BITS;
        if (!can_hold_float || (size != 4 && size != 8))
            return false;
        PtxType format = ptx_type_of(PTX_FLOAT, size);
        *bits = format == constant.type ? constant.bits : real_constant(format, real_value(constant)).bits;
        return true;
    }
    *bits = type == PTX_PRED ? constant.bits != 0
            : size < 8       ? constant.bits & ((UINT64_C(1) << 8 * size) - 1)
                             : constant.bits;
    /* Any other integer could be meant as a value or as a pattern of bits. */
    return !ptx_is_float(type) || constant.bits == 0;
}

static bool parse_literal(Parser *parser, Constant *constant)
{
    Token token = parser->token;
    if (token.kind == TOKEN_INTEGER) {
        bool is_binary = tolower((unsigned char)token.text[1]) == 'b' && token.length > 2;
        errno = 0;
        uint64_t bits = is_binary ? strtoull(token.text + 2, NULL, 2) : strtoull(token.text, NULL, 0);
        if (errno)
            return ptx_fail(parser, token, "this number does not fit in 64 bits");
        *constant =
            (Constant){bits > INT64_MAX || token.text[token.length - 1] == 'U' ? PTX_U64 : PTX_S64, bits};
    } else if (token.kind == TOKEN_HEX_FLOAT) {
        bool is_single = tolower((unsigned char)token.text[1]) == 'f';
        *constant = (Constant){is_single ? PTX_F32 : PTX_F64, strtoull(token.text + 2, NULL, 16)};
    } else if (token.kind == TOKEN_DECIMAL) {
        *constant = real_constant(PTX_F64, strtod(token.text, NULL));
    } else if (ptx_is_among(token, "WARP_SZ")) {
        *constant = (Constant){PTX_S64, WARP_SIZE};
    } else {
        return ptx_fail_expecting(parser, "a number");
    }
    ptx_advance(parser);
    return true;
}

static bool is_prefix(int kind)
{
    return kind == '(' || kind == '-' || kind == '+' || kind == '~' || kind == '!';
}

/* 0 for what is no binary operator. */
static int precedence_of(int kind)
{
    static const int levels[][3] = {{'|'},      {'^'},          {'&'}, {TOKEN_SHIFT_LEFT, TOKEN_SHIFT_RIGHT},
                                    {'+', '-'}, {'*', '/', '%'}};
    for (int level = 0; level < (int)COUNT_OF(levels); level++)
        if (kind == levels[level][0] || kind == levels[level][1] || kind == levels[level][2])
            return level + 1;
    return 0;
}

static bool apply_unary(Parser *parser, Token sign, Constant *value)
{
    if (sign.kind == '+')
        return true;
    if (sign.kind == '-' && ptx_is_float(value->type))
        value->bits ^= UINT64_C(1) << (8 * ptx_size(value->type) - 1);
    else if (ptx_is_float(value->type))
        return ptx_fail(parser, sign, "this operator needs an integer");
    else if (sign.kind == '-')
        value->bits = 0 - value->bits;
    else
        *value = sign.kind == '~' ? (Constant){PTX_U64, ~value->bits} : (Constant){PTX_S64, !value->bits};
    return true;
}

static bool apply_to_reals(Parser *parser, Token sign, Constant left, Constant *right)
{
    if (left.type != PTX_F64 || right->type != PTX_F64 || !strchr("+-*/", *sign.text))
        return ptx_fail(parser, sign, "this operator cannot take these operands");
    double a = real_value(left), b = real_value(*right);
    double result = sign.kind == '+' ? a + b : sign.kind == '-' ? a - b : sign.kind == '*' ? a * b : a / b;
    *right = real_constant(PTX_F64, result);
    return true;
}

static Constant combine_integers(int kind, Constant left, Constant right)
{
    uint64_t a = left.bits, b = right.bits;
    PtxType type = left.type == PTX_S64 ? right.type : PTX_U64;
    uint64_t fill = left.type == PTX_S64 && a > INT64_MAX ? UINT64_MAX : 0;
    switch (kind) {
    case '+':
        return (Constant){type, a + b};
    case '-':
        return (Constant){type, a - b};
    case '*':
        return (Constant){type, a * b};
    case '/':
        if (type == PTX_U64)
            return (Constant){type, a / b};
        return (Constant){type, b == UINT64_MAX ? 0 - a : (uint64_t)((int64_t)a / (int64_t)b)};
    case '%':
        return (Constant){PTX_S64, a % b};
    case TOKEN_SHIFT_LEFT:
        return (Constant){left.type, b < 64 ? a << b : 0};
    case TOKEN_SHIFT_RIGHT:
        return (Constant){left.type, fill ^ (b < 64 ? (a ^ fill) >> b : 0)};
    default:
        return (Constant){PTX_U64, kind == '&' ? a & b : kind == '|' ? a | b : a ^ b};
    }
}

static bool apply(Parser *parser, const Pending *pending, Constant *value)
{
    Token sign = pending->token;
    if (pending->precedence == UNARY_PRECEDENCE)
        return apply_unary(parser, sign, value);
    if (ptx_is_float(pending->left.type) || ptx_is_float(value->type))
        return apply_to_reals(parser, sign, pending->left, value);
    if ((sign.kind == '/' || sign.kind == '%') && !value->bits)
        return ptx_fail(parser, sign, "division by zero in a constant");
    *value = combine_integers(sign.kind, pending->left, *value);
    return true;
}

bool ptx_at_constant(const Parser *parser)
{
    int kind = parser->token.kind;
    return kind == TOKEN_INTEGER || kind == TOKEN_DECIMAL || kind == TOKEN_HEX_FLOAT || is_prefix(kind) ||
           ptx_is_among(parser->token, "WARP_SZ");
}

/* constant: literal | '(' constant ')' | unary-operator constant | constant binary-operator constant */
bool ptx_parse_constant(Parser *parser, Constant *constant)
{
    Pending stack[MOST_PENDING];
    size_t count = 0;
    for (bool wants_operand = true;;) {
        Pending next = {.token = parser->token};
        if (wants_operand && !is_prefix(next.token.kind)) {
            if (!parse_literal(parser, constant))
                return false;
            wants_operand = false;
            continue;
        }
        if (wants_operand) {
            next.precedence = next.token.kind == '(' ? 0 : UNARY_PRECEDENCE;
        } else {
            next.precedence = precedence_of(next.token.kind);
            while (count && stack[count - 1].precedence && stack[count - 1].precedence >= next.precedence)
                if (!apply(parser, &stack[--count], constant))
                    return false;
            if (!next.precedence) {
                if (!count)
                    return true;
                if (!ptx_expect(parser, ')'))
                    return false;
                count--;
                continue;
            }
            next.left = *constant;
            wants_operand = true;
        }
        if (count == MOST_PENDING)
            return ptx_fail(parser, next.token, "this expression nests more than %d deep", MOST_PENDING);
        stack[count++] = next;
        ptx_advance(parser);
    }
}

bool ptx_parse_integer(Parser *parser, uint64_t *value)
{
    Token start = parser->token;
    Constant constant = {0};
    if (!ptx_parse_constant(parser, &constant))
        return false;
    *value = constant.bits;
    return !ptx_is_float(constant.type) || ptx_fail(parser, start, "expected an integer");
}

bool ptx_parse_count(Parser *parser, const char *what, uint64_t least, uint64_t most, uint64_t *count)
{
    Token start = parser->token;
    if (!ptx_parse_integer(parser, count))
        return false;
    return (*count >= least && *count <= most) ||
           ptx_fail(parser, start, "%s must be from %" PRIu64 " to %" PRIu64, what, least, most);
}
