PYTHON ?= python3
BIN := .venv/bin
TOOLS := $(BIN)/python -m tools
PYTEST := $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal
TORCH := torch==2.13.0

.PHONY: help build demo test-quick test test-full test-platforms test-gpu test-install compat coverage \
	lint format regen check-drift upgrade wheel bench race ray-example clean
.NOTPARALLEL:

help: ## list the targets
	@sed -n 's/^\([a-z-]*\):.*## /\1:/p' Makefile | awk -F: '{ printf "%-15s %s\n", $$1, $$2 }'

build: .venv/.dev ## fetch and compile llama.cpp, unless the cache has it
	@$(TOOLS) build

demo: build check-drift .venv/.convert ## convert two small models, generate text, compare sentences
	@$(BIN)/python -m examples.demo

test-quick: build ## run the tests on tiny models, which need no PyTorch
	$(PYTEST) -m quick $(ARGS)

test: build .venv/.convert ## run those, the slower ones and the ones on real models
	$(PYTEST) $(ARGS)

test-full: build .venv/.convert ## also other llama.cpp builds, installs and soaks (needs micromamba)
	$(PYTEST) -m "not platform" $(ARGS)

test-platforms: build .venv/.convert .venv/.wheel ## test under Wine, QEMU and Vulkan (needs Debian and micromamba)
	$(BIN)/pytest -m "platform and not gpu" tests/platforms $(ARGS)

test-gpu: build .venv/.convert ## test and time this machine's GPU; set CMAKE_ARGS to build for it
	$(BIN)/pytest -m gpu tests/platforms $(ARGS)
	$(BIN)/python -m benchmarks.gpu

race: build ## time this machine's GPU against llama-server and llama-batched-bench
	$(BIN)/python -m benchmarks.gpu $(ARGS)

coverage: build .venv/.convert ## run `make test`'s tests, and report the lines that they miss
	$(PYTEST) --cov --cov-report=term --cov-report=html:build/coverage/html $(ARGS)

lint: .venv/.dev ## run ruff, import-linter and mypy
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/lint-imports --no-cache --no-logo
	$(BIN)/mypy

format: .venv/.dev ## format the code, and fix what ruff can
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format

regen: .venv/.dev ## rewrite llamacffi/_generated from the vendored headers
	@$(TOOLS) regen $(ARGS)

check-drift: .venv/.dev ## fail if the generated files, the headers and the compilers disagree
	@$(TOOLS) check-drift

upgrade: .venv/.dev ## move the pin to REF, rebuild and regenerate
	@$(TOOLS) upgrade "$(or $(REF),$(error usage: make upgrade REF=<tag or commit>))"

compat: build .venv/.convert ## test against other llama.cpp builds (needs micromamba)
	COMPAT_BUILDS="$(BUILDS)" $(PYTEST) -m compat $(ARGS)

test-install: build .venv/.convert ## install from a wheel, a source archive and git, and use each
	$(PYTEST) -m install $(ARGS)

wheel: .venv/.wheel ## build a portable wheel into dist/, for here or PLATFORM=win_amd64 or manylinux_aarch64
	@$(TOOLS) wheel --platform="$(PLATFORM)"

bench: build .venv/.convert ## compare with a C loop and other bindings
	$(BIN)/pip install --quiet --group bench
	$(BIN)/python -m benchmarks $(ARGS)

ray-example: build .venv/.convert ## embed a data set and serve two replicas, on a local Ray cluster
	$(BIN)/pip install --quiet "ray[data,serve]"
	$(BIN)/python -m examples.ray_embeddings
	$(BIN)/python -m examples.ray_serve

clean: ## remove all that is made or fetched here; the caches stay
	rm -rf .venv build dist llamacffi/_bundled vendor/llama.cpp/source

.venv/.dev: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: set PYTHON")'
	@echo 'llamacffi: installing the development tools into .venv'
	@$(PYTHON) -m venv .venv
	@$(BIN)/pip install --quiet "pip>=25.1"
	@LLAMACFFI_BUNDLE=0 $(BIN)/pip install --quiet --group dev --editable ".[server]"
	@touch $@

.venv/.wheel: .venv/.dev
	$(BIN)/pip install --quiet --group wheel
	@touch $@

# The converter needs no GPU, and plain torch for Linux brings gigabytes of CUDA.
.venv/.convert: .venv/.dev
	@echo 'llamacffi: installing PyTorch, to convert models'
ifeq ($(shell uname),Darwin)
	@$(BIN)/pip install --quiet "$(TORCH)"
else
	@$(BIN)/pip install --quiet "$(TORCH)+cpu" 2>/dev/null || \
		$(BIN)/pip install --quiet "$(TORCH)+cpu" --index-url https://download.pytorch.org/whl/cpu
endif
	@LLAMACFFI_BUNDLE=0 $(BIN)/pip install --quiet --editable ".[convert]" --group oracles
	@touch $@
