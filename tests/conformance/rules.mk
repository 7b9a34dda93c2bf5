# Proof against outside references: samples in `make test`, and everything in `make conformance`.

DIFFERENTIAL := $(BUILD)/tests/conformance/differential/differential

# Unicorn has a cpu_reset of its own, so armlet's symbols are hidden from it.
$(DIFFERENTIAL): $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/conformance/differential/*.c)) \
    $(BUILD)/libarmlet.a
	@$(LINK) -Wl,--exclude-libs,ALL -o $@ $^ $(LIBRARY_LIBS) $(shell pkg-config --libs unicorn)

# The arguments of the scripts that build and run whole programs.
PROGRAMS := $(BUILD)/armlet $(BUILD)/conformance
SCRIPT := $(PYTHON) -B tests/conformance

SAMPLES := test-differential test-torture test-multilibs
FULL_RUNS := conformance-differential conformance-torture conformance-multilibs conformance-gdb

.PHONY: conformance $(SAMPLES) $(FULL_RUNS)
test: $(SAMPLES)
conformance: $(FULL_RUNS)

test-differential: $(DIFFERENTIAL)
	$< --each-row 100 --random 20000

test-torture: $(BUILD)/armlet
	$(SCRIPT)/torture.py $(PROGRAMS) --sample 0.0015

test-multilibs: $(BUILD)/armlet
	$(SCRIPT)/multilibs.py $(PROGRAMS) --sample 0.03

conformance-differential: $(DIFFERENTIAL)
	$< --all-16-bit --each-row 5000 --random 10000000

conformance-torture: $(BUILD)/armlet
	$(SCRIPT)/torture.py $(PROGRAMS)

conformance-multilibs: $(BUILD)/armlet
	$(SCRIPT)/multilibs.py $(PROGRAMS)

conformance-gdb: $(BUILD)/armlet
	tests/conformance/gdb/run.sh $(PROGRAMS)/gdb
