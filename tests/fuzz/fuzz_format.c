/* printf and scanf formats, compared with glibc. */
#include "tests/fuzz/fuzz.h"
#include "tests/unit/support/format_oracle.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static HostRig *rig;
    if (!rig)
        rig = rig_start((HostConfig){0}, "");
    if (size == 0)
        return 0;
    char *difference =
        (data[0] & 1 ? oracle_compare_scan : oracle_compare_print)(rig, data + 1, size - 1);
    if (difference)
        g_error("%s", difference);
    return 0;
}
