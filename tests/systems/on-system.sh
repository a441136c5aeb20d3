#!/usr/bin/env bash
# Runs a program that was built for another system. CLGO_TEST_EMULATOR tells the tests what runs them.
#
#   tests/systems/on-system.sh windows hello.exe
set -euo pipefail
checkout=$(cd "$(dirname "$0")/../.." && pwd)
tools=$checkout/build/tools
system=$1
shift
unset CLGO_DEVICE OCL_ICD_FILENAMES OCL_ICD_VENDORS

case $system in
  windows)
    # Wine's opencl.dll passes the calls on to the host's driver. Wine comes from Debian 13, with a
    # newer C library, so its /usr is laid over the host's, for this command alone.
    export WINEPREFIX=$checkout/build/systems/wine WINEDEBUG=-all
    export WINEDLLOVERRIDES='mscoree=;mshtml=;winemenubuilder.exe=' # no downloads, and no menu entries
    # Go interrupts a thread through a signal of Wine's, whose handler the host's driver replaces.
    export GODEBUG=asyncpreemptoff=1
    export CLGO_TEST_EMULATOR=wine
    mkdir -p "$WINEPREFIX"
    # shellcheck disable=SC2016
    exec unshare --mount --map-root-user sh -c '
      mount -t overlay -o "lowerdir=$0/usr:/usr" overlay /usr || exit
      /usr/lib/wine/wine64 "$@"
      status=$?
      /usr/lib/wine/wineserver64 --wait
      exit $status' "$tools/wine" "$@"
    ;;
  arm64)
    # PoCL links each kernel with the ld on PATH, which must be one for arm64, and with libgcc.
    export PATH=/usr/aarch64-linux-gnu/bin:$PATH
    LIBRARY_PATH=$(dirname "$(aarch64-linux-gnu-gcc -print-libgcc-file-name)"):/usr/aarch64-linux-gnu/lib
    export LIBRARY_PATH
    export QEMU_CPU=neoverse-n1 QEMU_LD_PREFIX=$tools/arm64 OCL_ICD_VENDORS=$tools/arm64/etc/OpenCL/vendors
    export CLGO_TEST_EMULATOR=qemu-aarch64-static CXX=aarch64-linux-gnu-g++
    # PoCL looks for its files beside its library, in a way that QEMU_LD_PREFIX does not redirect.
    exec qemu-aarch64-static -E "LD_LIBRARY_PATH=$tools/arm64/usr/lib/aarch64-linux-gnu" "$@"
    ;;
  *) echo "there is no system $system; name windows or arm64" >&2 && exit 2 ;;
esac
