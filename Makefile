# Each of `make play`, `make web` and `make test` sets up all that it needs, in .venv.

PYTHON ?= python3
BIN := .venv/bin
COMPILED_FROM := pyproject.toml setup.py tools/translate.py cards/code.py simulator/isa.py \
	$(wildcard simulator/cpu/*.py)

.PHONY: play web test test-page test-installs lint clean

play: .venv/installed
	@$(BIN)/ibm1620 play

web: .venv/installed .venv/extra-web
	@$(BIN)/ibm1620 web

test: .venv/installed .venv/extra-test
	$(BIN)/python -m pytest -q -n auto -m "not page and not installs"

test-page: .venv/installed .venv/extra-test
	$(BIN)/python -m pytest -q -m page

test-installs: .venv/installed .venv/extra-test
	$(BIN)/python -m pytest -q -n auto -m installs

lint: .venv/installed .venv/extra-test .venv/extra-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: $(COMPILED_FROM) | $(BIN)/python
	@echo "Installing, and compiling the processor. This takes about a minute." >&2
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable . >&2
	@touch $@

# The tools that one extra of pyproject.toml lists, without compiling the processor again.
.venv/extra-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -c "import tomllib; project = tomllib.load(open('$<', 'rb'))['project']; \
		print(*project['optional-dependencies']['$*'], sep='\n')" > $@.txt
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --requirement $@.txt
	@touch $@

clean:
	rm -rf .venv build dist *.egg-info simulator/cpu/_compiled.*
