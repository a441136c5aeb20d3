#!/usr/bin/env bash
# Packs the Go tests, built, into build/clgo-tests.tar.xz, for a GPU host that has no Go.
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=scripts/toolchain.sh
source scripts/toolchain.sh
bundle=build/clgo-tests
rm -rf $bundle
mkdir -p $bundle/source

without_device=(diskcache layout opencl source embed-load embed-source embed-wordpiece
  pagerank-edgelist picture search-load search-vectors serve-traffic)
EXCEPT=${without_device[*]} scripts/build-tests.sh $bundle/tests -ldflags=-s
go build -ldflags=-s -o $bundle/ ./cl/cmd/clgo
cp tests/gpu/run scripts/run-tests.sh $bundle/

# Tests read the files beside their source.
git ls-files -z | xargs -0 cp --parents -t $bundle/source
sed -i "s| $PWD| ../source|" $bundle/tests/sources

# The programs share most of their code, which a long window finds.
tar -C build -c clgo-tests | xz --lzma2=preset=1,dict=64MiB >$bundle.tar.xz
rm -r $bundle
echo "copy $bundle.tar.xz ($(du -h $bundle.tar.xz | cut -f 1)) to the host, and there:"
echo "  tar xf clgo-tests.tar.xz && clgo-tests/run"
