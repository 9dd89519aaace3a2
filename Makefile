PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo check test lint newest constraints clean

demo: .venv/.base
	@$(BIN)/agent-runtime demo

test: .venv/.dev .venv/schemathesis/bin/schemathesis .venv/others/.installed
	PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -n auto --dist worksteal $(ARGS)

QUICK := tests/project/test_layout.py tests/project/test_surface.py tests/registry/test_definitions.py \
  $(addprefix tests/runtime/test_,agent.py policies.py reruns.py states.py)

check: lint
	PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -q -n 2 -k "not postgres" $(QUICK)

# Past the caps in pyproject.toml, so pip warns of a conflict.
newest: | $(BIN)/pip
	$(PYTHON) -m venv --clear .venv/newest
	.venv/newest/bin/pip install --quiet --editable ".[dev]"
	.venv/newest/bin/pip install --quiet --upgrade langgraph langgraph-prebuilt langgraph-checkpoint langchain langchain-core langchain-openai
	.venv/newest/bin/pytest -n auto --dist worksteal tests/runtime $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Records the versions now in the virtual environment as the tested ones.
constraints:
	{ echo "# The versions that the tests last passed with. Written by: make constraints"; \
	  $(BIN)/pip list --format freeze --exclude-editable --exclude pip; } > constraints.txt

clean:
	rm -rf .venv build *.egg-info

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.base: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing agent-runtime and its libraries into .venv. This takes about a minute, and is done once."
	@$(BIN)/pip install --constraint constraints.txt --editable . --progress-bar off > .venv/install.log 2>&1 & \
	  while kill -0 $$! 2>/dev/null; do printf .; sleep 2; done; echo; wait $$! || { cat .venv/install.log; exit 1; }
	@touch $@

.venv/.dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[dev]"
	@touch $@ .venv/.base

# It needs an older jsonschema-rs than the product does, so it has an environment of its own.
.venv/schemathesis/bin/schemathesis: | $(BIN)/pip
	$(PYTHON) -m venv .venv/schemathesis
	.venv/schemathesis/bin/pip install --quiet schemathesis==4.32.5

# Programs that others wrote, which the tests run under `durable`. Their pins clash with those in constraints.txt.
.venv/others/.installed: pyproject.toml constraints.txt tests/others/requirements.txt | $(BIN)/pip
	$(PYTHON) -m venv .venv/others
	grep -E '^lang(chain|graph)' constraints.txt > .venv/others/constraints.txt
	.venv/others/bin/pip install --quiet --constraint .venv/others/constraints.txt -r tests/others/requirements.txt --editable ".[postgres,server]"
	@touch $@
