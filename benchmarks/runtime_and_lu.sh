#!/usr/bin/env bash
# Measures the runtime's and LU's figures in docs/performance.md, on an 80 GB card:
# benchmarks/runtime_and_lu.sh BIN_FOLDER
set -euo pipefail

bin=$1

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
