#!/usr/bin/env bash
# Prints the tables of docs/speeds.md from stored runs, and measures nothing.
#
#     scripts/speeds.sh [RUNS_DIR]
#
# RUNS_DIR has a folder for each bundled experiment, as reports/reference does, which is the default. Set
# NEEDLEWORK to use a binary that is already built.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
[[ -n ${NEEDLEWORK:-} ]] || cargo build --release --quiet --manifest-path "$root/Cargo.toml"
needlework=$(realpath "${NEEDLEWORK:-$root/target/release/needlework}")
cd "${1:-$root/reports/reference}"

# lead RUN OURS RIVALS [OPTION...]: the best rival's time over ours, in the geometric mean and in the worst case.
lead() {
    "$needlework" compare "$1" best "$2" --best "best=$3" "${@:4}" 2> /dev/null | awk -F '  +' -v name="$*" '
        NF == 5 && $2 != "-" && (++cases == 1 || $2 + 0 < worst) { worst = $2 + 0; place = "(" $3 ") | " $1 ", " $5 }
        sub(/^ratio: /, "") { mean = $0 }
        sub(/^interval: /, "") { sub(/ /, " to "); interval = $0 }
        END { printf "| %s | %d cases | %s (%s) | %s %s |\n", name, cases, mean, interval, worst, place }'
}

table() { "$needlework" table "$@" 2> /dev/null; }

echo '# On untuned texts'
lead untuned-one auto '*'
for value in search total; do
    lead untuned-words auto-set '*' --value $value
    lead untuned-sets auto-set '*' --value $value
done
lead untuned-edits auto-edits '*'
lead untuned-edits auto-edits sassy
lead untuned-barcodes auto-edits '*'
lead untuned-indexes auto-index '*' --value search
lead untuned-indexes fm-index sdsl --value search
lead untuned-indexes fm-index 'genedex*' --value search
table untuned-indexes --columns family --where m=20 --value bits

printf '\n# On the texts that we tuned on\n'
for run in real-texts real-proteins grid short-real-texts; do
    lead $run auto '*'
done
lead word-lists auto-set '*' --value search
lead sets auto-set '*' --value search
lead error-sweep auto-edits '*'
lead long-edits auto-edits sassy
lead barcodes auto-edits '*'
lead index-queries auto-index 'genedex*' --value search
lead index-queries 'fm-index(sample=32)' 'genedex*' --value search

printf '\n# Against our own textbook algorithms\n'
lead auto-worst-cases auto kmp --where alphabet=U8
lead auto-worst-cases auto kmp --where alphabet=Turns
lead random-snakes auto kmp --where m=8..9999
lead turn-encoding kmp eight-pass-kmp
lead auto-set-worst-cases auto-set aho-corasick
lead approximate-worst-cases auto-edits myers
lead approximate auto-mismatches shift-add
lead approximate-worst-cases auto-mismatches shift-add
lead similar-snakes auto naive-scaled
lead similar-snakes auto-tolerant naive-tolerant

printf '\n# Our textbook algorithms against other code for them\n'
for q in 3 4 6; do
    lead authors-code "hash-chain(q=$q)" "hc$q"
    lead authors-code "wfr(q=$q)" "twfrq$q"
done
for name in kmp horspool bndm bom; do
    lead rust-bio $name bio-$name
done
lead long-edits myers bio-myers
lead indexes suffix-array libsais --value prepare

printf '\n# Indexes\n'
table pizza-chili --columns family --where answer=Count --value search
table pizza-chili --columns family --where answer=Positions --value occurrence
table pizza-chili --columns family --where answer=Positions --value bits
for value in build memory; do
    table index-growth --columns n --facet family --value $value
done
