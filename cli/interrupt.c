#include "cli/interrupt.h"

#include <glib.h>
#include <signal.h>

static volatile sig_atomic_t arrived;

void interrupt_request(int number)
{
    arrived = number;
}

void interrupt_catch(void)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
        struct sigaction before;
        sigaction(signals[i], NULL, &before);
        if (before.sa_handler != SIG_IGN)
            sigaction(signals[i], &(struct sigaction){.sa_handler = interrupt_request}, NULL);
    }
}

int interrupt_signal(void)
{
    return arrived;
}
