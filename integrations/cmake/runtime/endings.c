/* How the C library ends a program: exit powers off, and abort or a signal is a fault.
 * These are weak, so that an application's own take their place. */
#include "pqboot/app.h"

/* Under other names, since gcc makes no tail call from a function that it knows never returns.
 * With one, a fault names the caller. */
void exit_now(int status) __asm__("_exit");
void abort_now(void) __asm__("abort");
int getpid(void);
void kill(int process, int signal);

__attribute__((weak)) void exit_now(int status) {
    (void)status;
    pqb_app_power_off();
}

__attribute__((weak)) void abort_now(void) {
    pqb_app_fault();
}

__attribute__((weak)) int getpid(void) {
    return 1;
}

__attribute__((weak)) void kill(int process, int signal) {
    (void)process;
    (void)signal;
    pqb_app_fault();
}
