# Proof against outside references: samples in `make test`, and everything in `make conformance`.

DIFFERENTIAL := $(BUILD)/tests/conformance/differential/differential

# Unicorn has a cpu_reset of its own, so armlet's symbols are hidden from it.
$(DIFFERENTIAL): $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/conformance/differential/*.c)) \
    $(BUILD)/libarmlet.a
	@$(LINK) -Wl,--exclude-libs,ALL -o $@ $^ $(LIBRARY_LIBS) $(shell pkg-config --libs unicorn)

.PHONY: test-differential conformance conformance-differential
test: test-differential
conformance: conformance-differential

test-differential: $(DIFFERENTIAL)
	$< --each-row 40 --random 10000

conformance-differential: $(DIFFERENTIAL)
	$< --all-16-bit --each-row 5000 --random 10000000
