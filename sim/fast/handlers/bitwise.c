#include "sim/fast/handlers/operations.h"

INSTANTIATE(bitwise_kinds, BITWISE_KINDS, perform_alu);
