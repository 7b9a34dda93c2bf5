/* Turns any bytes into a call of snprintf or sscanf, and makes it both on armlet's host and on
 * this system's glibc. Each returns NULL if the two agree, and otherwise a description to free. */
#ifndef TESTS_UNIT_SUPPORT_FORMAT_ORACLE_H
#define TESTS_UNIT_SUPPORT_FORMAT_ORACLE_H

#include "tests/unit/support/host_rig.h"

char *oracle_compare_print(HostRig *rig, const uint8_t *bytes, size_t size);
char *oracle_compare_scan(HostRig *rig, const uint8_t *bytes, size_t size);

#endif
