#!/usr/bin/env bash
# Installs clgo as its users do, from outside the checkout, and builds it with other toolchains.
#
# Each check is a function that works in a folder of its own, so that they can run side by side.
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=scripts/jobs.sh
source scripts/jobs.sh
checkout=$PWD
module=github.com/clgo-dev/clgo
# The README's commands name this version too. Go then finds the core in its build cache for them.
version=v0.0.0
export GOGC=400 # Go's compiler spends a quarter of its time collecting
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

fail() {
  printf '%s\n' "$@"
  exit 1
}

# says TEXT COMMAND... checks that the command prints the text, whether or not it succeeds.
says() {
  local output
  output=$("${@:2}" 2>&1) || true
  [[ $output == *"$1"* ]] || fail "expected \"$1\" from ${*:2}; got:" "$output"
}

quietly() {
  local output
  if ! output=$("$@" 2>&1) || [ -n "$output" ]; then
    fail "$* failed or warned:" "$output"
  fi
}

runs_hello() {
  quietly go build -o hello .
  says "[2.5 5 7.5]" ./hello
}

# skip_optimising speeds up a build that shares nothing with others through the build cache.
skip_optimising() {
  export CGO_CXXFLAGS=-O0 GOFLAGS="$GOFLAGS '-gcflags=all=-N -l -dwarf=false'"
}

# empty_module makes a module of examples/hello in the current folder.
empty_module() {
  cp "$checkout/examples/hello/main.go" .
  go mod init example.com/hello 2>/dev/null
}

# new_module makes one that requires clgo.
new_module() {
  empty_module
  go get "$module/cl@$version" 2>/dev/null
}

# publish commits the working tree to a repository, and fetches it from there with "go get", in the
# module $work/from_git. That leaves a module zip, which every other module gets as from a proxy.
publish() {
  local dependencies
  dependencies=file://$(go env GOMODCACHE)/cache/download
  mkdir "$work/repository"
  git ls-files -z --cached --others --exclude-standard | xargs -0 cp --parents -t "$work/repository"
  cd "$work/repository"
  git init -q
  git add -A
  git -c user.name=test -c user.email=test@example.com commit -qm snapshot
  git tag "$version"

  export GOFLAGS="-modcacherw -buildvcs=false -trimpath" GOSUMDB=off GOTOOLCHAIN=local
  mkdir "$work/from_git"
  cd "$work/from_git"
  GOPROXY=$dependencies GOMODCACHE=$work/git-cache GOPRIVATE=$module GIT_CONFIG_COUNT=2 \
    GIT_CONFIG_KEY_0="url.file://$work/repository.insteadOf" GIT_CONFIG_VALUE_0=https://$module \
    GIT_CONFIG_KEY_1=protocol.file.allow GIT_CONFIG_VALUE_1=always new_module
  export GOPROXY=file://$work/git-cache/cache/download,$dependencies GOMODCACHE=$work/proxy-cache
}

from_git() {
  GOPROXY=off GOMODCACHE=$work/git-cache runs_hello
  echo "ok  go get from a git URL"
}

from_zip() {
  new_module
  runs_hello
  echo "ok  go get from a module zip"
}

from_clone() {
  empty_module
  grep -A 1 '^go mod edit' "$checkout/README.md" | sed "s|/path/to/clgo|$work/repository|" | bash -e 2>/dev/null
  runs_hello
  echo "ok  the README's commands"
}

from_vendor_folder() {
  new_module
  go mod vendor
  GOPROXY=off GOMODCACHE=$work/no-cache runs_hello
  echo "ok  go mod vendor"
}

installed_command() {
  GOBIN=$PWD go install "$module/cl/cmd/clgo@$version" 2>/dev/null
  says "runs a kernel" ./clgo doctor
  echo "ok  go install"
}

linked_statically() {
  local warnings # the C library warns about dlopen
  new_module
  warnings=$(go build -ldflags '-linkmode external -extldflags -static' -o hello . 2>&1) || fail "$warnings"
  says "statically linked" ./hello
  echo "ok  linked statically"
}

without_cgo() {
  new_module
  says "CGO_ENABLED=0" env CGO_ENABLED=0 go run .
  echo "ok  without cgo"
}

without_headers() {
  local paths
  new_module
  mkdir "$work/include"
  find /usr/include -mindepth 1 -maxdepth 1 ! -name CL -exec ln -s -t "$work/include" {} +
  paths=$(g++ -E -Wp,-v -xc++ /dev/null 2>&1 | sed -n "s|^ /usr/include$| $work/include|; s|^ /|-isystem /|p" | xargs)
  says "install opencl-c-headers" env CXX=g++ CGO_CXXFLAGS="-nostdinc $paths" go build .
  echo "ok  without the headers"
}

# The headers of June 2020 define CL_VERSION_3_0, but lack two names that OpenCL 3.0 gained in July.
with_old_headers() {
  local advice="update opencl-c-headers" output others
  new_module
  mkdir "$work/old"
  cp -rL /usr/include/CL "$work/old"
  sed -i -e '/#define CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED/d' \
    -e 's/clSetContextDestructorCallback/clNotInJune2020/' "$work/old/CL/cl.h"
  output=$(LC_ALL=C CGO_CPPFLAGS=-I$work/old go build . 2>&1) && fail "the headers of June 2020 were accepted"
  [[ $output == *"$advice"* ]] || fail "expected \"$advice\" with old headers; got:" "$(head <<<"$output")"
  others=$(grep ' error: ' <<<"$output" | grep -v "$advice") || true
  [ -z "$others" ] || fail "other errors bury the advice about old headers:" "$(head <<<"$others")"
  echo "ok  with the headers of June 2020"
}

with_clang() {
  new_module
  CC=clang CXX=clang++ runs_hello
  echo "ok  clang"
}

with_mingw() {
  new_module
  mkdir "$work/khronos"
  ln -s /usr/include/CL "$work/khronos/CL"
  skip_optimising
  GOOS=windows CGO_ENABLED=1 CC=x86_64-w64-mingw32-gcc-posix CXX=x86_64-w64-mingw32-g++-posix \
    CGO_CPPFLAGS=-I$work/khronos quietly go build -o hello.exe .
  echo "ok  MinGW, compiled only"
}

with_oldest_go() {
  cd "$work/repository"
  # vet opens the files that cgo's output names. Under -trimpath that output can come from the build
  # cache, and name the folder of an earlier run.
  export GOROOT=$oldest_go PATH=$oldest_go/bin:$PATH GOFLAGS="$GOFLAGS -trimpath=false"
  skip_optimising
  go mod download 2>/dev/null
  quietly go vet ./cl/...
  says "[2.5 5 7.5]" go run ./examples/hello
  echo "ok  $(go env GOVERSION)"
}

from_cmake() {
  {
    cmake -S "$work/repository" -B core
    cmake --build core -j 2
    cmake --install core --prefix "$PWD/prefix"
    cmake -S "$work/repository/examples/cpp" -B example -DCMAKE_PREFIX_PATH="$PWD/prefix"
    cmake --build example
  } >/dev/null
  says "kernels: twice" example/list_and_build
  echo "ok  find_package from C++"
}

check() {
  mkdir -p "$work/$1"
  cd "$work/$1"
  "$1"
}

# The oldest Go, and the dependencies, come through the ordinary proxy. From then on nothing does.
oldest_go=$(GOTOOLCHAIN=go$(awk '$1 == "go" { print $2 }' go.mod) go env GOROOT)
go mod download
publish

start check with_oldest_go
start check with_mingw
start check from_cmake
start check from_git
wait $! || true # the checks below find most of what they need in the build cache that this one fills
for name in from_zip from_clone from_vendor_folder installed_command linked_statically without_cgo \
  without_headers with_old_headers with_clang; do
  start check "$name"
done
finish install
