PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
UP_OPTIONS := $(if $(HOST_ADDRESS),--host $(HOST_ADDRESS)) $(if $(PORT),--port $(PORT))
COMPILE := $(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-annotate \
	--custom-compile-command "make requirements" pyproject.toml
# Without bytecode, each of the many processes that tests start would compile Django anew.
PYTEST := PYTHONDONTWRITEBYTECODE= $(BIN)/python -m pytest --numprocesses 2 --dist worksteal
# Numba has no wheels for musl, which no marker in the requirements can name.
PINS_IN := $(if $(findstring musl,$(shell ldd --version 2>&1)),grep -vE '^(numba|llvmlite)==',cat)

.PHONY: install demo run test test-servers lint bench translations requirements

install: .venv/has-requirements

demo: install
	@$(BIN)/python manage.py up --demo $(UP_OPTIONS)

run: install
	@$(BIN)/python manage.py up $(UP_OPTIONS)

test: .venv/has-dev-requirements
	$(PYTEST) -m "not browser and not processes" $(ARGS)

test-servers: .venv/has-dev-requirements
	$(PYTEST) -m "browser or processes" $(ARGS)

lint: .venv/has-dev-requirements
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/python -m mypy
	$(BIN)/lint-imports
	$(BIN)/python -m django makemigrations --check --dry-run --settings tests.settings

# The peers get an environment of their own: one of them installs a package called "tests".
bench: | $(BIN)/pip
	$(BIN)/python -m venv .venv/bench
	.venv/bench/bin/pip install --quiet --requirement requirements-dev.txt \
		--requirement benchmarks/requirements.txt
	.venv/bench/bin/python -m benchmarks $(ARGS)

translations: install
	$(BIN)/python -m django makemessages --all --settings tests.settings $(ARGS)
	cd laureate && ../$(BIN)/python -m django compilemessages

requirements: .venv/has-dev-requirements
	$(COMPILE) --output-file requirements.txt $(ARGS)
	$(COMPILE) --extra dev --constraints requirements.txt --output-file requirements-dev.txt $(ARGS)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || { \
		echo "Laureate needs Python 3.11 or newer, but $(PYTHON) is: $$($(PYTHON) -V 2>&1)"; \
		echo "Install one, and name it if need be: make $(MAKECMDGOALS) PYTHON=python3.12"; \
		exit 1; }
	$(PYTHON) -m venv .venv

.venv/has-requirements: requirements.txt | $(BIN)/pip
	@echo "Installing the libraries that Laureate needs. This happens once."
	@$(PINS_IN) $< | $(PIP) --no-compile --requirement /dev/stdin
	@# Bytecode for only what a site imports. Its user may be unable to write that, and start slowly.
	@PYTHONDONTWRITEBYTECODE= LAUREATE_DATA_DIR=.venv/unused-data $(BIN)/python manage.py shell -v 0 \
		-c "import laureate.urls, laureate.ops.services, ladder.formulas.compiling as c; c.load_numba()"
	@touch $@

.venv/has-dev-requirements: requirements-dev.txt | .venv/has-requirements
	@echo "Installing the tools for tests and checks. This happens once."
	@$(PINS_IN) $< | $(PIP) --no-compile --requirement /dev/stdin
	@touch $@
