#include "sim/fast/handlers/operations.h"

INSTANTIATE(comparison_kinds, COMPARISON_KINDS, perform_comparison);
