/* Each unit test program defines its tests in this one function; support/main.c runs them. */
#ifndef TESTS_UNIT_SUPPORT_SUITE_H
#define TESTS_UNIT_SUPPORT_SUITE_H

#include <check.h>

void add_tests(TCase *tests);

#endif
