# Each tests/unit/test_NAME.c is one Check program. tests/system drives build/armlet from pytest.

UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/test_*.c))
UNIT_SUPPORT := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/unit/support/*.c))

$(UNIT_TESTS): %: %.o $(UNIT_SUPPORT) $(BUILD)/libarmlet.a
	@$(LINK) -o $@ $^ $(LIBRARY_LIBS) $(shell pkg-config --libs check)

.PHONY: test test-unit test-system
test: test-unit test-system

test-unit: $(UNIT_TESTS)
	@for program in $^; do $$program || exit 1; done

test-system: all
	ARMLET=$(abspath $(BUILD)/armlet) $(PYTHON) -m pytest -q tests/system
