# shellcheck shell=bash
# The four libraries, through the installed CMake package.
# shellcheck source=tests/compat/checks/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

exits 0 cmake -S "$compat" -B programs -DCMAKE_PREFIX_PATH="$prefix" \
  -DCMAKE_CXX_COMPILER="$(cache_entry CMAKE_CXX_COMPILER)"
exits 0 cmake --build programs --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-2}"

for library in core hpl blocksparse md; do
  exits 0 "programs/uses_$library"
  exits 0 mpiexec -n 4 "programs/uses_$library"
done
exits 0 mpiexec -n 2 programs/uses_core own-start
exits 0 programs/uses_core errors
exits 1 mpiexec -n 2 programs/uses_core end-job
has core-trace.json 'timed task' 'timed lane'
holds core-trace.3.json 'len(r.traceEvents) > 0'
