/* Hyperscan as a set matcher. On Debian it needs the package libhyperscan-dev.
 *
 *     LDLIBS=-lhs needlework run word-lists --data DIR --plugin examples/plugin/hyperscan.c
 */
#include <hs/hs.h>
#include <needlework.h>
#include <stdlib.h>

const char nw_task[] = "find";

typedef struct {
    hs_database_t *database;
    hs_scratch_t *scratch;
    const size_t *lengths;
} Prepared;

typedef struct {
    const size_t *lengths;
    nw_found *found;
    void *context;
} Listener;

void nw_free(void *prepared) {
    Prepared *own = prepared;
    hs_free_scratch(own->scratch);
    hs_free_database(own->database);
    free(own);
}

/* With no platform named, Hyperscan compiles the literals for this CPU. */
void *nw_prepare(const void *const *patterns, const size_t *lengths, size_t count, unsigned errors) {
    (void)errors;
    Prepared *own = calloc(1, sizeof *own);
    unsigned *numbers = malloc(count * sizeof *numbers);
    if (!own || !numbers) abort();
    for (size_t i = 0; i < count; i++) numbers[i] = (unsigned)i;
    own->lengths = lengths;

    hs_compile_error_t *error = NULL;
    hs_error_t status = hs_compile_lit_multi((const char *const *)patterns, NULL, numbers, lengths, (unsigned)count,
                                             HS_MODE_BLOCK, NULL, &own->database, &error);
    hs_free_compile_error(error);
    free(numbers);
    if (status == HS_SUCCESS && hs_alloc_scratch(own->database, &own->scratch) == HS_SUCCESS) return own;
    nw_free(own);
    return NULL;
}

/* It gives a match's end. Asking it for the start would slow it down. */
static int on_match(unsigned pattern, unsigned long long start, unsigned long long end, unsigned flags, void *context) {
    (void)start, (void)flags;
    const Listener *listener = context;
    listener->found(listener->context, pattern, end - listener->lengths[pattern], 0);
    return 0;
}

void nw_search(void *prepared, const void *text, size_t n, nw_found *found, void *context) {
    const Prepared *own = prepared;
    Listener listener = {own->lengths, found, context};
    if (hs_scan(own->database, text, (unsigned)n, 0, own->scratch, on_match, &listener) != HS_SUCCESS) abort();
}
