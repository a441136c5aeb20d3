#!/usr/bin/env bash
# Installs what is missing for some purposes: run, test, lint, drivers, embed, install, compile, systems
# or bench. Tools that the host's distribution lacks go to build/tools.
#
#   scripts/setup.sh lint test drivers
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/jobs.sh
source scripts/jobs.sh
tools=$PWD/build/tools

fail() {
  echo "setup: $*" >&2
  exit 1
}

# Each purpose needs packages of the host, and some need functions of this file to fetch the rest.
packages=(g++ make opencl-c-headers ocl-icd-libopencl1 pocl-opencl-icd)
fetchers=()
unpackers=(mmdebstrap debian-archive-keyring)
[ $# != 0 ] || fail "name a purpose: run, test, lint, drivers, embed, install, compile, systems or bench"
for purpose in "$@"; do
  case $purpose in
    run) ;;
    test) packages+=(cmake libgtest-dev clinfo) ;;
    lint)
      packages+=(clang-format clang-tidy libgtest-dev libclblast-dev shellcheck python3-venv)
      fetchers+=(fetch_staticcheck fetch_python_linters)
      ;;
    drivers)
      packages+=(oclgrind libclblast-dev iproute2 clinfo "${unpackers[@]}")
      fetchers+=(fetch_pocl6 fetch_intel fetch_rusticl)
      ;;
    embed)
      packages+=(python3-venv)
      fetchers+=(fetch_embed_references)
      ;;
    install) packages+=(clang cmake git g++-mingw-w64-x86-64-posix) ;;
    compile)
      packages+=(python3-venv "${unpackers[@]}")
      fetchers+=(fetch_zig_and_ptxas fetch_gpu_compilers)
      ;;
    systems)
      packages+=(g++-mingw-w64-x86-64-posix g++-aarch64-linux-gnu qemu-user-static "${unpackers[@]}")
      fetchers+=(fetch_wine fetch_arm64_pocl)
      ;;
    bench)
      packages+=(libclblast-dev libopenblas-dev python3-pyopencl python3-matplotlib python3-venv)
      fetchers+=(fetch_numpy)
      ;;
    *) fail "unknown purpose $purpose" ;;
  esac
done

apt() {
  local sudo=()
  if [ "$(id -u)" != 0 ]; then
    command -v sudo >/dev/null || fail "as root, run: apt-get $*"
    sudo=(sudo)
  fi
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq "$@" >/dev/null
}

apt_updated=false
update_apt_once() {
  $apt_updated || apt update
  apt_updated=true
}

install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "setup: this is not Debian or Ubuntu; install the equivalents of: ${packages[*]}" >&2
    return
  fi
  local missing=() package
  for package in $(printf '%s\n' "${packages[@]}" | sort -u); do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
  done
  [ ${#missing[@]} != 0 ] || return 0
  echo "setup: installing ${missing[*]}"
  update_apt_once
  apt install -y --no-install-recommends "${missing[@]}"
}

install_go() {
  local oldest have package
  oldest=$(awk '$1 == "go" { split($2, v, "."); print v[2] }' go.mod)
  have=$(GOTOOLCHAIN=local go env GOVERSION 2>/dev/null | sed -nE 's/^go1\.([0-9]+).*/\1/p') || true
  [ "${have:-0}" -lt "$oldest" ] || return 0
  mkdir -p "$tools"
  if command -v apt-get >/dev/null; then
    update_apt_once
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

# install_once FOLDER COMMAND... runs "COMMAND build/tools/FOLDER ..." unless the folder already holds
# the result of that very command. So a changed version or list of packages installs afresh.
install_once() {
  local folder=$tools/$1 installer=$2
  shift 2
  [ "$(cat "$folder/installed" 2>/dev/null)" != "$installer $*" ] || return 0
  echo "setup: installing in $folder: ${installer/_/ } $*"
  rm -rf "$folder"
  mkdir -p "$tools"
  "$installer" "$folder" "$@"
  echo "$installer $*" >"$folder/installed"
}

# from_conda FOLDER PACKAGE... installs packages of conda-forge.
from_conda() {
  command -v micromamba >/dev/null || fail "${*:2} comes from conda-forge: install micromamba"
  # Two of these must not fill micromamba's cache at once.
  flock "$tools/conda.lock" micromamba create -q -y -p "$1" -c conda-forge "${@:2}"
}

# from_pypi FOLDER PACKAGE... installs packages of PyPI in a virtual environment.
from_pypi() {
  python3 -m venv "$1"
  "$1/bin/pip" install -q --disable-pip-version-check --no-compile "${@:2}"
}

# from_go FOLDER PACKAGE installs a program of Go.
from_go() { GOBIN=$1 GOGC=400 go install "$2"; }

# from_debian FOLDER RELEASE ARCHITECTURE PACKAGE... unpacks packages with all that they need. None of
# their scripts runs, so this takes no privileges.
from_debian() {
  local mode=root
  [ "$(id -u)" = 0 ] || mode=chrootless
  mmdebstrap --quiet --mode=$mode --variant=extract --architectures="$3" --include="${*:4}" "$2" "$1"
}

# staticcheck reads no code for a newer Go than the one that built it.
fetch_staticcheck() {
  # shellcheck source=scripts/toolchain.sh
  source scripts/toolchain.sh
  install_once bin from_go honnef.co/go/tools/cmd/staticcheck@v0.8.2
}

# This tokenizers is the newest that transformers 5.17 accepts.
fetch_embed_references() {
  install_once embed from_pypi tokenizers==0.23.3 onnxruntime==1.30.0 numpy==2.4.6 safetensors==0.8.0 \
    huggingface_hub==2.8.0 openai==3.76.1
}

fetch_python_linters() { install_once python from_pypi ruff==0.13.0 mypy==1.18.1; }
fetch_numpy() { install_once numpy from_conda numpy=2.5 scipy; }
fetch_pocl6() { install_once pocl6 from_conda pocl-cpu=6.0 pocl-remote=6.0; }
fetch_intel() { install_once intel from_conda intel-opencl-rt=2026.2; }
fetch_zig_and_ptxas() { install_once cross from_pypi ziglang==0.14.1 nvidia-cuda-nvcc==13.0.88; }

fetch_wine() {
  install_once wine from_debian trixie amd64 wine wine64 ocl-icd-libopencl1
  # Wine needs this library among its own, where only a real installation puts it.
  cp -u "$tools/wine/usr/x86_64-w64-mingw32/lib/zlib1.dll" "$tools/wine/usr/lib/x86_64-linux-gnu/wine/x86_64-windows"
}

fetch_arm64_pocl() {
  install_once arm64 from_debian trixie arm64 pocl-opencl-icd ocl-icd-libopencl1
  ln -sfn usr/lib "$tools/arm64/lib" # programs name their dynamic loader under /lib
}

fetch_rusticl() {
  install_once rusticl from_debian trixie "$(dpkg --print-architecture)" mesa-opencl-icd ocl-icd-libopencl1
  rm -f "$tools/rusticl/etc/OpenCL/vendors/mesa.icd" # Clover, Mesa's older driver
}

# These come from Debian 12 on every host, so that all get the same verdicts. Unpacked, Intel's
# package also adds no platform to the host's OpenCL.
fetch_gpu_compilers() {
  install_once gpu from_debian bookworm amd64 clang-15 lld-15 rocm-device-libs libclc-15 intel-opencl-icd
}

export PATH=$tools/go/bin:$PATH
install_packages
install_go
for fetcher in $(printf '%s\n' "${fetchers[@]}" | sort -u); do
  start "$fetcher"
done
finish ""
