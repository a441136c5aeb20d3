#!/usr/bin/env bash
# Compiles CHIP/NAME.cl, with the flags in CHIP/NAME.flags, down to that chip's machine code.
# It prints nothing unless it fails.
#
#   tests/systems/compile-kernel.sh build/systems/kernels/gfx1030/scan-0123abcd.cl
set -euo pipefail
tools=$(cd "$(dirname "$0")/../.." && pwd)/build/tools
usr=$tools/gpu/usr
libraries=$usr/lib/x86_64-linux-gnu
source=$1
stem=${source%.cl}
chip=$(basename "$(dirname "$source")")
read -ra flags <"$stem.flags"

# What the engine asks of a GPU before it picks the kernels that use local memory.
portable_local_bytes=32768

fail() {
  printf '%s: %s\n' "$source" "$1" >&2
  exit 1
}

# step COMMAND... runs one of the unpacked compilers, and shows what it said only if it fails.
step() {
  local output
  output=$(LD_LIBRARY_PATH=$libraries "$@" 2>&1) || fail "$(basename "$1") failed:"$'\n'"$output"
}

clang() { step "$usr/lib/llvm-15/bin/clang" "$@"; }

for_amd() {
  local target=(-target amdgcn-amd-amdhsa -mcpu="$chip") bytes
  clang "${target[@]}" -cl-std=CL1.2 -O3 "${flags[@]}" --rocm-device-lib-path="$libraries/amdgcn/bitcode" \
    -S -o "$stem.s" "$source"
  clang "${target[@]}" -c -o "$stem.o" "$stem.s"
  step "$usr/lib/llvm-15/bin/ld.lld" -shared --no-undefined -o "$stem.so" "$stem.o"
  bytes=$(awk '$1 == ".amdhsa_group_segment_fixed_size" { print $2 }' "$stem.s" | sort -n | tail -n 1)
  [ -n "$bytes" ] || fail "the compiler reports no kernel"
  [ "$bytes" -le $portable_local_bytes ] ||
    fail "a kernel takes $bytes bytes of local memory, and a portable one may take $portable_local_bytes"
}

for_intel() {
  step "$usr/bin/ocloc" compile -device "$chip" -options "${flags[*]}" -file "$source" -out_dir "$stem.out"
}

assemble() {
  step "$tools"/cross/lib/python3*/site-packages/nvidia/cu13/bin/ptxas -arch "$1" -O0 -o "$stem.cubin" "$stem.ptx"
}

# NVIDIA's own OpenCL compiler comes only with its driver. So clang and libclc make the PTX, and
# NVIDIA's assembler checks it, inline instructions and the limit of local memory included.
for_nvidia() {
  local common
  mapfile -t common < <(printf '%s\n' "${flags[@]}" | grep -v '^-cl-nv-') # clang lacks NVIDIA's own
  clang -target nvptx64-nvidia-nvcl -march=sm_80 -cl-std=CL1.2 -O3 -Dasm=__asm__ "${common[@]}" \
    -Xclang -mlink-builtin-bitcode -Xclang "$usr/lib/clc/nvptx64--nvidiacl.bc" -S -o "$stem.ptx" "$source"
  # This clang knows no chip as new as sm_90.
  sed -i "s/^\.version .*/.version 8.3/; s/^\.target sm_80/.target $chip/" "$stem.ptx"
  assemble "$chip"
  # The engine uncovers Hopper's own instructions, and assembles again.
  grep -q '//hopper ' "$stem.ptx" || return 0
  sed -i 's/^\.target sm_90/&a/; s,//hopper ,,' "$stem.ptx"
  assemble sm_90a
}

case $chip in
  gfx*) for_amd ;;
  tgllp) for_intel ;;
  sm_*) for_nvidia ;;
  *) fail "there is no compiler for $chip" ;;
esac
