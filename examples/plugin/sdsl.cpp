// sdsl's FM-index on a Huffman-shaped wavelet tree, with the interface of Pizza&Chili. On Debian it needs the
// package libsdsl-dev.
//
//     export LDLIBS='-lsdsl -ldivsufsort -ldivsufsort64'
//     needlework run pizza-chili --data DIR --plugin 'examples/plugin/sdsl.cpp(SAMPLE=[8, 32])'

// Its assertions would slow every query.
#define NDEBUG
#include <sdsl/suffix_arrays.hpp>

#include <cstdlib>
#include <cstring>

// It keeps one in this many entries of the suffix array.
#ifndef SAMPLE
#define SAMPLE 32
#endif

// The fastest rank on plain bits. No query selects or extracts, so those get next to no space.
using Tree = sdsl::wt_huff<sdsl::bit_vector, sdsl::rank_support_v<>, sdsl::select_support_scan<1>,
                           sdsl::select_support_scan<0>>;
using Index = sdsl::csa_wt<Tree, SAMPLE, 1 << 20>;

// The end of its text is a zero byte, which a pattern must not match.
static bool has_zero(const unsigned char *word, unsigned long length) { return std::memchr(word, 0, length); }

// The number of suffixes that start with the pattern, and the rank of the first.
static unsigned long search(const Index &index, const unsigned char *pattern, unsigned long m, Index::size_type &first) {
    Index::size_type last;
    if (has_zero(pattern, m)) return 0;
    return sdsl::backward_search(index, 0, index.size() - 1, pattern, pattern + m, first, last);
}

extern "C" {

const char *error_index(int) { return "sdsl takes no text with a zero byte"; }

int build_index(unsigned char *text, unsigned long n, char *, void **index) {
    if (has_zero(text, n)) return 1;
    Index *built = new Index;
    sdsl::construct_im(*built, std::string(text, text + n), 1);
    *index = built;
    return 0;
}

int free_index(void *index) {
    delete static_cast<Index *>(index);
    return 0;
}

int index_size(void *index, unsigned long *bytes) {
    *bytes = sdsl::size_in_bytes(*static_cast<Index *>(index));
    return 0;
}

int count(void *index, unsigned char *pattern, unsigned long m, unsigned long *matches) {
    Index::size_type first;
    *matches = search(*static_cast<Index *>(index), pattern, m, first);
    return 0;
}

int locate(void *index, unsigned char *pattern, unsigned long m, unsigned long **starts, unsigned long *matches) {
    const Index &suffixes = *static_cast<Index *>(index);
    Index::size_type first = 0;
    *matches = search(suffixes, pattern, m, first);
    *starts = static_cast<unsigned long *>(std::malloc(*matches * sizeof **starts));
    for (unsigned long i = 0; i < *matches; i++) (*starts)[i] = suffixes[first + i];
    return 0;
}
}
