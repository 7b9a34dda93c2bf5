#include "sim/fast/handlers/operations.h"

INSTANTIATE(uncommon_alu_kinds, UNCOMMON_ALU_KINDS, perform_alu);
