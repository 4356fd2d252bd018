PYTHON ?= python3
VENV := .venv
INSTALLED := $(VENV)/installed

# The ROS wheels bring their own ROS, which must not mix with one that the shell has sourced.
unexport AMENT_PREFIX_PATH CMAKE_PREFIX_PATH PYTHONPATH RMW_IMPLEMENTATION LD_LIBRARY_PATH
unexport _ROS_WHEELS_BOOTSTRAP_COMPLETE

.PHONY: setup demo test lint

setup: $(INSTALLED)

$(INSTALLED): setup.py pyproject.toml package.xml requirements-ros.txt CMakeLists.txt $(wildcard msg/* srv/*)
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --upgrade pip
	$(VENV)/bin/pip install --quiet --editable '.[hands,test]'
	$(VENV)/bin/trajsig prepare
	touch $@

demo: setup
	$(VENV)/bin/trajsig demo

test: setup
	$(VENV)/bin/pytest

lint: setup
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy
