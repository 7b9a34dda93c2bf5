# The guest runtime: what armlet links the user's files with. It holds, for each way of passing
# floating-point arguments:
#   library.a       the glue in this folder, newlib, libm and libgcc, with no debug information
#   core.o          the start-up code and the most used parts of the library, linked already
#   core-checked.o  the same with checked/, for programs that have hand-written code
#   cpp.a           libstdc++, if it is installed
# The library is in ARM state and for ARMv5TE, so that it makes no unaligned accesses.

RUNTIME := $(BUILD)/lib/armlet
GUEST := libc-shim/guest
GUEST_TOOLS ?= arm-none-eabi-
GUEST_CONVENTIONS := hard softfp
GUEST_CFLAGS := -std=gnu11 -O2 -I. -isystem $(RUNTIME)/include -fno-builtin -Wall -Wextra -Wshadow
GUEST_CORE_NAMES := printf scanf puts putchar getchar malloc free exit

guest_gcc = $(GUEST_TOOLS)gcc -marm -march=armv5te+fp -mfloat-abi=$(1)
guest_library = "$$($(call guest_gcc,$(1)) -print-file-name=$(2))"
guest_objects = $(patsubst $(GUEST)/%,$(BUILD)/guest/$(1)/%.o,$(sort $(2)))
GUEST_GLUE := $(filter-out %/crt0.s,$(wildcard $(GUEST)/*.c $(GUEST)/*.s))

GUEST_HEADERS := $(RUNTIME)/include/asm/unistd.h \
    $(patsubst $(GUEST)/%,$(RUNTIME)/%,$(wildcard $(GUEST)/include/*.h $(GUEST)/include/*/*.h))

define guest_convention
$(BUILD)/guest/$(1)/%.o: $(GUEST)/% | $(GUEST_HEADERS)
	@mkdir -p $$(@D)
	@echo "GUEST CC $(1) $$<"
	@$(call guest_gcc,$(1)) $$(GUEST_CFLAGS) -MMD -MP -c -o $$@ $$<

$(BUILD)/guest/$(1)/glue.a: $(call guest_objects,$(1),$(GUEST_GLUE))
$(RUNTIME)/$(1)/core.o $(RUNTIME)/$(1)/core-checked.o: $(BUILD)/guest/$(1)/crt0.s.o \
    $(RUNTIME)/$(1)/library.a $(GUEST)/core.ld
$(RUNTIME)/$(1)/core-checked.o: $(call guest_objects,$(1),$(wildcard $(GUEST)/checked/*.c))
endef
$(foreach convention,$(GUEST_CONVENTIONS),$(eval $(call guest_convention,$(convention))))

$(BUILD)/guest/%/glue.a:
	@rm -f $@
	@$(GUEST_TOOLS)ar qc $@ $^

.SECONDARY: $(GUEST_CONVENTIONS:%=$(BUILD)/guest/%/cpp/terminate.s.o)
.PRECIOUS: $(BUILD)/guest/%/stock.a
$(BUILD)/guest/%/stock.a:
	@mkdir -p $(@D)
	@for name in libc.a libm.a libgcc.a; do \
	    $(GUEST_TOOLS)objcopy --strip-debug --remove-section=.comment \
	        $(call guest_library,$*,$$name) $(@D)/$$name || exit 1; \
	done
	@printf 'create $@\naddlib $(@D)/libc.a\naddlib $(@D)/libm.a\naddlib $(@D)/libgcc.a\nsave\n' | \
	    $(GUEST_TOOLS)ar -M

# Where newlib defines one of the glue's names, its own definition is hidden.
$(RUNTIME)/%/library.a: $(BUILD)/guest/%/glue.a $(BUILD)/guest/%/stock.a
	@mkdir -p $(@D)
	@echo "GUEST AR $@"
	@{ echo __armlet_start; $(GUEST_TOOLS)nm -g --defined-only $< | awk 'NF == 3 {print $$3}'; } \
	    > $(<D)/glue.names
	@$(GUEST_TOOLS)objcopy --localize-symbols=$(<D)/glue.names $(<D)/stock.a $(<D)/rest.a
	@printf 'create $(<D)/all.a\naddlib $(<D)/rest.a\naddlib $<\nsave\n' | $(GUEST_TOOLS)ar -M
	@mv $(<D)/all.a $@

GUEST_CORES := $(foreach convention,$(GUEST_CONVENTIONS), \
    $(RUNTIME)/$(convention)/core.o $(RUNTIME)/$(convention)/core-checked.o)

$(GUEST_CORES):
	@$(GUEST_TOOLS)ld -r -X -T $(GUEST)/core.ld $(addprefix -u ,$(GUEST_CORE_NAMES)) -o $@ \
	    $(filter %.o,$^) $(filter %.a,$^)

$(RUNTIME)/%/cpp.a: $(BUILD)/guest/%/cpp/terminate.s.o
	@mkdir -p $(@D)
	@$(GUEST_TOOLS)objcopy --strip-debug $(call guest_library,$*,libstdc++.a) $(<D)/cpp.a
	@$(GUEST_TOOLS)ar d $(<D)/cpp.a eh_term_handler.o
	@$(GUEST_TOOLS)ar rs $(<D)/cpp.a $<
	@mv $(<D)/cpp.a $@

$(RUNTIME)/armlet.ld: $(GUEST)/armlet.ld
	@install -D -m 644 $< $@

$(RUNTIME)/include/%: $(GUEST)/include/%
	@install -D -m 644 $< $@

$(RUNTIME)/include/asm/unistd.h: $(GUEST)/tools/call_numbers.c libc-shim/host/linux/call_names.c
	@mkdir -p $(@D) $(BUILD)/guest
	@$(CC) $(COMPILE_FLAGS) -no-pie -o $(BUILD)/guest/call-numbers $^ $(LIBRARY_LIBS)
	@$(BUILD)/guest/call-numbers > $@.new && mv $@.new $@

$(RUNTIME)/armlet-guard.so: cli/toolchain/tools/guard.c cli/toolchain/guard.h
	@mkdir -p $(@D)
	@echo "CC $<"
	@$(CC) $(COMPILE_FLAGS) -O2 -fPIC -shared -o $@ $<

RUNTIME_FILES := $(RUNTIME)/armlet.ld $(RUNTIME)/armlet-guard.so $(GUEST_CORES) $(GUEST_HEADERS)
ifneq ($(wildcard $(shell $(call guest_gcc,hard) -print-file-name=libstdc++.a 2>/dev/null)),)
RUNTIME_FILES += $(GUEST_CONVENTIONS:%=$(RUNTIME)/%/cpp.a)
endif

.PHONY: runtime
runtime: $(RUNTIME_FILES)
all: runtime
