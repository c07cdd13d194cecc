/* How the C library ends a program: exit powers off, and abort or a signal is a fault.
 * These are weak, so that an application's own take their place. */
#include "pqboot/app.h"

/* Without the library's _Noreturn these become jumps, so a fault names their caller. */
void _exit(int status);
void abort(void);
int getpid(void);
void kill(int process, int signal);

__attribute__((weak)) void _exit(int status) {
    (void)status;
    pqb_app_power_off();
}

__attribute__((weak)) void abort(void) {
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
