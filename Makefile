PYTHON ?= python3
BIN := .venv/bin
WEB := frontend/web
PAGE_SOURCES := $(shell find $(WEB) -type f -not -path '*/node_modules/*' -not -path '*/dist/*')

.PHONY: run test check bench wheel page browser

run: .venv/installed page
	$(BIN)/outrider serve

test: check page tests/agents/node_modules/.package-lock.json browser
	$(BIN)/pytest --numprocesses=2 --dist=loadgroup --durations=10 -q

check: .venv/installed-dev $(WEB)/node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	cd $(WEB) && npm run check

bench: .venv/installed-dev page
	$(BIN)/python -m bench $(ROWS)

wheel: .venv/installed-dev
	$(BIN)/python -m build --wheel

page: $(WEB)/dist/index.html

# The tests use the Chromium on PATH, and otherwise Playwright's own.
browser: .venv/installed-dev
	@command -v chromium || command -v chromium-browser \
		|| { [ "$$(id -u)" = 0 ] && command -v apt-get && apt-get update -q && apt-get install -qy chromium; } \
		|| $(BIN)/playwright install chromium

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@ .venv/installed

%/node_modules/.package-lock.json: %/package-lock.json
	cd $* && npm ci

$(WEB)/dist/index.html: $(WEB)/node_modules/.package-lock.json $(PAGE_SOURCES)
	cd $(WEB) && npm run build
