#include "sim/fast/handlers/transfer.h"

INSTANTIATE(load_kinds, LOAD_KINDS);
