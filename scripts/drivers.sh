#!/usr/bin/env bash
# Runs the Go tests on the drivers of "make setup-drivers". Name some to run only those.
#
#   scripts/drivers.sh [pocl6] [intel] [rusticl] [clblast] [oclgrind]
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/toolchain.sh
source scripts/toolchain.sh
tests=build/tests

on() { scripts/with-driver.sh "$1" scripts/run-tests.sh $tests "${@:2}"; }

# What Intel and Rusticl run besides array.
others=(cl clgo clgonum cltest compat conform expr faults interop stress blur generated hello montecarlo search)

# PoCL 6 now and then miscompiles a kernel with barriers, and the same bitcode is right at the next
# try. The kernels that a CPU gets have groups of one item.
pocl6() { OWN_STRATEGY=1 on pocl6 array cl clgo clgonum compat conform expr interop; }

# The two sweeps compile for each fault that they inject, which Rusticl does faster. Vector math is
# compared with scalar math, which this compiler only makes with its vectorizer off.
intel() {
  TIER=2 SHARE_PROGRAMS=1 on intel array matmul nn "${others[@]}" -- -test.skip 'FaultSweepOfA(Build|First)'
  CL_CONFIG_CPU_VECTORIZER_MODE=1 scripts/with-driver.sh intel $tests/array.test -test.run BitsOfScalarMath
}

# What Rusticl shares with GPUs ends where llvmpipe starts, and llvmpipe takes up to minutes to optimise
# a kernel. So it runs unoptimised, on 4 lanes, and the array tests get short arrays.
rusticl() (
  export GALLIVM_PERF=nopt LP_NATIVE_VECTOR_WIDTH=128
  OWN_STRATEGY=1 on rusticl array -- -test.short -test.skip 'HundredsOfMathCalls|TilesOfTheMostArrays'
  OWN_STRATEGY=1 on rusticl nn -- -test.short -test.skip 'Linear|LU|Warm' # conform has a linear layer
  on rusticl matmul "${others[@]}" kmeans
  scripts/with-driver.sh rusticl $tests/embed-encoder.test -test.run EveryStoredType # a whole model
)

clblast() { go test -count=1 -vet=off -tags clblast ./tests/interop -run CLBlast; }
oclgrind() { scripts/oclgrind.sh; }

[ $# != 0 ] || set -- pocl6 intel rusticl clblast oclgrind
scripts/build-tests.sh $tests
for driver in "$@"; do
  [ "$(type -t "$driver")" = function ] || { echo "there is no driver $driver" >&2 && exit 2; }
  start=$SECONDS
  echo "== $driver"
  "$driver"
  echo "== $driver took $((SECONDS - start)) s"
done
