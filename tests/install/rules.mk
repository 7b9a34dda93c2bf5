# Builds armlet several times over, so it is no part of `make test`.

.PHONY: test-install
test-install:
	$(PYTHON) -m pytest -q tests/install
