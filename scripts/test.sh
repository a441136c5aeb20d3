#!/usr/bin/env bash
# The stages of "make test". Name some to run only those.
#
#   scripts/test.sh [core] [go]
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/toolchain.sh
source scripts/toolchain.sh
# shellcheck source=scripts/jobs.sh
source scripts/jobs.sh

core_under() {
  local dir=build/core-${1%,*}
  cmake -S . -B "$dir" -DCLGO_BUILD_TESTS=ON -DCLGO_SANITIZE="$1" >/dev/null
  cmake --build "$dir" >/dev/null
  (cd "$dir" && ctest --output-on-failure)
}

# One build serves every check: the race detector, cgo's strict pointer check, and the test driver,
# which logs the entry points that the tests reach. A test that calls the go command shares it too.
export GOEXPERIMENT=cgocheck2 GOFLAGS="-race ${GOFLAGS:-}"
# Optimising the core takes longer than it saves. "make test-drivers" runs the optimised one.
export CGO_CFLAGS=-O0 CGO_CXXFLAGS=-O0 GOFLAGS="$GOFLAGS -gcflags=all=-dwarf=false"
# The tests' inputs and references come from these packages, which share nothing between goroutines.
for packages in compress/... image/... math/rand/v2 regexp/... github.com/x448/... gonum.org/...; do
  GOFLAGS+=" '-gcflags=$packages=-dwarf=false -race=false'"
done

[ $# != 0 ] || set -- core go
for stage in "$@"; do
  case $stage in
    core)
      start core_under address,undefined
      start core_under thread
      ;;
    go) start env EXCEPT=conform bash scripts/build-tests.sh build/tests-race -tags spy ;;
    *) echo "there is no stage $stage; name core or go" >&2 && exit 2 ;;
  esac
done
finish "the core's tests and the builds"
echo "that took $SECONDS s"
[[ " $* " == *" go "* ]] || exit 0

log=$PWD/build/tests-race/entry-points
rm -f "$log"
# "make test-drivers" runs what mostly waits for the compiler: the strategies of GPUs, the conformance
# suite, and these tests.
slow='FaultSweepOfA(Build|First)|NothingCompilesAfterWarm|OddArrays|LinearAddsItsBias|LongLong'
slow+='|InEveryType|TopKOfEachType|ProductOfFloat64|DirectlyInFloat64|NaNBecomesZero|^TestArithmetic$'
slow+='|MinAndMaxPropagate|UniqueOfKeys|^TestConversions$|ByFourier(InBlocks|ReadsAny)'
OWN_STRATEGY=1 SPY_LOG=$log bash scripts/run-tests.sh build/tests-race -- -test.skip "$slow"
bash scripts/entry-points.sh "$log"
