#!/usr/bin/env bash
# Runs every portable kernel under Oclgrind, and fails on a race or a stray access. The packages beside
# cl/array get their conformance cases.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/toolchain.sh
source scripts/toolchain.sh
dir=$PWD/build/oclgrind
rm -rf "$dir"
mkdir -p "$dir"
export CLGO_DEVICE=oclgrind

# The wrapper preloads its own OpenCL, which clgo must find.
go build -o "$dir/hello" ./examples/hello
[ "$(oclgrind "$dir/hello")" = "[2.5 5 7.5]" ]

# Oclgrind is not thread-safe, so the tests reach it as an ICD behind the test driver. It blocks in
# a flush, which the skipped tests do not allow for.
find /usr/lib -name liboclgrind-rt-icd.so -print -quit >"$dir/oclgrind.icd"
go test -c -vet=off -tags spy -o "$dir/" ./cl/array ./cl/internal/conform ./cl/internal/algo/matmul
export OCL_ICD_VENDORS=$dir SPY_PRETEND=serial OCLGRIND_DATA_RACES=1 OCLGRIND_UNIFORM_WRITES=1
skip='EndDoesNotBlock|AWriteDoesNotWait'
# These take most of the time, and reach no kernel that the others do not. "make test-long" runs them.
slow='OddArrays|Warm|LoopOfTemps|ReadInPlace|RepeatExactly|KeepInfinities|TopKOfOrdered|ProductOfFloat64'
slow+='|MatMulTopK(MergesItsBlocks|TakesBoundedMemory)|ReduceAndScanAgree/(_min|_max|uint64)'
slow+='|MatMulTopKOfFloat16|TopKOfEachType|MatMulToKeeps|ProductOfFloat16'
[ -n "${EXHAUSTIVE:-}" ] || skip="$skip|$slow"
FORCED=1 KEEP_LOGS=$dir/logs scripts/run-tests.sh "$dir" -- -test.short -test.skip "$skip" "$@"
# Its own log file would do, but every new context empties that. Each finding names its kernel.
if grep -r -m 5 -B 2 -A 8 -E '^\s+Kernel: ' "$dir/logs"; then exit 1; fi
