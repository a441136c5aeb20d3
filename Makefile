export PATH := $(CURDIR)/build/tools/go/bin:$(PATH)
export CGO_ENABLED := 1
export CC CXX
JOBS := $(shell getconf _NPROCESSORS_ONLN)
PYTHON ?= /usr/bin/python3
POCL6 := $(CURDIR)/build/tools/pocl6

.PHONY: demo test test-core test-go test-drivers test-install test-remote test-long lint bench binaries

# Blurs IMAGE, or a drawing, into blurred.png.
demo: setup-run
	go run ./examples/blur $${IMAGE:+"$$IMAGE"}

test: test-core test-go

test-core: setup-test
	set -e; for sanitizer in address,undefined thread; do \
		dir=build/core-$${sanitizer%,*}; \
		cmake -S . -B $$dir -DCLGO_BUILD_TESTS=ON -DCLGO_SANITIZE=$$sanitizer >/dev/null; \
		cmake --build $$dir -j $(JOBS) >/dev/null; \
		(cd $$dir && ctest --output-on-failure); \
	done

test-go: setup-test
	go test -race -timeout 40m ./...
	GOEXPERIMENT=cgocheck2 go test -race ./tests/stress
	cd examples/search && go test -race ./...
	bash scripts/entry-points.sh

# Other drivers and libraries: PoCL 6.0, CLBlast and Oclgrind.
test-drivers: setup-drivers
	OCL_ICD_VENDORS=$(POCL6)/etc/OpenCL/vendors go test -count=1 -timeout 40m ./cl/... ./tests/compat ./tests/interop
	go test -tags clblast ./tests/interop
	bash scripts/oclgrind.sh

test-install: setup-install
	bash tests/install/run.sh

# pocld listens on every interface, so it runs in a network namespace with only a loopback.
test-remote: setup-drivers
	go test -c -tags remote -o build/remote/ ./tests/remote
	cd examples/search && go build -o ../../build/remote/ .
	PATH=$(POCL6)/bin:$$PATH OCL_ICD_VENDORS=$(POCL6)/etc/OpenCL/vendors SEARCH=build/remote/search CLGO_TEST_NAMESPACE=1 \
		unshare --net --map-root-user sh -c 'ip link set lo up && build/remote/remote.test -test.v -test.timeout 3m'

# The model test, the soak and the fuzzers, at length.
test-long: setup-test
	GOEXPERIMENT=cgocheck2 go test -race -timeout 2h ./tests/stress -run Model -steps 50000 -seed $$(date +%s)
	go test -v -timeout 2h ./tests/stress -run Soak -launches 1000000
	go test ./cl/internal/source -fuzz FuzzIncludes -fuzzminimizetime 10x -fuzztime 2m
	go test ./cl/internal/source -fuzz FuzzParseLog -fuzzminimizetime 10x -fuzztime 1m
	go test ./cl/internal/diskcache -fuzz FuzzDecode -fuzzminimizetime 10x -fuzztime 1m

lint: setup-lint
	bash scripts/lint.sh

# SUITES picks some, such as SUITES="launch transfer".
bench: setup-bench
	go run ./tests/bench -python $(PYTHON) $(SUITES)

# The tests, benchmarks and examples as programs in build/bin, for a host without Go.
binaries: setup-run
	go build -ldflags=-s -o build/bin/ ./tests/bench ./examples/blur
	go test -c -ldflags=-s -o build/bin/ ./cl ./cl/array ./cl/clgonum ./examples/blur ./tests/compat ./tests/interop ./tests/stress
	cd examples/search && go build -ldflags=-s -o ../../build/bin/ . ./load

setup-%:
	@bash scripts/setup.sh $*
