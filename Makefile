# Each target installs the packages that it needs. docs/development.md describes them.

DATASET ?= datasets/push-v1
RUN ?= runs/push-quick
KILLS ?= 200
FUZZ_SECONDS ?= 180

INSTALL := scripts/install-packages
CONFIGURE := cmake -G Ninja -DCMAKE_CXX_COMPILER_LAUNCHER=ccache --log-level=WARNING
VENV := build/venv
TOOL := build/bin/demoforge
# A libtorch under CMAKE_PREFIX_PATH takes the place of Debian's.
TORCH := $(if $(CMAKE_PREFIX_PATH),,torch)
export CCACHE_SLOPPINESS := pch_defines,time_macros

.PHONY: build tool dataset policy test test-build lint format asan tsan kills fuzz clean
.NOTPARALLEL:

build:
	$(INSTALL) tool $(TORCH)
	$(CONFIGURE) -B build -DDEMOFORGE_TRAINER=ON
	cmake --build build --target demoforge demoforge-train

# Without the trainer, and so without libtorch.
tool:
	$(INSTALL) tool
	$(CONFIGURE) -B build $(if $(wildcard build/CMakeCache.txt),,-DDEMOFORGE_TRAINER=OFF)
	cmake --build build --target demoforge

dataset: tool
	$(TOOL) generate pipelines/push-v1.toml -o "$(DATASET)"
	$(TOOL) verify "$(DATASET)"

policy: build dataset
	$(TOOL) train push-quick --data "$(DATASET)" -o "$(RUN)"
	$(TOOL) eval "$(RUN)"

$(VENV)/installed: tests/requirements.txt
	/usr/bin/python3 -m venv $(VENV)
	$(VENV)/bin/pip install --quiet -r $<
	touch $@

test-build:
	$(INSTALL) tool $(TORCH) test lint
	$(CONFIGURE) -B build -DDEMOFORGE_TRAINER=ON -DDEMOFORGE_TESTS=ON
	cmake --build build

test: test-build $(VENV)/installed lint
	ctest --test-dir build --parallel $$(nproc) --output-on-failure
	$(VENV)/bin/pytest --numprocesses auto

# clang-tidy cannot read GCC's precompiled headers, so it gets compile commands without them.
lint: test-build $(VENV)/installed
	$(CONFIGURE) -B build/lint -DDEMOFORGE_TESTS=ON -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON
	scripts/lint build/lint $(VENV)

format: $(VENV)/installed
	find lib tools tests benchmarks -name '*.cpp' -o -name '*.h' | xargs clang-format-14 -i
	$(VENV)/bin/ruff format tests benchmarks

asan: SANITIZE := address,undefined
tsan: SANITIZE := thread
asan tsan:
	$(INSTALL) tool test
	$(CONFIGURE) -B build-$@ -DDEMOFORGE_TRAINER=OFF -DDEMOFORGE_TESTS=ON \
	  -DDEMOFORGE_SANITIZE=$(SANITIZE) -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS="-O1 -g1"
	cmake --build build-$@ --target tests/all
	ctest --test-dir build-$@ --parallel $$(nproc) --output-on-failure

kills: test-build $(VENV)/installed
	DEMOFORGE_KILLS=$(KILLS) $(VENV)/bin/pytest tests/commands/test_resume.py -k random_kills

fuzz: tool
	$(INSTALL) fuzz
	$(CONFIGURE) -B build-fuzz -DDEMOFORGE_TRAINER=OFF -DDEMOFORGE_FUZZERS=ON \
	  -DDEMOFORGE_SANITIZE=address,undefined -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS="-O1 -g1" \
	  -DCMAKE_C_COMPILER=clang-14 -DCMAKE_CXX_COMPILER=clang++-14
	cmake --build build-fuzz --target fuzz-readers
	tests/fuzz/run $(TOOL) build-fuzz $(FUZZ_SECONDS)

clean:
	rm -rf build build-asan build-tsan build-fuzz
