/* Splits a launch fact into fields, and reads their values with range checks. */
#include "runtime/fact_line.h"

#include <inttypes.h>
#include <string.h>

void fact_fail(Fact *fact, const char *format, ...)
{
    if (fact->has_failed)
        return;
    fact->has_failed = true;
    failure_set("bad launch fact '%.40s': ", fact->kind);
    va_list arguments;
    va_start(arguments, format);
    failure_append_list(format, arguments);
    va_end(arguments);
}

/* Ends the word at `*rest` and moves on to the next. */
static char *cut_word(char **rest)
{
    char *word = *rest, *end = word + strcspn(word, " \t");
    *rest = end + strspn(end, " \t");
    *end = '\0';
    return word;
}

Fact fact_split(char *line)
{
    line += strspn(line, " \t");
    Fact fact = {.kind = cut_word(&line)};
    while (*line && !fact.has_failed) {
        bool is_text = strncmp(line, "text=", strlen("text=")) == 0;
        char *key = is_text ? line : cut_word(&line), *equals = strchr(key, '=');
        if (!equals || !equals[1]) {
            fact_fail(&fact, "expected key=value, found '%.40s'", key);
            break;
        }
        *equals = '\0';
        if (fact_has(&fact, key))
            fact_fail(&fact, "%.40s is given twice", key);
        else if (fact.field_count == MAX_FACT_FIELDS)
            fact_fail(&fact, "it has too many fields");
        else
            fact.fields[fact.field_count++] = (FactField){.key = key, .value = equals + 1};
        if (is_text)
            break;
    }
    return fact;
}

void fact_finish(Fact *fact)
{
    for (size_t i = 0; i < fact->field_count; i++)
        if (!fact->fields[i].is_taken)
            fact_fail(fact, "unknown key '%.40s'", fact->fields[i].key);
}

static size_t index_of(const Fact *fact, const char *key)
{
    size_t index = 0;
    while (index < fact->field_count && strcmp(fact->fields[index].key, key) != 0)
        index++;
    return index;
}

bool fact_has(const Fact *fact, const char *key)
{
    return index_of(fact, key) < fact->field_count;
}

const char *fact_text(Fact *fact, const char *key)
{
    size_t index = index_of(fact, key);
    if (index == fact->field_count)
        fact_fail(fact, "%s is missing", key);
    if (fact->has_failed)
        return "";
    fact->fields[index].is_taken = true;
    return fact->fields[index].value;
}

/* Reads digits and moves past them. Fails if there are none, or if they exceed `most`. */
static bool read_digits(const char **text, uint64_t most, uint64_t *value)
{
    const char *start = *text;
    for (*value = 0; **text >= '0' && **text <= '9'; ++*text) {
        uint64_t digit = (uint64_t)(**text - '0');
        if (digit > most || *value > (most - digit) / 10)
            return false;
        *value = *value * 10 + digit;
    }
    return *text != start;
}

uint64_t fact_number(Fact *fact, const char *key, uint64_t least, uint64_t most)
{
    const char *text = fact_text(fact, key), *rest = text;
    uint64_t value;
    if (read_digits(&rest, most, &value) && !*rest && value >= least)
        return value;
    fact_fail(fact, "%s=%.40s is not a number from %" PRIu64 " to %" PRIu64, key, text, least, most);
    return least;
}

void fact_shape(Fact *fact, const char *key, uint32_t shape[3])
{
    const char *text = fact_text(fact, key), *rest = text;
    shape[0] = shape[1] = shape[2] = 1;
    uint64_t value;
    for (size_t axis = 0; axis < 3 && read_digits(&rest, UINT32_MAX, &value) && value > 0; axis++) {
        shape[axis] = (uint32_t)value;
        if (!*rest)
            return;
        if (*rest++ != ',')
            break;
    }
    fact_fail(fact, "%s=%.40s is not a shape such as 16,16,1", key, text);
}

size_t fact_choice(Fact *fact, const char *key, const char *const *words)
{
    const char *text = fact_text(fact, key);
    for (size_t i = 0; words[i]; i++)
        if (strcmp(text, words[i]) == 0)
            return i;
    fact_fail(fact, "unknown %s '%.40s'", key, text);
    return 0;
}
