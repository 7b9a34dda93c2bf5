#include "cli/explain/names.h"

#include <inttypes.h>
#include <libiberty/demangle.h>

/* Most programs lie above this, and most numbers that people count with below it. */
enum { SMALLEST_LIKELY_ADDRESS = 0x8000, LARGEST_DECIMAL = 99999999 };

Phrase phrase(const char *format, ...)
{
    Phrase result;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

Phrase name_of_register(unsigned reg)
{
    static const char *const names[] = {"r0",  "r1", "r2", "r3", "r4",        "r5",
                                        "r6",  "r7", "r8", "r9", "r10",       "r11",
                                        "r12", "sp", "lr", "pc", "the flags", "memory"};
    if (reg >= G_N_ELEMENTS(names))
        return phrase("d%u", reg - STOP_REG_D0);
    Phrase name;
    g_strlcpy(name.text, names[reg], sizeof name.text);
    return name;
}

Phrase name_of_count(uint64_t count)
{
    if (count < 1000)
        return phrase("%u", (unsigned)count);
    return phrase("%s,%03u", name_of_count(count / 1000).text, (unsigned)(count % 1000));
}

Phrase name_of_size(uint64_t size)
{
    if (size && size % (1 << 20) == 0)
        return phrase("%s MiB", name_of_count(size >> 20).text);
    if (size && size % (1 << 10) == 0)
        return phrase("%s KiB", name_of_count(size >> 10).text);
    return phrase("%s byte%s", name_of_count(size).text, plural(size));
}

Phrase name_of_flags(const Cpu *cpu)
{
    return phrase("%c%c%c%c", "nN"[cpu_n(cpu)], "zZ"[cpu_z(cpu)], "cC"[cpu->c], "vV"[cpu->v]);
}

Phrase name_of_single(uint32_t bits)
{
    float number;
    memcpy(&number, &bits, sizeof number);
    return phrase("0x%08x (%.7g)", bits, number);
}

Phrase name_of_double(uint64_t bits)
{
    double number;
    memcpy(&number, &bits, sizeof number);
    return phrase("0x%016" PRIx64 " (%.15g)", bits, number);
}

/* Each reference to an earlier part of a name, such as S_ or T0_, can double the work. */
static bool is_quick_to_demangle(const char *name)
{
    enum { MOST_REFERENCES = 12 };
    unsigned references = 0;
    for (const char *at = name; (at = strpbrk(at, "ST"));) {
        at += strspn(at, "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ");
        references += *at == '_';
    }
    return references <= MOST_REFERENCES;
}

Phrase name_of_symbol(const char *name)
{
    char *demangled = is_quick_to_demangle(name) ? cplus_demangle_v3(name, DMGL_NO_OPTS) : NULL;
    Phrase result;
    g_strlcpy(result.text, demangled ? demangled : name, sizeof result.text);
    free(demangled);
    return result;
}

Phrase name_of_routine(Image *image, uint32_t address)
{
    const Symbol *routine = symbol_routine_at(image, address & ~1u);
    if (!routine)
        return phrase("0x%08x", address & ~1u);
    /* An entry with no label has this name for GDB's sake, but the user never wrote it. */
    if (g_str_equal(routine->name, "_start") && !symbol_named(image, "_start"))
        return phrase("the program");
    g_autofree char *name = symbol_behind_veneer(routine->name);
    return name_of_symbol(name);
}

Phrase name_of_address(Image *image, uint32_t address)
{
    const Symbol *symbol = symbol_at(image, address);
    if (!symbol)
        return (Phrase){""};
    uint32_t offset = (symbol->thumb ? address & ~1u : address) - symbol->address;
    Phrase name = name_of_symbol(symbol->name);
    return offset ? phrase("%s+%u", name.text, offset) : name;
}

bool users_line(Image *image, uint32_t address, SourceLine *line)
{
    return code_kind(image_code(image), address) != CODE_LIBRARY &&
           line_of_instruction(image, address & ~1u, line);
}

Phrase name_of_line(Image *image, uint32_t address)
{
    SourceLine line;
    if (users_line(image, address, &line))
        return phrase("%s:%u", line.file, line.number);
    return phrase("0x%08x", address & ~1u);
}

const Symbol *label_pointed_to(Image *image, uint32_t value)
{
    const Symbol *symbol = value >= SMALLEST_LIKELY_ADDRESS ? symbol_at(image, value) : NULL;
    if (!symbol || !symbol->users || g_str_has_prefix(symbol->name, ".L"))
        return NULL;
    /* A number that merely happens to fall within code is still a number. */
    return !symbol->code || symbol->address == (value & ~1u) ? symbol : NULL;
}

Phrase name_of_value(Image *image, uint32_t value)
{
    const Symbol *symbol = label_pointed_to(image, value);
    if (symbol && symbol->address == (symbol->thumb ? value & ~1u : value))
        return name_of_symbol(symbol->name);
    bool small = (int32_t)value >= -LARGEST_DECIMAL && (int32_t)value <= LARGEST_DECIMAL;
    Phrase number = small ? phrase("%d", (int32_t)value) : phrase("0x%08x", value);
    return symbol ? phrase("%s (%s)", number.text, name_of_address(image, value).text) : number;
}
