PYTHON ?= python3
BIN := .venv/bin
SHARED_DATA := $(wildcard ../shared/datasets)

.PHONY: demo test lint bench accuracy papers env

demo: env  ## train SS-DDFNN on a simulated column; nothing is downloaded but packages
	$(BIN)/softsensor train model=ssddfnn data=debutanizer_sim

test: env
	$(BIN)/python -m compileall -q softsensor_cli  # once, for the many processes that the tests start
	OMP_NUM_THREADS=1 $(BIN)/pytest -n 2 --dist worksteal

lint: env
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: env .peers/minepy  ## every speed figure beside its peer
	$(BIN)/python -m benchmarks

accuracy: env  ## the seven accuracy cases beside the alternatives
	$(BIN)/python -m benchmarks.accuracy

papers: env  ## each paper's own comparison
	for paper in ssddfnn hnn gscopls tscnn isdae; do \
		$(BIN)/softsensor train -m experiment=paper_$$paper sweep=parallel tracking.experiment=paper_$$paper || exit; \
	done

env: .venv/installed
ifneq ($(SHARED_DATA),)
	@$(BIN)/softsensor fetch --from $(SHARED_DATA) > /dev/null
endif

.venv/installed: pyproject.toml constraints.txt
	test -d .venv || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

.peers/minepy:
	micromamba create --yes --quiet --prefix $(CURDIR)/$@ --channel conda-forge python=3.10 minepy
