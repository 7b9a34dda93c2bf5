#include "gdbstub/registers.h"

#include <glib.h>

enum { QUAD_COUNT = 16 };

static unsigned double_count(Profile profile)
{
    return profile == PROFILE_M ? 16 : 32;
}

static unsigned fpscr_number(const Cpu *cpu)
{
    return REGISTER_D0 + double_count(cpu->system.profile);
}

/* The M profile's, after fpscr. */
static const struct {
    const char *name;
    Special special;
} specials[] = {
    {"msp", SPECIAL_MSP},
    {"psp", SPECIAL_PSP},
    {"primask", SPECIAL_PRIMASK},
    {"basepri", SPECIAL_BASEPRI},
    {"faultmask", SPECIAL_FAULTMASK},
    {"control", SPECIAL_CONTROL},
};

static Special special_numbered(const Cpu *cpu, unsigned number)
{
    return specials[number - fpscr_number(cpu) - 1].special;
}

size_t register_size(const Cpu *cpu, unsigned number)
{
    unsigned special_count = cpu->system.profile == PROFILE_M ? G_N_ELEMENTS(specials) : 0;
    if (number > fpscr_number(cpu) + special_count)
        return 0;
    return number >= REGISTER_D0 && number < fpscr_number(cpu) ? 8 : 4;
}

uint64_t register_read(const Cpu *cpu, unsigned number)
{
    if (number <= REG_PC)
        return cpu->r[number];
    if (number == REGISTER_STATUS)
        return cpu_status(cpu);
    if (number > fpscr_number(cpu))
        return cpu_special(cpu, special_numbered(cpu, number));
    return number < fpscr_number(cpu) ? cpu->d[number - REGISTER_D0] : cpu->fpscr;
}

void register_write(Cpu *cpu, unsigned number, uint64_t value)
{
    if (number == REG_PC)
        cpu->r[REG_PC] = value & ~1u;
    else if (number < REG_PC)
        cpu->r[number] = value;
    else if (number == REGISTER_STATUS)
        cpu_set_status(cpu, value);
    else if (number < fpscr_number(cpu))
        cpu->d[number - REGISTER_D0] = value;
    else if (number == fpscr_number(cpu))
        cpu->fpscr = value;
    else
        cpu_set_special(cpu, special_numbered(cpu, number), value);
}

bool register_is_quad(const Cpu *cpu, unsigned number, unsigned *first)
{
    unsigned quad = number - fpscr_number(cpu) - 1;
    *first = REGISTER_D0 + 2 * quad;
    return cpu->system.profile == PROFILE_A && quad < QUAD_COUNT;
}

static void describe_flag(GString *xml, char name, int bit)
{
    g_string_append_printf(xml, "<field name='%c' start='%d' end='%d'/>", name, bit, bit);
}

static void describe_core(GString *xml, Profile profile)
{
    bool m_profile = profile == PROFILE_M;
    g_string_append_printf(xml, "<feature name='org.gnu.gdb.arm.%s'><flags id='status' size='4'>",
                           m_profile ? "m-profile" : "core");
    for (int i = 0; i < 5; i++)
        describe_flag(xml, "NZCVQ"[i], 31 - i);
    describe_flag(xml, 'T', m_profile ? 24 : 5);
    g_string_append(xml, "</flags>");
    for (int i = 0; i < REG_SP; i++)
        g_string_append_printf(xml, "<reg name='r%d' bitsize='32' type='int32'/>", i);
    g_string_append_printf(xml,
                           "<reg name='sp' bitsize='32' type='data_ptr'/>"
                           "<reg name='lr' bitsize='32' type='int32'/>"
                           "<reg name='pc' bitsize='32' type='code_ptr'/>"
                           "<reg name='%s' bitsize='32' type='status'/></feature>",
                           m_profile ? "xpsr" : "cpsr");
}

/* GDB derives the s registers from the d registers. */
static void describe_vfp(GString *xml, Profile profile)
{
    g_string_append(xml, "<feature name='org.gnu.gdb.arm.vfp'>");
    for (unsigned i = 0; i < double_count(profile); i++)
        g_string_append_printf(xml, "<reg name='d%u' bitsize='64' type='ieee_double'/>", i);
    g_string_append(xml, "<reg name='fpscr' bitsize='32' type='int' group='float'/></feature>");
}

/* GDB ought to derive these too, but version 13 does not. */
static void describe_neon(GString *xml)
{
    static const struct {
        const char *name, *type;
        unsigned count;
    } lanes[] = {{"u8", "uint8", 16},  {"u16", "uint16", 8},      {"u32", "uint32", 4},
                 {"u64", "uint64", 2}, {"f32", "ieee_single", 4}, {"f64", "ieee_double", 2}};
    g_string_append(xml, "<feature name='org.gnu.gdb.arm.neon'>");
    for (size_t i = 0; i < G_N_ELEMENTS(lanes); i++)
        g_string_append_printf(xml, "<vector id='%s' type='%s' count='%u'/>", lanes[i].name,
                               lanes[i].type, lanes[i].count);
    g_string_append(xml, "<union id='quad'>");
    for (size_t i = 0; i < G_N_ELEMENTS(lanes); i++)
        g_string_append_printf(xml, "<field name='%s' type='%s'/>", lanes[i].name, lanes[i].name);
    g_string_append(xml, "</union>");
    for (unsigned i = 0; i < QUAD_COUNT; i++)
        g_string_append_printf(
            xml, "<reg name='q%u' bitsize='128' type='quad' group='vector' save-restore='no'/>", i);
    g_string_append(xml, "</feature>");
}

static void describe_specials(GString *xml)
{
    g_string_append(xml, "<feature name='org.gnu.gdb.arm.m-system'>");
    for (size_t i = 0; i < G_N_ELEMENTS(specials); i++)
        g_string_append_printf(xml, "<reg name='%s' bitsize='32' type='%s' group='system'/>",
                               specials[i].name,
                               specials[i].special <= SPECIAL_PSP ? "data_ptr" : "uint32");
    g_string_append(xml, "</feature>");
}

char *registers_description(Profile profile, bool linux_program)
{
    GString *xml = g_string_new("<?xml version='1.0'?><!DOCTYPE target SYSTEM 'gdb-target.dtd'>"
                                "<target version='1.0'><architecture>arm</architecture>");
    g_string_append_printf(xml, "<osabi>%s</osabi>", linux_program ? "GNU/Linux" : "none");
    describe_core(xml, profile);
    describe_vfp(xml, profile);
    if (profile == PROFILE_M)
        describe_specials(xml);
    else
        describe_neon(xml);
    g_string_append(xml, "</target>");
    return g_string_free(xml, FALSE);
}
