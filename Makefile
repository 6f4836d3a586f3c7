PYTHON ?= $(firstword $(shell command -v python3.11) python3)
VENV ?= .venv
BIN := $(VENV)/bin
BENCHMARKS = $(filter-out accuracy,$(basename $(notdir \
	$(shell grep -l '^if __name__ == "__main__"' benchmarks/*.py))))

.PHONY: help demo test lint check models bench bench-accuracy screenshots

help: ## List these targets
	@sed -n 's/^\([a-z-]*\):.* ## /\1:/p' Makefile | awk -F: '{printf "make %-15s %s\n", $$1, $$2}'

demo: $(VENV)/installed ## Open the review desk on a temporary copy of the demo texts
	$(BIN)/avtui --demo

test: $(VENV)/installed-dev ## Run the tests
	$(BIN)/pytest -n auto --maxprocesses 4 -ra

lint: $(VENV)/installed-dev ## Run ruff, strict mypy and import-linter
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

check: lint test ## All that CI runs

models: $(VENV)/installed-dev ## Rebuild models/ from the corpora in ../shared/data, and measure them
	$(BIN)/python -m recipes.build
	$(BIN)/python -m benchmarks.accuracy --write

bench: $(VENV)/installed-dev ## Run every benchmark but accuracy
	@status=0; for name in $(BENCHMARKS); do \
		printf '\n== %s\n' $$name; $(BIN)/python -m benchmarks.$$name || status=1; \
	done; exit $$status

bench-accuracy: $(VENV)/installed-dev ## Measure the accuracy table
	$(BIN)/python -m benchmarks.accuracy

screenshots: $(VENV)/installed-dev ## Draw the screenshots in the docs again
	$(BIN)/python -m scripts.screenshots

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	touch $@

$(VENV)/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@ $(VENV)/installed
