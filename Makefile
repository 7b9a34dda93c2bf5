# `make` builds build/armlet. Each part's own rules are in its rules.mk.

VERSION := 0.1.0
BUILD ?= build
CFLAGS ?= -O2 -g1
PYTHON ?= /usr/bin/python3

ifeq ($(MAKELEVEL),0)
MAKEFLAGS += -j$(shell nproc)
endif

# Linked statically, because loading them would take longer than most programs run.
LIBRARIES := glib-2.0 libpcre2-8 libdw libelf zlib jansson inih capstone
LIBRARY_CFLAGS := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(LIBRARIES) 2>/dev/null))
ARCHIVES := $(shell pkg-config --libs $(LIBRARIES) 2>/dev/null) -liberty
LIBRARY_LIBS := -Wl,-Bstatic $(ARCHIVES) -Wl,-Bdynamic -lm

# So is the C library, unless a sanitizer or `make STATIC=0` (for valgrind) needs the shared one.
STATIC ?= $(if $(SANITIZE),0,1)
ARMLET_LIBS := $(if $(filter 1,$(STATIC)),-static $(ARCHIVES) -lm,$(LIBRARY_LIBS))

WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wvla
COMPILE_FLAGS = -std=c11 -D_GNU_SOURCE -DARMLET_VERSION='"$(VERSION)"' -I. -I$(BUILD)/generated \
    $(LIBRARY_CFLAGS) $(WARNINGS) -fno-pie -ffp-contract=off -fno-math-errno $(CPPFLAGS)
LINK = $(CC) $(CFLAGS) $(SANITIZER_FLAGS) -no-pie $(LDFLAGS)

ifdef SANITIZE
SANITIZER_FLAGS := -fsanitize=address,undefined -fno-sanitize-recover=all
COMPILE_FLAGS += -DARMLET_SEEKS_LEAKS
endif

# Programs that run during the build live in folders named tools.
SOURCES := $(sort $(shell find sim loader libc-shim/host gdbstub cli -name '*.c' ! -path '*/tools/*'))
MAIN_SOURCES := cli/main.c cli/no_accounts.c
OBJECTS = $(patsubst %.c,$(BUILD)/%.o,$(filter-out $(MAIN_SOURCES),$(SOURCES)))
GENERATED_HEADERS :=

.PHONY: all clean
all: $(BUILD)/armlet

include $(wildcard */rules.mk */*/rules.mk)

# The linker writes in small pieces, which the kernel then caches and maps one by one. A copy starts
# as quickly as an installed armlet does.
$(BUILD)/armlet: $(MAIN_SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/libarmlet.a
	$(LINK) -Wno-unused-command-line-argument -o $@.linked $^ $(ARMLET_LIBS)
	@install $@.linked $@ && rm $@.linked

$(BUILD)/libarmlet.a: $(OBJECTS)
	@rm -f $@
	@$(AR) qcsT $@ $^

$(BUILD)/%.o: %.c | $(GENERATED_HEADERS)
	@mkdir -p $(@D)
	@echo "CC $<"
	@$(CC) $(COMPILE_FLAGS) $(CFLAGS) $(SANITIZER_FLAGS) -MMD -MP -c -o $@ $<

clean:
	rm -rf $(BUILD)

-include $(shell find $(addprefix $(BUILD)/,sim loader libc-shim gdbstub cli tests guest) -name '*.d' 2>/dev/null)
