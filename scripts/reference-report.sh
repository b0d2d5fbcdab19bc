#!/usr/bin/env bash
# Rebuilds reports/reference from the bundled experiments, in two hours or so. Keep the machine idle.
#
#     scripts/reference-report.sh DATA_DIR [PLUGINS_DIR]
#
# DATA_DIR holds the texts that docs/speeds.md names. The peers need a C compiler, and the example plugins
# Hyperscan and sdsl. If PLUGINS_DIR has a folder with an experiment's name, that experiment gets the
# folder's plugins as further rivals. ONLY names the experiments to run again, and the others are kept.
#
# The first turn runs everything, and each later one repeats only what a busy moment spoiled. TURNS
# sets their number. RUNS names a folder that keeps the runs, so that another call can go on with them.
set -euo pipefail
data=$(cd "${1:?give the folder that holds the texts}" && pwd)
plugins=${2:+$(cd "$2" && pwd)}
for text in {bible,ecoli,hs,prose,code,logs,table,cholera,yeast}.txt gf180-outlines.wkt; do
    [[ -f $data/$text ]] || { echo "$data has no $text" >&2; exit 2; }
done
cd "$(dirname "$0")/.."
# Sassy and genedex are at their best only in a build for the CPU. NEEDLEWORK names one that exists.
[[ -n ${NEEDLEWORK:-} ]] || RUSTFLAGS='-C target-cpu=native' cargo build --release --features peers --target-dir target/native
needlework=${NEEDLEWORK:-target/native/release/needlework}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
runs=${RUNS:-$work}
new=$work/reference
mkdir "$new"

cat > "$new/README.md" <<'END'
# Reference report

One run of every bundled experiment, rebuilt by `scripts/reference-report.sh DATA_DIR`. Each summary gives the
machine, the findings, the cautions, the rankings and the opening figure, all computed from the `results.csv` beside it.
For the full page with every plot and table, run `needlework report reports/reference/NAME --out DIR`.
END

sdsl='-lsdsl -ldivsufsort -ldivsufsort64'
names=$("$needlework" experiments | cut -d ' ' -f 1)
for _ in $(seq "${TURNS:-4}"); do
    for name in ${ONLY:-$names}; do
        summary=$runs/$name/summary.md
        [[ -f $summary ]] && ! grep -q 'Disturbed:' "$summary" && continue
        case $name in
            sets | word-lists | untuned-sets | untuned-words) rivals=(--plugin examples/plugin/hyperscan.c) libraries=-lhs ;;
            pizza-chili)
                rivals=(--plugin 'examples/plugin/sdsl.cpp(SAMPLE=[4,16,32])' --only 'fm-index(sample=[0,2,4,8,16,32,64]),r-index,auto-index,suffix-array,genedex,genedex(flat=0,depth=2,sample=[4,16]),sdsl*')
                libraries=$sdsl ;;
            untuned-indexes) rivals=(--plugin examples/plugin/sdsl.cpp) libraries=$sdsl ;;
            *) rivals=() libraries= ;;
        esac
        [[ -n $plugins && -d $plugins/$name ]] && rivals+=(--plugin "$plugins/$name")
        LDLIBS=$libraries NEEDLEWORK_HOST=reference "$needlework" run "$name" --data "$data" --out "$runs/$name" \
            --repeat-disturbed "${rivals[@]}"
    done
done

for name in $names; do
    run=$runs/$name
    [[ -d $run ]] || run=reports/reference/$name
    mkdir -p "$new/$name/plots"
    cp "$run"/{results.csv,run.json} "$new/$name"
    sed '/^## Main plots/,$d' "$run/summary.md" > "$new/$name/summary.md"
    sed -n 's/^!\[.*](\(plots\/.*\))$/\1/p' "$new/$name/summary.md" | while read -r plot; do
        cp "$run/$plot" "$new/$name/plots"
    done
    {
        sed -n "1s|^# \(.*\)|\n## [\1]($name/summary.md)\n|p" "$new/$name/summary.md"
        grep '^- ' "$new/$name/summary.md" | sed -n 1,2p
    } >> "$new/README.md"
done

# The old report goes only once the new one is whole.
rm -rf reports/reference
mkdir -p reports
mv "$new" reports/reference
