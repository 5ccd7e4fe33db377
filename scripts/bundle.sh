# shellcheck shell=bash
# The offline bundle: the checkout's tracked files, and a folder bundled/ with what a build would
# otherwise take from Debian. cmake/Bundled.cmake uses it.
# shellcheck disable=SC2154 # build.sh sets root and cache, and debian.sh small_libraries.

in_bundle() { [[ -d $root/bundled ]]; }

gather_libraries() {
  local bundled=$1 package
  cached "$cache/kokkos-3.4.01" unpack_kokkos_source
  cached "$cache/hip-headers" unpack_hip_headers
  cached "$cache/small-libraries" unpack_small_libraries
  cached "$cache/googletest" unpack_googletest
  mkdir -p "$bundled/licences"
  cp -R "$cache/googletest/usr/src/googletest" "$bundled"
  cp "$cache/googletest/usr/share/doc/googletest/copyright" "$bundled/licences/googletest"
  cp -R "$cache/kokkos-3.4.01" "$cache/hip-headers" "$cache/small-libraries/usr/include" "$bundled"
  for package in "${small_libraries[@]}"; do
    cp "$cache/small-libraries/usr/share/doc/$package/copyright" "$bundled/licences/$package"
  done
}

# make_bundle FOLDER. A subshell, for its trap.
make_bundle() (
  local folder=$1 revision name
  revision=$(git -C "$root" describe --always --dirty) || fail 3 "'bundle' needs a git checkout"
  name=runnel-$(sed -n 's/^project(Runnel VERSION \([0-9.]*\).*/\1/p' "$root/CMakeLists.txt")
  mkdir -p "$folder"
  work=$(mktemp -d "$folder/bundle.XXXXXX")
  trap 'rm -rf "$work"' EXIT

  gather_libraries "$work/$name/bundled"
  echo "$revision" >"$work/$name/bundled/revision"
  git -C "$root" ls-files -z | tar -C "$root" --null -T - -c | tar -C "$work/$name" -x
  tar -C "$work" --owner=0 --group=0 --mode=u+w,go=u-w -czf "$work/archive" "$name"
  mv "$work/archive" "$folder/$name-bundle.tar.gz"
  say "packed revision $revision into $folder/$name-bundle.tar.gz"
)
