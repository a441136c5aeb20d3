#!/usr/bin/env bash
# Fails if the test driver's log lacks an entry point that CL/cl.h declares and does not deprecate.
#
#   scripts/entry-points.sh LOG
set -euo pipefail
log=$1
current=$(echo '#include <CL/cl.h>' | cc -E -P -DCL_TARGET_OPENCL_VERSION=300 - | tr '\n;' ' \n' |
  grep -v deprecated | grep -E '^ *extern' | grep -oE '\bcl[A-Z][A-Za-z0-9]*' | sort -u)
missing=$(comm -23 <(echo "$current") <(sort -u "$log"))
[ -z "$missing" ] || { echo "the tests never call: $missing" && exit 1; }
echo "the tests call all $(wc -l <<<"$current") current entry points"
