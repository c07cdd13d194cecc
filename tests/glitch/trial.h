/* The rest of a boot after a skip, and the clean boot after that. */
#ifndef PQB_GLITCH_TRIAL_H
#define PQB_GLITCH_TRIAL_H

#include "tests/glitch/judge.h"

void trial_open(void);

/* Goes on at `pc` from a copy of a core, and then puts the board back as it was. A skip inside the
 * bulk arithmetic is given the time to finish that. */
outcome trial_run(const core *from, uint32_t pc, bool in_bulk);

/* Boots with the shortcuts and no skip. It gives the core at the end, and the board's state. */
const core *trial_rehearse(pqb_cause cause, uint32_t battery, board_state *after);

#endif
