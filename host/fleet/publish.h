/* Adding a release to a fleet, or changing how one is offered. */
#ifndef PQB_HOST_FLEET_PUBLISH_H
#define PQB_HOST_FLEET_PUBLISH_H

#include "host/fleet/fleet.h"

/* What an operator names. */
typedef struct {
    const char *name;            /* for messages */
    int64_t number;              /* of an existing release; or 0, and then: */
    uint8_t digest[DIGEST_SIZE]; /* from release_identify */
    span file;                   /* empty, unless release_describe has verified it and made: */
    fleet_release described;
} release_subject;

typedef struct {
    release_state state;
    bool keeps_state; /* a release that exists stays in the state that it has */
    bool retry;       /* devices that rejected it are offered it again */
    int64_t percent;  /* negative to keep it */
    uint8_t product_class[PQB_CLASS_SIZE]; /* zeros to keep it */
} release_terms;

/* Gives the release's number. Call it inside fleet_begin_change. */
bool fleet_publish(fleet *self, const release_subject *subject, const release_terms *terms,
                   int64_t *number);

#endif
