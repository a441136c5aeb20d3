#!/usr/bin/env bash
# Builds the Go tests of every module as programs in a folder, for scripts/run-tests.sh.
#
#   scripts/build-tests.sh FOLDER [flags of go test...]
set -euo pipefail
cd "$(dirname "$0")/.."
mkdir -p "$1"
out=$(cd "$1" && pwd)
shift
export GOGC=400 # the compiler spends a quarter of its time collecting
: >"$out/sources"
for module in . examples/*/go.mod; do
  (
    cd "${module%/go.mod}"
    # make lint runs vet, and nobody reads debugging symbols here.
    go test -c -vet=off -ldflags=-w -o "$out/" "$@" ./... | { grep -v 'no test files' || true; }
    go list -f '{{.Dir}}' ./... >>"$out/sources"
  )
done
