# armlet carries the script that it gives to GDB.

GENERATED_HEADERS += $(BUILD)/generated/watch_conditions.inc

$(BUILD)/generated/watch_conditions.inc: cli/debugging/watch_conditions.py
	@mkdir -p $(@D)
	@od -An -v -td1 $< | sed 's/[0-9]\+/&,/g' >$@.new && mv $@.new $@
