PYTHON ?= python3
BIN := .venv/bin
PLUGIN_VENV := .venv-plugin
PLUGIN_REQUIREMENTS := requirements-plugin.txt
LOCK = $(BIN)/uv pip compile --quiet --universal --python $(BIN)/python --custom-compile-command "make lock" $(ARGS)

# The tests start hundreds of processes, and each would compile the source anew.
unexport PYTHONDONTWRITEBYTECODE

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

# With the tests marked `long`, and all at their full size; and the demo from a wheel and from git.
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

# To move every pin to its latest release: make lock ARGS=--upgrade
lock: $(BIN)/uv
	$(LOCK) pyproject.toml --extra images --output-file requirements.txt
	$(LOCK) --group dev --constraint requirements.txt --output-file requirements-dev.txt
	$(LOCK) --group bench --constraint requirements.txt --output-file requirements-bench.txt

# Any Python can install uv. That then finds the one in .python-version, or downloads it.
$(BIN)/uv: .python-version
	$(PYTHON) -m venv --clear .venv-uv
	.venv-uv/bin/python -m pip install --quiet uv
	.venv-uv/bin/uv venv --quiet --clear .venv
	.venv-uv/bin/uv pip install --quiet --link-mode copy --python $(BIN)/python uv
	rm -r .venv-uv
	touch $@

.venv/installed: requirements.txt pyproject.toml $(BIN)/uv
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --requirement requirements.txt --editable .
	touch $@

.venv/installed-dev: requirements-dev.txt .venv/installed
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --requirement requirements-dev.txt
	touch $@

# Where the host pins another version of one of our packages, ours wins. A pin that is only for
# some platforms would remove its package on the others, so those override nothing.
$(PLUGIN_VENV)/installed: requirements.txt $(PLUGIN_REQUIREMENTS) pyproject.toml $(BIN)/uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(PLUGIN_VENV)
	grep -v ';' requirements.txt > $(PLUGIN_VENV)/overrides.txt
	$(BIN)/uv pip install --quiet --python $(PLUGIN_VENV) --overrides $(PLUGIN_VENV)/overrides.txt \
		--requirement $(PLUGIN_REQUIREMENTS) --requirement requirements.txt --editable .
	touch $@
