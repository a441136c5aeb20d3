#!/usr/bin/env bash
# Runs the formatters, linters and type checks over all code, tests included.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/toolchain.sh
source scripts/toolchain.sh
# shellcheck source=scripts/jobs.sh
source scripts/jobs.sh
tools=$PWD/build/tools
files() { git ls-files --cached --others --exclude-standard "$@"; }

lint_go() {
  local tags=clblast,gpusources,reference,remote,spy unformatted module
  export GOGC=400 # the tools spend much of their time collecting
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
}

# tidy FLAG... runs clang-tidy on each file that its input names.
tidy() {
  xargs -P "$(nproc)" -I{} clang-tidy --quiet {} -- -Wall -Wextra "$@" 2> >(grep -v 'warnings generated' >&2)
}

lint_c() {
  files '*.cpp' '*.hpp' '*.c' '*.h' '*.cl' | xargs clang-format --dry-run -Werror
  files '*.c' | tidy
  files '*.cpp' ':!csupport/core.cpp' ':!*_test.cpp' | tidy -std=c++17 -Icsupport
  # Following every path into GoogleTest's assertions would take half a minute for each file.
  files '*_test.cpp' | tidy -std=c++17 -Icsupport -Xclang -analyzer-config -Xclang mode=shallow
}

lint_scripts() {
  files '*.sh' .ci/run tests/gpu/run | xargs shellcheck
  files '*.py' | xargs -r "$tools/python/bin/ruff" check --quiet --no-cache
  files '*.py' | xargs -r "$tools/python/bin/ruff" format --quiet --no-cache --check --line-length 100
  files '*.py' | xargs -r "$tools/python/bin/mypy" --strict --ignore-missing-imports --cache-dir build/mypy
}

start lint_go
start lint_c
start lint_scripts
finish ""
