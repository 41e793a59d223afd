PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
CHAPTERS ?= $(sort $(wildcard book/*.ipynb))

.PHONY: book course test lint lab notebooks bench studies requirements

book: $(READY)
	$(BIN)/jupyter-book build . --all --warningiserror --nitpick --keep-going --quiet
	@echo "Open file://$(CURDIR)/_build/html/index.html"

course: book
	$(BIN)/python -m course $(ARGS)

test: lint
	$(BIN)/pytest
	$(BIN)/pytest --nbval --nbval-current-env --nbval-sanitize-with tests/nbval.cfg $(CHAPTERS)

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

lab: $(READY)
	$(BIN)/jupyter lab book

notebooks: $(READY)
	$(BIN)/jupyter nbconvert --to notebook --execute --inplace --coalesce-streams \
		--ExecutePreprocessor.record_timing=False $(CHAPTERS)

bench: $(READY)
	$(BIN)/python -m benchmarks $(ARGS)

studies: $(READY)
	for study in n_topics effects interpolation; do $(BIN)/python -m benchmarks.studies.$$study || exit; done

# Needs uv. "fewest" gives Python 3.11 to 3.13 the same versions, so stored outputs match.
requirements:
	echo "-e .[book,test]" | uv pip compile - --universal --python-version 3.11 \
		--fork-strategy fewest --no-annotate --custom-compile-command "make requirements" \
		--quiet --output-file requirements.txt

$(READY): requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; (3, 11) <= sys.version_info < (3, 14) or sys.exit("This needs Python 3.11, 3.12 or 3.13. Name one: make PYTHON=python3.13 $(MAKECMDGOALS)")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@
