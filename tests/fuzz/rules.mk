# `make fuzz` builds each tests/fuzz/fuzz_NAME.c with libFuzzer, ASan and UBSan, and runs it for
# FUZZ_SECONDS. `make fuzz-NAME` does one. A target may use anything in tests/unit/support, and
# starts from the files in tests/fuzz/NAME/ with the words in tests/fuzz/NAME.dict, if they exist.
# What it learns, and any input that fails, is kept in $(BUILD)/fuzz/NAME.corpus/ and beside it.

FUZZ_CC ?= clang
FUZZ_SECONDS ?= 60
FUZZ_OPTIONS ?=
FUZZ_NAMES := $(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c))
FUZZ_BUILD := $(BUILD)/fuzz
FUZZ_MAKE = $(MAKE) --no-print-directory BUILD=$(FUZZ_BUILD) CC="$(FUZZ_CC)" SANITIZE=1 \
    CFLAGS="-O1 -g -fsanitize=fuzzer-no-link"

.PHONY: fuzz fuzz-library $(FUZZ_NAMES:%=fuzz-%)
fuzz: $(FUZZ_NAMES:%=fuzz-%)

fuzz-library:
	@+$(FUZZ_MAKE) $(FUZZ_BUILD)/libarmlet.a $(FUZZ_BUILD)/libsupport.a

$(FUZZ_NAMES:%=fuzz-%): fuzz-%: fuzz-library
	@+$(FUZZ_MAKE) $(FUZZ_BUILD)/fuzz_$*
	@mkdir -p $(FUZZ_BUILD)/$*.corpus
	G_SLICE=always-malloc $(FUZZ_BUILD)/fuzz_$* -max_total_time=$(FUZZ_SECONDS) -timeout=30 \
	    -verbosity=0 -print_final_stats=1 -artifact_prefix=$(FUZZ_BUILD)/$*. \
	    $(addprefix -dict=,$(wildcard tests/fuzz/$*.dict)) $(FUZZ_OPTIONS) \
	    $(FUZZ_BUILD)/$*.corpus $(wildcard tests/fuzz/$*/)

$(BUILD)/libsupport.a: $(patsubst %.c,$(BUILD)/%.o,$(filter-out %/main.c,$(wildcard tests/unit/support/*.c)))
	@rm -f $@
	@$(AR) qcsT $@ $^

$(FUZZ_NAMES:%=$(BUILD)/fuzz_%): $(BUILD)/fuzz_%: $(BUILD)/tests/fuzz/fuzz_%.o \
    $(BUILD)/libsupport.a $(BUILD)/libarmlet.a
	@$(LINK) -fsanitize=fuzzer $(FUZZ_LDFLAGS) -o $@ $^ $(LIBRARY_LIBS)

# It checks each name that reaches the disk; see fuzz_calls.c.
$(BUILD)/fuzz_calls: FUZZ_LDFLAGS := $(foreach f,open unlink rename mkdir rmdir,-Wl,--wrap=$f)

# The loader's fuzzer starts from small programs of each kind.
LOADER_SEEDS := $(FUZZ_BUILD)/loader.corpus
SEED_SOURCES := tests/system/frames
SEED_FLAGS := -g -Wl,-z,max-page-size=16,-z,noexecstack,--no-warn-rwx-segments
fuzz-loader: $(LOADER_SEEDS)/bare
$(LOADER_SEEDS)/bare: | all
	@mkdir -p $(@D)
	$(BUILD)/armlet build tests/cases/start_syscalls/prog.s -o $(@D)/built
	arm-linux-gnueabi-gcc $(SEED_FLAGS) $(SEED_SOURCES)/callback.s -no-pie -o $(@D)/dynamic
	arm-linux-gnueabi-gcc $(SEED_FLAGS) $(SEED_SOURCES)/mixed.[cs] -o $(@D)/pie
	arm-none-eabi-gcc $(SEED_FLAGS) -nostdlib -e main -march=armv7-a $(SEED_SOURCES)/thumb.s -o $(@D)/thumb
	arm-none-eabi-gcc $(SEED_FLAGS) -nostdlib -e main $(SEED_SOURCES)/linkages.s -o $@
