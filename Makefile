# Each target sets up whatever it needs. ARGS goes to the command behind it.
PYTHON ?= python3
WORKERS ?= 2

BIN := .venv/bin
C_FILES := static/kernel/*.[ch] tests/kernel/*.c
PYTEST := $(BIN)/pytest -n $(WORKERS) --dist loadfile --durations 10
LOCK := $(BIN)/uv pip compile --universal --generate-hashes --python-version 3.11 --no-annotate \
	--custom-compile-command "make lock" --quiet

export PATH := $(PATH):$(CURDIR)/.tools/bin
# Without bytecode, every process would compile transformers anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: serve site test test-all kernel lint format bench lock tools clean

serve: .venv/installed
	$(BIN)/tokplay serve $(ARGS)

site: .venv/installed
	$(BIN)/tokplay build $(ARGS)

test: tools node_modules/.package-lock.json
	$(PYTEST) $(ARGS)

test-all: tools node_modules/.package-lock.json
	$(PYTEST) -m "" $(ARGS)

bench: tools node_modules/.package-lock.json .venv/peers/installed
	$(BIN)/python -m tests.bench $(ARGS)

kernel: .venv/installed
	$(BIN)/python scripts/build_kernel.py

lint: tools node_modules/.package-lock.json
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(BIN)/clang-format --dry-run --Werror $(C_FILES)
	$(BIN)/python scripts/lint_kernel.py
	npx biome check --error-on-warnings
	npx tsc -p tsconfig.json
	npx tsc -p tsconfig.worker.json

format: .venv/installed node_modules/.package-lock.json
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format
	$(BIN)/clang-format -i $(C_FILES)
	npx biome check --write

lock: $(BIN)/uv
	$(LOCK) pyproject.toml --all-extras --group dev --output-file requirements-dev.txt $(ARGS)
	$(LOCK) tests/bench/peers.in --output-file tests/bench/peers.txt $(ARGS)

tools: .venv/installed
	@scripts/install_tools.sh

clean:
	rm -rf .venv .tools node_modules site dist .*_cache .hypothesis

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	sed -n '/^uv==/,/[^\\]$$/p' requirements-dev.txt > .venv/uv.txt
	$(BIN)/pip install --quiet --require-hashes -r .venv/uv.txt

.venv/installed: pyproject.toml requirements-dev.txt | $(BIN)/uv
	$(BIN)/uv pip install --quiet --python .venv --require-hashes -r requirements-dev.txt
	$(BIN)/uv pip install --quiet --python .venv --no-deps --no-build-isolation --editable .
	@touch $@

.venv/peers/installed: tests/bench/peers.txt | $(BIN)/uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv/peers
	$(BIN)/uv pip install --quiet --python .venv/peers --require-hashes -r $<
	@touch $@

node_modules/.package-lock.json: package-lock.json | tools
	npm ci --ignore-scripts --no-audit --no-fund
