PYTHON ?= python3
BIN := .venv/bin

# Without cached bytecode, every server that a test starts would take twice as long.
unexport PYTHONDONTWRITEBYTECODE

INSTALL := $(BIN)/python -m pip install --quiet --constraint requirements.lock

.PHONY: serve test test-external lint lock schema

serve: .venv/installed
	$(BIN)/mockapi serve $(ARGS)

test: .venv/installed-dev
	$(BIN)/pytest -n auto --maxprocesses 4 $(ARGS)

# Needs Node, Chromium, buildah, mmdebstrap and PUBLISHED_SPECS: see docs/development.md.
# These tests wait for other programs, so two cores keep three workers busy. In file order, the image's build starts early.
test-external: .venv/installed-dev
	$(BIN)/pytest -n 3 --dist loadfile --no-loadscope-reorder -m external $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

lock:
	uv pip compile --quiet --universal --upgrade --python-version 3.15 --extra dev --no-header --no-annotate pyproject.toml -o requirements.lock

schema: .venv/installed
	$(BIN)/python -c 'import json, mockapi.fixture.editor as it; print(json.dumps(it.fixture_json_schema(), indent=1))' > docs/fixture.schema.json

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml requirements.lock | $(BIN)/python
	$(INSTALL) --editable .
	touch $@

.venv/installed-dev: pyproject.toml requirements.lock | $(BIN)/python
	$(INSTALL) --no-compile --editable '.[dev]'
	touch $@ .venv/installed
