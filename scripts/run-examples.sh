#!/usr/bin/env bash
# Runs the three mini-apps of a build on the inputs in examples/inputs, and ends with a table.
set -euo pipefail

build=$1
inputs=$(dirname "${BASH_SOURCE[0]}")/../examples/inputs
mkdir -p "$build/records"
table=$(printf '%-12s %-11s %-7s %s' mini-app input check rate)
worst=0

# field FILE KEY: the key's last value in a file of records, which has a key on each line.
field() { sed -n "s/^ *\"$2\": \"\{0,1\}\([^\",]*\).*/\1/p" "$1" | tail -n 1; }

run() {
  local app=$1 input=$2 records=$build/records/$1.json code=0 outcome
  shift 2
  "$build/bin/runnel" "$app" --json "$records" "$@" "$inputs/$input" || code=$?
  echo
  if ((code == 0)); then
    outcome=$(LC_ALL=C printf '%-7s %.1f %s' "$(field "$records" status)" \
      "$(field "$records" value)" "$(field "$records" unit)")
  else
    outcome="FAILED with exit code $code"
    worst=$code
  fi
  table+=$(printf '\n%-12s %-11s %s' "$app" "$input" "$outcome")
}

run hpl HPL.dat
run blocksparse mixed.perf
run md melt.in -log none -in
echo "$table"
exit "$worst"
