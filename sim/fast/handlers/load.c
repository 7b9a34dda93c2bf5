#include "sim/fast/handlers/operations.h"

INSTANTIATE(load_kinds, LOAD_KINDS, perform_transfer);
