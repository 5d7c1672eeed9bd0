# Each of `make play`, `make web` and `make test` sets up all that it needs, in .venv.

NEW_ENOUGH := -c "import sys; sys.exit(sys.version_info < (3, 11))" 2>/dev/null
# The first of these that is new enough. Apple's python3 is not.
PYTHON ?= $(shell for name in python3 python3.15 python3.14 python3.13 python3.12 python3.11; \
	do $$name $(NEW_ENOUGH) && echo $$name && exit; done; echo python3)
BIN := .venv/bin
NODE_BIN := node_modules/.bin
SET_UP = $(PYTHON) $(NEW_ENOUGH) || { \
	echo "error: Python 3.11 or later is needed. Install it, or name it: make PYTHON=PATH" >&2; \
	exit 1; }; $(PYTHON) tools/make/set_up.py
TESTS ?= tests
PROCESSOR_TESTS ?= tests/simulator
COMPILED_FROM := pyproject.toml setup.py cards/code.py simulator/isa.py \
	$(wildcard simulator/cpu/*.py tools/*.py)

.PHONY: play web site test test-slow test-page test-installs test-windows coverage lint format hooks constraints clean

# Tic-tac-toe is quick enough without the compiled processor, so it does not wait for that.
play: .venv/playable
	@$(MAKE) --question --no-print-directory .venv/installed || { $(SET_UP) installed --behind; }
	@$(BIN)/python -m ibm1620 play

web: .venv/installed .venv/extra-web site/manual/index.html
	@$(BIN)/ibm1620 web

site: .venv/installed .venv/extra-site .venv/extra-manual
	$(BIN)/python -m tools.site $(if $(LIBRARY),--library "$(LIBRARY)") $(if $(MIRROR),--mirror "$(MIRROR)")

site/manual/index.html: $(wildcard *.md docs/*.md) | .venv/installed .venv/extra-manual
	$(BIN)/python -m tools.site.manual

test: .venv/installed .venv/extra-test
	$(BIN)/python -m pytest -q -n auto -m "not page and not installs and not slow"

test-slow: .venv/installed .venv/extra-test
	$(BIN)/python -m pytest -q -n auto -m slow

test-page: site .venv/extra-test node_modules/.installed
	$(BIN)/python -m pytest -q -n auto -m page

test-installs: .venv/installed .venv/extra-test
	$(BIN)/python -m pytest -q -n auto -m installs

test-windows: .venv/installed .venv/extra-test
	.ci/windows

# Compiled code cannot be measured, so the processor's tests run a second time, interpreted.
coverage: .venv/installed .venv/extra-test
	rm -rf build/coverage
	$(BIN)/coverage run -m pytest -q -n auto -m "not page and not installs" $(TESTS)
	IBM1620_INTERPRETED=1 $(BIN)/coverage run -m pytest -q -n auto $(PROCESSOR_TESTS)
	$(BIN)/coverage combine --quiet
	$(BIN)/coverage report
	$(BIN)/coverage html

lint: .venv/installed .venv/extra-test .venv/extra-lint .venv/extra-manual node_modules/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports
	$(NODE_BIN)/biome ci --error-on-warnings
	$(NODE_BIN)/tsc
	$(NODE_BIN)/tsc --project tools/site/browser

format: .venv/extra-lint node_modules/.installed
	$(BIN)/ruff check --select I --fix .
	$(BIN)/ruff format .
	$(NODE_BIN)/biome check --write --linter-enabled=false

hooks: .venv/installed .venv/extra-test .venv/extra-lint node_modules/.installed
	$(BIN)/pre-commit install

# Pin the newest version of everything. Use Python 3.11, so that the pins suit the oldest.
constraints:
	$(PYTHON) -m venv --clear build/pins
	build/pins/bin/python -m pip install --quiet --upgrade ".[web,manual,site,test,lint]" Cython setuptools
	head -n 1 constraints.txt > build/pins/constraints.txt
	build/pins/bin/pip freeze --all --exclude ibm1620 --exclude pip >> build/pins/constraints.txt
	mv build/pins/constraints.txt constraints.txt

# Each stamp in .venv stands for a step of tools/make/set_up.py. All are out of date if its Python has gone.
$(BIN)/python: ;
.PRECIOUS: .venv/playable .venv/installed .venv/extra-%

.venv/playable: pyproject.toml constraints.txt $(BIN)/python
	@$(SET_UP) playable

.venv/installed: $(COMPILED_FROM) constraints.txt .venv/playable
	@$(SET_UP) installed

.venv/extra-%: .venv/playable
	@$(SET_UP) extra-$*

# The tools that check the page's JavaScript. Only they and `make site` need Node.
node_modules/.installed: package.json
	npm install
	@touch $@

clean:
	rm -rf .venv node_modules build dist site *.egg-info simulator/cpu/_compiled.*
