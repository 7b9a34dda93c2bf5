#include "sim/fast/handlers/alu.h"

INSTANTIATE(bitwise_kinds, BITWISE_KINDS);
