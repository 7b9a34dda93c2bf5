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
        return phrase("is given to %s", r->place.callee ? r->callee.text : "this call");
    default:
        return phrase("is used here");
    }
}

static void explain_uninit(Report *r)
{
    const Stop *stop = r->stop;
    Phrase name = name_of_register(stop->reg);
    const Region *region = mem_region(&r->m->memory, stop->address);
    bool heap = region && region->kind == REGION_HEAP;
    const char *memory = heap ? "memory from malloc" : "stack space";
    report_headline(r, "a value that was never set %s", describe_use(r).text);
    if (stop->reg == STOP_REG_MEMORY)
        report_detail(r, "it is at 0x%08x, in %s that nothing has written", stop->address, memory);
    else
        report_detail(r, "it is in %s", name.text);
    if (stop->reg == STOP_REG_FLAGS)
        report_note(r, code_last_writer(r->image, r->m, stop->pc, STOP_REG_FLAGS),
                    "the flags were set from it here");

    report_note(r, stop->origin, "it was loaded here, from %s that nothing had written (0x%08x)",
                memory, stop->address);
    if (stop->origin || stop->reg == STOP_REG_MEMORY)
        report_hint(r, heap ? "malloc does not clear memory: store a value first, or use calloc"
                            : "new stack space holds leftovers: store a value there first");
    else if (stop->reg == STOP_REG_FLAGS)
        report_hint(r, "set the flags first, by a cmp of registers that have been given values");
    else
        report_hint(r, "give %s a value first, along with any register that it is computed from",
                    name.text);
}

static void explain_division(Report *r)
{
    report_headline(r, "division by zero");
    report_detail(r, "the divisor, %s, is 0", name_of_register(r->stop->reg).text);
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
