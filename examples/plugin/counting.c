/* A plugin with needlework's own interface: one pattern with mismatches, counted window by window.
 *
 *     needlework check --plugin examples/plugin/counting.c
 */
#include <needlework.h>
#include <stdlib.h>

const char nw_task[] = "mismatches";
const unsigned nw_max_patterns = 1;

typedef struct {
    const unsigned char *pattern;
    size_t m;
    unsigned errors;
} Prepared;

void *nw_prepare(const void *const *patterns, const size_t *lengths, size_t count, unsigned errors) {
    (void)count;
    Prepared *prepared = malloc(sizeof *prepared);
    if (prepared) *prepared = (Prepared){patterns[0], lengths[0], errors};
    return prepared;
}

void nw_search(void *prepared, const void *text, size_t n, nw_found *found, void *context) {
    const Prepared own = *(Prepared *)prepared;
    for (size_t start = 0; start + own.m <= n; start++) {
        const unsigned char *window = (const unsigned char *)text + start;
        unsigned distance = 0;
        for (size_t i = 0; i < own.m && distance <= own.errors; i++) distance += window[i] != own.pattern[i];
        if (distance <= own.errors) found(context, 0, start, distance);
    }
}

void nw_free(void *prepared) { free(prepared); }
