/* Ctrl-C, SIGTERM and SIGHUP as a request to stop, so that armlet can finish what it is saying and
 * tidy up. Once they are caught, a system call that one of them breaks into fails with EINTR. */
#ifndef CLI_INTERRUPT_H
#define CLI_INTERRUPT_H

/* A signal that this process was told to ignore stays ignored. */
void interrupt_catch(void);

/* The same, and once a signal has come no system call waits for more than a second: for a command
 * that could otherwise go on to wait for input, or for a reader that has stalled. */
void interrupt_catch_urgently(void);

/* Asks for a stop as if this signal had arrived. */
void interrupt_request(int number);

/* The signal that has arrived, or 0. The exit status for it is 128 more. */
int interrupt_signal(void);

#endif
