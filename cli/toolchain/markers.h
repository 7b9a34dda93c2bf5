/* Symbols that go through the linker and are gone from the finished program. They show where the
 * user's sections went under any linker script, the user's own included. */
#ifndef CLI_TOOLCHAIN_MARKERS_H
#define CLI_TOOLCHAIN_MARKERS_H

#define MARKER_PREFIX "__armlet_mark_"

/* The user's entry label, typed as a function. The start-up code calls this. */
#define MARKER_ENTRY MARKER_PREFIX "entry"

/* Covers one section. A digit follows, the NoteRangeKind, and then whatever makes it unique. */
#define MARKER_RANGE MARKER_PREFIX "range_"

/* Goes before a name of the user's that the library has too, so that each keeps its own. */
#define MARKER_OWN MARKER_PREFIX "own_"

enum { PADDING_BYTES = 4 }; /* after each section of hand-written code */

#endif
