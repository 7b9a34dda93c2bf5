/* Compares a register or memory with what a case expects, item by item. */
#ifndef CLI_GRADING_VALUE_MATCH_H
#define CLI_GRADING_VALUE_MATCH_H

#include "cli/grading/value.h"

/* Both spans have the value's size. The first difference is described in `out`, if that is given.
 */
bool value_matches(const Value *value, const Comparison *how, Span expected, Span actual,
                   GString *out);

#endif
