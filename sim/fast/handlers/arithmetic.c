#include "sim/fast/handlers/alu.h"

INSTANTIATE(arithmetic_kinds, ARITHMETIC_KINDS);
