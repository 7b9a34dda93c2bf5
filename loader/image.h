/* A program file, checked and ready to be placed in any number of machines. */
#ifndef LOADER_IMAGE_H
#define LOADER_IMAGE_H

#include "sim/machine.h"

#include <glib.h>

/* Devices and the kernel's helpers lie from here up, so no heap or stack is put there. */
#define SYSTEM_ADDRESSES 0xe0000000u

typedef struct Image Image;

/* The world that a program was linked for. */
typedef enum Runtime {
    RUNTIME_ARMLET,      /* built by armlet */
    RUNTIME_SEMIHOSTING, /* rdimon, picolibc, or any other bare-metal image */
    RUNTIME_NOSYS,       /* nosys.specs: it has no way to print */
    RUNTIME_LINUX,
} Runtime;

typedef struct ImageOptions {
    const char *name;    /* what messages call the file, if not its path */
    const char *entry;   /* a label or an address; NULL for the file's own */
    const char *sysroot; /* for a dynamically linked program; NULL for the cross toolchain's */
    /* For a stranger's program, whose debug information may name any file: no source is read from
     * outside this folder. NULL for no such rule. */
    const char *source_directory;
    bool raw;
    uint32_t raw_address;
} ImageOptions;

/* An error names the file and the cause. Once open, the file may be deleted. */
Image *image_open(const char *path, const ImageOptions *options, GError **error);
void image_close(Image *image);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Image, image_close)

/* For a long session: takes a private copy, so that the file may be overwritten too. */
void image_detach(Image *image);

Runtime image_runtime(const Image *image);
Profile image_profile(const Image *image);

/* What messages call the file. */
const char *image_name(const Image *image);

/* Where a dynamically linked program finds its libraries. NULL for any other. */
const char *image_sysroot(const Image *image);

/* How far a position-independent program lies from its link-time addresses. */
uint32_t image_bias(const Image *image);

const CodeMap *image_code(const Image *image);

/* Whether start-up code makes up argv[0], and takes each word of the command line as an argument.
 */
bool image_names_itself(const Image *image);

/* Whether it has picolibc's getc, loaded so that it can see the end of the input. */
bool image_getc_is_mended(const Image *image);

/* Where the user's program begins (main, _start or the like), plus 1 for Thumb. */
uint32_t image_user_entry(const Image *image);

/* Turns a check off in one routine, before any launch. False if there is none of that name. */
bool image_waive(Image *image, const char *routine, Check check);

typedef struct ExtraMemory {
    uint32_t start, size;
} ExtraMemory;

typedef struct LaunchOptions {
    char *const *argv, *const *envp;
    uint32_t stack_size, heap_size;
    const ExtraMemory *extra;
    size_t extra_count;
} LaunchOptions;

/* Where things went. The stack is mapped. The heap is too, unless the program is RUNTIME_ARMLET
 * or RUNTIME_LINUX: those ask the host for it, through brk from below and mmap from above. */
typedef struct Layout {
    uint32_t heap_start, heap_end;
    uint32_t stack_start, stack_end;
    uint32_t initial_sp;
    uint32_t auxv, auxv_size; /* the auxiliary vector, on the initial stack */
    uint32_t interpreter;     /* where the dynamic linker lies, or 0 */
} Layout;

/* A new machine, about to run the image's first instruction. The image supplies the window,
 * profile, code map and alignment rule, and `config` the rest. The image must outlive it. */
Machine *image_launch(Image *image, const MachineConfig *config, const LaunchOptions *options,
                      Layout *layout, GError **error);

#endif
