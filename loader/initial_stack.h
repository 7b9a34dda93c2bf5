/* The stack as ARM Linux leaves it for a new program: argc, argv, envp, the auxiliary vector, and
 * above those their strings. */
#ifndef LOADER_INITIAL_STACK_H
#define LOADER_INITIAL_STACK_H

#include "loader/internal.h"

/* Fills in the layout's initial_sp and auxv, and the machine's preset for main's arguments. */
bool initial_stack_build(const Image *image, const LaunchOptions *options, Machine *m,
                         Layout *layout, GError **error);

#endif
