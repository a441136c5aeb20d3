# shellcheck shell=sh
# Source this file to get a Go that builds every module: examples/embed needs 1.27. If the installed one
# is older, the go command fetches that once. The tests and linters all use it, and so share one build
# of the standard library and the core. "make test-install" tries the installed Go and the oldest.
if [ "$(GOTOOLCHAIN=local go env GOVERSION | sed -E 's/^[^.]*\.([0-9]+).*/\1/')" -lt 27 ]; then
  export GOTOOLCHAIN=go1.27.3
fi
