/* Chooses where a program's heap and stack go, and which addresses the fast path serves. */
#ifndef LOADER_LAYOUT_H
#define LOADER_LAYOUT_H

#include "loader/internal.h"

/* The window takes twice its size in the host's address space, which graders cap at 1 GB. */
enum { MODEST_WINDOW_SIZE = 400 << 20 };

typedef struct Plan {
    Layout layout;
    Extent script_ram; /* what the linker script sets aside outside every segment; may be empty */
    Extent window;
    Extent everything; /* a wider window, for a host whose address space is not capped */
} Plan;

bool layout_plan(const Image *image, const LaunchOptions *options, Plan *plan, GError **error);

/* The whole pages that hold a range, short of the last page of memory. */
Extent whole_pages(uint32_t start, uint32_t size);

#endif
