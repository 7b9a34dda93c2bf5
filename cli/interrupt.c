#include "cli/interrupt.h"

#include <glib.h>
#include <signal.h>
#include <unistd.h>

static volatile sig_atomic_t arrived;

void interrupt_request(int number)
{
    arrived = number;
}

static void wake_again(G_GNUC_UNUSED int number)
{
    alarm(1);
}

static void request_and_keep_waking(int number)
{
    arrived = number;
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = wake_again}, NULL);
    alarm(1);
}

static void catch_with(void (*handler)(int))
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
        struct sigaction before;
        sigaction(signals[i], NULL, &before);
        if (before.sa_handler != SIG_IGN)
            sigaction(signals[i], &(struct sigaction){.sa_handler = handler}, NULL);
    }
}

void interrupt_catch(void)
{
    catch_with(interrupt_request);
}

void interrupt_catch_urgently(void)
{
    catch_with(request_and_keep_waking);
}

int interrupt_signal(void)
{
    return arrived;
}
