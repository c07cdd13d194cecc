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
    OUTCOME_BAD_TICKET,
    OUTCOME_UNPROTECTED,
    OUTCOME_SECRET,
} outcome;

/* Takes the only image that may run. */
void judge_open(const buffer *good_image);

/* Takes the core at the end of a boot without a skip. Until one has started the wake program, that
 * may not start. */
void judge_expect(const core *reference);

/* In a scenario of a wake, any jump into the application's RAM counts as that program's start. */
bool judge_is_wake_program(uint32_t address);

outcome judge(core *ended);

const char *outcome_text(outcome value);

#endif
