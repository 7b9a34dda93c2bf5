/* Drawings of the guest's memory. Each returns whole lines, to be freed with g_free. */
#ifndef CLI_PICTURES_PICTURES_H
#define CLI_PICTURES_PICTURES_H

#include "cli/session.h"

/* The live frames word by word: whose each is, what was saved there, and where sp and fp point.
 * Saved registers are named best when the machine has record_registers set. */
char *picture_stack(const Session *session, bool colour);

/* Each section's range, size and permissions, with the heap and the stack as they are now. */
char *picture_map(const Session *session, bool colour);

/* The file's side of it: segments, their sections, file offsets and the user's labels. */
char *picture_image(const Session *session, bool colour);

#endif
