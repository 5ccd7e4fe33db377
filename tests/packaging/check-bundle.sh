#!/usr/bin/env bash
# Makes the offline bundle, then builds, runs, tests and installs it as on a cluster: as an ordinary user,
# with no network, without Debian's tools, and without the system's copies of what it brings.
# shellcheck source=tests/packaging/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

use_the_bundle() {
  ((EUID != 0)) || fail "this is still root"
  echo '#include <fmt/core.h>' | c++ -E -x c++ - &>/dev/null && fail "the system's fmt is in sight"
  tar -xf runnel-*-bundle.tar.gz
  local bundle build
  bundle=$(echo "$PWD"/runnel-*/)
  build=$bundle/build/local-local # The profile's folder.

  say "./build.sh site"
  quietly "$bundle/build.sh" site
  say "runnel-site build"
  quietly env -C "$bundle" build/site/bin/runnel-site build local
  say "./build.sh run"
  quietly "$bundle/build.sh" --target host --build-dir "$build" run
  grep -q "$(cat "$bundle/bundled/revision")" "$build/demo.json" ||
    fail "the records lack the bundle's revision"

  say "./build.sh test"
  quietly "$bundle/build.sh" --target host --build-dir "$build" test

  quietly cmake --install "$build" --prefix prefix
  rm -rf "$bundle"
  check_installation "$PWD/prefix"
}

become_a_cluster() {
  ip link set lo up # MPI's ranks talk over it.
  hide "$checkout" /usr/include/{fmt,CLI,nlohmann,toml++,gtest,gmock,hwloc,hwloc.h} \
    /usr/{lib/*,share}/cmake/{fmt,CLI11,nlohmann_json,tomlplusplus,GTest} \
    /usr/lib/*/lib{fmt,tomlplusplus}.so* /usr/lib/*/pkgconfig/hwloc.pc
  mkdir tools home
  ln -s /usr/bin/* tools
  rm -f tools/{apt*,dpkg*,git,ninja,ccache}
  unshare --map-user=1000 --map-group=1000 env -u CMAKE_CXX_COMPILER_LAUNCHER \
    HOME="$PWD/home" PATH="$PWD/tools" bash -c "$(as_script use_the_bundle)"
}

say "./build.sh bundle"
quietly "$checkout/build.sh" --build-dir "$work" bundle

as_user=()
if ((EUID == 0)); then
  chown -R nobody "$work"
  as_user=(setpriv --reuid nobody --regid nogroup --clear-groups)
fi
"${as_user[@]}" unshare --map-root-user --mount --net bash -c "$(as_script become_a_cluster)"
say "passed"
