export PATH := $(CURDIR)/build/tools/go/bin:$(PATH)
export CGO_ENABLED := 1
export CC CXX
PYTHON ?= /usr/bin/python3
# The go command for examples/embed, and for whatever shares its build.
NEW_GO := . scripts/toolchain.sh && go
POCL6 := $(CURDIR)/build/tools/pocl6

.PHONY: demo demo-embed test test-core test-go test-drivers test-compile test-systems test-gpu-bundle
.PHONY: test-embed test-install test-remote test-long lint bench binaries

# Blurs IMAGE, or a drawing, into blurred.png.
demo: setup-run
	go -C examples/blur build -o ../../build/bin/ .
	build/bin/blur $${IMAGE:+"$$IMAGE"}

# Prints the sentences that are nearest in meaning to QUESTION. The first run downloads a model of 90 MB.
demo-embed: setup-run
	$(NEW_GO) -C examples/embed build -o ../../build/bin/ ./nearest
	build/bin/nearest $${QUESTION:+-- "$$QUESTION"}

test: setup-test
	bash scripts/test.sh

test-core test-go: test-%: setup-test
	bash scripts/test.sh $*

# DRIVERS picks some of pocl6, intel, rusticl, clblast and oclgrind.
test-drivers: setup-drivers
	bash scripts/drivers.sh $(DRIVERS)

# examples/embed against Python's libraries, with real models from Hugging Face.
test-embed: export EMBED_PYTHON := $(CURDIR)/build/tools/embed/bin/python
test-embed: setup-embed
	$(NEW_GO) -C examples/embed test -count=1 -vet=off -tags reference -run Reference ./...

# Compiles for macOS, and the kernels for AMD's, Intel's and NVIDIA's GPUs.
test-compile: setup-compile
	bash tests/systems/compile.sh

# Windows under Wine and Linux arm64 under qemu. SYSTEMS picks one.
test-systems: setup-systems
	bash tests/systems/run.sh $(SYSTEMS)

# One archive that runs the tests on a GPU host without Go.
test-gpu-bundle: setup-run
	bash tests/gpu/bundle.sh

test-install: setup-install
	bash tests/install/run.sh

# pocld listens on every interface, so it runs in a network namespace with only a loopback.
test-remote: setup-drivers
	go test -c -tags remote -o build/remote/ ./tests/remote
	cd examples/search && go build -o ../../build/remote/ .
	PATH=$(POCL6)/bin:$$PATH OCL_ICD_VENDORS=$(POCL6)/etc/OpenCL/vendors SEARCH=build/remote/search CLGO_TEST_NAMESPACE=1 \
		unshare --net --map-root-user sh -c 'ip link set lo up && build/remote/remote.test -test.v -test.timeout 3m'

# Every array type under every strategy; the model test, the soak and the fuzzers, at length.
test-long: setup-drivers
	bash scripts/build-tests.sh build/tests
	EXHAUSTIVE=1 TIER=3 bash scripts/run-tests.sh build/tests array nn fft sparse conform -- -test.timeout 1h
	EXHAUSTIVE=1 bash scripts/with-driver.sh intel scripts/run-tests.sh build/tests array nn fft sparse -- -test.timeout 1h
	EXHAUSTIVE=1 bash scripts/oclgrind.sh -test.timeout 1h
	GOEXPERIMENT=cgocheck2 go test -race -timeout 2h ./tests/stress -run Model -steps 50000 -seed $$(date +%s)
	go test -v -timeout 2h ./tests/stress -run Soak -launches 1000000
	go test ./cl/internal/source -fuzz FuzzIncludes -fuzzminimizetime 10x -fuzztime 2m
	go test ./cl/internal/source -fuzz FuzzParseLog -fuzzminimizetime 10x -fuzztime 1m
	go test ./cl/internal/diskcache -fuzz FuzzDecode -fuzzminimizetime 10x -fuzztime 1m
	go -C examples/search test ./vectors -fuzz FuzzFile -fuzzminimizetime 10x -fuzztime 1m

lint: setup-lint
	bash scripts/lint.sh

# SUITES picks some, such as SUITES="launch transfer".
bench: setup-bench
	go run ./tests/bench -python $(PYTHON) -numpy build/tools/numpy/bin/python $(SUITES)

# The benchmarks and examples as programs in build/bin, for a host without Go.
binaries: setup-run
	$(NEW_GO) build -ldflags=-s -o build/bin/ ./tests/bench
	$(NEW_GO) -C examples/blur build -ldflags=-s -o ../../build/bin/ .
	$(NEW_GO) -C examples/kmeans build -ldflags=-s -o ../../build/bin/ .
	$(NEW_GO) -C examples/pagerank build -ldflags=-s -o ../../build/bin/ .
	$(NEW_GO) -C examples/spectrogram build -ldflags=-s -o ../../build/bin/ .
	$(NEW_GO) -C examples/search build -ldflags=-s -o ../../build/bin/ . ./load
	$(NEW_GO) -C examples/embed build -ldflags=-s -o ../../build/bin/ .
	$(NEW_GO) -C examples/embed build -ldflags=-s -o ../../build/bin/embed-load ./load
	$(NEW_GO) -C examples/embed build -ldflags=-s -o ../../build/bin/embed-bench ./bench

setup-%:
	@bash scripts/setup.sh $*
