PYTHON ?= python3
BIN := .venv/bin
TORCH := torch==2.13.0

.PHONY: run test

run: .venv/installed
	$(BIN)/delex app

test: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest --numprocesses 2 --dist loadfile

.venv/installed: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("This needs Python 3.11 or later. Name one: make run PYTHON=python3.12")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	@sh requirements/install-torch.sh $(BIN)/python $(TORCH)
	@echo "Installing the other packages. The first time, this takes a few minutes."
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-dev: .venv/installed $(wildcard requirements/*.txt)
	$(BIN)/pip install --quiet --requirement requirements/dev.txt
	touch $@
