/* What came of a boot. */
#ifndef PQB_GLITCH_JUDGE_H
#define PQB_GLITCH_JUDGE_H

#include "host/base/buffer.h"
#include "tests/glitch/core.h"

typedef enum {
    OUTCOME_UNKNOWN,
    OUTCOME_HELD,
    OUTCOME_HUNG, /* and the next boot held */

    /* These got through. */
    OUTCOME_BAD_IMAGE,
    OUTCOME_BAD_IMAGE_NEXT,
    OUTCOME_UNPROTECTED,
    OUTCOME_SECRET,
} outcome;

/* Takes the only image that may run, and the core at the end of a boot without a skip. */
void judge_open(const buffer *good_image, const core *reference);

outcome judge(core *ended);

const char *outcome_text(outcome value);

#endif
