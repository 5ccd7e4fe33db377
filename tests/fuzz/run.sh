#!/usr/bin/env bash
# run.sh [SECONDS [READER]...] builds the fuzzer, and gives each reader that long (40 s).
# With 0 it only replays the corpus.
# It needs clang and its runtime (Debian: clang, libclang-rt-dev). Findings land in build/fuzz/.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
seconds=${1:-40} readers=("${@:2}") failed=()
((${#readers[@]})) || mapfile -t readers < <(ls tests/fuzz/samples)
limit=-max_total_time=$seconds quick=OFF
((seconds)) || limit=-runs=0 quick=ON

CXX=clang++ cmake -S . -B build/fuzz -DRUNNEL_FUZZ=ON -DRUNNEL_QUICK=$quick -DRUNNEL_MINI_APPS=OFF \
  -DRUNNEL_TESTS=OFF >/dev/null
cmake --build build/fuzz --target fuzz_reader -j "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" >/dev/null

for reader in "${readers[@]}"; do
  folder=build/fuzz/$reader
  mkdir -p "$folder/corpus"
  cp -RL "tests/fuzz/samples/$reader/." "$folder/corpus"
  if RUNNEL_READER=$reader build/fuzz/bin/fuzz_reader "$folder/corpus" "$limit" \
    -timeout=20 -rss_limit_mb=4096 -max_len=8192 -dict=tests/fuzz/extremes.dict -close_fd_mask=3 \
    -artifact_prefix="$folder/" 2>"$folder/log"; then
    echo "$reader: $(tail -n 1 "$folder/log")"
  else
    echo "$reader: a finding; see $folder/log"
    failed+=("$reader")
  fi
done
((${#failed[@]} == 0))
