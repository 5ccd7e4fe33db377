#!/usr/bin/env bash
# Measures the figures of docs/performance.md, on an 80 GB card:
# benchmarks/run.sh BIN_FOLDER [FILE.perf]...
set -euo pipefail

bin=$1
shift
melt=$(dirname "${BASH_SOURCE[0]}")/../examples/inputs/melt.in

echo "== a chain of tasks"
"$bin/task_chain"

echo "== LU"
if [[ -x $bin/lu_against_cusolver ]]; then "$bin/lu_against_cusolver" 8192 16384 32768 92160; fi
lu() { echo "$*: $("$bin/runnel" hpl "$@" | grep -E '^W|refined in' | xargs)"; }
for flag in --kernels=tuned --one-lane --kernels=portable --precision=mixed --precision=mixed-tf32; do
  lu --n 32768 "$flag"
done
lu --n 65536
lu --n 65536 --device-memory 16GiB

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
