#!/usr/bin/env bash
# Runs the Go tests on the drivers of "make setup-drivers". Name some to run only those.
#
#   scripts/drivers.sh [pocl6] [intel] [rusticl] [clblast] [oclgrind]
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/toolchain.sh
source scripts/toolchain.sh
# shellcheck source=scripts/jobs.sh
source scripts/jobs.sh
tests=build/tests

on() { scripts/with-driver.sh "$1" scripts/run-tests.sh $tests "${@:2}"; }

# The programs that take their kernels through several strategies.
sweeps=(array matmul nn fft sparse)
# What else both Intel and Rusticl run.
others=(cl clgo clgonum cltest compat conform expr faults interop stress blur generated hello montecarlo)
# Each test of search compiles the same kernels anew. These two search in float32 and in float16.
search_tests='ConcurrentQueries|FilledInSeveralPieces'

# PoCL 6 now and then miscompiles a kernel with barriers, and the same bitcode is right at the next
# try. The kernels that a CPU gets have groups of one item.
# What its array tests skip has conformance cases, and runs on Intel and mostly on PoCL 3.1.
pocl6() {
  OWN_STRATEGY=1 on pocl6 array -- -test.skip 'Sort|TopK|Reduc|Scan|Tiles|Product|MatMul|Then|Warm'
  OWN_STRATEGY=1 on pocl6 cl clgo clgonum compat conform expr interop
}

intel() {
  start intel_as_installed
  start intel_without_vectorizer
  finish ""
}

# The two skipped tests compile for each fault that they inject, which Rusticl does faster.
intel_as_installed() {
  TIER=2 on intel "${others[@]}" -- -test.skip 'FaultSweepOfA(Build|First)'
}

# The vectorizer takes nearly half of the compiler's time, and conform has every operation with it.
# Only without it does the compiler make the scalar math that vector math is compared with.
intel_without_vectorizer() {
  export CL_CONFIG_CPU_VECTORIZER_MODE=1 JOBS=${JOBS:-$((($(nproc) + 1) / 2))}
  SHARE_PROGRAMS=1 on intel "${sweeps[@]}"
  on intel search -- -test.run "$search_tests"
}

# What Rusticl shares with GPUs ends where llvmpipe starts, and llvmpipe takes up to minutes to optimise
# a kernel. So it runs unoptimised, on 4 lanes, and the array tests get short arrays.
rusticl() (
  export GALLIVM_PERF=nopt LP_NATIVE_VECTOR_WIDTH=128
  OWN_STRATEGY=1 on rusticl array -- -test.short -test.skip 'HundredsOfMathCalls|TilesOfTheMostArrays'
  OWN_STRATEGY=1 on rusticl nn -- -test.short -test.skip 'Linear|LU|Warm' # conform has a linear layer
  OWN_STRATEGY=1 on rusticl fft sparse -- -test.short
  on rusticl matmul "${others[@]}" kmeans
  on rusticl search -- -test.run "$search_tests"
  scripts/with-driver.sh rusticl $tests/embed-encoder.test -test.run EveryStoredType # a whole model
)

clblast() { go test -count=1 -vet=off -tags clblast ./tests/interop -run CLBlast; }
oclgrind() { scripts/oclgrind.sh; }

[ $# != 0 ] || set -- pocl6 intel rusticl clblast oclgrind
ONLY="${sweeps[*]} ${others[*]} embed-encoder kmeans search" scripts/build-tests.sh $tests
for driver in "$@"; do
  [ "$(type -t "$driver")" = function ] || { echo "there is no driver $driver" >&2 && exit 2; }
  began=$SECONDS
  echo "== $driver"
  "$driver"
  echo "== $driver took $((SECONDS - began)) s"
done
