/* Values that were never set, or that do not suit their use. */
#include "cli/explain/report.h"

static Phrase describe_use(const Report *r)
{
    switch (r->stop->use) {
    case USE_BRANCH:
        return phrase("decides this %s",
                      op_unit(r->insn.op) == UNIT_BRANCH ? "branch" : "condition");
    case USE_ADDRESS:
        return phrase("forms this address");
    case USE_ARGUMENT:
        return phrase("is given to %s", *r->callee.text ? r->callee.text : "this call");
    default:
        return phrase("is used here");
    }
}

typedef struct Storage {
    Phrase name;
    const char *hint;
} Storage;

static Storage storage_at(const Report *r, uint32_t address)
{
    const Region *region = mem_region(&r->m->memory, address);
    if (region && region->kind == REGION_HEAP)
        return (Storage){phrase("a part of a malloc'd block"),
                         "malloc does not clear memory: store a value first, or use calloc"};
    if (region && region->kind == REGION_STACK)
        return (Storage){phrase("stack space"),
                         "new stack space holds leftovers: store a value there first"};
    Phrase label = name_of_address(r->image, address);
    return (Storage){*label.text ? label : phrase("memory"),
                     "a register with no value was stored there: set it before that store"};
}

static void explain_unset_source(Report *r)
{
    const Stop *stop = r->stop;
    Storage storage = storage_at(r, stop->address);
    Insn load = report_origin(r);
    if (stop->reg == STOP_REG_MEMORY) {
        report_detail(r, "it is at 0x%08x, in %s that has no value yet", stop->address,
                      storage.name.text);
        report_hint(r, "%s", storage.hint);
    } else if (load.rn == REG_SP && load.writeback) {
        report_note(r, stop->origin, "it was popped here, from a word that had no value");
        report_hint(r,
                    "a register that is pushed with no value comes back with none: set it first");
    } else if (stop->origin) {
        report_note(r, stop->origin, "it was loaded here, from %s that had no value yet (0x%08x)",
                    storage.name.text, stop->address);
        report_hint(r, "%s", storage.hint);
    } else if (stop->value == STOP_REG_FLAGS) {
        report_hint(r, "set the flags first, with cmp or an instruction such as subs");
    } else {
        report_hint(r, "registers do not start at 0: give %s a value first",
                    name_of_register(stop->value).text);
    }
}

static void explain_uninit(Report *r)
{
    const Stop *stop = r->stop;
    report_headline(r, "a value that was never set %s", describe_use(r).text);
    bool in_register = stop->reg != STOP_REG_MEMORY;
    if (in_register && !stop->origin && stop->value != stop->reg)
        report_detail(r, "it is in %s, and comes from %s", name_of_register(stop->reg).text,
                      name_of_register(stop->value).text);
    else if (in_register)
        report_detail(r, "it is in %s", name_of_register(stop->reg).text);
    if (stop->reg == STOP_REG_FLAGS)
        report_note(r, code_last_writer(r->image, r->m, stop->pc, STOP_REG_FLAGS),
                    "the flags were set from it here");
    explain_unset_source(r);
}

static void explain_division(Report *r)
{
    report_headline(r, "division by zero");
    report_detail(r, "the divisor, in %s, is 0", list_registers(r->stop->registers, 0).text);
    report_hint(r, "test the divisor before dividing");
}

bool explain_value(Report *r)
{
    switch (r->stop->reason) {
    case STOP_UNINIT:
        explain_uninit(r);
        return true;
    case STOP_DIVIDE_BY_ZERO:
        explain_division(r);
        return true;
    case STOP_FORMAT:
        report_headline(r, "%s", r->stop->text);
        if (*describe_address(r, r->stop->address).text)
            report_detail(r, "0x%08x is %s", r->stop->address,
                          describe_address(r, r->stop->address).text);
        return true;
    default:
        return false;
    }
}
