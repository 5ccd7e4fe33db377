#!/usr/bin/env bash
# Stands in for build.sh. It notes its arguments, and cannot build the target "broken".
set -eu
printf '[%s]' "$@" >>builds
echo >>builds
folder=$2 target=host
[[ $3 != --target ]] || target=$4
[[ $target != broken ]] || { echo "no compiler for $target" && exit 3; }
mkdir -p "$folder/bin" "$folder/generated/runnel/backends"
cp "$(dirname "$0")/runnel.sh" "$folder/bin/runnel"
printf 'char* target = "%s";\nchar* toolkit = "%s";\n' "$target" "${TOOLKIT:-OpenMP}" \
  >"$folder/generated/runnel/backends/build_info.hpp"
