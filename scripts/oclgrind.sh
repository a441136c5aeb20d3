#!/usr/bin/env bash
# Runs every portable kernel of cl/array under Oclgrind, and fails on a race or a stray access.
set -euo pipefail
cd "$(dirname "$0")/.."
mkdir -p build/oclgrind
rm -f build/oclgrind/log
go test -c -o build/oclgrind/array.test ./cl/array
# Oclgrind runs commands only when they are waited for, which the skipped test does not allow for.
CLGO_DEVICE=oclgrind oclgrind --data-races --uniform-writes --log build/oclgrind/log \
  build/oclgrind/array.test -test.short -test.timeout 40m -test.skip EndDoesNotBlock "$@"
if [ -s build/oclgrind/log ]; then
  head -n 60 build/oclgrind/log
  exit 1
fi
