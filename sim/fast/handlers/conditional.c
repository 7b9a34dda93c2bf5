#include "sim/fast/handlers/alu.h"

INSTANTIATE(conditional_kinds, CONDITIONAL_KINDS);
