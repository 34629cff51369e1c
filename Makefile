PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --constraint constraints.txt
# The tests' models are too small to use a second thread, so each core gets a process.
# tests/support/pace.py orders the files, so that the slow ones start first.
PYTEST := OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 \
	--dist loadfile --no-loadscope-reorder

# With it, each process that a test starts would compile its modules anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test quick lint page docs pins benchmark calibration

demo: .venv/installed
	$(BIN)/polyseme demo
	@echo "To explore it in your browser: $(BIN)/polyseme explore polyseme-demo"

test: .venv/installed-dev build/neurox
	POLYSEME_TEST_NEUROX=$(CURDIR)/build/neurox $(PYTEST) $(ARGS)

quick: .venv/installed-dev
	$(PYTEST) -m "not slow" $(ARGS)

lint: .venv/installed-dev flows/page/node_modules
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python proto/generate.py --check
	$(BIN)/python -m polyseme_flows.stubs --check
	npm --prefix flows/page run --silent check

# The explorer's bundle is committed, so that installing polyseme needs no Node.
page: flows/page/node_modules
	npm --prefix flows/page run --silent format
	npm --prefix flows/page run --silent build

flows/page/node_modules: flows/page/package-lock.json
	npm --prefix flows/page ci --silent
	@touch $@

docs: .venv/installed-dev
	$(BIN)/sphinx-build -W -q docs build/site

# ARGS names the idiom corpus and SemCor: see benchmarks/extraction/__main__.py.
benchmark: .venv/installed-dev build/peers
	PYTHONPATH=build/peers $(BIN)/python -m benchmarks.extraction $(ARGS)

calibration: .venv/installed-dev
	$(BIN)/python -m benchmarks.calibration $(ARGS)

# Records what .venv holds. The label of torch's build is dropped, so that each machine gets its own.
# Some pins stay though .venv may lack them: the tools that build polyseme, async-timeout, which
# only Python before 3.11.3 needs, and Windows' pywin32. So do the markers, for macOS 13 (Darwin 22).
pins: .venv/installed-dev
	head -n 1 constraints.txt > .venv/pins
	$(BIN)/pip freeze --all --exclude pip --exclude-editable > .venv/found
	grep -E '^(async-timeout|editables|hatchling|pywin32|trove-classifiers)==' constraints.txt >> .venv/found
	sed 's/+.*//' .venv/found | LC_ALL=C sort -f -s -u -t = -k 1,1 \
		| awk -F '==|;' 'NR == FNR { if ($$3) marker[$$1] = ";" $$3; next } { print $$0 marker[$$1] }' \
		constraints.txt - >> .venv/pins
	mv .venv/pins constraints.txt

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15) and "polyseme needs Python 3.11 to 3.14: try make PYTHON=python3.11")'
	@$(PYTHON) -c 'import platform, sys; sys.exit((platform.system(), platform.machine()) == ("Darwin", "x86_64") and "PyTorch has no current build for Intel Macs. On Apple silicon, give make an arm64 Python with PYTHON=")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing into .venv, which takes a few minutes the first time"
	$(INSTALL) --editable .
	@touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing into .venv, which takes a few minutes the first time"
	$(INSTALL) --editable '.[dev,docs,onnx,dask,lora,segment]'
	@touch $@ .venv/installed

# Only to check that its loader reads our export. Its own pins would clash with ours.
build/neurox: | $(BIN)/pip
	$(INSTALL) --no-deps --target $@ neurox==1.0.9

# Likewise without their dependencies, so that they run on the torch and transformers that we do.
build/peers: | $(BIN)/pip
	$(INSTALL) --no-deps --target $@ neurox==1.0.9 minicons==0.3.39 wonderwords \
		nnsight==0.8.1 websocket-client zstandard \
		transformer-lens==4.5.0 datasets dill multiprocess xxhash einops fancy-einsum \
		jaxtyping wadler-lindig typeguard
