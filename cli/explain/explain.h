/* The one place where a stop or a warning becomes words, for the terminal, GDB and reports. */
#ifndef CLI_EXPLAIN_EXPLAIN_H
#define CLI_EXPLAIN_EXPLAIN_H

#include "cli/session.h"

enum {
    EXPLAIN_WARNING = 1 << 0, /* the program goes on */
    EXPLAIN_COLOUR = 1 << 1,
};

/* Whole lines, to be freed with g_free; "" for a stop that needs no words. The machine must still
 * be as it was at the stop. */
char *explain_stop(const Session *session, const Stop *stop, unsigned flags);

#endif
