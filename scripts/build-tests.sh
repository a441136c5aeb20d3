#!/usr/bin/env bash
# Builds the Go tests of every module as programs in a folder, for scripts/run-tests.sh. Each is named
# after its package, such as array or search. A package inside an example is named like search-load.
#
#   scripts/build-tests.sh FOLDER [build flags...]
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/toolchain.sh
source scripts/toolchain.sh
mkdir -p "$1"
out=$(cd "$1" && pwd)
shift
export GOGC=400 # the compiler spends a quarter of its time collecting
rm -f "$out"/*.test "$out/sources"
for module in . examples/*/go.mod; do
  (
    cd "${module%/go.mod}"
    built=$out/modules/${PWD##*/}
    # make lint runs vet, and nobody reads debugging symbols here.
    go test -c -vet=off -ldflags=-w -o "$built/" "$@" ./... | { grep -v 'no test files' || true; }
    go list -f '{{if or .TestGoFiles .XTestGoFiles}}{{.Dir}}{{end}}' "$@" ./... | while read -r source; do
      name=${source##*/}
      [[ $module == . || $source == "$PWD" ]] || name=${PWD##*/}-$name
      ln "$built/${source##*/}.test" "$out/$name.test"
      echo "$name $source" >>"$out/sources"
    done
  )
done
