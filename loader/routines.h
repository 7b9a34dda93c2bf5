/* Finds the routines in hand-written code, nine tenths of which has no .type.
 *
 * A label alone says nothing, global or not. A routine begins where the program does, where a
 * call leads, at a typed function, at code that only its address leads to, and at the target of a
 * tail call. All else belongs to the routine that reaches it. */
#ifndef LOADER_ROUTINES_H
#define LOADER_ROUTINES_H

#include "loader/scan.h"

/* RoutineParts, sorted and disjoint. Data between two stretches of one routine is part of it. */
GArray *routines_infer(const Scan *scan);

#endif
