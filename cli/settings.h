/* The values that options and suite files share. An error quotes the text and says what would be
 * right; the caller adds where the text stood. */
#ifndef CLI_SETTINGS_H
#define CLI_SETTINGS_H

#include "loader/image.h"

/* Decimal or 0x hexadecimal, or a power of ten such as 1e9 or 5e6. */
bool parse_count(const char *text, uint64_t *count, GError **error);

/* The same, with an optional K, M or G (or KiB, MB and the like, all powers of 1024). */
bool parse_size(const char *text, uint32_t *size, GError **error);

bool parse_address(const char *text, uint32_t *address, GError **error);

/* ADDRESS:SIZE */
bool parse_extra_memory(const char *text, ExtraMemory *memory, GError **error);

/* Applies NAME=off|warn|stop, or several with commas between. NAME may be "all". */
bool parse_check_levels(const char *text, Level levels[CHECK_COUNT], GError **error);

/* Applies CHECK:ROUTINE to an image, or only checks its form if `image` is NULL. */
bool parse_waiver(const char *text, Image *image, GError **error);

#endif
