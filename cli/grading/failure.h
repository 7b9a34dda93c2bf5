/* Errors of grading's own. From a build, one in GRADING_ERROR is the submission's fault and costs
 * its marks; one in any other domain is this machine's, and must cost none. */
#ifndef CLI_GRADING_FAILURE_H
#define CLI_GRADING_FAILURE_H

#include <glib.h>
#include <stdbool.h>

#define GRADING_ERROR g_quark_from_static_string("armlet-grading")

/* Sets an error in that domain, and is false. */
#define grading_fail(error, ...) (g_set_error(error, GRADING_ERROR, 0, __VA_ARGS__), false)

#endif
