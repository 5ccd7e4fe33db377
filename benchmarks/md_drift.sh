#!/usr/bin/env bash
# The drift in an atom's energy over 10,000 steps, beside LAMMPS's, as a root mean square over seeds:
# benchmarks/md_drift.sh RUNNEL LMP [SEEDS]
# Trajectories part within a few thousand steps, so only many seeds can be compared.
set -euo pipefail

runnel=$1 lmp=$2 seeds=${3:-120}
script=$(mktemp)
trap 'rm -f "$script"' EXIT

# The potential is shifted and the lists are checked, so that only the integrator changes the energy.
cat >"$script" <<'END'
units lj
lattice fcc 0.8442
region cube block 0 5 0 5 0 5
create_box 1 cube
create_atoms 1 box
mass * 1
velocity all create 1.44 ${seed} loop geom
pair_style lj/cut 2.5
pair_coeff * * 1 1
pair_modify shift yes
neigh_modify every 1 delay 0 check yes
fix motion all nve
thermo_style custom step etotal
thermo_modify format float %.12g
run 10000
END

drift_of() {
  for ((seed = 1; seed <= seeds; ++seed)); do "$@" -in "$script" -var seed "$seed" -log none; done |
    awk -v seeds="$seeds" '
      NF == 2 && $1 == "0" { first = $2 }
      NF == 2 && $1 == "10000" { sum += $2 - first; squares += ($2 - first) ^ 2; ++runs }
      END {
        if (runs != seeds) { print "only " runs + 0 " runs ended"; exit 1 }
        printf "root mean square %.2e (uncertain by %.0f%%), mean %+.1e\n",
          sqrt(squares / runs), 100 / sqrt(2 * runs), sum / runs
      }'
}

printf 'Runnel: ' && drift_of "$runnel" md
printf 'LAMMPS: ' && drift_of "$lmp"
