# shellcheck shell=bash
# Gets Kokkos and Kokkos Kernels 3.4.01 out of the trilinos source package, which is the same file
# in Debian 12 and in Ubuntu 22.04 and 24.04.
# shellcheck disable=SC2154 # build.sh sets mirror and kokkos_source.

trilinos=trilinos_13.2.0.orig.tar.gz
trilinos_sha256=0ddb47784ba7b8a6b9a07a4822b33be508feb4ccd54301b2a5d10c9e54524b90

no_kokkos() {
  fail 3 "cannot get Kokkos: $1. The ways forward (docs/building.md):
  --kokkos PREFIX       use the site's Kokkos and Kokkos Kernels
  --mirror URL          download it from a mirror of Debian or Ubuntu
  --kokkos-source FILE  use a copy of such a mirror's pool/*/t/trilinos/$trilinos
  ./build.sh bundle     on a Debian machine with a network, pack an archive that has it"
}

# Debian keeps the package in the component main, and Ubuntu in universe.
trilinos_at() { echo "${1%/}/pool/$2/t/trilinos/$trilinos"; }

download_from_named_mirror() {
  local component
  for component in main universe; do
    curl --fail --silent --show-error --location --output "$1" "$(trilinos_at "$mirror" $component)" \
      2>>"$1.log" && return
  done
  cat "$1.log" >&2
  no_kokkos "$mirror did not deliver $trilinos"
}

# apt's own downloader knows this machine's proxy and credentials.
download_from_apt_mirror() {
  local debian ubuntu url
  debian=$(debian_mirror) ubuntu=$(ubuntu_mirror)
  [[ -n $debian$ubuntu ]] || no_kokkos "apt knows no mirror of Debian, or of Ubuntu's universe, here"
  if [[ -n $ubuntu ]]; then url=$(trilinos_at "$ubuntu" universe); else url=$(trilinos_at "$debian" main); fi
  /usr/lib/apt/apt-helper -qq -o "APT::Sandbox::User=$(id -un)" download-file "$url" "$1" ||
    no_kokkos "this machine's apt mirror did not deliver $trilinos"
}

# unpack_kokkos_source DOWNLOADS OUTPUT
unpack_kokkos_source() {
  local archive=${kokkos_source:-$1/$trilinos}
  if [[ -z $kokkos_source ]]; then
    say "downloading Kokkos and Kokkos Kernels (the trilinos source package, 166 MB)"
    if [[ -n $mirror ]]; then download_from_named_mirror "$archive"; else download_from_apt_mirror "$archive"; fi
  fi
  sha256sum --check --status <<<"$trilinos_sha256  $archive" ||
    no_kokkos "${kokkos_source:-the download} is not $trilinos, whose SHA-256 is $trilinos_sha256"
  tar -xf "$archive" -C "$2" --no-same-owner --strip-components=2 --wildcards \
    '*/packages/kokkos/*' '*/packages/kokkos-kernels/*'
}
