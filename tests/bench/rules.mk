# `make bench` times armlet beside qemu-arm and GDB's ARMulator. See docs/performance.md.

$(BUILD)/bench/armulator:
	tests/bench/fetch-references.sh $(@D)

.PHONY: bench
bench: all $(BUILD)/bench/armulator
	$(PYTHON) tests/bench/running.py --armlet $(BUILD)/armlet --folder $(BUILD)/bench
	$(PYTHON) tests/bench/debugging.py --armlet $(BUILD)/armlet
	$(PYTHON) tests/bench/grading.py --armlet $(BUILD)/armlet
	$(PYTHON) tests/bench/scaling.py --armlet $(BUILD)/armlet
