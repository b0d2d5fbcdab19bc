#!/usr/bin/env bash
# Rebuilds reports/reference from the bundled experiments, in ten minutes or more. Keep the machine idle.
#
#     scripts/reference-report.sh DATA_DIR [PLUGINS_DIR]
#
# DATA_DIR holds the texts that docs/speeds.md names. The peers need a C compiler. If PLUGINS_DIR has
# a folder with an experiment's name, that experiment gets the folder's plugins as further rivals.
#
# The first turn runs everything, and each later one repeats only what a busy moment spoiled. TURNS
# sets their number. RUNS names a folder that keeps the runs, so that another call can go on with them.
set -euo pipefail
data=$(cd "${1:?give the folder that holds the texts}" && pwd)
plugins=${2:+$(cd "$2" && pwd)}
for text in bible.txt ecoli.txt hs.txt; do
    [[ -f $data/$text ]] || { echo "$data has no $text" >&2; exit 2; }
done
cd "$(dirname "$0")/.."
cargo build --release --features peers
needlework=target/release/needlework
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
runs=${RUNS:-$work}
new=$work/reference
mkdir "$new"

cat > "$new/README.md" <<'END'
# Reference report

One run of every bundled experiment, rebuilt by `scripts/reference-report.sh DATA_DIR`. Each summary gives the
machine, the findings, the rankings and the main plots, all computed from the `results.csv` beside it.
For the full page with every plot and table, run `needlework report reports/reference/NAME --out DIR`.
END

names=$("$needlework" experiments | cut -d ' ' -f 1)
for _ in $(seq "${TURNS:-4}"); do
    for name in $names; do
        summary=$runs/$name/summary.md
        [[ -f $summary ]] && ! grep -q 'Disturbed:' "$summary" && continue
        rivals=()
        [[ -n $plugins && -d $plugins/$name ]] && rivals=(--plugin "$plugins/$name")
        NEEDLEWORK_HOST=reference "$needlework" run "$name" --data "$data" --out "$runs/$name" \
            --repeat-disturbed "${rivals[@]}"
    done
done

for name in $names; do
    mkdir -p "$new/$name/plots"
    cp "$runs/$name"/{results.csv,run.json,summary.md} "$new/$name"
    sed -n 's/^!\[.*](\(plots\/.*\))$/\1/p' "$new/$name/summary.md" | while read -r plot; do
        cp "$runs/$name/$plot" "$new/$name/plots"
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
