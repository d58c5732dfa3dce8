#include "testsuite/ir/tools/files.h"

#include "ir/support/text.h"

#include <stdio.h>

char *read_whole_file(Arena *arena, const char *path)
{
    FILE *file = fopen(path, "r");
    if (!file) {
        perror(path);
        return NULL;
    }
    Text text = {0};
    char bytes[4096];
    while (!feof(file) && !ferror(file))
        text_append(&text, bytes, fread(bytes, 1, sizeof bytes, file));
    char *copy = ferror(file) ? NULL : arena_copy_text(arena, text_string(&text), text.length);
    if (!copy)
        perror(path);
    fclose(file);
    text_free(&text);
    return copy;
}

bool write_whole_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    bool is_written = file && fputs(text, file) >= 0;
    is_written &= file && !fclose(file);
    if (!is_written)
        perror(path);
    return is_written;
}
