# `make run` and `make test` need only Python 3.11 or later. VENV=FOLDER uses an environment that you already have.
PYTHON ?= python3
VENV ?= .venv
PORT ?= 9092
BIN := $(VENV)/bin
INSTALLED := $(if $(filter .venv,$(VENV)),.venv/installed)

.PHONY: run test faults lint kafka

run: $(INSTALLED)
	$(BIN)/monitor run --input monitor/data/sample.jsonl

test: $(INSTALLED)
	$(BIN)/pytest

# Every fault test, the slow ones too, on Apache Kafka.
faults: $(INSTALLED)
	BROKER=apache $(BIN)/pytest -m '' tests/daemon/faults

lint: $(INSTALLED)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

# Apache Kafka on 127.0.0.1:$(PORT), until interrupted. Needs Java 17 and Maven.
kafka: $(INSTALLED)
	$(BIN)/python -m tests.brokers.apache $(PORT) .kafka/$(PORT)

.venv/installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --editable '.[dev]'
	touch $@
