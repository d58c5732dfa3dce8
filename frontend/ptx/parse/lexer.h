/* Cuts PTX text into tokens. lexer.re holds the rules. */
#ifndef FRONTEND_PTX_PARSE_LEXER_H
#define FRONTEND_PTX_PARSE_LEXER_H

#include <stddef.h>

/* A punctuation mark of one character is its own kind. */
enum {
    TOKEN_END = 256,
    TOKEN_WORD,      /* a name with any dotted suffixes: %r1, %tid.x, ld.global.f32 */
    TOKEN_DIRECTIVE, /* .reg */
    TOKEN_INTEGER,
    TOKEN_DECIMAL,   /* 1.5e3 */
    TOKEN_HEX_FLOAT, /* 0f3F800000, 0d3FF0000000000000 */
    TOKEN_STRING,
    TOKEN_SHIFT_LEFT,
    TOKEN_SHIFT_RIGHT,
    TOKEN_BAD_NUMBER,
    TOKEN_OPEN_COMMENT,
    TOKEN_OPEN_STRING,
    TOKEN_PREPROCESSOR,
    TOKEN_BAD_BYTE
};

typedef struct Token {
    int kind;
    const char *text;
    size_t length;
} Token;

typedef struct Lexer {
    const char *cursor;
    const char *limit; /* ptx_lex needs a NUL here */
} Lexer;

Token ptx_lex(Lexer *lexer);

#endif
