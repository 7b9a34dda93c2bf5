#include "sim/fast/handlers/transfer.h"

INSTANTIATE(store_kinds, STORE_KINDS);
