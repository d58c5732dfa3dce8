/* The tokens of the IR's text form. Blanks separate them, and a comment runs from ; to the end of its line.
 */
#include "ir/scanner.h"

#include "ir/spelling.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static IrToken token_after(IrToken previous, const char *end)
{
    const char *start = previous.text + previous.length;
    while (start < end && (*start == ' ' || *start == '\t' || *start == '\r'))
        start++;
    if (start < end && *start == ';')
        while (start < end && *start != '\n')
            start++;
    const char *at = start + (start < end);
    if (start < end && (ir_is_word_character(*start) || *start == '@' || *start == '%' || *start == '-')) {
        bool is_number = is_digit(*start) || *start == '-';
        while (at < end &&
               (ir_is_word_character(*at) || (is_number && at[-1] == 'e' && (*at == '-' || *at == '+'))))
            at++;
    }
    const Source *source = previous.location.source;
    return (IrToken){start, (size_t)(at - start), {source, (uint32_t)(start - source->text)}};
}

IrScanner ir_scan(const Source *source, size_t start, size_t end, Diagnostics *diagnostics)
{
    IrScanner scanner = {diagnostics, source->text + end, {source->text + start, 0, {source, 0}}, false};
    ir_scan_take(&scanner);
    while (ir_scan_accept(&scanner, "\n"))
        continue;
    return scanner;
}

void ir_scan_fail(IrScanner *scanner, Location location, const char *format, ...)
{
    if (scanner->has_failed)
        return;
    va_list arguments;
    va_start(arguments, format);
    report_error_list(scanner->diagnostics, location, format, arguments);
    va_end(arguments);
    scanner->has_failed = true;
    scanner->token.text = scanner->end;
    scanner->token.length = 0;
}

bool ir_token_is(IrToken token, const char *text)
{
    return token.length == strlen(text) && !memcmp(token.text, text, token.length);
}

size_t ir_token_find(IrToken token, const char *const *words, size_t count)
{
    size_t index = 0;
    while (index < count && !ir_token_is(token, words[index]))
        index++;
    return index;
}

bool ir_token_number(IrToken token, uint64_t *number)
{
    if (!token.length || !is_digit(token.text[0]))
        return false;
    char *end;
    errno = 0;
    *number = strtoull(token.text, &end, token.text[1] == 'x' ? 16 : 10);
    return !errno && end == token.text + token.length;
}

IrToken ir_scan_peek(const IrScanner *scanner)
{
    return token_after(scanner->token, scanner->end);
}

IrToken ir_scan_take(IrScanner *scanner)
{
    IrToken token = scanner->token;
    scanner->token = ir_scan_peek(scanner);
    return token;
}

bool ir_scan_accept(IrScanner *scanner, const char *text)
{
    if (!ir_token_is(scanner->token, text))
        return false;
    ir_scan_take(scanner);
    return true;
}

bool ir_scan_at_line_end(const IrScanner *scanner)
{
    return !scanner->token.length || ir_token_is(scanner->token, "\n");
}

void ir_scan_expect(IrScanner *scanner, const char *text)
{
    if (!ir_scan_accept(scanner, text))
        ir_scan_fail(scanner, scanner->token.location, "expected '%s'", text);
}

IrToken ir_scan_word(IrScanner *scanner, const char *what)
{
    IrToken token = scanner->token;
    if (!token.length || !ir_is_word_character(token.text[token.length - 1]))
        ir_scan_fail(scanner, token.location, "expected %s", what);
    return ir_scan_take(scanner);
}

size_t ir_scan_choice(IrScanner *scanner, const char *const *words, size_t count, const char *what)
{
    IrToken token = ir_scan_take(scanner);
    size_t index = ir_token_find(token, words, count);
    if (index < count)
        return index;
    ir_scan_fail(scanner, token.location, "expected %s", what);
    return 0;
}

uint64_t ir_scan_number(IrScanner *scanner, uint64_t limit)
{
    IrToken token = ir_scan_take(scanner);
    uint64_t number;
    if (ir_token_number(token, &number) && number <= limit)
        return number;
    ir_scan_fail(scanner, token.location, "expected a number from 0 to %llu", (unsigned long long)limit);
    return 0;
}

void ir_scan_line_end(IrScanner *scanner)
{
    if (!ir_scan_at_line_end(scanner))
        ir_scan_fail(scanner, scanner->token.location, "expected the end of the line");
    while (ir_scan_accept(scanner, "\n"))
        continue;
}
