/* One submission's results, in each format that `armlet test` writes.
 *
 * The report is first put together as JSON, with every string made safe to show, and the other
 * formats are written from that. So they all say the same, and none sees a user's raw bytes. */
#ifndef CLI_GRADING_REPORT_H
#define CLI_GRADING_REPORT_H

#include "cli/grading/grader.h"
#include "cli/terminal.h"

#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

json_t *report_create(const Submission *submission);

void report_as_text(Text *out, const json_t *report);
void report_as_json(Text *out, const json_t *report);
void report_as_tap(Text *out, const json_t *report);
void report_as_junit(Text *out, const json_t *report);
void report_as_gradescope(Text *out, const json_t *report);

/* A name made safe, on one line. */
char *report_name(const char *name);
json_t *json_of_name(const char *name);

/* Whole points are written with no fraction, and a sum's rounding error is not shown. */
#define POINTS "%.12g"
json_t *json_of_points(double points);
void append_json(GString *out, const json_t *value, unsigned indent);

/* A member of a JSON object, or "" or 0 if it has none. */
const char *member_text(const json_t *object, const char *key);
double member_number(const json_t *object, const char *key);

#endif
