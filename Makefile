PYTHON ?= python3
BIN := .venv/bin
WEB := frontend/web
AGENTS := tests/agents/node_modules/.package-lock.json tests/agents/claude-types/node_modules/.package-lock.json
LATEST := .tools/latest
WORKERS ?= 4
PAGE_SOURCES := $(shell find $(WEB) -type f -not -path '*/node_modules/*' -not -path '*/dist/*')

.PHONY: run test test-latest check check-python check-page fuzz fuzz-api bench bench-peers chaos soak wheel page system-packages

run: .venv/installed page
	$(BIN)/outrider serve

# More jobs and workers than two cores, since much of the time goes on waiting: for downloads, timers and the disk.
test:
	$(MAKE) --jobs=3 check page $(AGENTS) system-packages
	$(BIN)/pytest --numprocesses=$(WORKERS) --dist=loadgroup --no-loadscope-reorder --durations=10 -q

test-latest: .venv/installed-dev system-packages
	rm -rf $(LATEST) && mkdir -p $(LATEST)/claude-types
	cp tests/agents/.npmrc tests/agents/package.json $(LATEST)
	cd tests/agents/claude-types && cp .npmrc package.json protocol.ts $(CURDIR)/$(LATEST)/claude-types
	cd $(LATEST) && npm install @anthropic-ai/claude-code@latest @google/gemini-cli@latest @openai/codex@latest opencode-ai@latest
	cd $(LATEST)/claude-types && npm install @anthropic-ai/claude-agent-sdk@latest @anthropic-ai/sdk@latest && npm run postinstall
	cd $(LATEST) && npm ls && cd claude-types && npm ls @anthropic-ai/claude-agent-sdk
	OUTRIDER_TEST_LATEST=$(LATEST) $(BIN)/pytest --numprocesses=$(WORKERS) --dist=loadgroup -q \
		tests/wrappers/test_conformance.py tests/wrappers/test_*_census.py tests/wrappers/test_sent.py

check: check-python check-page

check-python: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

check-page: $(WEB)/node_modules/.package-lock.json
	cd $(WEB) && npm run check

fuzz: .venv/installed-dev tests/agents/node_modules/.package-lock.json
	$(BIN)/pip install --quiet --editable '.[fuzz]'
	$(BIN)/python -m tests.fuzz $(FUZZ)

fuzz-api: .venv/installed-fuzz-api
	$(BIN)/python -m tests.api_fuzz.sandbox -q $(OPTIONS)

bench: .venv/installed-dev page
	$(BIN)/python -m bench $(ROWS)

bench-peers: .venv/installed-dev page
	$(BIN)/python -m bench.peers $(PEERS) $(ROWS)

chaos: .venv/installed-dev $(if $(REAL),$(AGENTS)) system-packages
	$(BIN)/python -m tests.chaos --seed $(or $(SEED),1) --faults $(or $(FAULTS),$(if $(REAL),50,1000)) $(if $(REAL),--real)

soak: .venv/installed-dev
	$(BIN)/python -m tests.soak --minutes $(or $(MINUTES),30)

wheel: | $(BIN)/python
	$(BIN)/pip wheel --no-deps --wheel-dir dist .

page: $(WEB)/dist/index.html

# What the tests need from the system, as PROGRAM:DEBIAN_PACKAGE. Only root can have it installed. Anyone else is told
# what is missing, and gets Playwright's own Chromium if there is none on PATH.
NEEDS := bwrap:bubblewrap gh:gh chromium:chromium chromium-headless-shell:chromium-headless-shell sshd:openssh-server ssh:openssh-client ip:iproute2 nft:nftables nginx:nginx strace:strace systemd-analyze:systemd
MISSING = $(strip $(foreach need,$(NEEDS),$(shell n=$(need); PATH="$$PATH:/usr/sbin:/sbin"; command -v $${n%:*} >/dev/null || echo $$n | cut -d: -f2)))

system-packages: .venv/installed-dev
	@if [ -z "$(MISSING)" ]; then :; \
	elif [ "$$(id -u)" = 0 ] && command -v apt-get; then \
		apt-get update -q && DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends $(MISSING); \
	else \
		echo "Some tests need these packages: $(MISSING)"; \
		command -v chromium || command -v chromium-browser || $(BIN)/playwright install chromium; \
	fi

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@ .venv/installed

.venv/installed-fuzz-api: .venv/installed-dev
	$(BIN)/pip install --quiet --editable '.[fuzz-api]'
	touch $@

%/node_modules/.package-lock.json: %/package-lock.json
	cd $* && npm ci

$(WEB)/dist/index.html: $(WEB)/node_modules/.package-lock.json $(PAGE_SOURCES)
	cd $(WEB) && npm run build
