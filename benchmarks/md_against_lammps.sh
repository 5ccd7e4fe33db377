#!/usr/bin/env bash
# MD beside LAMMPS on one script, in million atom-steps a second:
# benchmarks/md_against_lammps.sh RUNNEL LMP SCRIPT [ARGUMENT]...
#
# The arguments, such as -var x 4, go to both programs. LAMMPS gets the best of the settings in
# SETTINGS, which are separated by semicolons: FLAGS|LINES, where the lines go before its `run`. By
# default they are those that pay on a GPU; SETTINGS='|' runs it as it is. Each program's rate is the
# best of RUNS (3), and LAUNCHER, such as 'mpirun -n 2', starts both.
set -euo pipefail

runnel=$1 lmp=$2 script=$3
shift 3
kokkos='-k on g 1 -sf kk -pk kokkos neigh full newton off'
sorted='atom_modify sort 100 2.8\nthermo 0'
default_settings="$kokkos neigh/thread on|thermo 0;$kokkos|$sorted;$kokkos neigh/transpose on|$sorted"
IFS=';' read -ra settings <<<"${SETTINGS:-$default_settings}"
read -ra launcher <<<"${LAUNCHER:-}"
tuned=$(mktemp)
trap 'rm -f "$tuned"' EXIT

# Prints the best rate of the command, and the total energy in its last thermo row.
best_of() {
  for ((run = 0; run < ${RUNS:-3}; ++run)); do "${launcher[@]}" "$@" -log none; done |
    awk '/^Loop time/ { rate = $9 * $12 / $4 / 1e6; if (rate > best) best = rate; energy = row[5] }
         { split($0, row) } END { if (!best) exit 1; print best, energy }'
}

ours=$(best_of "$runnel" md -in "$script" "$@")
theirs=$(for setting in "${settings[@]}"; do
  read -ra flags <<<"${setting%|*}"
  sed "s/^run\>/${setting#*|}\n&/" "$script" >"$tuned"
  best_of "$lmp" -in "$tuned" "${flags[@]}" "$@" || echo "LAMMPS failed with $setting" >&2
done | sort -g | tail -n 1)

awk -v name="$(basename "$script") $*" '{
  if (NF < 4 || ($2 - $4) ^ 2 > (1e-6 * $4) ^ 2) { print name ": the total energies differ: " $0; exit 1 }
  printf "%s: Runnel %.4g, LAMMPS %.4g (%.2fx); total energy %s\n", name, $1, $3, $1 / $3, $2
}' <<<"$ours $theirs"
