#!/usr/bin/env bash
# Runs the formatters, linters and type checks over all code, tests included.
set -euo pipefail
cd "$(dirname "$0")/.."
tools=$PWD/build/tools
tags=clblast,gpusources,remote,spy
files() { git ls-files --cached --others --exclude-standard "$@"; }

unformatted=$(files '*.go' | xargs gofmt -l)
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
# Most checks spend their time in the standard headers, so they read the core once, as one file. The
# analyzer and the checks for unused names see only a main file, so they also read each part. The check
# for escaping exceptions reads only the parts: in the whole, it follows driver() into a failed load,
# after which no object exists.
part_checks='-*,clang-diagnostic-*,clang-analyzer-core.*,clang-analyzer-unix.*,misc-unused-*,bugprone-exception-escape'
{
  files '*.cpp' ':!csupport'
  echo --checks=-bugprone-exception-escape csupport/core.cpp
  files 'csupport/src/*.cpp' | sed "s/^/--checks=$part_checks /"
} | sed 's/$/ -- -std=c++17 -Icsupport -Wall -Wextra/' | xargs -P "$(nproc)" -L 1 clang-tidy --quiet 2> >(grep -v 'warnings generated' >&2)
files '*.c' | xargs -I{} clang-tidy --quiet {} -- -Wall -Wextra 2> >(grep -v 'warnings generated' >&2)

files '*.sh' .ci/run tests/gpu/run | xargs shellcheck
files '*.py' | xargs -r "$tools/python/bin/ruff" check --quiet --no-cache
files '*.py' | xargs -r "$tools/python/bin/ruff" format --quiet --no-cache --check --line-length 100
files '*.py' | xargs -r "$tools/python/bin/mypy" --strict --ignore-missing-imports --cache-dir build/mypy
