#!/usr/bin/env bash
# Installs what is missing for one purpose: run, test, lint, drivers, install or bench.
# Tools that no distribution has go to build/tools.
set -euo pipefail
cd "$(dirname "$0")/.."
tools=$PWD/build/tools
packages=(g++ make opencl-c-headers ocl-icd-libopencl1 pocl-opencl-icd)
case $1 in
  run) ;;
  test) packages+=(cmake libgtest-dev clinfo) ;;
  lint) packages+=(clang-format clang-tidy libgtest-dev libclblast-dev shellcheck python3-venv) ;;
  drivers) packages+=(oclgrind libclblast-dev iproute2 clinfo mmdebstrap debian-archive-keyring) ;;
  install) packages+=(clang cmake git g++-mingw-w64-x86-64-posix) ;;
  bench) packages+=(libclblast-dev libopenblas-dev python3-pyopencl python3-matplotlib) ;;
  *) echo "setup: unknown purpose $1" >&2 && exit 2 ;;
esac

fail() {
  echo "setup: $*" >&2
  exit 1
}

apt() {
  local sudo=()
  if [ "$(id -u)" != 0 ]; then
    command -v sudo >/dev/null || fail "as root, run: apt-get $*"
    sudo=(sudo)
  fi
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq "$@" >/dev/null
}

install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "setup: this is not Debian or Ubuntu; install the equivalents of: ${packages[*]}" >&2
    return
  fi
  local missing=() package
  for package in "${packages[@]}"; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
  done
  [ ${#missing[@]} != 0 ] || return 0
  echo "setup: installing ${missing[*]}"
  apt update
  apt install -y --no-install-recommends "${missing[@]}"
}

install_go() {
  local oldest have package
  oldest=$(awk '$1 == "go" { split($2, v, "."); print v[2] }' go.mod)
  have=$(GOTOOLCHAIN=local go env GOVERSION 2>/dev/null | sed -nE 's/^go1\.([0-9]+).*/\1/p') || true
  [ "${have:-0}" -lt "$oldest" ] || return 0
  mkdir -p "$tools"
  if command -v apt-get >/dev/null; then
    apt update
    package=$(apt-cache search --names-only '^golang-1\.[0-9]+-go$' | cut -d' ' -f1 | sort -V | tail -n 1)
    have=${package//[!0-9.]/}
    if [ -n "$package" ] && [ "${have#1.}" -ge "$oldest" ]; then
      echo "setup: installing $package"
      apt install -y --no-install-recommends "$package"
      ln -sfn "/usr/lib/go-$have" "$tools/go"
      return
    fi
  fi
  command -v micromamba >/dev/null || fail "install Go 1.$oldest or later from https://go.dev/dl, and put it on PATH"
  echo "setup: installing Go from conda-forge in $tools/go"
  micromamba create -q -y -p "$tools/go" -c conda-forge "go-nocgo>=1.$oldest"
}

install_linters() {
  if [ ! -x "$tools/bin/staticcheck" ]; then
    echo "setup: installing staticcheck in $tools/bin"
    GOBIN=$tools/bin GOTOOLCHAIN=auto go install honnef.co/go/tools/cmd/staticcheck@v0.7.0
  fi
  if [ ! -x "$tools/python/bin/mypy" ]; then
    echo "setup: installing ruff and mypy in $tools/python"
    python3 -m venv "$tools/python"
    "$tools/python/bin/pip" install -q --disable-pip-version-check ruff==0.13.0 mypy==1.18.1
  fi
}

# from_conda FOLDER PACKAGE... installs packages of conda-forge in build/tools/FOLDER.
from_conda() {
  local folder=$tools/$1
  shift
  [ ! -e "$folder/installed" ] || return 0
  command -v micromamba >/dev/null || fail "$* comes from conda-forge: install micromamba"
  echo "setup: installing $* from conda-forge in $folder"
  rm -rf "$folder"
  micromamba create -q -y -p "$folder" -c conda-forge "$@"
  touch "$folder/installed"
}

# from_debian13 FOLDER ARCHITECTURE PACKAGE... unpacks packages of Debian 13, with all that they
# need, in build/tools/FOLDER.
from_debian13() {
  local folder=$tools/$1 architecture=$2
  shift 2
  [ ! -e "$folder/installed" ] || return 0
  echo "setup: unpacking $* from Debian 13 in $folder"
  rm -rf "$folder"
  mkdir -p "$tools"
  mmdebstrap --quiet --variant=extract --architectures="$architecture" --include="$*" trixie "$folder"
  touch "$folder/installed"
}

install_drivers() {
  from_conda pocl6 pocl-cpu=6.0 pocl-remote=6.0
  from_conda intel intel-opencl-rt=2026.2
  from_debian13 rusticl "$(dpkg --print-architecture)" mesa-opencl-icd ocl-icd-libopencl1
  rm -f "$tools/rusticl/etc/OpenCL/vendors/mesa.icd" # Clover, Mesa's older driver
}

export PATH=$tools/go/bin:$PATH
install_packages
install_go
case $1 in
  lint) install_linters ;;
  drivers) install_drivers ;;
esac
