#include "loader/library.h"

#include "loader/scan.h"
#include "loader/symbols.h"
#include "loader/words.h"

#include <string.h>

enum {
    KEEPS_R0_TO_R3 = 1 << REG_IP | SET_FLAGS,
    KEEPS_R0_R1 = 1 << 2 | 1 << 3 | KEEPS_R0_TO_R3,
    KEEPS_R0 = 1 << 1 | KEEPS_R0_R1,
};

/* A false alarm is worse than a miss, so a routine that is not here keeps everything: among them
 * the comparisons that return flags, Thumb-1's switch routines, __aeabi_read_tp and setjmp. */
static const struct {
    Role role;
    unsigned arguments; /* how many of r0-r3 it is sure to act on */
    RegisterSet scratch;
    const char *names;
} known[] = {
    {ROLE_PLAIN, 0, 0, "exit abort quick_exit"}, /* these never return */
    {ROLE_DIVIDE, 2, KEEPS_R0, "__aeabi_idiv __aeabi_uidiv __divsi3 __udivsi3 __modsi3 __umodsi3"},
    {ROLE_DIVIDE, 2, KEEPS_R0_R1, "__aeabi_idivmod __aeabi_uidivmod"},
    {ROLE_DIVIDE_LONG, 4, KEEPS_R0_R1, "__divdi3 __udivdi3 __moddi3 __umoddi3"},
    {ROLE_DIVIDE_LONG, 4, KEEPS_R0_TO_R3, "__aeabi_ldivmod __aeabi_uldivmod"},
    {ROLE_PLAIN, 0, KEEPS_R0_R1,
     "atoll strtoll strtoull strtoimax strtoumax wcstoll wcstoull wcstoimax wcstoumax llabs "
     "imaxabs llround llroundf llroundl llrint llrintf llrintl time mktime timegm atof strtod "
     "strtoll_l strtoull_l wcstoll_l wcstoull_l strtoimax_l strtoumax_l wcstoimax_l wcstoumax_l "
     "difftime __aeabi_lmul __aeabi_llsl __aeabi_llsr __aeabi_lasr __aeabi_dadd __aeabi_dsub "
     "__aeabi_dmul __aeabi_ddiv __aeabi_i2d __aeabi_ui2d __aeabi_l2d __aeabi_ul2d __aeabi_f2d "
     "__aeabi_d2lz __aeabi_d2ulz __aeabi_f2lz __aeabi_f2ulz"},
    {ROLE_PLAIN, 0, KEEPS_R0,
     "getchar rand random srand srandom clock fflush __errno_location __printf_chk __fprintf_chk"},
    {ROLE_PLAIN, 1, KEEPS_R0,
     "printf scanf __isoc99_scanf puts putchar getc fgetc gets fclose ftell rewind feof ferror "
     "perror remove close malloc free atoi atol abs labs getenv sleep usleep strlen strdup toupper "
     "tolower isalpha isdigit isalnum isspace isupper islower ispunct isprint"},
    {ROLE_PLAIN, 2, KEEPS_R0,
     "fprintf sprintf vprintf fscanf sscanf __isoc99_fscanf __isoc99_sscanf fputs putc fputc "
     "ungetc fopen rename open calloc realloc strnlen strcpy strcat strcmp strcasecmp strchr "
     "strrchr strstr strtok strspn strcspn"},
    {ROLE_PLAIN, 3, KEEPS_R0,
     "snprintf vfprintf vsprintf fgets getline fseek read write strtol strtoul strncpy strncat "
     "strncmp strncasecmp memcpy memmove memset memcmp memchr"},
    {ROLE_PLAIN, 4, KEEPS_R0, "vsnprintf fread fwrite qsort bsearch"},
};

char *symbol_behind_veneer(const char *name)
{
    static const char *const suffixes[] = {"_veneer", "_from_arm", "_from_thumb"};
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes) && g_str_has_prefix(name, "__"); i++)
        if (g_str_has_suffix(name + 2, suffixes[i]))
            return g_strndup(name + 2, strlen(name + 2) - strlen(suffixes[i]));
    return g_strdup(name);
}

bool library_describe(const Image *image, const char *symbol, Routine *routine)
{
    g_autofree char *name = symbol_behind_veneer(symbol);
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++) {
        if (word_is_among(name, known[i].names)) {
            routine->role = known[i].role;
            routine->arguments = (1u << known[i].arguments) - 1;
            routine->scratch = known[i].scratch;
            return true;
        }
    }
    /* The rest of armlet's own library follows the standard, and with VFP its doubles are in d0. */
    bool hard_float = elf32_getehdr(image->file.elf)->e_flags & EF_ARM_ABI_FLOAT_HARD;
    routine->scratch = hard_float ? KEEPS_R0 : KEEPS_R0_R1;
    return image->runtime == RUNTIME_ARMLET && *name != '_' && !strstr(name, "jmp");
}

/* A stub adds up the address of its slot in ip, and jumps through it. Returns the stub's end. */
static uint32_t read_stub(const ElfFile *file, uint32_t start, uint32_t *slot)
{
    *slot = start + 8;
    Insn insn;
    for (uint32_t at = start; at < start + 16 && decode_in_file(file, at, false, 0, &insn);
         at += 4) {
        if (insn.rn != (at == start ? REG_PC : REG_IP) || insn.operand != OPERAND_IMM)
            break;
        *slot += insn.imm;
        if (insn.op == OP_LDR && insn.rd == REG_PC)
            return at + 4;
    }
    return 0;
}

/* The name for each slot of the global offset table, as Imports that cover the slots. */
static GArray *imported_slots(const ElfFile *file)
{
    GArray *slots = ARRAY_OF(Import);
    FOR_EACH (Section, section, file->sections) {
        Elf_Scn *scn = elf_getscn(file->elf, section->index);
        const Elf_Data *data = strcmp(section->name, ".rel.plt") ? NULL : elf_getdata(scn, NULL);
        if (!data || data->d_type != ELF_T_REL)
            continue;
        SymbolTable table =
            elf_file_symbol_table(file, elf_getscn(file->elf, elf32_getshdr(scn)->sh_link));
        const Elf32_Rel *relocations = data->d_buf;
        for (size_t i = 0; i < data->d_size / sizeof *relocations; i++) {
            size_t index = ELF32_R_SYM(relocations[i].r_info);
            if (index == 0 || index >= table.count)
                continue;
            uint32_t address = relocations[i].r_offset + file->bias;
            Import slot = {address, address + 4, symbol_table_name(&table, &table.entries[index])};
            g_array_append_val(slots, slot);
        }
    }
    make_disjoint(slots);
    return slots;
}

GArray *library_imports(const ElfFile *file)
{
    enum { THUMB_BX_PC = 0x4778 };
    GArray *imports = ARRAY_OF(Import);
    g_autoptr(GArray) slots = imported_slots(file);
    FOR_EACH (Section, section, file->sections) {
        if (strcmp(section->name, ".plt") != 0 || !section->in_file)
            continue;
        for (uint32_t at = section->address; at - section->address < section->size; at += 4) {
            uint32_t address, before = 0, end = read_stub(file, at, &address);
            const Import *slot = end ? extent_at(slots, address) : NULL;
            if (!slot)
                continue;
            elf_file_word_at(file, at - 4, &before);
            Import import = {(before & 0xffff) == THUMB_BX_PC ? at - 4 : at, end, slot->name};
            g_array_append_val(imports, import);
        }
    }
    make_disjoint(imports);
    return imports;
}
