# Each tests/unit/test_NAME.c is one Check program. tests/system drives build/armlet from pytest.

UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/test_*.c))
UNIT_SUPPORT := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/unit/support/*.c))

$(UNIT_TESTS): %: %.o $(UNIT_SUPPORT) $(BUILD)/libarmlet.a
	@$(LINK) -o $@ $^ $(LIBRARY_LIBS) $(shell pkg-config --libs check)

.PHONY: test test-unit test-system test-sanitized
test: test-unit test-system

UNIT_RUNS := $(UNIT_TESTS:%=%.run)
.PHONY: $(UNIT_RUNS)
$(UNIT_RUNS) test-system: export ARMLET = $(abspath $(BUILD)/armlet)
test-unit: $(UNIT_RUNS)
$(UNIT_RUNS): %.run: % all
	@$<

test-system: all
	$(PYTHON) -B -m pytest -q -n auto -p no:cacheprovider tests/system

test-sanitized:
	@+$(MAKE) --no-print-directory BUILD=$(BUILD)/sanitized SANITIZE=1 CFLAGS="-O1 -g1 -Werror" \
	    test-unit test-differential
