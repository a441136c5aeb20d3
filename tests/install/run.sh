#!/usr/bin/env bash
# Installs clgo as its users do, from outside the checkout, and builds it with other toolchains.
set -euo pipefail
cd "$(dirname "$0")/../.."
checkout=$PWD module=github.com/clgo-dev/clgo work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
passed=0

pass() {
  echo "ok  $1"
  passed=$((passed + 1))
}

# says TEXT COMMAND... checks that the command prints the text, whether or not it succeeds.
says() {
  local output
  output=$("${@:2}" 2>&1) || true
  [[ $output == *"$1"* ]] || { printf 'expected "%s" from %s; got:\n%s\n' "$1" "${*:2}" "$output" && exit 1; }
}

quietly() {
  local output
  if ! output=$("$@" 2>&1) || [ -n "$output" ]; then
    printf '%s failed or warned:\n%s\n' "$*" "$output" && exit 1
  fi
}

runs_hello() {
  quietly go build -o hello .
  says "[2.5 5 7.5]" ./hello
}

empty_module() {
  mkdir "$work/$1" && cd "$work/$1"
  cp "$checkout/examples/hello/main.go" .
  go mod init example.com/hello 2>/dev/null
}

new_module() {
  empty_module "$1"
  go get "$module/cl@v0.1.0" 2>/dev/null
}

# The oldest Go, and the dependencies, come through the ordinary proxy. From then on nothing does.
oldest=$(GOTOOLCHAIN=go$(awk '$1 == "go" { print $2 }' go.mod) go env GOROOT)
go mod download
dependencies=file://$(go env GOMODCACHE)/cache/download
mkdir "$work/repository"
git ls-files -z --cached --others --exclude-standard | xargs -0 cp --parents -t "$work/repository"
cd "$work/repository"
git init -q && git add -A && git -c user.name=test -c user.email=test@example.com commit -qm snapshot && git tag v0.1.0
export GOFLAGS="-modcacherw -buildvcs=false -trimpath" GOSUMDB=off GOTOOLCHAIN=local GOPROXY=$dependencies

export GOMODCACHE=$work/first-cache
GOPRIVATE=$module GIT_CONFIG_COUNT=2 GIT_CONFIG_KEY_0="url.file://$work/repository.insteadOf" \
  GIT_CONFIG_VALUE_0=https://$module GIT_CONFIG_KEY_1=protocol.file.allow GIT_CONFIG_VALUE_1=always new_module from-git
runs_hello
pass "go get from a git URL"

export GOPROXY=file://$GOMODCACHE/cache/download,$dependencies GOMODCACHE=$work/second-cache
new_module from-proxy
runs_hello
pass "go get from a module zip"

(
  empty_module from-clone
  grep -A 1 '^go mod edit' "$checkout/README.md" | sed "s|/path/to/clgo|$work/repository|" | bash -e 2>/dev/null
  runs_hello
)
pass "the README's commands"

GOBIN=$work/bin go install "$module/cl/cmd/clgo@v0.1.0" 2>/dev/null
says "runs a kernel" "$work/bin/clgo" doctor
pass "go install"

go mod vendor
GOPROXY=off GOMODCACHE=$work/no-cache runs_hello
pass "go mod vendor"

says "CGO_ENABLED=0" env CGO_ENABLED=0 go run .
pass "without cgo"

mkdir "$work/include"
find /usr/include -mindepth 1 -maxdepth 1 ! -name CL -exec ln -s -t "$work/include" {} +
paths=$(g++ -E -Wp,-v -xc++ /dev/null 2>&1 | sed -n "s|^ /usr/include$| $work/include|; s|^ /|-isystem /|p" | xargs)
says "install opencl-c-headers" env CXX=g++ CGO_CXXFLAGS="-nostdinc $paths" go build .
pass "without the headers"

CC=clang CXX=clang++ runs_hello
pass "clang"

mkdir "$work/khronos" && ln -s /usr/include/CL "$work/khronos/CL"
GOOS=windows CGO_ENABLED=1 CC=x86_64-w64-mingw32-gcc-posix CXX=x86_64-w64-mingw32-g++-posix \
  CGO_CPPFLAGS=-I$work/khronos quietly go build -o hello.exe .
pass "MinGW, compiled only"

cd "$work/repository"
export GOROOT=$oldest PATH=$oldest/bin:$PATH
go mod download 2>/dev/null
# vet opens the files that cgo's output names. Under -trimpath that output can come from the build
# cache, and name the folder of an earlier run.
quietly go vet -trimpath=false ./cl/...
says "[2.5 5 7.5]" go run ./examples/hello
pass "$(go env GOVERSION)"

{
  cmake -S . -B "$work/core" && cmake --build "$work/core" -j 2 && cmake --install "$work/core" --prefix "$work/prefix"
  cmake -S examples/cpp -B "$work/cpp" -DCMAKE_PREFIX_PATH="$work/prefix" && cmake --build "$work/cpp"
} >/dev/null
says "kernels: twice" "$work/cpp/list_and_build"
pass "find_package from C++"

echo "install: $passed passed, 0 failed"
