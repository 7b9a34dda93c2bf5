#include "sim/fast/handlers/operations.h"

INSTANTIATE(arithmetic_kinds, ARITHMETIC_KINDS, perform_alu);
