#!/usr/bin/env bash
# Runs the Go tests through the test driver, and fails if they never reach one of the entry points
# that CL/cl.h declares and does not deprecate.
set -euo pipefail
cd "$(dirname "$0")/.."
log=$(mktemp)
trap 'rm -f "$log"' EXIT
SPY_LOG=$log go test -count=1 -tags spy ./cl ./tests/faults ./tests/interop

current=$(echo '#include <CL/cl.h>' | cc -E -P -DCL_TARGET_OPENCL_VERSION=300 - | tr '\n;' ' \n' |
  grep -v deprecated | grep -E '^ *extern' | grep -oE '\bcl[A-Z][A-Za-z0-9]*' | sort -u)
missing=$(comm -23 <(echo "$current") <(sort -u "$log"))
[ -z "$missing" ] || { echo "the tests never call: $missing" && exit 1; }
echo "the tests call all $(wc -l <<<"$current") current entry points"
