# Each target installs the packages that it needs. docs/development.md describes them.

DATASET ?= datasets/push-v1
RUN ?= runs/push-quick
PREFIX ?= /usr/local
KILLS ?= 200
FUZZ_SECONDS ?= 180

INSTALL := scripts/install-packages
CONFIGURE := cmake -G Ninja -DCMAKE_CXX_COMPILER_LAUNCHER=ccache --log-level=WARNING
CODE := lib tools python tests benchmarks examples
VENV := build/venv
TOOL := build/bin/demoforge
# A libtorch under CMAKE_PREFIX_PATH takes the place of Debian's.
TORCH := $(if $(CMAKE_PREFIX_PATH),,torch)
EVERYTHING := -DDEMOFORGE_TESTS=ON -DDEMOFORGE_PYTHON=ON \
  -DPython_EXECUTABLE=$(CURDIR)/$(VENV)/bin/python
PYTEST := PYTHONPATH=$(CURDIR)/python:$(CURDIR)/build/python $(VENV)/bin/pytest
export CCACHE_SLOPPINESS := pch_defines,time_macros

.PHONY: build tool dataset policy carry shelf install deb wheel test test-build test-interop lint \
  format asan tsan kills fonts fuzz clean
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

carry: build
	$(TOOL) train carry-teacher -o runs/carry-teacher
	$(TOOL) generate carry-v1 -o datasets/carry-v1
	$(TOOL) train carry-student --data datasets/carry-v1 -o runs/carry-student
	$(TOOL) eval runs/carry-teacher
	$(TOOL) eval runs/carry-student --set baselines=false

shelf: build
	$(TOOL) generate shelf-coarse -o datasets/shelf-coarse
	$(TOOL) train shelf-quick --data datasets/shelf-coarse -o runs/shelf-quick
	$(TOOL) eval runs/shelf-quick

install: build
	cmake --install build --prefix "$(PREFIX)" --strip

deb: build
	$(INSTALL) deb
	cpack --config build/CPackConfig.cmake -B dist

# auditwheel copies the shared libraries into it.
wheel: $(VENV)/installed
	$(INSTALL) tool
	rm -rf build-wheel/plain
	$(VENV)/bin/pip wheel . --no-deps --no-build-isolation --wheel-dir build-wheel/plain \
	  --config-settings build-dir=build-wheel/cmake \
	  --config-settings cmake.define.CMAKE_CXX_COMPILER_LAUNCHER=ccache
	PATH="$(CURDIR)/$(VENV)/bin:$$PATH" auditwheel repair build-wheel/plain/*.whl --wheel-dir dist

$(VENV)/installed: tests/requirements.txt
	$(INSTALL) python
	/usr/bin/python3 -m venv $(VENV)
	$(VENV)/bin/pip install --quiet -r $<
	touch $@

test-build: $(VENV)/installed
	$(INSTALL) tool $(TORCH) test lint
	$(CONFIGURE) -B build -DDEMOFORGE_TRAINER=ON $(EVERYTHING)
	cmake --build build

test: test-build lint
	ctest --test-dir build --parallel $$(nproc) --output-on-failure
	$(PYTEST) --numprocesses auto --dist loadfile

# LeRobot, robomimic and PyTorch take gigabytes, so they have a venv of their own. robomimic's
# dependencies are for its simulators.
build/interop/installed: tests/interop/requirements.txt
	$(INSTALL) python
	/usr/bin/python3 -m venv build/interop
	build/interop/bin/pip install --quiet -r $<
	build/interop/bin/pip install --quiet --no-deps robomimic==0.3.0
	touch $@

test-interop: tool wheel build/interop/installed
	build/interop/bin/pip install --quiet --force-reinstall --no-deps dist/demoforge-*.whl
	build/interop/bin/pytest tests/interop

# clang-tidy cannot read GCC's precompiled headers, so it gets compile commands without them.
lint: test-build
	$(CONFIGURE) -B build/lint $(EVERYTHING) -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON
	scripts/lint build/lint $(VENV)

format: $(VENV)/installed
	find $(CODE) -name '*.cpp' -o -name '*.h' | xargs clang-format -i
	$(VENV)/bin/ruff format $(CODE)

asan: SANITIZE := address,undefined
tsan: SANITIZE := thread
asan tsan:
	$(INSTALL) tool test
	$(CONFIGURE) -B build-$@ -DDEMOFORGE_TRAINER=OFF -DDEMOFORGE_TESTS=ON \
	  -DDEMOFORGE_SANITIZE=$(SANITIZE) -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS="-O1 -g1"
	cmake --build build-$@ --target tests/all
	ctest --test-dir build-$@ --parallel $$(nproc) --output-on-failure

kills: test-build
	DEMOFORGE_KILLS=$(KILLS) $(PYTEST) tests/commands/test_resume.py -k random_kills

SWEPT_FONTS ?= LiberationSans-Bold.ttf DejaVuSans.ttf Inter-roman.var.ttf\#instance=7 \
  Cantarell-Regular.otf JetBrainsMono-Regular.ttf FiraCode-Regular.ttf EBGaramond12-Italic.otf \
  lobster.otf NotoNastaliqUrdu-Regular.ttf Symbola_hint.ttf wqy-microhei.ttc\#face=1 \
  NotoSansCJK-Regular.ttc
fonts: test-build
	$(INSTALL) fonts
	build/bin/font-sweep 1 $(SWEPT_FONTS)

fuzz: tool
	$(INSTALL) fuzz
	$(CONFIGURE) -B build-fuzz -DDEMOFORGE_TRAINER=OFF -DDEMOFORGE_FUZZERS=ON \
	  -DDEMOFORGE_SANITIZE=address,undefined -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS="-O1 -g1" \
	  -DCMAKE_C_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++
	cmake --build build-fuzz --target fuzz-readers
	tests/fuzz/run $(TOOL) build-fuzz $(FUZZ_SECONDS)

clean:
	rm -rf build build-* dist
