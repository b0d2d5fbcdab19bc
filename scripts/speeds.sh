#!/usr/bin/env bash
# Prints the ratios of docs/speeds.md from stored runs, and measures nothing.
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

# cases RUNS OURS RIVALS [OPTION...]: for each case, the best rival's time over ours.
cases() {
    for run in $1; do
        "$needlework" compare "$run" best "$2" --best "best=$3" "${@:4}" 2> /dev/null |
            awk -F '  +' 'NF == 5 && $2 != "-" { print $2 }'
    done
}

# The same arguments. It prints the geometric mean, the least and the greatest of those ratios.
mean() {
    cases "$@" | awk -v name="$*" '
        { logs += log($1); if (NR == 1 || $1 < least) least = $1; if ($1 > most) most = $1 }
        END { printf "mean %-6.3g worst %-6.3g best %-6.3g %s\n", exp(logs / NR), least, most, name }'
}

# grid RUN COLUMNS OURS RIVALS [OPTION...]: the same ratios as a table.
grid() {
    printf '\n## %s\n\n' "$*"
    "$needlework" table "$1" --columns "$2" --relative-to "$3" --best "best=$4" --only best "${@:5}" 2> /dev/null
}

libraries=memchr,stringzilla,libc-memmem
sets='hyperscan,teddy,aho-corasick-crate*,daachorse'

echo '# One pattern'
mean grid auto $libraries
mean 'real-texts real-proteins' auto "$libraries,epsm,hc*"
mean short-real-texts auto memchr,stringzilla
mean auto-worst-cases auto kmp --where alphabet=U8
mean auto-worst-cases auto kmp --where alphabet=Turns
mean random-snakes auto kmp --where m=8..9999
for q in 3 4 6; do
    mean authors-code "hash-chain(q=$q)" "hc$q"
    mean authors-code "wfr(q=$q)" "twfrq$q"
done
for name in kmp horspool bndm bom; do
    mean rust-bio $name bio-$name
done
grid grid m auto $libraries --facet family
"$needlework" table grid --columns m --value throughput --where 'family=*256*' 2> /dev/null
for run in real-texts real-proteins; do
    grid $run m auto "$libraries,epsm,hc*" --facet family
done
for family in bible ecoli; do
    grid short-real-texts pieces auto memchr,stringzilla --facet m --where "family=*$family*"
done

printf '\n# Many patterns\n'
for value in search total; do
    mean word-lists auto-set "$sets" --value $value
    mean sets auto-set "$sets" --value $value
done
mean sets auto-set wu-manber --where m=32 --value search
mean auto-set-worst-cases auto-set aho-corasick
"$needlework" table word-lists --columns patterns --relative-to auto-set --value search 2> /dev/null
grid word-lists patterns auto-set "$sets"
for family in bible ecoli; do
    grid sets patterns auto-set "$sets" --facet m --where "family=*$family*" --value search
done

printf '\n# With errors\n'
mean long-edits auto-edits sassy
mean long-edits myers bio-myers
for family in ecoli bible hs; do
    mean error-sweep auto-edits sassy,pigeonhole,myers --where "family=*$family*"
done
mean approximate auto-edits myers
mean approximate auto-edits pigeonhole
mean filtering auto-edits pigeonhole
mean approximate-worst-cases auto-edits myers
mean approximate auto-mismatches shift-add
mean approximate-worst-cases auto-mismatches shift-add
mean similar-snakes auto naive-scaled
mean similar-snakes auto-tolerant naive-tolerant
"$needlework" compare long-edits sassy auto-edits 2> /dev/null
for errors in 3 6; do
    for value in search total; do
        "$needlework" table barcodes --columns pieces --facet patterns --where errors=$errors --relative-to auto-edits --value $value 2> /dev/null
    done
done

printf '\n# Indexes\n'
for value in search bits; do
    "$needlework" table index-queries --columns m --facet family --value $value 2> /dev/null
done
for value in search bits; do
    "$needlework" table pizza-chili --columns family --where answer=Count --value $value 2> /dev/null
done
for value in occurrence bits; do
    "$needlework" table pizza-chili --columns family --where answer=Positions --value $value 2> /dev/null
done
mean indexes suffix-array libsais --value prepare
for value in build memory; do
    "$needlework" table indexes --columns family --value $value 2> /dev/null
    "$needlework" table index-growth --columns n --facet family --value $value 2> /dev/null
done
