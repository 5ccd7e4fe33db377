# shellcheck shell=bash
# What the checks share. run.sh starts each in a copy of inputs/, with the programs on the PATH.
set -euo pipefail
build=${build:?start this through run.sh}
compat=${compat:?}
prefix=${prefix:?}

fail() {
  echo "FAILED at ${BASH_SOURCE[-1]##*/}:${BASH_LINENO[-2]}: $*" >&2
  exit 1
}

# exits CODE COMMAND... leaves the standard output in `out`, and the standard error in `err`.
exits() {
  local code=0
  "${@:2}" >out 2>err </dev/null || code=$?
  ((code == $1)) || fail "exit code $code, not $1, from: ${*:2}"$'\n'"$(cat out err)"
}

# has FILE PATTERN... wants a line for each extended regular expression.
has() {
  local pattern
  for pattern in "${@:2}"; do
    grep -Eq -- "$pattern" "$1" || fail "$1 has no '$pattern'"$'\n'"$(head -n 60 "$1")"
  done
}

# holds PATH CLAIM... and edited FROM TO STATEMENT: see records.py.
holds() { python3 "$compat/checks/records.py" holds "$@" || fail "in $1"; }
edited() { python3 "$compat/checks/records.py" edited "$@" || fail "cannot edit $1"; }

cache_entry() { sed -n "s/^$1:[A-Z]*=//p" "$build/CMakeCache.txt"; }
