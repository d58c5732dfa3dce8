#include "cli/names.h"

#include "runtime/kernel_name.h"

#include <demangle.h>
#include <stdlib.h>
#include <string.h>

/* The earliest nvcc puts this before a kernel's mangled name. */
#define KERNEL_PREFIX "__globfunc_"

const char *demangled(const char *name, Arena *arena)
{
    size_t skipped = strncmp(name, KERNEL_PREFIX, strlen(KERNEL_PREFIX)) == 0 ? strlen(KERNEL_PREFIX) : 0;
    char *text = cplus_demangle_v3(name + skipped, DMGL_PARAMS | DMGL_ANSI);
    const char *copy = text ? arena_copy_text(arena, text, strlen(text)) : name;
    free(text);
    return copy;
}

const char *list_names(Words names, Arena *arena)
{
    Text list = {0};
    text_put(&list, names.count ? ":" : " none");
    ARRAY_EACH (i, names) {
        const char *plain = demangled(names.items[i], arena);
        text_printf(&list, "\n  %s", names.items[i]);
        if (plain != names.items[i])
            text_printf(&list, "  %s", plain);
    }
    const char *text = arena_copy_text(arena, text_string(&list), list.length);
    text_free(&list);
    return text;
}

/* From the worst to the best. */
typedef enum Likeness { UNLIKE, SAME_IN_ITS_SCOPE, SAME_DEMANGLED, SAME } Likeness;

static Likeness likeness(const char *name, const char *wanted, NameKind kind, Arena *arena)
{
    if (strcmp(name, wanted) == 0)
        return SAME;
    const char *plain = demangled(name, arena);
    if (kind == KERNEL_NAME)
        return kernel_is_called(plain, wanted) ? SAME_DEMANGLED : UNLIKE;
    if (strcmp(plain, wanted) == 0)
        return SAME_DEMANGLED;
    for (const char *at = plain; (at = strstr(at, "::")) != NULL; at++)
        if (strcmp(at + strlen("::"), wanted) == 0)
            return SAME_IN_ITS_SCOPE;
    return UNLIKE;
}

Words match_names(Words names, const char *wanted, NameKind kind, size_t *index, Arena *arena)
{
    Words matches = {0};
    Likeness best = SAME_IN_ITS_SCOPE;
    for (size_t i = 0; i < names.count && best != SAME; i++) {
        Likeness next = likeness(names.items[i], wanted, kind, arena);
        if (next < best)
            continue;
        if (next > best)
            matches.count = 0;
        best = next;
        ARRAY_PUSH(arena, matches, names.items[i]);
        *index = i;
    }
    return matches;
}
