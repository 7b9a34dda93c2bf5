/* Loads and stores that cannot be done. */
#include "cli/explain/report.h"
#include "loader/listing.h"

enum {
    SMALL_NUMBER = 0x8000, /* below the usual start of a program */
    NEARBY = 0x10000,      /* an overrun lands within this of what it overran */
    FAR = 64 << 20,
    DEEP_RECURSION = 100,
};

/* The register that held the address, if the user's own instruction made the access. */
static unsigned base_register(const Report *r)
{
    return r->place.callee || r->insn.rn >= REG_PC ? REG_NONE : r->insn.rn;
}

/* The host words the faults that it meets on the program's behalf. */
static void headline_access(Report *r, const char *problem)
{
    if (*r->stop->text)
        report_headline(r, "%s", r->stop->text);
    else
        report_headline(r, "%s 0x%08x, %s", describe_access(r).text, r->stop->address, problem);
    report_address(r);
}

static void explain_misaligned(Report *r)
{
    const Stop *stop = r->stop;
    unsigned alignment = MAX(stop->expected, 1);
    headline_access(r, phrase("which is not a multiple of %u", alignment).text);
    if (stop->reason == STOP_MISALIGNED_ALWAYS)
        report_detail(r, "this instruction needs an aligned address on every ARM processor");

    const Symbol *label = symbol_at(r->image, stop->address);
    if (base_register(r) == REG_SP && r->m->cpu.r[REG_SP] % 4)
        report_hint(r, "move sp only by multiples of 4");
    else if (r->place.callee)
        report_hint(r, "check the addresses given to %s, and sp", r->callee.text);
    else if (!report_is_hand_written(r))
        report_hint(r, "a pointer was cast to a type that needs more alignment; copy with memcpy");
    else if (label && (stop->address - label->address) % alignment == 0)
        report_hint(r, "put .balign %u before %s", alignment, label->name);
    else if (r->insn.operand == OPERAND_REG && r->insn.op != OP_LDRH && stop->size == 4)
        report_hint(r, "words are 4 bytes apart, so scale the index: [%s, %s, lsl #2]",
                    name_of_register(r->insn.rn).text, name_of_register(r->insn.rm).text);
    else
        report_hint(r, "step through these values %u bytes at a time; for single bytes, use %s",
                    alignment, stop->access == ACCESS_WRITE ? "strb" : "ldrb");
}

static void explain_protected(Report *r)
{
    const Stop *stop = r->stop;
    const Symbol *label = symbol_at(r->image, stop->address);
    const Section *section = image_section_at(r->image, stop->address);
    bool store = stop->access == ACCESS_WRITE;
    headline_access(r, store ? "which is read-only" : "which may not be read");
    if (!store || !section)
        report_hint(r, "check where the address came from");
    else if (!report_is_hand_written(r))
        report_hint(r,
                    "string literals and const objects cannot be changed; copy to an array first");
    else if (label && label->users && !label->code)
        report_hint(r, "%s is in %s, which is read-only: move it to .data%s", label->name,
                    section->name,
                    section->permissions & PERMIT_EXECUTE
                        ? ", or run with --check readonly=off, as on a board"
                        : "");
    else if (section->permissions & PERMIT_EXECUTE)
        report_hint(r, "this would overwrite code: keep variables in .data, or use --check "
                       "readonly=off if the program changes itself");
    else
        report_hint(r, "%s is read-only: keep variables in .data", section->name);
}

static const char *device_at(uint32_t address)
{
    static const struct {
        uint32_t first, last;
        const char *name;
    } devices[] = {
        {0x09000000, 0x090fffff, "QEMU's virt board has its devices"},
        {0x10000000, 0x101fffff, "Versatile and DE-series boards have their devices"},
        {0x20200000, 0x202fffff, "a Raspberry Pi 1 has its devices"},
        {0x3f000000, 0x3fffffff, "a Raspberry Pi 2 or 3 has its devices"},
        {0x40000000, 0x5fffffff, "Cortex-M boards have their devices"},
        {0xc8000000, 0xc9ffffff, "a DE1-SoC has its video memory"},
        {0xe0000000, 0xe00fffff, "a Cortex-M has its system devices"},
        {0xfe000000, 0xfeffffff, "a Raspberry Pi 4 has its devices"},
        {0xff200000, 0xffdfffff, "a DE1-SoC has its devices"},
        {0xfffec000, 0xfffeffff, "a Cortex-A9 has its timers and interrupt controller"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(devices); i++)
        if (address >= devices[i].first && address <= devices[i].last)
            return devices[i].name;
    return NULL;
}

static bool spells_text(uint32_t value, char text[5])
{
    memcpy(text, &value, 4);
    text[4] = '\0';
    for (int i = 0; i < 4; i++)
        if (!g_ascii_isprint(text[i]) && text[i] != '\n')
            return false;
    return true;
}

/* The region that an access has just run off the end of. */
static const Region *region_overrun(const Report *r)
{
    const Memory *memory = &r->m->memory;
    uint32_t last = r->stop->address + MAX(r->stop->size, 1) - 1;
    for (size_t i = memory->region_count; i-- > 0;)
        if (memory->regions[i].last < last)
            return last - memory->regions[i].last <= NEARBY ? &memory->regions[i] : NULL;
    return NULL;
}

static void explain_overrun(Report *r, const Region *region)
{
    const Section *section = image_section_at(r->image, region->last);
    const char *name = region->kind == REGION_STACK  ? "the stack"
                       : region->kind == REGION_HEAP ? "the heap"
                       : section                     ? section->name
                                                     : "the memory before it";
    report_detail(r, "that is past the end of %s, whose last byte is at 0x%08x", name,
                  region->last);
    if (region->kind == REGION_STACK && base_register(r) == REG_SP)
        report_hint(r, "more has been popped than was pushed");
    else if (r->place.callee)
        report_hint(r, "check the length given to %s, and that each string ends with a zero byte",
                    r->callee.text);
    else
        report_hint(r, "an index or a pointer has run too far: check the test that ends the loop");
}

static void hint_value_for_address(Report *r)
{
    unsigned base = base_register(r);
    if (host_heap_was_full(r->host))
        report_hint(r, "the heap was full, so malloc may have returned 0: check the size that is "
                       "asked for, and free what is finished with; or raise --heap-size");
    else if (!report_is_hand_written(r))
        report_hint(r, "a pointer is null or was never set");
    else if (r->place.callee)
        report_hint(r,
                    "%s was given a value where it needs an address: load one with ldr r0, =label",
                    r->callee.text);
    else if (base != REG_NONE)
        report_hint(r, "%s holds a value where an address is needed: load one with ldr %s, =label",
                    name_of_register(base).text, name_of_register(base).text);
}

/* Programs for a board begin by setting sp, and the stack grows down from there. */
static void explain_own_stack(Report *r)
{
    enum { STACK_SIZE = 64 << 10 };
    uint32_t last = r->stop->address | 0xfff;
    uint32_t start = last - MIN(last, STACK_SIZE - 1);
    report_note(r, code_last_writer(r->image, r->m, r->stop->pc, REG_SP), "sp got its value here");
    report_hint(r,
                "sp has left the stack; if the program sets up its own in a board's RAM, add "
                "--map 0x%08x:64K",
                start);
}

static void explain_unmapped(Report *r)
{
    uint32_t address = r->stop->address;
    unsigned base = base_register(r);
    uint32_t pointer = base == REG_NONE ? address : r->m->cpu.r[base];
    const char *device = device_at(address);
    const Region *overrun = region_overrun(r);
    Phrase option = phrase("--map 0x%08x:4K", address & ~0xfffu);
    char text[5];

    headline_access(r, "where nothing is mapped");
    if (base == REG_SP && r->stop->access == ACCESS_WRITE && report_is_hand_written(r) &&
        !mem_region(&r->m->memory, pointer) && !(overrun && overrun->kind == REGION_STACK)) {
        explain_own_stack(r);
        return;
    }
    if (overrun) {
        explain_overrun(r, overrun);
        return;
    }
    if (mem_region(&r->m->memory, pointer)) {
        report_hint(r, "the base address is good, so check the offset that is added to it");
        return;
    }
    if (pointer == HOST_JUNK) {
        report_hint(r, "library calls change r0-r3 and r12: keep the address in one of r4-r11, or "
                       "load it again");
    } else if (spells_text(pointer, text)) {
        g_autofree char *escaped = g_strescape(text, NULL);
        report_detail(r, "as text, 0x%08x is \"%s\"", pointer, escaped);
        report_hint(r, "the contents of a string were used where its address is needed");
    } else if (pointer + SMALL_NUMBER < 2 * SMALL_NUMBER) {
        hint_value_for_address(r);
        /* A program with no main may be for a board or a simulator whose RAM begins at 0. */
        if (pointer < SMALL_NUMBER && report_is_hand_written(r) &&
            code_kind(&r->m->config.code, r->m->calls.frames->entry) == CODE_HAND)
            report_detail(r, "if the program expects RAM there, as on a board, add --map 0:64K");
    } else if (device) {
        report_detail(r, "that is where %s", device);
        report_hint(r, "armlet has no devices; %s puts plain memory there", option.text);
        return;
    } else {
        report_hint(r, "check where the address came from; if a board has memory there, add %s",
                    option.text);
    }
    if (base != REG_NONE && report_is_hand_written(r))
        report_note(r, code_last_writer(r->image, r->m, r->stop->pc, base), "%s got its value here",
                    name_of_register(base).text);
}

static void explain_stack_overflow(Report *r)
{
    const Memory *memory = &r->m->memory;
    uint64_t size = 0;
    for (size_t i = 0; i < memory->region_count; i++)
        if (memory->regions[i].kind == REGION_STACK)
            size += memory->regions[i].last - memory->regions[i].start + 1;
    size_t depth = call_stack_depth(&r->m->calls);
    /* Pushes leave the stack a little at a time; only a new value takes sp this far. */
    if (report_is_hand_written(r) && r->m->calls.frames->sp - r->m->cpu.r[REG_SP] > size + FAR) {
        headline_access(r, "where nothing is mapped");
        explain_own_stack(r);
        return;
    }
    report_headline(r, "stack overflow: all %s of the stack are in use", name_of_size(size).text);
    if (depth >= DEEP_RECURSION) {
        report_detail(r, "%s%s calls have not returned", r->m->calls.lossy ? "over " : "",
                      name_of_count(depth).text);
        report_hint(r, "check that the recursion reaches its base case; if it must go this deep, "
                       "raise --stack-size");
        return;
    }
    report_detail(r, "%s has taken %s of it", r->routine.text,
                  name_of_size(r->place.frame->sp - r->m->cpu.r[REG_SP]).text);
    report_hint(r, "%s; if the program needs this much, raise --stack-size",
                report_is_hand_written(r) ? "look for a push in a loop that has no pop"
                                          : "make large arrays static, or use malloc");
}

bool explain_memory(Report *r)
{
    switch (r->stop->reason) {
    case STOP_MISALIGNED:
    case STOP_MISALIGNED_ALWAYS:
        explain_misaligned(r);
        return true;
    case STOP_READ_ONLY:
    case STOP_PROTECTED:
        explain_protected(r);
        return true;
    case STOP_UNMAPPED:
        explain_unmapped(r);
        return true;
    case STOP_STACK_OVERFLOW:
        explain_stack_overflow(r);
        return true;
    default:
        return false;
    }
}
