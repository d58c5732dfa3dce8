/* The device's format never reaches the host's printf. Each conversion is taken apart and rebuilt from known
 * characters, for a value of a known type.
 *
 *     % [flags] [width] [.precision] [size] type
 */
#include "runtime/log_format.h"

#include <string.h>

#define FLAGS "-+ #0"

/* Bounds the output of a width or precision that is garbage. */
enum { MOST_WIDTH = 1 << 16 };

typedef struct Formatter {
    const char *next;
    LogArguments arguments;
    size_t used; /* bytes of the arguments */
} Formatter;

typedef struct Conversion {
    char flags[sizeof FLAGS];
    int width, precision; /* as printf takes them through a * */
    size_t integer_bytes;
    char type;
} Conversion;

static bool is_one_of(char character, const char *set)
{
    return character && strchr(set, character);
}

static bool take_argument(Formatter *formatter, size_t bytes, uint64_t *bits)
{
    size_t start = (formatter->used + bytes - 1) / bytes * bytes;
    formatter->used = start + bytes;
    *bits = 0;
    if (formatter->used > formatter->arguments.size)
        return false;
    memcpy(bits, formatter->arguments.bytes + start, bytes);
    return true;
}

static int limit_width(int64_t width)
{
    return (int)(width > MOST_WIDTH ? MOST_WIDTH : width < -MOST_WIDTH ? -MOST_WIDTH : width);
}

static int read_width(Formatter *formatter)
{
    if (*formatter->next == '*') {
        formatter->next++;
        uint64_t bits;
        take_argument(formatter, sizeof(int32_t), &bits);
        return limit_width((int32_t)bits);
    }
    int width = 0;
    while (is_one_of(*formatter->next, "0123456789"))
        width = limit_width(width * 10 + (*formatter->next++ - '0'));
    return width;
}

static size_t read_size(Formatter *formatter)
{
    const char *size = formatter->next;
    size_t length = strspn(size, "hlLjzt");
    formatter->next += length;
    if (length == 0)
        return 4;
    if (*size == 'h')
        return length == 1 ? 2 : 1;
    return length > 1 || is_one_of(*size, "Lj") ? 8 : formatter->arguments.pointer_bytes;
}

static Conversion read_conversion(Formatter *formatter)
{
    Conversion conversion = {.precision = -1};
    for (; is_one_of(*formatter->next, FLAGS); formatter->next++)
        if (!strchr(conversion.flags, *formatter->next))
            conversion.flags[strlen(conversion.flags)] = *formatter->next;
    conversion.width = read_width(formatter);
    if (*formatter->next == '.') {
        formatter->next++;
        conversion.precision = read_width(formatter);
    }
    conversion.integer_bytes = read_size(formatter);
    conversion.type = *formatter->next;
    formatter->next += conversion.type != '\0';
    return conversion;
}

#ifdef __GNUC__
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
#endif

/* C defines only - among the flags of a character or a string. */
static int padded_width(const Conversion *conversion)
{
    return strchr(conversion->flags, '-') && conversion->width > 0 ? -conversion->width : conversion->width;
}

static void write_number(FILE *out, const Conversion *conversion, bool is_float, uint64_t bits)
{
    char format[sizeof "%*.*lld" + sizeof FLAGS];
    snprintf(format, sizeof format, "%%%s*.*%s%c", conversion->flags, is_float ? "" : "ll", conversion->type);
    double number;
    memcpy(&number, &bits, sizeof number);
    uint64_t sign = UINT64_C(1) << (8 * conversion->integer_bytes - 1);
    bits &= sign | (sign - 1);
    if (is_float)
        fprintf(out, format, conversion->width, conversion->precision, number);
    else if (is_one_of(conversion->type, "di"))
        fprintf(out, format, conversion->width, conversion->precision, (long long)((bits ^ sign) - sign));
    else
        fprintf(out, format, conversion->width, conversion->precision, (unsigned long long)bits);
}

static void write_pointer(FILE *out, const Conversion *conversion, const LogArguments *arguments,
                          Ptx2clAddress address)
{
    char digits[sizeof "0x" + 16];
    snprintf(digits, sizeof digits, "0x%llx", (unsigned long long)address);
    const char *text = address ? digits : "(nil)";
    if (conversion->type == 's')
        text = address ? arguments->find_string(arguments->context, address) : "(null)";
    if (!text)
        fputs("(a string outside global and constant memory)", out);
    else
        fprintf(out, "%*.*s", padded_width(conversion), conversion->type == 's' ? conversion->precision : -1,
                text);
}

static bool write_conversion(FILE *out, Formatter *formatter, const Conversion *conversion)
{
    bool is_float = is_one_of(conversion->type, "aAeEfFgG"), is_pointer = is_one_of(conversion->type, "ps");
    if (conversion->type == '%') {
        fputc('%', out);
        return true;
    }
    if (!is_float && !is_pointer && !is_one_of(conversion->type, "cdiouxX"))
        return false;
    size_t bytes = is_float || (conversion->integer_bytes == 8 && conversion->type != 'c') ? 8 : 4;
    uint64_t bits;
    if (!take_argument(formatter, is_pointer ? formatter->arguments.pointer_bytes : bytes, &bits))
        return false;
    if (is_pointer)
        write_pointer(out, conversion, &formatter->arguments, bits);
    else if (conversion->type == 'c')
        fprintf(out, "%*c", padded_width(conversion), (int)(bits & 0xFF));
    else
        write_number(out, conversion, is_float, bits);
    return true;
}

void log_format(FILE *out, const char *format, LogArguments arguments)
{
    Formatter formatter = {.next = format, .arguments = arguments};
    for (;;) {
        const char *percent = formatter.next + strcspn(formatter.next, "%");
        fwrite(formatter.next, 1, (size_t)(percent - formatter.next), out);
        if (!*percent)
            return;
        formatter.next = percent + 1;
        Conversion conversion = read_conversion(&formatter);
        if (!write_conversion(out, &formatter, &conversion))
            fwrite(percent, 1, (size_t)(formatter.next - percent), out);
    }
}
