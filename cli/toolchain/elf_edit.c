#include "cli/toolchain/elf_edit.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static const Elf_Data no_data = {.d_buf = ""};

Elf32_Shdr *elf_edit_section(const ElfEdit *edit, size_t index)
{
    return index && index < edit->section_count ? elf32_getshdr(elf_getscn(edit->elf, index))
                                                : NULL;
}

const char *elf_edit_section_name(const ElfEdit *edit, size_t index)
{
    const char *name =
        elf_strptr(edit->elf, edit->header->e_shstrndx, elf_edit_section(edit, index)->sh_name);
    return name ? name : "";
}

const Elf_Data *elf_edit_contents(const ElfEdit *edit, size_t index)
{
    const Elf_Data *data = elf_getdata(elf_getscn(edit->elf, index), NULL);
    return data && data->d_buf ? data : &no_data;
}

static bool sections_are_sound(ElfEdit *edit)
{
    for (size_t i = 1; i < edit->section_count; i++) {
        const Elf32_Shdr *section = elf_edit_section(edit, i);
        if (!section || (section->sh_type != SHT_NOBITS &&
                         (uint64_t)section->sh_offset + section->sh_size > edit->end))
            return false;
        if (section->sh_type == SHT_SYMTAB)
            edit->symbol_table = i;
    }
    const Elf32_Shdr *names = elf_edit_section(edit, edit->header->e_shstrndx);
    return names && names->sh_type == SHT_STRTAB;
}

static bool read_symbols(ElfEdit *edit)
{
    if (!edit->symbol_table)
        return true;
    size_t link = elf_edit_section(edit, edit->symbol_table)->sh_link;
    if (!elf_edit_section(edit, link) || elf_edit_section(edit, link)->sh_type != SHT_STRTAB)
        return false;
    const Elf_Data *symbols = elf_edit_contents(edit, edit->symbol_table);
    const Elf_Data *names = elf_edit_contents(edit, link);
    g_array_append_vals(edit->symbols, symbols->d_buf, symbols->d_size / sizeof(Elf32_Sym));
    g_string_append_len(edit->names, names->d_buf, names->d_size);
    for (unsigned i = 0; i < edit->symbols->len; i++)
        if (elf_edit_symbol(edit, i)->st_name >= edit->names->len)
            return false;
    return edit->symbols->len > 0;
}

ElfEdit *elf_edit_open(const char *path, unsigned type)
{
    elf_version(EV_CURRENT);
    ElfEdit *edit = g_new0(ElfEdit, 1);
    edit->symbols = g_array_new(FALSE, FALSE, sizeof(Elf32_Sym));
    edit->names = g_string_new(NULL);
    edit->buffers = g_ptr_array_new_with_free_func(g_free);
    edit->descriptor = open(path, O_RDWR | O_CLOEXEC);
    edit->end = lseek(edit->descriptor, 0, SEEK_END);
    edit->elf = elf_begin(edit->descriptor, ELF_C_RDWR, NULL);
    Elf32_Ehdr *header = edit->header = elf32_getehdr(edit->elf);
    if (!header || header->e_ident[EI_DATA] != ELFDATA2LSB || header->e_machine != EM_ARM ||
        header->e_type != type || elf_getshdrnum(edit->elf, &edit->section_count) != 0 ||
        edit->section_count >= SHN_LORESERVE || !sections_are_sound(edit) || !read_symbols(edit)) {
        elf_edit_close(edit);
        return NULL;
    }
    elf_flagelf(edit->elf, ELF_C_SET, ELF_F_LAYOUT | ELF_F_PERMISSIVE);
    return edit;
}

static uint32_t make_room(ElfEdit *edit, size_t size, uint32_t alignment)
{
    alignment = CLAMP(alignment, 4, 4096);
    uint32_t offset = (edit->end + alignment - 1) / alignment * alignment;
    edit->end = offset + size;
    return offset;
}

/* Takes the bytes. */
static void replace(ElfEdit *edit, size_t index, void *bytes, size_t size)
{
    g_ptr_array_add(edit->buffers, bytes);
    Elf_Scn *section = elf_getscn(edit->elf, index);
    Elf_Data *data = elf_getdata(section, NULL);
    if (!data)
        data = elf_newdata(section);
    if (!data)
        return;
    Elf32_Shdr *header = elf32_getshdr(section);
    if (size > header->sh_size)
        header->sh_offset = make_room(edit, size, header->sh_addralign);
    header->sh_size = data->d_size = size;
    data->d_buf = bytes;
    data->d_version = EV_CURRENT;
    data->d_align = 1;
    elf_flagdata(data, ELF_C_SET, ELF_F_DIRTY);
}

void elf_edit_append(ElfEdit *edit, size_t index, const void *bytes, size_t size)
{
    const Elf_Data *old = elf_edit_contents(edit, index);
    char *joined = g_malloc(old->d_size + size);
    memcpy(mempcpy(joined, old->d_buf, old->d_size), bytes, size);
    replace(edit, index, joined, old->d_size + size);
}

void elf_edit_add_section(ElfEdit *edit, const char *name, unsigned type, const void *bytes,
                          size_t size)
{
    uint32_t name_offset = elf_edit_section(edit, edit->header->e_shstrndx)->sh_size;
    elf_edit_append(edit, edit->header->e_shstrndx, name, strlen(name) + 1);
    *elf32_getshdr(elf_newscn(edit->elf)) =
        (Elf32_Shdr){.sh_name = name_offset, .sh_type = type, .sh_addralign = 4};
    replace(edit, edit->section_count++, g_memdup2(bytes, size), size);
}

uint32_t elf_edit_add_name(ElfEdit *edit, const char *name)
{
    uint32_t offset = edit->names->len;
    g_string_append_len(edit->names, name, strlen(name) + 1);
    return offset;
}

bool elf_edit_save(Job *job, ElfEdit *edit, const char *name)
{
    if (edit->symbol_table) {
        size_t size = edit->symbols->len * sizeof(Elf32_Sym);
        replace(edit, edit->symbol_table, g_memdup2(edit->symbols->data, size), size);
        replace(edit, elf_edit_section(edit, edit->symbol_table)->sh_link,
                g_memdup2(edit->names->str, edit->names->len), edit->names->len);
    }
    edit->header->e_shoff = make_room(edit, edit->section_count * sizeof(Elf32_Shdr), 4);
    elf_flagelf(edit->elf, ELF_C_SET, ELF_F_DIRTY);
    errno = 0;
    if (elf_update(edit->elf, ELF_C_WRITE) >= 0)
        return true;
    if (errno == ENOSPC || errno == EDQUOT || errno == EFBIG || errno == EIO)
        return job_report_unwritable(job, errno);
    return job_report(job, SEVERITY_ERROR, (FileLine){name, 0},
                      "check its .section lines; if it is an object file, make it again",
                      "its sections are not sound: %s", elf_errmsg(-1));
}

void elf_edit_close(ElfEdit *edit)
{
    elf_end(edit->elf);
    if (edit->descriptor >= 0)
        close(edit->descriptor);
    g_array_unref(edit->symbols);
    g_string_free(edit->names, TRUE);
    g_ptr_array_unref(edit->buffers);
    g_free(edit);
}
