#!/usr/bin/env bash
# Builds the Go tests for other systems, and runs them on emulators: for Windows under Wine, and for
# Linux on arm64 under QEMU. "scripts/setup.sh systems" installs what it needs.
#
#   tests/systems/run.sh [windows|arm64]...
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=scripts/jobs.sh
source scripts/jobs.sh
# shellcheck source=tests/systems/headers.sh
source tests/systems/headers.sh
use_only_opencl_headers "$PWD/build/systems/include"
export CGO_ENABLED=1

# test_on SYSTEM ARRAY_TESTS runs the tests, and of cl/array's only those that match a pattern, since
# each of them compiles many kernels.
test_on() {
  local go_test=(go test -count=1 -short -timeout 20m -exec "'$PWD/tests/systems/on-system.sh' $1") status=0
  "${go_test[@]}" ./examples/hello ./cl/internal/{diskcache,expr,layout,opencl,source} ./tests/compat ./tests/interop ./cl | sed -u "s/^/$1: /" || status=1
  "${go_test[@]}" ./cl/array -run "$2" | sed -u "s/^/$1: /" || status=1
  return $status
}

windows() {
  export GOOS=windows GOARCH=amd64 CC=x86_64-w64-mingw32-gcc-posix CXX=x86_64-w64-mingw32-g++-posix
  test_on windows 'Example|Scope|Gather|Random|Histogram|MatMulShapes|AlongAnyAxis'
}

arm64() {
  export GOOS=linux GOARCH=arm64 CC=aarch64-linux-gnu-gcc CXX=aarch64-linux-gnu-g++
  test_on arm64 Example
}

[ $# != 0 ] || set -- windows arm64
for system in "$@"; do
  [[ $system =~ ^(windows|arm64)$ ]] || { echo "there is no system $system; name windows or arm64" >&2 && exit 2; }
done
for system in "$@"; do
  start "$system"
done
finish systems
