/* Putting off the signals that end a program, such as Ctrl-C's, until a step is whole or undone.
 * No library installs a handler: what such a signal then does is the program's choice. */
#ifndef PQB_HOST_BASE_SIGNALS_H
#define PQB_HOST_BASE_SIGNALS_H

#include <signal.h>
#include <stdbool.h>

/* Those signals, less any that the program ignores. */
sigset_t signals_ending(void);

/* Makes them wait, in this thread, until the end of a scope: `AUTO_HOLD held = signals_hold();` */
sigset_t signals_hold(void);
void signals_release(const sigset_t *held);
#define AUTO_HOLD __attribute__((cleanup(signals_release), unused)) const sigset_t

/* Whether one has come, and will be delivered when `held` is released. */
bool signals_waiting(const sigset_t *held);

#endif
