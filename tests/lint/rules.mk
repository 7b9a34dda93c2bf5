# `make lint` checks the format and style of all code, and that clang too compiles it cleanly.

CODE_FOLDERS := sim loader libc-shim gdbstub cli tests
code_files = $(sort $(shell find $(CODE_FOLDERS) examples -name '$(1)' ! -path 'tests/cases/*'))
TIDY_STAMPS = $(patsubst %,$(BUILD)/tidy/%.ok,$(call code_files,*.c))
PYTHON_SOURCES = $(shell find cli tests -name '*.py' ! -name 'test_*' ! -name conftest.py ! -path 'tests/system/*')

.PHONY: lint lint-format lint-includes lint-tidy lint-python lint-shell
lint: lint-format lint-includes lint-tidy lint-python lint-shell

lint-format:
	@clang-format --dry-run --Werror $(call code_files,*.[ch])

lint-includes:
	@tests/lint/includes.sh

lint-python:
	@$(PYTHON) -m black -q --check --diff -l 100 cli tests
	@$(PYTHON) -m flake8 --config tests/.flake8 cli tests
	@$(PYTHON) -m mypy --strict --cache-dir $(BUILD)/mypy $(PYTHON_SOURCES)

lint-shell:
	@shellcheck .ci/run $(call code_files,*.sh) $(call code_files,*.bash)

ifneq ($(filter lint lint-tidy,$(MAKECMDGOALS)),)
lint-tidy: $(TIDY_STAMPS)
endif

# clang-tidy reports the compiler's warnings as well, with the same options.
TIDY_FLAGS = $(COMPILE_FLAGS) -DARMLET_UNSPECIALISED
ARM_FLAGS := -march=armv7-a -mfloat-abi=hard -std=gnu11 -I. -Wall -Wextra
$(BUILD)/tidy/tests/bench/%: TIDY_FLAGS = -Wall -Wextra -DSCALE=1 -isystem $(BUILD)/tidy/gdb/include
$(filter $(BUILD)/tidy/tests/bench/%,$(TIDY_STAMPS)): | $(BUILD)/tidy/gdb/include
$(BUILD)/tidy/gdb/include:
	@mkdir -p $(BUILD)/tidy && tar -xf /usr/src/gdb.tar.xz -C $(BUILD)/tidy gdb/include
$(addprefix $(BUILD)/tidy/,tests/system/% tests/conformance/programs/% examples/%): \
    TIDY_FLAGS = --target=arm-linux-gnueabihf $(ARM_FLAGS) -DGREETING='""'
$(BUILD)/tidy/libc-shim/guest/%: TIDY_FLAGS = --target=arm-none-eabi $(ARM_FLAGS) \
    -isystem $(RUNTIME)/include \
    -isystem $(dir $(shell $(GUEST_TOOLS)gcc -print-file-name=libc.a))../include
$(BUILD)/tidy/libc-shim/guest/tools/%: TIDY_FLAGS = $(COMPILE_FLAGS)

# A quarter of the default, which would take minutes longer.
ANALYZER_EFFORT := -Xclang -analyzer-config -Xclang max-nodes=55000

$(BUILD)/tidy/%.ok: % .clang-tidy | $(GENERATED_HEADERS) $(GUEST_HEADERS)
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- $(TIDY_FLAGS) $(ANALYZER_EFFORT) 2>$@.log || { cat $@.log; exit 1; }
	@touch $@
