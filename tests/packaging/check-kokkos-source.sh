#!/usr/bin/env bash
# Checks each way in which build.sh gets Kokkos' source, against stand-in mirrors on this machine.
# They serve the real package, which comes once from this machine's apt mirror.
# shellcheck source=tests/packaging/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
# shellcheck source=scripts/debian.sh
source "$checkout/scripts/debian.sh"
# shellcheck source=scripts/kokkos-source.sh
source "$checkout/scripts/kokkos-source.sh"

real=$checkout/build/$trilinos
if [[ ! -e $real ]]; then
  mkdir -p "$checkout/build"
  download_from_apt_mirror "$PWD/download"
  mv download "$real"
fi
mkdir -p {debian,damaged}/pool/main/t/trilinos ubuntu/pool/universe/t/trilinos empty
ln -s "$real" debian/pool/main/t/trilinos
ln -s "$real" ubuntu/pool/universe/t/trilinos
head -c 100000 "$real" >"damaged/pool/main/t/trilinos/$trilinos"

# From here on, apt knows only the repositories in sources.list.
printf 'Dir::Etc::sourcelist "%s";\nDir::Etc::sourceparts "-";\n' "$PWD/sources.list" >apt.conf
export APT_CONFIG=$PWD/apt.conf RUNNEL_CACHE=$PWD/cache

set_up() { "$checkout/build.sh" --target host --build-dir build "${nothing_to_compile[@]}" "$@" build; }

gets_kokkos() {
  expect 0 set_up "$@"
  ls cache/kokkos-3.4.01/{kokkos,kokkos-kernels}/CMakeLists.txt >/dev/null
  rm -r cache
}

# refuses CAUSE [OPTION]...
refuses() {
  expect 3 set_up "${@:2}"
  for words in "$1" '--kokkos PREFIX' '--mirror URL' '--kokkos-source FILE' 'build.sh bundle'; do
    said "$words"
  done
  [[ -z $(ls -A cache) ]] || fail "it left something in the cache"
}

say "Ubuntu's own mirror, listed after another vendor's repository"
cat >sources.list <<END
deb file:$PWD/empty stable main
deb file:$PWD/ubuntu noble main restricted universe
END
gets_kokkos

say "a named mirror and a downloaded copy, where apt knows none"
: >sources.list
gets_kokkos --mirror "file://$PWD/debian"
gets_kokkos --mirror "file://$PWD/ubuntu/"
gets_kokkos --kokkos-source "$real"

say "when nothing works"
refuses "apt knows no mirror"
refuses "did not deliver" --mirror "file://$PWD/empty"
refuses "$trilinos_sha256" --mirror "file://$PWD/damaged"
refuses "$trilinos_sha256" --kokkos-source "damaged/pool/main/t/trilinos/$trilinos"
echo "deb file:$PWD/empty bookworm main" >sources.list
refuses "apt mirror did not deliver"
echo "deb file:$PWD/damaged bookworm main" >sources.list
refuses "$trilinos_sha256"
say passed
