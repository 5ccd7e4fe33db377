#!/usr/bin/env bash
# MD beside LAMMPS on one script, in million atom-steps a second:
# benchmarks/md_against_lammps.sh RUNNEL LMP SCRIPT [ARGUMENT]...
#
# The arguments, such as -var x 4, go to both programs. LAMMPS gets the best of the settings in
# SETTINGS, which are separated by semicolons: FLAGS|LINES, where the lines go before its run. By
# default they are those that pay on a GPU; SETTINGS='|' runs it as it is. Each program's rate is the
# best of RUNS (3), and LAUNCHER, such as 'mpirun -n 2', starts both. STEPS replaces the length of the
# script's run. The last total energies must agree to within TOLERANCE (1e-6).
set -euo pipefail

runnel=$1 lmp=$2 script=$3
shift 3
full='-k on g 1 -sf kk -pk kokkos neigh full newton off'
half='-k on g 1 -sf kk -pk kokkos neigh half'
sorted='atom_modify sort 100 2.8\nthermo 0'
default_settings="$full neigh/thread on|thermo 0;$full|$sorted;$full neigh/transpose on|$sorted"
default_settings+=";$half newton on|thermo 0;$half newton off|thermo 0"
IFS=';' read -ra settings <<<"${SETTINGS:-$default_settings}"
read -ra launcher <<<"${LAUNCHER:-}"
plain=$(mktemp) tuned=$(mktemp)
trap 'rm -f "$plain" "$tuned"' EXIT
sed "${STEPS:+s/^run\>.*/run $STEPS/}" "$script" >"$plain"

# Prints the best rate of the command, and the last total energy, from either style of thermo output.
best_of() {
  for ((run = 0; run < ${RUNS:-3}; ++run)); do "${launcher[@]}" "$@" -log none; done |
    awk '$1 == "TotEng" { multi = $3 }
         /^Loop time/ { rate = $9 * $12 / $4 / 1e6; if (rate > best) best = rate; one = row[5] }
         { split($0, row) } END { if (!best) exit 1; print best, multi != "" ? multi : one }'
}

ours=$(best_of "$runnel" md -in "$plain" "$@")
theirs=$(for setting in "${settings[@]}"; do
  read -ra flags <<<"${setting%|*}"
  sed -E "s/^(run|minimize)\>/${setting#*|}\n&/" "$plain" >"$tuned"
  best_of "$lmp" -in "$tuned" "${flags[@]}" "$@" || echo "LAMMPS failed with $setting" >&2
done | sort -g | tail -n 1)

awk -v name="$(basename "$script") $*" -v tolerance="${TOLERANCE:-1e-6}" '{
  if (NF < 4 || ($2 - $4) ^ 2 > (tolerance * $4) ^ 2) { print name ": the total energies differ: " $0; exit 1 }
  printf "%s: Runnel %.4g, LAMMPS %.4g (%.2fx); total energy %s\n", name, $1, $3, $1 / $3, $2
}' <<<"$ours $theirs"
