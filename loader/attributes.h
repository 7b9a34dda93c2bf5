/* What a file's .ARM.attributes section says about the processor that it was built for. */
#ifndef LOADER_ATTRIBUTES_H
#define LOADER_ATTRIBUTES_H

#include "loader/elf_file.h"

typedef struct Attributes {
    Profile profile;
    bool unaligned_access;
    bool floating_point; /* it may use floating point, as all compiled code says */
    bool vfp_arguments;  /* which it then passes in VFP registers */
    bool small_enums;    /* as only compilers for bare metal, and so for newlib, choose */
    bool thumb2;
} Attributes;

/* A file with none, or a damaged section, is taken to be for the A profile and strictly aligned. */
Attributes attributes_read(const ElfFile *file);
Attributes attributes_parse(const Elf_Data *data);

#endif
