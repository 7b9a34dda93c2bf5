#include "sim/stop.h"

static const struct {
    Check check;
    int status;
} reasons[] = {
#define X(id, check, status) {CHECK_##check, status},
    ALL_REASONS(X)
#undef X
};

const char *check_name(Check check)
{
    static const char *const names[] = {
#define X(id, name, level) name,
        ALL_CHECKS(X)
#undef X
    };
    return names[check];
}

Check stop_check(const Stop *stop)
{
    return reasons[stop->reason].check;
}

int stop_exit_status(const Stop *stop)
{
    int status = reasons[stop->reason].status;
    if (stop->reason == STOP_EXIT || stop->reason == STOP_SIGNAL)
        return (int)((status + stop->value) & 0xff);
    return status;
}
