#!/usr/bin/env bash
# Measures the figures of docs/performance.md: benchmarks/run.sh BIN_FOLDER [FILE.perf]...
set -euo pipefail

bin=$1
shift
melt=$(dirname "${BASH_SOURCE[0]}")/../examples/inputs/melt.in

echo "== a chain of tasks"
"$bin/task_chain"

echo "== LU"
if [[ -x $bin/lu_against_cusolver ]]; then "$bin/lu_against_cusolver" 8192 16384 32768; fi
for flag in --one-lane --kernels=portable; do
  echo "$flag: $("$bin/runnel" hpl --n 16384 "$flag" | grep '^W')"
done

echo "== block-sparse"
for file; do
  echo "$(basename "$file"): $("$bin/runnel" blocksparse "$file" | grep -E '^(time|rate)' | xargs)"
done

echo "== MD, million atom-steps a second, in three runs"
md_rates() {
  for _ in 1 2 3; do
    "$bin/runnel" md -in "$melt" -log none "$@" | awk '/^Performance/ { printf " %s", $(NF - 1) }'
  done
}
for cells in 20 40 80; do
  echo "$((4 * cells ** 3)) atoms:$(md_rates -var cells "$cells")"
done
echo "2048000 atoms, --kernels portable:$(md_rates -var cells 80 --kernels portable)"
