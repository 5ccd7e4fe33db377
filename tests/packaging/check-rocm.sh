#!/usr/bin/env bash
# check-rocm.sh TARGET... builds and links everything for those AMD targets, with the ROCm, rocBLAS
# and rocFFT of Debian's forky, and checks the tuned kernels' code. The target "cray" builds one
# program with stand-ins for Cray's CC and its GPU transport library. Nothing is run. It needs root,
# and keeps the unpacked packages (2.5 GB) in build.sh's cache.
# shellcheck source=tests/packaging/newer-debian.sh
source "$(dirname "${BASH_SOURCE[0]}")/newer-debian.sh"

(($#)) || fail "name a target, such as mi300x"

# configure PRESET FOLDER [VARIABLE=VALUE]...
configure() {
  in_debian "${@:3}" cmake --preset "$1" -B "$2" -G Ninja -DRUNNEL_QUICK=ON -DRUNNEL_SITE=OFF \
    "-DRUNNEL_KOKKOS_SOURCE=$kokkos_source" "${debian_options[@]}"
}

# links PROGRAM LIBRARY...
links() {
  local library
  expect 0 in_debian readelf --dynamic "$1"
  for library in "${@:2}"; do said "[lib$library.so"; done
}

check_target() {
  configure "$1" "build/forky-$1"
  in_debian cmake --build "build/forky-$1"
  links "build/forky-$1/bin/runnel" amdhip64 rocblas rocfft
  local llvm=("$root"/usr/lib/llvm-*/bin)
  in_debian tests/packaging/amd_kernels.py "build/forky-$1" "${llvm[0]#"$root"}"
}

# Like Cray's, this CC is a Clang that knows nothing of HIP, and names the transport library last.
check_cray() {
  local cray=/opt/stand-in-cray clangs=("$root"/usr/bin/clang++-*)
  mkdir -p "$root$cray"
  printf '#!/bin/sh\nexec %s "$@" -L%s -lmpi_gtl_hsa -Wno-unused-command-line-argument\n' \
    "${clangs[0]##*/}" $cray >"$root$cray/CC"
  chmod +x "$root$cray/CC"
  in_debian g++ -shared -x c++ /dev/null -Wl,-soname,libmpi_gtl_hsa.so -o $cray/libmpi_gtl_hsa.so
  configure mi250x build/forky-cray CXX=$cray/CC PE_MPICH_GTL_DIR_amd_gfx90a=-L$cray \
    PE_MPICH_GTL_LIBS_amd_gfx90a=-lmpi_gtl_hsa
  in_debian cmake --build build/forky-cray --target task_chain
  links build/forky-cray/bin/task_chain amdhip64 mpi_gtl_hsa
}

use_debian forky rocm hipcc librocblas-dev librocfft-dev python3
quietly "$checkout/build.sh" --target host --build-dir source-only "${nothing_to_compile[@]}" build
kokkos_source=$(cache_entry source-only RUNNEL_KOKKOS_SOURCE)

for target; do
  say "$target"
  if [[ $target == cray ]]; then check_cray; else check_target "$target"; fi
done
say passed
