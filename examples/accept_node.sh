#!/usr/bin/env bash
# Tests the node of this job, and judges it against sound nodes of its model. It exits with 0 only
# if all was judged and is well. docs/acceptance.md explains each step.
#
# usage: accept_node.sh BASELINE_DIR OUT_DIR [SUITE_OPTION...]
#   MINUTES   how long the burn takes (30 by default)
#   LAUNCHER  the words that start a rank for each GPU (srun by default)
set -u

if (($# < 2)); then
  echo "usage: accept_node.sh BASELINE_DIR OUT_DIR [SUITE_OPTION...]" >&2
  exit 2
fi
baseline=$1 out=$2
shift 2
(($# > 0)) || set -- --size nightly --kernels tuned
read -ra launch <<<"${LAUNCHER-srun}"

# The folder must be new, so that no earlier record passes for one of this test.
mkdir -p -- "$(dirname -- "$out")" && mkdir -- "$out" || exit 2
"${launch[@]}" runnel doctor || exit 3

# The first failure gives the exit code, but the other steps may still help to find its cause.
status=0
step() { "$@" || status=$((status == 0 ? $? : status)); }

step "${launch[@]}" runnel burn --minutes "${MINUTES:-30}" --json "$out/burn.json"
step "${launch[@]}" runnel links --json "$out/links.json"
step "${launch[@]}" runnel suite "$@" --out "$out"
if [[ -e $baseline ]]; then
  # The rate of launches follows the CPU, and on a sound node it is often too noisy to judge.
  step runnel-site compare --strict --by-node --except probe-launch -- "$baseline" "$out"
else
  echo "There is no baseline $baseline, so no rate was judged. runnel-site accept makes one." >&2
  ((status != 0)) || status=5
fi
exit "$status"
