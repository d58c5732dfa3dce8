/* Splits the IR's text form into tokens for read.c.
 *
 * The first error makes the scanner see the end of the text from then on, so a reader needs no test after
 * each step: it runs out of input, and looks at `has_failed` before it trusts what it has built.
 */
#ifndef IR_SCANNER_H
#define IR_SCANNER_H

#include "ir/support/diagnostics.h"

#include <stdbool.h>

/* A word, a number, a name with its @ or %, a line's end, or any other single byte. Empty at the text's end.
 */
typedef struct IrToken {
    const char *text;
    size_t length;
    Location location;
} IrToken;

typedef struct IrScanner {
    Diagnostics *diagnostics;
    const char *end;
    IrToken token; /* the next one */
    bool has_failed;
} IrScanner;

IrScanner ir_scan(const Source *source, size_t start, size_t end, Diagnostics *diagnostics);
void ir_scan_fail(IrScanner *scanner, Location location, const char *format, ...) PRINTF_LIKE(3, 4);

bool ir_token_is(IrToken token, const char *text);
/* The token's place among `words`, or `count` if it is none of them. */
size_t ir_token_find(IrToken token, const char *const *words, size_t count);
/* Whether it is all a decimal number, or a hexadecimal one after 0x, that fits in 64 bits. */
bool ir_token_number(IrToken token, uint64_t *number);

IrToken ir_scan_take(IrScanner *scanner);
/* The token after the next one. */
IrToken ir_scan_peek(const IrScanner *scanner);
bool ir_scan_accept(IrScanner *scanner, const char *text);
bool ir_scan_at_line_end(const IrScanner *scanner);

/* These fail if the text has something else. `what` names the missing thing in the message. */
void ir_scan_expect(IrScanner *scanner, const char *text);
IrToken ir_scan_word(IrScanner *scanner, const char *what);
size_t ir_scan_choice(IrScanner *scanner, const char *const *words, size_t count, const char *what);
uint64_t ir_scan_number(IrScanner *scanner, uint64_t limit);
/* Also skips the empty lines that follow. */
void ir_scan_line_end(IrScanner *scanner);

#endif
