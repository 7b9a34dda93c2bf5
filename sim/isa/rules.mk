# Each tables/NAME.table is compiled into NAME_table.h; see tables/README.md.

TABLE_HEADERS := $(patsubst sim/isa/tables/%.table,$(BUILD)/generated/%_table.h,\
    $(wildcard sim/isa/tables/*.table))
GENERATED_HEADERS += $(TABLE_HEADERS)

$(BUILD)/compile-table: sim/isa/tools/compile_table.c
	@mkdir -p $(@D)
	@echo "CC $<"
	@$(CC) -std=c11 -D_GNU_SOURCE $(WARNINGS) -O1 -o $@ $<

$(TABLE_HEADERS): $(BUILD)/generated/%_table.h: sim/isa/tables/%.table $(BUILD)/compile-table
	@mkdir -p $(@D)
	@$(BUILD)/compile-table $* $< >$@.new && mv $@.new $@
