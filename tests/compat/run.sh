#!/usr/bin/env bash
# run.sh BUILD_FOLDER [PART]... installs a finished host build into a scratch prefix, and uses it as
# a user of release 0.1.0 would. The parts are the scripts in checks/; by default all of them run.
set -euo pipefail
build=$(realpath "${1:?name a build folder, such as build/host}")
shift
compat=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)

cd "$compat"
if ! find . -type f ! -name SHA256SUMS | LC_ALL=C sort | xargs sha256sum | diff SHA256SUMS -; then
  echo "FAILED: tests/compat is pinned, and these files differ; see its README.md" >&2
  exit 1
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cmake --install "$build" --prefix "$scratch/prefix" >"$scratch/install.log"

export build compat prefix=$scratch/prefix PATH=$scratch/prefix/bin:$PATH
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
export OMPI_MCA_mpi_yield_when_idle=1 OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1

(($#)) || set -- libraries runnel site stored
for part; do
  echo "== [$SECONDS s] $part"
  cp -R "$compat/inputs" "$scratch/$part"
  (cd "$scratch/$part" && bash "$compat/checks/$part.sh")
done
echo "== [$SECONDS s] passed"
