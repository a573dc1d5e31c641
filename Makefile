# Needs only Python 3.11+ and make. Everything else is installed into .venv.
# ARGS goes to the command, as in `make run ARGS="--port 9000"`.

BIN := .venv/bin
NEW_ENOUGH := -c 'import sys; sys.exit(sys.version_info < (3, 11))'
PYTHON ?= $(shell for name in python3 python3.14 python3.13 python3.12 python3.11 python; do \
	$$name $(NEW_ENOUGH) 2>/dev/null && echo $$name && break; done)
UV ?= uv

.PHONY: help run demo season quick test lint bench soak requirements always
.NOTPARALLEL:

help:
	@sed -n 's/^\([a-z]*\):.*## /make \1: /p' Makefile

run: .venv/.runtime ## start the server
	$(BIN)/turnpost serve $(ARGS)

demo: .venv/.runtime ## watch a short game on a scratch server
	$(BIN)/turnpost demo

season: .venv/.runtime ## open a demo's finished league and cup in a browser
	$(BIN)/turnpost demo --season

# The other folders test the product from outside, and take long.
QUICK := $(addprefix tests/,api engine mail rules service store testing test_settings.py)

quick: .venv/.development ## run the everyday tests, in under two minutes
	$(BIN)/python -m pytest -n auto -m "not slow" $(QUICK) $(ARGS)

test: .venv/.development ## run all the tests
	$(BIN)/python -m pytest -n auto $(ARGS)

lint: .venv/.development ## check style, types and layers
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.development ## run the benchmarks
	$(BIN)/python -m bench $(ARGS)

soak: .venv/.development ## run the soak test
	$(BIN)/python -m tests.soak $(ARGS)

PIN := $(UV) pip compile --quiet --universal --python-version 3.11 --generate-hashes \
	--no-header --no-annotate

requirements: ## pin the libraries again, with uv; ARGS=--upgrade takes newer ones
	@command -v $(UV) >/dev/null || { echo "This needs uv: pipx install uv" >&2; exit 1; }
	$(PIN) $(ARGS) pyproject.toml --group dev -o requirements-dev.txt
	$(PIN) -c requirements-dev.txt pyproject.toml -o requirements.txt
	$(PIN) -c requirements-dev.txt --group backend -o requirements-build.txt

# While .installing exists, pip may have left a library half unpacked.
define install
	@touch .venv/.installing
	@echo "Installing libraries into .venv"
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check --require-hashes $(1)
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check \
		--no-deps --no-build-isolation --editable .
	@rm .venv/.installing
endef

.venv/.runtime: .venv/pyvenv.cfg pyproject.toml requirements.txt requirements-build.txt
	$(call install,-r requirements.txt -r requirements-build.txt)
	@touch $@

.venv/.development: .venv/pyvenv.cfg pyproject.toml requirements.txt requirements-dev.txt
	$(call install,-r requirements-dev.txt)
	@touch .venv/.runtime $@

# Made afresh unless it works: it may be half made, moved, or built on a Python that has gone.
.venv/pyvenv.cfg: always
	@if [ ! -e .venv/.installing ] && $(BIN)/python $(NEW_ENOUGH) 2>/dev/null \
		&& $(BIN)/pip --version 2>/dev/null | grep -qF "$$(pwd -P)/.venv/"; then exit 0; fi; \
	python="$(or $(PYTHON),python3)"; \
	if ! "$$python" $(NEW_ENOUGH) 2>/dev/null; then \
		echo "Turnpost needs Python 3.11 or newer. Install one (Debian 12 or Ubuntu 24.04:" \
			"sudo apt install python3 python3-venv; macOS: brew install python)," \
			"or name yours: make PYTHON=/path/to/python3.11" >&2; exit 1; fi; \
	if ! "$$python" -c 'import ensurepip, venv' 2>/dev/null; then \
		echo "This Python lacks venv. On Debian or Ubuntu: sudo apt install" \
			"$$("$$python" -c 'import sys; print("python%d.%d-venv" % sys.version_info[:2])')" >&2; \
		exit 1; fi; \
	echo "Making .venv"; "$$python" -m venv --clear .venv
