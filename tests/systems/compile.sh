#!/usr/bin/env bash
# Compiles clgo for what this machine cannot run: the packages for macOS, and the kernels
# for the GPUs of AMD, Intel and NVIDIA. "scripts/setup.sh compile" installs the compilers.
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=scripts/jobs.sh
source scripts/jobs.sh
# shellcheck source=tests/systems/headers.sh
source tests/systems/headers.sh
out=$PWD/build/systems
export GOGC=400 # Go's compiler spends a quarter of its time collecting

packages_for_macos() {
  local zig packages
  zig=$(echo "$PWD"/build/tools/cross/lib/python3*/site-packages/ziglang/zig)
  export GOOS=darwin GOARCH=arm64 CGO_ENABLED=1 CGO_CFLAGS=-O0 CGO_CXXFLAGS=-O0
  export CC="'$zig' cc -target aarch64-macos" CXX="'$zig' c++ -target aarch64-macos"
  export ZIG_GLOBAL_CACHE_DIR=$out/zig ZIG_LOCAL_CACHE_DIR=$out/zig
  use_only_opencl_headers "$out/include"
  # Linking a program takes Apple's SDK. cgo still tries a link of its own, whose failure it ignores.
  # This makes that link fail at once, before zig spends minutes on building a C++ library for it.
  export CGO_LDFLAGS=-lclgo-is-not-linked
  # Unlike go build, this compiles a command without linking it.
  packages=$(go list -export -gcflags='all=-N -l -dwarf=false' ./cl/... | wc -l)
  echo "ok  macOS on arm64: $packages packages, compiled only"
}

kernels_for_gpus() {
  local files chip
  # shellcheck source=scripts/toolchain.sh
  source scripts/toolchain.sh
  rm -rf "$out/kernels"
  go test -count=1 -vet=off -tags gpusources ./cl/internal/gpusources -sources "$out/kernels"
  printf '%s\0' "$out"/kernels/*/*.cl | xargs -0 -n 1 -P "$(nproc)" bash tests/systems/compile-kernel.sh
  for chip in "$out"/kernels/*; do
    files=("$chip"/*.cl)
    echo "ok  $(basename "$chip"): ${#files[@]} programs, compiled only"
  done
}

start packages_for_macos
start kernels_for_gpus
finish compile
