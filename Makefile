PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: report test lint kernels benchmarks

report: $(VENV)/.has-base
	$(BIN)/verify run

test: $(VENV)/.has-test
	$(BIN)/python -m pytest -q -n auto --dist loadfile

lint: $(VENV)/.has-test $(VENV)/.has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Trained networks depend on the last bit of each solve, and the verdicts on them must not.
kernels: $(VENV)/.has-test
	for kernel in Sandybridge Haswell; do \
		OPENBLAS_CORETYPE=$$kernel $(BIN)/verify run fourier/figure-9 fourier/figure-10 fourier/figure-11 || exit; \
	done

benchmarks: $(VENV)/.has-benchmarks
	$(BIN)/python -m benchmarks

$(VENV)/pyvenv.cfg:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.has-base: pyproject.toml | $(VENV)/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/.has-%: pyproject.toml | $(VENV)/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@
