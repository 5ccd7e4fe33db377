# shellcheck shell=bash
# What the checks of packaging share. Those that hide files need user namespaces.
set -euo pipefail

checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
export checkout
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
export OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(OMP_NUM_THREADS='' nproc)}

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

say() { printf '== [%d s] %s\n' "$SECONDS" "$*"; }
fail() { echo "FAILED: $*" >&2 && exit 1; }

# Runs a command, and shows its output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) || fail "$*"$'\n'"$output"
}

# expect CODE COMMAND... requires that exit code, and keeps what the command prints for `said`.
expect() {
  local code=0
  "${@:2}" >output 2>&1 || code=$?
  ((code == $1)) || fail "${*:2} ended with $code, not $1"$'\n'"$(<output)"
}
said() { grep -q -F -- "$1" output || fail "the output lacks '$1'"$'\n'"$(<output)"; }

# With these options build.sh sets up and configures a target, and has nothing to compile.
# shellcheck disable=SC2034 # The checks use it.
nothing_to_compile=(-DRUNNEL_{MINI_APPS,SITE,TESTS,INSTALL}"=OFF" --only runnel_kernels)

# Covers each folder with an empty one, and each file with /dev/null. For a private mount namespace.
hide() {
  local path empty
  empty=$(mktemp -d -p "$PWD")
  for path; do
    if [[ -d $path ]]; then
      mount --bind "$empty" "$path"
    elif [[ -f $path && ! -L $path ]]; then
      mount --bind /dev/null "$path"
    fi
  done
}

# as_script FUNCTION gives a script, for `bash -c`, that calls the function with its arguments.
as_script() { printf 'set -euo pipefail\n%s\n%s "$@"\n' "$(declare -f)" "$1"; }

# cache_entry BUILD_FOLDER NAME
cache_entry() { sed -n "s/^$2:[A-Z]*=//p" "$1/CMakeCache.txt"; }

# run_examples FOLDER runs the two example programs, which check their own results.
run_examples() {
  quietly mpiexec -n 2 "$1/halo_stencil" --share-devices
  quietly mpiexec -n 2 "$1/solve_system" --share-devices
}

# check_installation PREFIX uses it as a newcomer would, through its module file.
check_installation() {
  local prefix=$1
  say "the module file finds the programs"
  mkdir -p modules/runnel
  ln -s "$prefix"/share/modulefiles/runnel/* modules/runnel
  eval "$(MODULEPATH=$PWD/modules modulecmd bash load runnel)"
  [[ $(command -v runnel) == "$prefix/bin/runnel" ]] || fail "runnel is not the installed one"
  [[ $(ls "$prefix/include") == runnel ]] || fail "there are headers outside include/runnel"

  say "the suite passes, and runnel-site reads its records"
  quietly runnel suite --size smoke --out records
  quietly runnel-site report records --output report.html
  ls "$prefix"/share/runnel/{sites/local.toml,record.schema.json} >/dev/null

  say "the examples build against it"
  quietly cmake -S "$prefix/share/runnel/examples" -B examples
  quietly cmake --build examples
  run_examples examples
}
