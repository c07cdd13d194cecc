/* The stretches of a device's life in which the power is cut. */
#ifndef PQB_TESTS_UPDATE_STORIES_H
#define PQB_TESTS_UPDATE_STORIES_H

#include "tests/sim/steps.h"

typedef struct {
    span before; /* the image that it ends with unless an update is kept */
    span after;
    span staged; /* what the application stages first, if anything */
} story_files;

/* From where `prepare` leaves it, the device stages any file, and is reset for `cause`. Then the
 * application ends each trial: it confirms and restarts, or it hangs. */
typedef struct {
    const char *name;
    story_files (*prepare)(const sim_geometry *geometry);
    pqb_cause cause;
    bool confirms;
    bool in_trial;   /* it starts with the application running on trial, and not with a reset */
    bool wraps;      /* the journal must pass the end of its ring */
    uint32_t sector; /* of the secondary slot, from which the file is staged */
} story;

enum {
    STORY_COUNT = 17
};
extern const story stories[STORY_COUNT];

#endif
