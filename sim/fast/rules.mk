# Handlers are many and tiny. Identical ones must stay apart, since each is a place for the host to
# predict a jump from. Merging or vectorising their loads would stall on the stores just before.
# They are packed as closely as they can be without straddling a cache line, because the host keeps
# track of only a few dozen pages of code at a time.
HANDLER_FLAGS := -g0 -falign-functions=32 -fno-tree-vectorize -fno-tree-slp-vectorize \
    -fno-math-errno -fno-stack-protector -fcf-protection=none -fno-asynchronous-unwind-tables
ifeq ($(findstring clang,$(shell $(CC) --version 2>/dev/null)),)
HANDLER_FLAGS += -fno-tree-forwprop -fno-forward-propagate -fno-tree-ter -fno-tree-pta \
    -fno-ipa-icf -fno-store-merging -fno-tree-loop-distribute-patterns -fno-crossjumping \
    -falign-functions=64 -flimit-function-alignment -falign-jumps=1 -falign-labels=1
endif

$(BUILD)/sim/fast/handlers/%.o: private override CFLAGS += $(HANDLER_FLAGS)

# `make SPECIALISE=0` builds much sooner, and runs long programs at about half the speed.
ifneq ($(SANITIZE)$(filter 0,$(SPECIALISE)),)
COMPILE_FLAGS += -DARMLET_UNSPECIALISED
endif

# The routines and the builds of libgcc that idiom.h is about.
IDIOM_ROUTINES := idiv uidiv idivmod uidivmod ldivmod uldivmod i2f i2d f2d d2f \
    $(foreach type,f d,$(addprefix $(type),add sub mul div cmpeq cmplt cmple cmpge cmpgt 2iz))
IDIOM_TARGET_armv4 := -marm
IDIOM_TARGET_armv5 := -marm -march=armv5te+fp -mfloat-abi=hard
IDIOM_TARGET_thumb := -mthumb -march=armv7-a
IDIOM_CODE := $(addprefix $(BUILD)/idioms/,armv4.bin armv5.bin thumb.bin)

$(IDIOM_CODE): $(BUILD)/idioms/%.bin: sim/fast/rules.mk
	@mkdir -p $(@D)
	@printf 'bl __aeabi_%s\n' $(IDIOM_ROUTINES) | $(GUEST_TOOLS)gcc $(IDIOM_TARGET_$*) -nostdlib \
	    -Wl,-Ttext=0,-e,0,--unresolved-symbols=ignore-all -o $(@:.bin=.elf) -x assembler - -lgcc
	@$(GUEST_TOOLS)objcopy -O binary -j .text $(@:.bin=.elf) $@

$(BUILD)/idioms/list: $(BUILD)/sim/fast/tools/list_idioms.o \
    $(patsubst %.c,$(BUILD)/%.o,$(wildcard sim/isa/*.c))
	@mkdir -p $(@D)
	@$(LINK) -o $@ $^

$(BUILD)/generated/idioms.inc: $(BUILD)/idioms/list $(IDIOM_CODE)
	@$^ > $@.new && mv $@.new $@

$(BUILD)/sim/fast/handlers/idioms.o $(BUILD)/tidy/sim/fast/handlers/idioms.c.ok: \
    $(BUILD)/generated/idioms.inc
