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

$(BUILD)/sim/fast/handlers/%.o: override CFLAGS += $(HANDLER_FLAGS)

# `make SPECIALISE=0` builds much sooner, and runs long programs at about half the speed.
ifneq ($(SANITIZE)$(filter 0,$(SPECIALISE)),)
COMPILE_FLAGS += -DARMLET_UNSPECIALISED
endif
