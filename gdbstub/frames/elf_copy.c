/* The original bytes stay where they are. Edited sections and a new section table follow them. */
#include "gdbstub/frames/elf_copy.h"

#include <string.h>

typedef struct CopiedSection {
    Elf32_Shdr header;
    const char *name;
    Elf_Scn *original;    /* NULL for a new section */
    GByteArray *contents; /* NULL while it is unchanged */
} CopiedSection;

struct ElfCopy {
    GByteArray *file;
    Elf32_Ehdr header;
    GArray *sections; /* of CopiedSection */
};

void put_byte(GByteArray *bytes, uint8_t value)
{
    g_byte_array_append(bytes, &value, sizeof value);
}

void put_half(GByteArray *bytes, uint16_t value)
{
    g_byte_array_append(bytes, (const uint8_t *)&value, sizeof value);
}

void put_word(GByteArray *bytes, uint32_t value)
{
    g_byte_array_append(bytes, (const uint8_t *)&value, sizeof value);
}

void put_uleb(GByteArray *bytes, uint32_t value)
{
    for (; value >= 0x80; value >>= 7)
        put_byte(bytes, value | 0x80);
    put_byte(bytes, value);
}

void put_string(GByteArray *bytes, const char *string)
{
    g_byte_array_append(bytes, (const uint8_t *)string, strlen(string) + 1);
}

void pad_to_word(GByteArray *bytes)
{
    while (bytes->len % 4)
        put_byte(bytes, 0);
}

guint begin_record(GByteArray *bytes)
{
    put_word(bytes, 0);
    return bytes->len - 4;
}

void end_record(GByteArray *bytes, guint record)
{
    uint32_t length = bytes->len - record - 4;
    memcpy(bytes->data + record, &length, sizeof length);
}

static CopiedSection *add_section(ElfCopy *copy, CopiedSection section)
{
    g_array_append_val(copy->sections, section);
    return &g_array_index(copy->sections, CopiedSection, copy->sections->len - 1);
}

static CopiedSection *find_section(const ElfCopy *copy, const char *name)
{
    FOR_EACH (CopiedSection, section, copy->sections)
        if (strcmp(section->name, name) == 0)
            return section;
    return NULL;
}

static GByteArray *open_contents(CopiedSection *section)
{
    if (section->contents)
        return section->contents;
    section->contents = g_byte_array_new();
    if (section->header.sh_flags & SHF_COMPRESSED)
        elf_compress(section->original, 0, 0);
    section->header.sh_flags &= ~SHF_COMPRESSED;
    const Elf_Data *data = elf_getdata(section->original, NULL);
    if (data && data->d_buf)
        g_byte_array_append(section->contents, data->d_buf, data->d_size);
    return section->contents;
}

static void copy_elf(ElfCopy *copy, const ElfFile *file)
{
    copy->header = *elf32_getehdr(file->elf);
    g_byte_array_append(copy->file, file->bytes, file->size);
    for (Elf_Scn *scn = NULL; (scn = elf_nextscn(file->elf, scn));) {
        const Elf32_Shdr *header = elf32_getshdr(scn);
        const char *name = elf_strptr(file->elf, copy->header.e_shstrndx, header->sh_name);
        CopiedSection *section =
            add_section(copy, (CopiedSection){*header, name ? name : "", scn, NULL});
        /* libdw may have decompressed it, and then its header no longer describes the file. */
        if (g_str_has_prefix(section->name, ".debug_"))
            open_contents(section);
    }
}

static void wrap_raw(ElfCopy *copy, const ElfFile *file)
{
    const Segment *whole = &g_array_index(file->segments, Segment, 0);
    copy->header = (Elf32_Ehdr){
        .e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS32, ELFDATA2LSB, EV_CURRENT},
        .e_type = ET_EXEC,
        .e_machine = EM_ARM,
        .e_version = EV_CURRENT,
        .e_flags = EF_ARM_EABI_VER5,
        .e_ehsize = sizeof(Elf32_Ehdr),
    };
    g_byte_array_set_size(copy->file, sizeof(Elf32_Ehdr));
    GByteArray *text = elf_copy_section(copy, ".text");
    g_byte_array_append(text, file->bytes, file->size);
    Elf32_Shdr *header = &find_section(copy, ".text")->header;
    header->sh_flags = SHF_ALLOC | SHF_WRITE | SHF_EXECINSTR;
    header->sh_addr = whole->address;
}

ElfCopy *elf_copy_begin(const Image *image)
{
    ElfCopy *copy = g_new(ElfCopy, 1);
    *copy = (ElfCopy){.file = g_byte_array_new(), .sections = ARRAY_OF(CopiedSection)};
    add_section(copy, (CopiedSection){.name = ""});
    (image->file.elf ? copy_elf : wrap_raw)(copy, &image->file);
    /* GDB ends a backtrace at the routine that the entry point is in. */
    copy->header.e_entry = image->entry - image->file.bias;
    return copy;
}

GByteArray *elf_copy_section(ElfCopy *copy, const char *name)
{
    CopiedSection *section = find_section(copy, name);
    if (!section)
        section = add_section(
            copy, (CopiedSection){{.sh_type = SHT_PROGBITS, .sh_addralign = 1}, .name = name});
    return open_contents(section);
}

/* GDB knows sections by name, and the others refer to them by number, so it only loses its name. */
void elf_copy_drop(ElfCopy *copy, const char *name)
{
    CopiedSection *section = find_section(copy, name);
    if (section)
        section->name = ".unused";
}

static void name_sections(ElfCopy *copy)
{
    GByteArray *names = g_byte_array_set_size(elf_copy_section(copy, ".shstrtab"), 0);
    FOR_EACH (CopiedSection, section, copy->sections) {
        section->header.sh_name = names->len;
        put_string(names, section->name);
        if (section->contents == names) {
            section->header.sh_type = SHT_STRTAB;
            copy->header.e_shstrndx = section - (CopiedSection *)(void *)copy->sections->data;
        }
    }
}

GBytes *elf_copy_finish(ElfCopy *copy)
{
    GByteArray *file = copy->file;
    name_sections(copy);
    FOR_EACH (CopiedSection, section, copy->sections) {
        g_autoptr(GByteArray) contents = section->contents;
        if (!contents)
            continue;
        pad_to_word(file);
        section->header.sh_offset = file->len;
        section->header.sh_size = contents->len;
        g_byte_array_append(file, contents->data, contents->len);
    }

    pad_to_word(file);
    copy->header.e_shoff = file->len;
    copy->header.e_shentsize = sizeof(Elf32_Shdr);
    copy->header.e_shnum = copy->sections->len;
    FOR_EACH (CopiedSection, section, copy->sections)
        g_byte_array_append(file, (const uint8_t *)&section->header, sizeof section->header);
    memcpy(file->data, &copy->header, sizeof copy->header);

    g_array_unref(copy->sections);
    g_free(copy);
    return g_byte_array_free_to_bytes(file);
}
