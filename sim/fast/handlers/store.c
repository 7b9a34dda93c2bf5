#include "sim/fast/handlers/operations.h"

INSTANTIATE(store_kinds, STORE_KINDS, perform_transfer);
