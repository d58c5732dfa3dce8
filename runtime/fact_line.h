/* One launch fact, split into its kind and its `key=value` fields.
 *
 * A reader takes the fields that it knows, then calls fact_finish. The first fault sets the error text and
 * `has_failed`, and from then on every value is empty, so a reader checks once, at its end.
 */
#ifndef RUNTIME_FACT_LINE_H
#define RUNTIME_FACT_LINE_H

#include "runtime/failure.h"

enum { MAX_FACT_FIELDS = 8 };

typedef struct FactField {
    const char *key, *value;
    bool is_taken;
} FactField;

typedef struct Fact {
    const char *kind;
    FactField fields[MAX_FACT_FIELDS];
    size_t field_count;
    bool has_failed;
} Fact;

/* `line` is what follows the `//! `. It is cut into the strings that the fact points to. */
Fact fact_split(char *line);
void fact_fail(Fact *fact, const char *format, ...) FORMATS(2, 3);
/* Fails if a field has not been taken. */
void fact_finish(Fact *fact);

bool fact_has(const Fact *fact, const char *key);
/* Each of these fails if the field is absent. */
const char *fact_text(Fact *fact, const char *key);
uint64_t fact_number(Fact *fact, const char *key, uint64_t least, uint64_t most);
/* X[,Y[,Z]] */
void fact_shape(Fact *fact, const char *key, uint32_t shape[3]);
/* The value's index in `words`, which ends with NULL. */
size_t fact_choice(Fact *fact, const char *key, const char *const *words);

#endif
