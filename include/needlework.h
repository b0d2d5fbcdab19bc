/* needlework's interface for a plugin: one pattern or a set, exact or with errors, on bytes, wide symbols or
 * snakes. A source that is given to `--plugin` finds this header by itself. */
#ifndef NEEDLEWORK_H
#define NEEDLEWORK_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* "find", "mismatches" or "edits". */
extern const char nw_task[];
/* Optional: 1, which is the default, 2, 4 or 8. With 4 the plugin also runs on snakes. */
extern const unsigned nw_symbol_bytes;
/* Optional: the most patterns for one call of nw_prepare. By default it gets all of a case's. */
extern const unsigned nw_max_patterns;

/* Takes one match. Patterns count from 0. The position is the match's start, or for edits its exclusive
 * end. The distance is the least number of errors there. */
typedef void nw_found(void *context, size_t pattern, size_t position, unsigned distance);

/* Lengths count symbols, and each is more than `errors`. NULL declines. The patterns and both
 * arrays stay valid until nw_free. Several results may be in use at once. */
void *nw_prepare(const void *const *patterns, const size_t *lengths, size_t count, unsigned errors);

/* Reports each match once, in any order, and on the calling thread. The text of n symbols is long enough
 * for a match of the shortest pattern. */
void nw_search(void *prepared, const void *text, size_t n, nw_found *found, void *context);

void nw_free(void *prepared);

#ifdef __cplusplus
}
#endif

#endif
