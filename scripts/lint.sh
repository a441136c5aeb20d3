#!/usr/bin/env bash
# Runs the formatters, linters and type checks over all code, tests included.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/toolchain.sh
source scripts/toolchain.sh
tools=$PWD/build/tools
tags=clblast,gpusources,reference,remote,spy
files() { git ls-files --cached --others --exclude-standard "$@"; }

unformatted=$(files '*.go' | xargs "$(go env GOROOT)/bin/gofmt" -l)
[ -z "$unformatted" ] || { echo "not gofmt-clean: $unformatted" && exit 1; }
for module in $(files 'go.mod' '*/go.mod'); do
  (
    cd "$(dirname "$module")"
    go mod tidy -diff
    go vet -tags $tags ./...
    "$tools/bin/staticcheck" -tags $tags ./...
  )
done
CGO_ENABLED=0 go build ./cl/...

files '*.cpp' '*.hpp' '*.c' '*.h' '*.cl' | xargs clang-format --dry-run -Werror
files '*.cpp' ':!csupport/core.cpp' | xargs -P "$(nproc)" -I{} clang-tidy --quiet {} -- -std=c++17 -Icsupport -Wall -Wextra 2> >(grep -v 'warnings generated' >&2)
files '*.c' | xargs -I{} clang-tidy --quiet {} -- -Wall -Wextra 2> >(grep -v 'warnings generated' >&2)

files '*.sh' .ci/run tests/gpu/run | xargs shellcheck
files '*.py' | xargs -r "$tools/python/bin/ruff" check --quiet --no-cache
files '*.py' | xargs -r "$tools/python/bin/ruff" format --quiet --no-cache --check --line-length 100
files '*.py' | xargs -r "$tools/python/bin/mypy" --strict --ignore-missing-imports --cache-dir build/mypy
