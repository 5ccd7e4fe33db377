# shellcheck shell=bash
# What .ci/run and .ci/full share.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

say() { printf '\n== [%d s] %s\n' "$SECONDS" "$*"; }
build() { ./build.sh -DRUNNEL_WARNINGS_AS_ERRORS=ON "$@"; }
# For a target whose programs are not run here. Its GPU code is that of any other build.
compile() { build -DRUNNEL_QUICK=ON -DRUNNEL_SITE=OFF "$@" build; }
wavefronts() {
  build --target host --build-dir build/host-wavefronts -DRUNNEL_SIMULATED_WAVEFRONTS=ON \
    -DRUNNEL_SITE=OFF "$@"
}

# shellcheck source=scripts/debian.sh
source scripts/debian.sh
# shellcheck source=scripts/python.sh
source scripts/python.sh
# The tests skip what needs LAMMPS, GNU time, cmark-gfm, a browser or Environment Modules, so CI has
# them all. Clang needs its own omp.h.
install_packages git curl ccache clang-format clang-tidy libomp-dev shellcheck python3-venv lammps \
  chromium fonts-dejavu-core environment-modules slurmctld slurmd slurm-client iproute2 clang \
  libclang-rt-dev time cmark-gfm libboost-context-dev

# With relative paths in ccache's keys, a clone in another folder reuses this one's objects.
export CCACHE_BASEDIR=$PWD CCACHE_NOHASHDIR=1
