/* The terms on which a release is offered: what an operator may ask for, and what comes of it. */
#ifndef PQB_HOST_FLEET_TERMS_H
#define PQB_HOST_FLEET_TERMS_H

#include "host/fleet/fleet.h"

enum {
    PUBLISH_KEEP_PERCENT = -1,
    MAX_TARGETS = 1000, /* devices that one release names */
};

/* A term that is left as zeros keeps its value, which for a new release is the default. */
typedef struct {
    bool is_given;
    double value;
} optional_number;
#define GIVEN(number) ((optional_number){true, (number)})

typedef enum {
    MARK_KEEP,
    MARK_SET,
    MARK_CLEAR,
} mark_change;

typedef struct {
    release_state state;
    bool keeps_state; /* a release that exists stays in the state that it has */
    bool retry;       /* devices that rejected it are offered it again */
    /* 0 to 100, to four decimals; or PUBLISH_KEEP_PERCENT, which is 100 for a new release. Any
     * other ends the release's stages. */
    double percent;
    uint8_t product_class[PQB_CLASS_SIZE]; /* zeros to keep it */

    mark_change halted; /* clearing it resumes the release, and sets aside its failures so far */
    mark_change vulnerable; /* setting it also withdraws the release */
    const char *notes;      /* NULL to keep them */

    /* With neither tags nor devices, it is for everyone. */
    bool sets_targets;
    const char *tags; /* with commas between them; or NULL */
    const device_ref *devices;
    size_t device_count;

    double stages[MAX_STAGES]; /* rising percentages, in place of `percent` */
    size_t stage_count;
    optional_number stage_wait;    /* seconds */
    optional_number stage_success; /* percent */
    optional_number halt_after;    /* devices; 0 for never */
    optional_number halt_percent;
} release_terms;

/* The rest is for publish.c. `before` is NULL for a new release. */

bool terms_check(const release_terms *terms);
release_state terms_state(const release_terms *terms, const fleet_release *before);
/* Sets its state, share and rules. It keeps its class. */
void terms_apply(const release_terms *terms, const fleet_release *before, int64_t now,
                 fleet_release *release);

bool terms_move_audience(const release_terms *terms, const fleet_release *before,
                         const fleet_release *after);
bool terms_widen(const release_terms *terms, const fleet_release *before,
                 const fleet_release *after);
/* Refuses to offer a vulnerable release, or to widen one that has failed. */
bool terms_permit(fleet *self, const release_terms *terms, const fleet_release *before,
                  const fleet_release *after);

/* Once the release is saved: stores its author and notes, and logs the change. */
bool terms_record(fleet *self, const release_terms *terms, const fleet_release *before,
                  const fleet_release *after);

#endif
