#!/usr/bin/env bash
# Stands in for build.sh: its build is a link to the runnel on the PATH.
set -eu
[[ -z ${STAND_IN_FAILS:-} ]] || exit 3
while [[ $1 != --build-dir ]]; do shift; done
mkdir -p "$2/bin"
ln -sf "$(command -v runnel)" "$2/bin/runnel"
