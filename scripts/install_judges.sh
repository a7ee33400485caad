#!/usr/bin/env bash
# Installs the outside programs that the tests compare crosslane with, and does nothing if all are there.
#   by apt:        LLVM 22 with lld, lli and libclc, clang 22 with its tools, clang 14, Chromium and the Vulkan loader
#   by micromamba: lavapipe 26 and SPIRV-Tools from conda-forge, into .judges or $CROSSLANE_JUDGES
#   unpacked there: Debian's librocrand1, a shipped library to recompile
# Debian's own lavapipe will not do: it does not fuse multiply-adds, and leaves loops after 65,535 iterations.
set -euo pipefail

prefix=${CROSSLANE_JUDGES:-$(cd "$(dirname "$0")/.." && pwd)/.judges}
status=0

has() { command -v "$1" > /dev/null; }
has_loader() { PATH=$PATH:/sbin:/usr/sbin ldconfig -p 2> /dev/null | grep 'libvulkan\.so\.1' > /dev/null; }

fail() {
  printf 'error: %s\nhelp: %s\n' "$1" "$2" >&2
  status=1
}

install_debian_packages() {
  local packages=() as_root=()
  { has llvm-mc-22 && has llvm-objdump-22 && has llc-22; } || packages+=(llvm-22)
  has lli-22 || packages+=(llvm-22-runtime)
  has clang-14 || packages+=(clang-14)
  [ -d /usr/lib/clc ] || packages+=(libclc-22)
  has clang-22 || packages+=(clang-22)
  has clang-offload-bundler-22 || packages+=(clang-tools-22)
  has ld.lld-22 || packages+=(lld-22)
  has chromium || packages+=(chromium)
  has_loader || packages+=(libvulkan1)
  [ ${#packages[@]} -gt 0 ] || return 0

  if ! has apt-get; then
    fail "apt-get is not here to install ${packages[*]}" \
      "install the like with your package manager; the tests look on PATH for names such as llvm-mc-22"
  elif [ "$(id -u)" != 0 ] && ! has sudo; then
    fail "installing ${packages[*]} needs root" "run this as root: apt-get install ${packages[*]}"
  else
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq || echo "warning: apt-get update failed; trying the lists that it has" >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${packages[@]}" ||
      fail "apt-get could not install ${packages[*]}" "if your release lacks LLVM 22, add the source at https://apt.llvm.org"
  fi
}

install_conda_packages() {
  if [ -x "$prefix/bin/spirv-val" ] && compgen -G "$prefix/share/vulkan/icd.d/lvp_icd.*.json" > /dev/null; then
    return 0
  fi
  if ! has micromamba; then
    fail "micromamba is not here to install lavapipe and SPIRV-Tools" \
      "install micromamba (https://mamba.readthedocs.io), then run this script again"
    return 0
  fi
  local verb=create
  [ ! -d "$prefix/conda-meta" ] || verb=install
  micromamba "$verb" --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
    mesa-lavapipe=26 spirv-tools ||
    fail "micromamba could not install lavapipe and SPIRV-Tools" "remove $prefix and run this script again"
}

# The library is only read, so it is unpacked without the runtime that it depends on.
unpack_rocrand() {
  [ ! -f "$prefix/share/librocrand.so" ] && [ -d "$prefix/share" ] && has apt-get || return 0
  local folder
  folder=$(mktemp -d)
  (
    cd "$folder"
    apt-get download -qq librocrand1 2> /dev/null && dpkg -x librocrand1_*.deb . &&
      cp usr/lib/*/librocrand.so.1 "$prefix/share/librocrand.so"
  ) || fail "apt-get could not download librocrand1" "run apt-get update, then this script again"
  rm -r "$folder"
}

install_debian_packages
install_conda_packages
unpack_rocrand
[ $status != 0 ] || echo "The judges are installed."
exit $status
