#!/usr/bin/env bash
# Times whole commands on a job, and on one that is ten times as large. Time and memory should grow no
# faster than the job. Each gets the least of three times, as a busy machine only ever adds to them.
# Needs GNU time. Set NEEDLEWORK to use a binary that is already built. An argument selects jobs by name.
set -euo pipefail
cd "$(dirname "$0")/.."
[[ -n ${NEEDLEWORK:-} ]] || cargo build --release --quiet
needlework=$(realpath "${NEEDLEWORK:-target/release/needlework}")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

"$needlework" generate 'Random(sigma: 4)' -n 20000000 -m 1 --out random > /dev/null
tr abcd ACGT < random/text.bin > bases
head -c 2000000 bases > genome

# COUNT lines of LENGTH bases, which start STEP bases apart in FILE.
cut_from() {
    awk -v count="$2" -v len="$3" -v step="$4" '{ for (i = 0; i < count; i++) print substr($0, 1 + i * step, len) }' "$1"
}

reads() {
    cut_from bases "$1" 100 100 | awk '{ print ">" NR "\n" $0 }' > reads.fa
    cut_from bases $((5 * $1)) 32 19 > patterns
}

# COUNT outlines of eight corners, with lengths at random.
outlines() {
    awk -v count="$1" 'BEGIN {
        srand(1)
        for (i = 0; i < count; i++) {
            a = 1 + int(50 * rand()); b = a + 1 + int(50 * rand()); c = b + 1 + int(50 * rand())
            d = 1 + int(50 * rand()); e = d + 1 + int(50 * rand())
            print "POLYGON ((0 0, " c " 0, " c " " e ", " b " " e ", " b " " d ", " a " " d ", " a " " e ", 0 " e ", 0 0))"
        }
    }' > outlines.wkt
}

# A run of ROWS rows, made of copies of one measured case at other values of m.
stored_run() {
    rm -rf run
    echo 'Experiment(sample_ms: 0, workloads: [(family: Random(sigma: 4), n: [20000], m: [4])])' |
        "$needlework" run - --out run -a naive,kmp,z,horspool,bndm,shift-or,rolling-hash,two-way,quick-search,auto &> /dev/null
    awk -F, -v OFS=, -v cases=$(($1 / 10)) '
        NR == 1 { print; next }
        { for (m = 1; m <= cases; m++) { sub(/m=[0-9]+/, "m=" m, $1); $5 = m; print } }' run/results.csv > results.csv
    mv results.csv run
}

# Each job makes its input for a size, and sets the command's arguments.
job_count_in_reads() { reads "$1"; arguments=(find --patterns patterns --count reads.fa); }
job_list_in_reads() { reads "$1"; arguments=(find --patterns patterns reads.fa); }
job_many_patterns() { cut_from genome "$1" 32 1 > patterns; arguments=(find --patterns patterns --count genome); }
job_long_pattern() { head -c "$1" genome > pattern; arguments=(find --edits 10 --pattern-file pattern genome); }
job_long_pattern_myers() { job_long_pattern "$1"; arguments+=(-a myers); }
job_nested_patterns() {
    awk 'BEGIN { for (i = 0; i < 1000; i++) print (word = word "a") }' > patterns
    head -c "$1" /dev/zero | tr '\0' a > text
    arguments=(find --patterns patterns text)
}
job_report() { stored_run "$1"; arguments=(report run); }
job_plot() { stored_run "$1"; arguments=(plot run --x m --out plot.pdf); }
job_table() { stored_run "$1"; arguments=(table run --columns m); }
job_diff() { stored_run "$1"; arguments=(diff run run); }
job_shape_classes() { outlines "$1"; arguments=(shapes classes outlines.wkt); }
job_shape_repeats() { outlines "$1"; arguments=(shapes repeats outlines.wkt); }

printf '%-19s %9s %8s %8s\n' job size seconds MB
while read -r job size; do
    [[ $job == *${1:-}* ]] || continue
    for size in "$size" $((10 * size)); do
        "job_$job" "$size"
        for _ in 1 2 3; do
            env time -f '%e %M' -o usage "$needlework" "${arguments[@]}" < /dev/null > /dev/null 2> messages || { cat messages >&2; exit 1; }
            cat usage
        done | sort -n | awk -v job="$job" -v size="$size" 'NR == 1 { printf "%-19s %9d %8.2f %8.0f\n", job, size, $1, $2 / 1024 }'
    done
done <<'JOBS'
count_in_reads 20000
list_in_reads 20000
many_patterns 100000
long_pattern 20000
long_pattern_myers 20000
nested_patterns 40000
report 5000
plot 5000
table 5000
diff 5000
shape_classes 50000
shape_repeats 50000
JOBS
