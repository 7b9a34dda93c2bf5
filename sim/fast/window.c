#include "sim/fast/window.h"

const uint64_t eight_ordinary = EACH_BYTE(ORDINARY);
const uint64_t eight_minded_by_loads = ~EACH_BYTE(LOAD_IGNORES);
const uint64_t eight_readable = EACH_BYTE(ORDINARY & ~LOAD_IGNORES);
