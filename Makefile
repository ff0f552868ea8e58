PYTHON ?= python3
BIN := .venv/bin
PLUGIN_VENV := .venv-plugin
PLUGIN_REQUIREMENTS := requirements-plugin.txt

.PHONY: demo plugin test test-quick test-full lint bench lock

# Pass options as in: make demo ARGS="--annotators 4"
demo: .venv/installed
	exec $(BIN)/label-ranker demo $(ARGS)

# label-studio-ml runs whichever `python` is on the PATH.
plugin: $(PLUGIN_VENV)/installed
	. $(PLUGIN_VENV)/bin/activate && exec label-studio-ml start backend $(ARGS)

test: .venv/installed-dev
	$(BIN)/pytest --numprocesses 2 --dist worksteal $(ARGS)

# For the inner loop: it starts no Label Studio, and leaves out the tests marked `slow`.
test-quick: .venv/installed-dev
	$(BIN)/pytest --numprocesses 2 --dist worksteal --ignore tests/e2e -m "not slow" $(ARGS)

# The longest tests at their full size; and the demo from a wheel and from git, on two Pythons.
test-full: .venv/installed-dev
	$(MAKE) test ARGS=--full
	$(BIN)/pytest tests/install/test_install.py

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Installs the peers that the benchmarks measure against.
bench: .venv/installed-dev
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --requirement requirements-bench.txt

lock: $(BIN)/uv
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --custom-compile-command "make lock" \
		pyproject.toml --extra images --output-file requirements.txt
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --custom-compile-command "make lock" \
		--group dev --constraint requirements.txt --output-file requirements-dev.txt
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --custom-compile-command "make lock" \
		--group bench --constraint requirements.txt --output-file requirements-bench.txt

$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv

.venv/installed: requirements.txt pyproject.toml | $(BIN)/uv
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --requirement requirements.txt --editable .
	touch $@

.venv/installed-dev: requirements-dev.txt .venv/installed
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --requirement requirements-dev.txt
	touch $@

# The host comes first, so that where it pins another version of one of our packages, ours wins.
$(PLUGIN_VENV)/installed: requirements.txt $(PLUGIN_REQUIREMENTS) pyproject.toml | $(BIN)/uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(PLUGIN_VENV)
	$(BIN)/uv pip install --quiet --python $(PLUGIN_VENV)/bin/python --requirement $(PLUGIN_REQUIREMENTS)
	$(BIN)/uv pip install --quiet --no-deps --python $(PLUGIN_VENV)/bin/python \
		--requirement requirements.txt --editable .
	touch $@
