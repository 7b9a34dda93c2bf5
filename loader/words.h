/* Sets of names, written as one string with spaces between them. */
#ifndef LOADER_WORDS_H
#define LOADER_WORDS_H

#include <stdbool.h>
#include <string.h>

static inline bool word_is_among(const char *word, const char *words)
{
    size_t length = strlen(word);
    for (const char *at = words; length && (at = strstr(at, word)); at++)
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0'))
            return true;
    return false;
}

static inline bool is_assembly_file(const char *name)
{
    const char *extension = strrchr(name, '.');
    return extension && word_is_among(extension, ".s .S .asm .ASM");
}

#endif
