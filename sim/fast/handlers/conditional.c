#include "sim/fast/handlers/operations.h"

INSTANTIATE(conditional_kinds, CONDITIONAL_KINDS, perform_alu);
