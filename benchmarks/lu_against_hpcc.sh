#!/usr/bin/env bash
# The host build's LU beside the netlib HPL inside HPC Challenge, on one input and 1 x 2 ranks:
# benchmarks/lu_against_hpcc.sh BIN_FOLDER HPCC [N [NB]]
# hpcc runs its other benchmarks first, which takes minutes. Give both programs the same BLAS.
set -euo pipefail

runnel=$(realpath "$1/runnel")
hpcc=$(realpath "$(command -v "$2")")
input=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../examples/inputs/HPL.dat")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
export OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1

sed -e "6s/.*/${3:-8000}/" -e '7s/.*/1/' -e "8s/.*/${4:-256}/" -e '12s/.*/2/' "$input" >hpccinf.txt
printf '%s\n' '# no further sizes for PTRANS' 0 '' 0 '' >>hpccinf.txt

# In turns, since a shared machine's speed drifts.
for _ in 1 2 3; do
  mpirun -n 2 "$hpcc"
  echo "hpcc:   $(grep -E '^W[RC]|PASSED$' hpccoutf.txt | tail -n 2 | xargs)"
  echo "runnel: $(mpirun -n 2 "$runnel" hpl hpccinf.txt | grep -E '^W[RC]|PASSED$' | xargs)"
done
