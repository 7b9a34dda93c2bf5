# make setup, demo, install, uninstall, deb and dist.

PACKAGING := cli/packaging
PREFIX ?= /usr/local
.PHONY: setup demo install uninstall deb dist

# The packages must be there before this Makefile asks pkg-config about them, and before any other
# goal starts. Make brings an included file up to date first and then starts again, so the
# installing is done as the recipe for one.
ifneq ($(filter setup,$(MAKECMDGOALS)),)
ifeq ($(MAKE_RESTARTS)$(findstring n,$(firstword -$(MAKEFLAGS))),)
SETUP_LISTS := cli/packages.txt
ifneq ($(filter-out setup demo all clean install uninstall deb dist,$(MAKECMDGOALS)),)
SETUP_LISTS += tests/packages.txt
endif
include $(BUILD)/setup.mk
$(BUILD)/setup.mk: $(BUILD)/setup.always
	@$(PACKAGING)/setup.sh $(SETUP_LISTS) $(if $(filter deb,$(MAKECMDGOALS)),$(PACKAGING)/packages.txt)
	@mkdir -p $(@D) && touch $@
$(BUILD)/setup.always:
endif
endif

setup:
	@echo "setup: the packages are installed"

demo: all
	$(BUILD)/armlet run examples/recursion.s
	$(BUILD)/armlet run --trace=calls examples/recursion.s

$(BUILD)/armlet.1: $(PACKAGING)/armlet.1.in $(PACKAGING)/manual.sh $(BUILD)/armlet
	@$(PACKAGING)/manual.sh $(BUILD)/armlet $< >$@.new && mv $@.new $@
all: $(BUILD)/armlet.1

# The paths go through the environment, so that spaces and quotes in them are safe.
install uninstall: export ARMLET_DESTDIR = $(DESTDIR)
install uninstall: export ARMLET_PREFIX = $(PREFIX)
install: all
	@$(PACKAGING)/install.sh install "$$ARMLET_DESTDIR" "$$ARMLET_PREFIX" $(BUILD)
uninstall:
	@$(PACKAGING)/install.sh uninstall "$$ARMLET_DESTDIR" "$$ARMLET_PREFIX"

STATIC_LIBRARIES = $(patsubst -l%,lib%.a,$(filter -l%,$(ARCHIVES)) -lc)
BUNDLED = $(foreach name,$(STATIC_LIBRARIES),"$$($(CC) -print-file-name=$(name))") \
    $(foreach name,libc.a libgcc.a $(if $(filter %/cpp.a,$(RUNTIME_FILES)),libstdc++.a),\
        $(call guest_library,hard,$(name)))

deb: all
	@rm -rf $(BUILD)/deb
	@$(PACKAGING)/install.sh install $(BUILD)/deb /usr $(BUILD) >/dev/null
	@$(PACKAGING)/deb.sh $(BUILD)/deb $(VERSION) $(BUILD) $(BUNDLED)

DIST_FILES := $(wildcard sim gdbstub loader libc-shim cli tests docs examples Makefile README.md \
    COPYING .ci .clang-format .clang-tidy .gitignore)

dist:
	@mkdir -p $(BUILD)
	@tar --create --gzip --file $(BUILD)/dist.new --transform 's,^,armlet-$(VERSION)/,S' \
	    --sort=name --owner=0 --group=0 --numeric-owner --mode=u+w,go=rX \
	    --exclude=__pycache__ --exclude='.*_cache' $(DIST_FILES)
	@mv $(BUILD)/dist.new $(BUILD)/armlet-$(VERSION).tar.gz
	@echo "Made $(BUILD)/armlet-$(VERSION).tar.gz"
