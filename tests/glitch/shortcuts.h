/* After the skip, no further fault can strike. So calls of the pure bulk functions are answered by
 * the same sources built for the host, and remembered by their whole input. */
#ifndef PQB_GLITCH_SHORTCUTS_H
#define PQB_GLITCH_SHORTCUTS_H

#include "tests/glitch/core.h"

void shortcuts_open(void);

/* If such a function starts at `pc`, does its work and returns from it. A call with arguments that
 * are out of the ordinary is left to the core. */
bool shortcut_take(core *cpu, uint32_t pc);

#endif
