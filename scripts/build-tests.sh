#!/usr/bin/env bash
# Builds the Go tests of every module as programs in a folder, for scripts/run-tests.sh. Each is named
# after its package, such as array or search. A package inside an example is named like search-load.
#
#   scripts/build-tests.sh FOLDER [build flags...]
#
# ONLY lists the programs to build, and EXCEPT those to leave out.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/toolchain.sh
source scripts/toolchain.sh
mkdir -p "$1"
out=$(cd "$1" && pwd)
shift
export GOGC=400 # the compiler spends a quarter of its time collecting

is_wanted() { [[ " ${ONLY:-$1} " == *" $1 "* && " ${EXCEPT:-} " != *" $1 "* ]]; }

# build_module PREFIX FLAG... builds the tests of the module in the current folder. The names of its
# inner packages start with the prefix.
build_module() {
  local prefix=$1 built=$out/modules/${PWD##*/} with_tests source name i names=() sources=()
  shift
  with_tests=$(go list -f '{{if or .TestGoFiles .XTestGoFiles}}{{.Dir}}{{end}}' "$@" ./...)
  while read -r source; do
    name=${source##*/}
    [ "$source" = "$PWD" ] || name=$prefix$name
    if [ -n "$source" ] && is_wanted "$name"; then
      names+=("$name")
      sources+=("$source")
    fi
  done <<<"$with_tests"
  [ ${#names[@]} != 0 ] || return 0

  # make lint runs vet, and nobody reads debugging symbols here.
  go test -c -vet=off -ldflags=-w -o "$built/" "$@" "${sources[@]}"
  for i in "${!names[@]}"; do
    ln "$built/${sources[i]##*/}.test" "$out/${names[i]}.test"
    echo "${names[i]} ${sources[i]}" >>"$out/sources"
  done
}

rm -f "$out"/*.test "$out/sources"
build_module "" "$@"
for module in examples/*/go.mod; do
  (
    cd "${module%/go.mod}"
    build_module "${PWD##*/}-" "$@"
  )
done
