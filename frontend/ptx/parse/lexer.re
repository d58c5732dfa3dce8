/* The rules for PTX's tokens, from which re2c makes lexer.c.
 *
 * Comments and strings may hold any bytes. Strings have no escapes, since nvcc writes Windows paths as they are.
 */
#include "frontend/ptx/parse/lexer.h"

Token ptx_lex(Lexer *lexer)
{
    const unsigned char *cursor = (const unsigned char *)lexer->cursor;
    const unsigned char *limit = (const unsigned char *)lexer->limit;
    const unsigned char *start, *marker;
    int kind;
    for (;;) {
        start = cursor;
        /*!re2c
        re2c:define:YYCTYPE = "unsigned char";
        re2c:define:YYCURSOR = cursor;
        re2c:define:YYMARKER = marker;
        re2c:define:YYLIMIT = limit;
        re2c:yyfill:enable = 0;
        re2c:eof = 0;

        rest_of_line = [^\r\n]*;
        comment_text = ([^*] | "*"+ [^*/])*;
        follower = [a-zA-Z0-9_$];
        name = [a-zA-Z] follower* | [_$%] follower+;
        suffix = "." follower+ ("::" follower+)*;
        hex = [0-9a-fA-F];
        integer = ("0" [0-7]* | [1-9] [0-9]* | '0x' hex+ | '0b' [01]+) "U"?;
        exponent = 'e' [+-]? [0-9]+;
        decimal = ([0-9]+ "." [0-9]* | "." [0-9]+) exponent? | [0-9]+ exponent;

        [ \t\r\n\f\v]+                       { continue; }
        "//" rest_of_line                    { continue; }
        "/*" comment_text "*"+ "/"           { continue; }
        "@@DWARF" rest_of_line               { continue; }
        "#" "line"? " "+ [0-9] rest_of_line  { continue; }

        name suffix*                         { kind = TOKEN_WORD; break; }
        integer                              { kind = TOKEN_INTEGER; break; }
        decimal                              { kind = TOKEN_DECIMAL; break; }
        '0f' hex{8} | '0d' hex{16}           { kind = TOKEN_HEX_FLOAT; break; }
        suffix                               { kind = TOKEN_DIRECTIVE; break; }
        ["] [^"\r\n]* ["]                    { kind = TOKEN_STRING; break; }
        "<<"                                 { kind = TOKEN_SHIFT_LEFT; break; }
        ">>"                                 { kind = TOKEN_SHIFT_RIGHT; break; }
        [-+*/%&|^~!<>=(){}[\],;:@_?]         { kind = *start; break; }

        [0-9] follower*                      { kind = TOKEN_BAD_NUMBER; break; }
        "/*" comment_text "*"*               { kind = TOKEN_OPEN_COMMENT; break; }
        ["] [^"\r\n]*                        { kind = TOKEN_OPEN_STRING; break; }
        "#" rest_of_line                     { kind = TOKEN_PREPROCESSOR; break; }
        *                                    { kind = TOKEN_BAD_BYTE; break; }
        $                                    { kind = TOKEN_END; break; }
        */
    }
    lexer->cursor = (const char *)cursor;
    return (Token){kind, (const char *)start, (size_t)(cursor - start)};
}
