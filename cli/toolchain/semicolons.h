/* Lecture notes start comments with `;`, which in GNU as separates statements. */
#ifndef CLI_TOOLCHAIN_SEMICOLONS_H
#define CLI_TOOLCHAIN_SEMICOLONS_H

#include "cli/toolchain/job.h"

/* Takes the Complaints about a file as written. Each source with an error on a line that holds a
 * `;` is given such comments from now on, and `comment` is set to the first of those lines.
 * Reports a source that plainly uses `;` both ways, and returns false. */
bool semicolons_settle(Job *job, const GPtrArray *complaints, FileLine *comment);

#endif
