#include "sim/fast/handlers/alu.h"

INSTANTIATE(uncommon_alu_kinds, UNCOMMON_ALU_KINDS);
