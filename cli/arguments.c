/* Reads a kernel's arguments from the command line, and checks each against its parameter.
 *
 *     argument: number | field
 *     field:    type ":" number | "@" name ["+" bytes] | "{" field {"," field} "}"
 */
#include "cli/arguments.h"

#include "cli/messages.h"
#include "cli/numbers.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_STRUCT_DEPTH = 32 };

typedef enum ValueKind { VALUE_INTEGER, VALUE_FLOAT, VALUE_ADDRESS, VALUE_STRUCT } ValueKind;

typedef struct Value {
    ValueKind kind;
    ARRAY(uint8_t) bytes;
    size_t alignment;
} Value;

typedef struct Reader {
    const Scope *scope;
    size_t address_bytes;
    Arena *arena;
    const char *next; /* what is left of the word */
    const char *fault;
} Reader;

/* `kind` is i, u or f as in a type's name, or x for an integer of either sign. */
typedef struct NumberType {
    char kind;
    size_t bytes;
} NumberType;

#define REJECT(reader, ...) ((reader)->fault = arena_printf((reader)->arena, __VA_ARGS__), false)

static Value scalar(Reader *reader, ValueKind kind, uint64_t bits, size_t bytes)
{
    Value value = {.kind = kind, .alignment = bytes};
    for (size_t i = 0; i < bytes; i++)
        ARRAY_PUSH(reader->arena, value.bytes, (uint8_t)(bits >> 8 * i));
    return value;
}

static void pad(Reader *reader, Value *value, size_t multiple)
{
    while (value->bytes.count % multiple)
        ARRAY_PUSH(reader->arena, value->bytes, 0);
}

static bool read_number(Reader *reader, const char *text, NumberType type, Value *value)
{
    uint64_t bits;
    if (type.kind == 'f') {
        if (!read_float(text, type.bytes, &bits))
            return REJECT(reader, "'%s' is not a number in the range of f%zu", text, type.bytes * 8);
    } else {
        uint64_t all = UINT64_MAX >> (64 - 8 * type.bytes);
        uint64_t most = type.kind == 'i' ? all / 2 : all, most_below = type.kind == 'u' ? 0 : all / 2 + 1;
        if (!read_signed(text, most_below, most, &bits))
            return REJECT(reader, "'%s' is not an integer from %s%" PRIu64 " to %" PRIu64, text,
                          most_below ? "-" : "", most_below, most);
    }
    *value = scalar(reader, type.kind == 'f' ? VALUE_FLOAT : VALUE_INTEGER, bits, type.bytes);
    return true;
}

static bool read_typed_number(Reader *reader, const char *text, Value *value)
{
    static const struct {
        const char *prefix;
        size_t bytes;
    } types[] = {{"i8:", 1},  {"i16:", 2}, {"i32:", 4}, {"i64:", 8}, {"u8:", 1},
                 {"u16:", 2}, {"u32:", 4}, {"u64:", 8}, {"f32:", 4}, {"f64:", 8}};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (strncmp(text, types[i].prefix, strlen(types[i].prefix)) == 0)
            return read_number(reader, text + strlen(types[i].prefix), (NumberType){text[0], types[i].bytes},
                               value);
    if (looks_like_number(text))
        return REJECT(reader, "a struct's field needs a type, as in i32:%s or f32:%s", text, text);
    return REJECT(reader,
                  "expected a number such as i32:1 (i8 to i64, u8 to u64, f32, f64), @BUFFER or "
                  "{FIELD,...}, but found '%s'",
                  text);
}

static bool read_object(Reader *reader, Texture *texture, Value *value)
{
    Target *target = reader->scope->target;
    if (!texture->object && !target->operations->create_texture(target, &texture->view, &texture->object))
        return REJECT(reader, "cannot make an object of the texture %s", texture->name);
    *value = scalar(reader, VALUE_ADDRESS, texture->object, sizeof texture->object);
    return true;
}

static bool read_address(Reader *reader, const char *text, Value *value)
{
    size_t length = strcspn(text, "+");
    const char *name = arena_copy_text(reader->arena, text, length);
    const Buffer *buffer = buffers_find(reader->scope->buffers, name);
    Texture *texture = textures_find(reader->scope->textures, name);
    /* A texture may be named after its buffer. If it is bound, it has its use, and the buffer is meant. */
    if (texture && !text[length] && !(buffer && texture->is_bound))
        return read_object(reader, texture, value);
    if (texture && !buffer)
        return REJECT(reader, "%s is a texture, which takes no offset here", name);
    if (!buffer)
        return REJECT(reader, "no --buffer is called '%s'", name);
    uint64_t offset = 0, bias = ptx2cl_bias_limit(buffer->bytes);
    if (text[length] && !read_signed(text + length + 1, bias, buffer->bytes + bias, &offset))
        return REJECT(reader,
                      "%s has %zu bytes, so the offset must be from -%" PRIu64 " to %" PRIu64 ", not '%s'",
                      name, buffer->bytes, bias, buffer->bytes + bias, text + length + 1);
    *value = scalar(reader, VALUE_ADDRESS, buffer->address + offset, reader->address_bytes);
    return true;
}

static bool read_scalar(Reader *reader, Value *value)
{
    size_t length = strcspn(reader->next, ",{} ");
    const char *text = arena_copy_text(reader->arena, reader->next, length);
    reader->next += length;
    return text[0] == '@' ? read_address(reader, text + 1, value) : read_typed_number(reader, text, value);
}

static bool accept(Reader *reader, char mark)
{
    reader->next += strspn(reader->next, " ");
    if (*reader->next != mark)
        return false;
    reader->next++;
    return true;
}

static bool read_field(Reader *reader, size_t depth, Value *value)
{
    if (!accept(reader, '{'))
        return read_scalar(reader, value);
    if (depth == MAX_STRUCT_DEPTH)
        return REJECT(reader, "structs are nested more than %d deep", MAX_STRUCT_DEPTH);
    *value = (Value){.kind = VALUE_STRUCT, .alignment = 1};
    do {
        Value field;
        if (!read_field(reader, depth + 1, &field))
            return false;
        pad(reader, value, field.alignment);
        ARRAY_EACH (i, field.bytes)
            ARRAY_PUSH(reader->arena, value->bytes, field.bytes.items[i]);
        if (field.alignment > value->alignment)
            value->alignment = field.alignment;
    } while (accept(reader, ','));
    pad(reader, value, value->alignment);
    return accept(reader, '}') || REJECT(reader, "expected ',' or '}' at '%s'", reader->next);
}

/* No ARG spells a half-precision number, so it is given by its bits. */
static bool is_float(const Ptx2clParameter *parameter)
{
    return parameter->type == PTX2CL_TYPE_FLOAT && parameter->size >= sizeof(float);
}

static const char *describe(const Ptx2clParameter *parameter, Arena *arena)
{
    if (parameter->type == PTX2CL_TYPE_POINTER)
        return "pointer";
    if (parameter->type == PTX2CL_TYPE_STRUCT)
        return arena_printf(arena, "struct of %zu bytes", parameter->size);
    if (is_float(parameter))
        return arena_printf(arena, "f%zu", parameter->size * 8);
    return arena_printf(arena, "%zu-bit %s", parameter->size * 8,
                        parameter->type == PTX2CL_TYPE_INT ? "integer" : "value");
}

static bool read_bare_number(Reader *reader, const Ptx2clParameter *parameter, const char *text, Value *value)
{
    size_t bits = parameter->size * 8;
    if (is_float(parameter) || parameter->type == PTX2CL_TYPE_INT)
        return read_number(reader, text, (NumberType){is_float(parameter) ? 'f' : 'x', parameter->size},
                           value);
    if (parameter->type == PTX2CL_TYPE_STRUCT)
        return REJECT(reader,
                      "a struct is written '{FIELD,...}', in quotes that keep the shell from splitting it");
    if (parameter->type == PTX2CL_TYPE_BITS && strcmp(text, "0") == 0) /* the same in every type */
        return read_number(reader, text, (NumberType){'u', parameter->size}, value);
    if (parameter->type != PTX2CL_TYPE_POINTER)
        return REJECT(reader, "the PTX does not give its type, so write one, as in %c%zu:%s",
                      strchr(text, '.') && bits >= 32 ? 'f' : 'i', bits, text);
    if (strcmp(text, "0") != 0)
        return REJECT(reader, "expected @BUFFER, or 0 for null, but found '%s'", text);
    *value = scalar(reader, VALUE_ADDRESS, 0, reader->address_bytes);
    return true;
}

static bool check_fit(Reader *reader, const Ptx2clParameter *parameter, const char *word, const Value *value)
{
    bool is_pointer = parameter->type == PTX2CL_TYPE_POINTER;
    size_t bytes = is_pointer ? reader->address_bytes : parameter->size;
    if (value->kind == VALUE_FLOAT && (is_pointer || parameter->type == PTX2CL_TYPE_INT))
        return REJECT(reader, "'%s' is a floating-point number", word);
    if (is_float(parameter) && (value->kind == VALUE_INTEGER || value->kind == VALUE_ADDRESS))
        return REJECT(reader, "'%s' is not a floating-point number", word);
    if (value->bytes.count != bytes)
        return REJECT(reader, "it takes %zu bytes, and '%s' has %zu", bytes, word, value->bytes.count);
    return true;
}

static bool read_word(Reader *reader, const char *word, Value *value)
{
    reader->next = word;
    return read_field(reader, 0, value) &&
           (!*reader->next || REJECT(reader, "unexpected '%s' at the end of '%s'", reader->next, word));
}

static bool read_argument(Reader *reader, const Ptx2clParameter *parameter, const char *word, Value *value)
{
    if (looks_like_number(word))
        return read_bare_number(reader, parameter, word, value);
    return read_word(reader, word, value) && check_fit(reader, parameter, word, value);
}

static void explain_count(const Target *target, size_t count, Arena *arena)
{
    const Ptx2clKernelInfo *info = &target->kernel;
    Text list = {0};
    bool has_struct = false;
    for (size_t i = 0; i < info->parameter_count; i++) {
        const Ptx2clParameter *parameter = &target->parameters[i];
        text_printf(&list, "\n  parameter %zu (%s, %s)%s", i + 1, parameter->name, describe(parameter, arena),
                    i < count ? "" : " has none");
        has_struct |= parameter->type == PTX2CL_TYPE_STRUCT;
    }
    if (has_struct && count > info->parameter_count)
        text_put(&list, "\nA shell splits {FIELD,...} into several words unless it is in quotes.");
    print_error("%s takes %zu argument%s, not %zu%s", info->signature, info->parameter_count,
                info->parameter_count == 1 ? "" : "s", count, text_string(&list));
    text_free(&list);
}

static Reader start_reader(const Scope *scope)
{
    return (Reader){
        .scope = scope, .address_bytes = scope->target->kernel.address_bits / 8, .arena = scope->arena};
}

void **read_arguments(const char *const *words, size_t count, const Scope *scope)
{
    const Target *target = scope->target;
    Arena *arena = scope->arena;
    const Ptx2clKernelInfo *info = &target->kernel;
    if (count != info->parameter_count) {
        explain_count(target, count, arena);
        return NULL;
    }
    void **arguments = ARENA_ARRAY(arena, void *, count + 1);
    Reader reader = start_reader(scope);
    for (size_t i = 0; i < count; i++) {
        const Ptx2clParameter *parameter = &target->parameters[i];
        Value value;
        if (read_argument(&reader, parameter, words[i], &value)) {
            pad(&reader, &value, parameter->size); /* widens a 32-bit pointer to a Ptx2clAddress */
            arguments[i] = value.bytes.items;
        } else {
            print_error("parameter %zu (%s, %s): %s", i + 1, parameter->name, describe(parameter, arena),
                        reader.fault);
        }
    }
    return reader.fault ? NULL : arguments;
}

bool looks_like_argument(const char *word)
{
    size_t digits = word[0] ? strspn(word + 1, "0123456789") : 0;
    return word[0] == '@' || word[0] == '{' || looks_like_number(word) || (digits && word[1 + digits] == ':');
}

const void *read_variable_value(const char *word, const char *variable, const Scope *scope, size_t *bytes)
{
    Reader reader = start_reader(scope);
    Value value = {0};
    if (looks_like_number(word))
        reader.fault =
            arena_printf(scope->arena, "a number needs a type, as in i32:%s or f32:%s", word, word);
    if (reader.fault || !read_word(&reader, word, &value)) {
        print_error("variable %s: %s", variable, reader.fault);
        return NULL;
    }
    *bytes = value.bytes.count;
    return value.bytes.items;
}
