PYTHON ?= python3
BIN := .venv/bin
# transformers requires tokenizers<1, so 1.x is installed beside it and tested separately.
TOKENIZERS_1 := .venv/tokenizers-1

# Exits with the message $(2) unless the interpreter $(1) is Python 3.15 or later.
check_python = $(1) -c 'import sys; sys.version_info >= (3, 15) or sys.exit( "Python 3.15 or later is required, but $(1) is %d.%d. $(2)" % sys.version_info[:2])'

.PHONY: demo test setup

demo: .venv/.installed
	echo "Marta lost her badge, so Peter lent her a spare key." | $(BIN)/arhybrid resolve
	$(BIN)/python -m spacy project run evaluate

test: setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest
	PYTHONPATH=$(TOKENIZERS_1) $(BIN)/pytest tests/encoding/test_encoder_tokenizer.py tests/neural/test_pieces.py

setup: .venv/.installed-dev

.venv/.installed-dev: .venv/.installed
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	$(BIN)/python -m pip install --quiet --upgrade --no-deps --target $(TOKENIZERS_1) "tokenizers>=1.0.1"
	touch $@

.venv/.installed: setup.cfg | $(BIN)/python
	@$(call check_python,$(BIN)/python,Delete .venv and run make again.)
	$(BIN)/python -m pip install --quiet --editable .
	$(BIN)/python scripts/install_model.py
	touch $@

$(BIN)/python:
	@$(call check_python,$(PYTHON),Select another with: make PYTHON=python3.15 $(MAKECMDGOALS))
	$(PYTHON) -m venv .venv
