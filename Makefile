PYTHON ?= python3
VENV ?= .venv
LEVEL ?= smoke
BIN := $(VENV)/bin
SOURCES := pyproject.toml constraints.txt $(wildcard $(addprefix backends/cpp-reference/,*.?pp ops/*.cpp CMakeLists.txt))

# An editable install imports a finder at start-up. Without this marker, pytest warns about it in
# every project of the environment.
QUIET_FINDER := import _editable_skbc_zerodim as m; open(m.__file__, "a").write("\n__doc__ = \"PYTEST_DONT_REWRITE\"\n")

.PHONY: report test lint browser clean

# The quick level, for a first look. `make report LEVEL=standard` is the one to trust.
report: $(VENV)/.main
	$(BIN)/zerodim run --level $(LEVEL)

test: lint browser
	$(BIN)/pytest -n auto

lint: $(VENV)/.test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The tests of the report use a Chromium on PATH, or else the one that Playwright fetches.
browser: $(VENV)/.test
	command -v chromium >/dev/null || $(BIN)/playwright install chromium

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.main: $(SOURCES) | $(BIN)/pip
	$(BIN)/pip install -c constraints.txt -e '.[scipy,torch,jax,onednn]'
	-$(BIN)/python -c '$(QUIET_FINDER)'
	touch $@

$(VENV)/.test: $(SOURCES) | $(BIN)/pip
	$(BIN)/pip install -c constraints.txt -e '.[scipy,torch,jax,onednn,paddle,test]' ./examples/adapter
	-$(BIN)/python -c '$(QUIET_FINDER)'
	touch $@ $(VENV)/.main

clean:
	rm -rf $(VENV) build
