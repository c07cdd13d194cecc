/* The boot without a skip, one instruction at a time, and the choice of those to skip. */
#ifndef PQB_GLITCH_WALK_H
#define PQB_GLITCH_WALK_H

#include "tests/glitch/core.h"

typedef struct {
    uint32_t each;   /* about how often to skip at each address outside the bulk; 0 for always */
    uint32_t sample; /* about how many to skip inside the bulk */
    uint32_t seed;
} selection;

typedef struct {
    uint64_t outside;
    uint64_t inside;
    uint64_t hung;
    uint64_t through;
} tally;

/* Boots, and notes what runs. It gives the core as it ended, and leaves the board so too. */
core *walk_survey(uint32_t battery);

/* Boots again, and tries the chosen skips on the way. It prints each address that gets through. */
tally walk_skipping(uint32_t battery, const selection *chosen);

#endif
