/* Adding releases to a fleet, changing how they are offered, and withdrawing them. */
#ifndef PQB_HOST_FLEET_PUBLISH_H
#define PQB_HOST_FLEET_PUBLISH_H

#include <jansson.h>

#include "host/fleet/patch_plan.h"
#include "host/fleet/progress.h"
#include "host/fleet/terms.h"

enum {
    PUBLISH_MAX_SUBJECTS = 2, /* an image and a bundle */
};

/* Which release is meant. For one that exists, give a name and its number. For a file, call one of
 * the two functions below, which need no database. */
typedef struct {
    const char *name;            /* for messages */
    int64_t number;              /* of an existing release; or 0, and then: */
    uint8_t digest[DIGEST_SIZE]; /* from release_identify */
    span file;                   /* empty, unless release_describe has verified it and made: */
    fleet_release described;
} release_subject;

/* Verifies a signed file with the folder's public keys, so that it can become a release. The
 * subject points into `name` and `file`. */
bool release_subject_verify(const char *name, span file, const char *key_folder,
                            release_subject *subject);

/* Verifies nothing, so the subject can only name a release that exists. */
bool release_subject_identify(const char *name, span file, release_subject *subject);

typedef struct {
    const release_subject *subjects;
    size_t count;
    release_terms terms;
    patch_progress *progress; /* optional */
    bool dry_run;             /* changes nothing, and gives the result that the change would have */
    count_effort effort;      /* for the result */
} publish_request;

/* For each subject. Start with {0}. */
typedef struct {
    int64_t number[PUBLISH_MAX_SUBJECTS];
    bool mended[PUBLISH_MAX_SUBJECTS];  /* it was damaged in the database, and is stored anew */
    bool widened[PUBLISH_MAX_SUBJECTS]; /* more devices may now be offered it */
    /* release_json's object, with "touched" too: the most devices that gain or lose its offer,
     * or their trust. Its "blockages" are those that it would meet at 100 %. */
    json_t *release[PUBLISH_MAX_SUBJECTS];
} publish_result;

void publish_result_free(publish_result *self);
#define AUTO_PUBLISH_RESULT __attribute__((cleanup(publish_result_free))) publish_result

/* Puts all the subjects on these terms, or none of them. It refuses to widen a release that is
 * halted or has failed, unless the terms resume it. `result` may be NULL, which saves counting.
 * An image that is offered gets its patches. */
bool fleet_publish(fleet *self, const publish_request *request, publish_result *result);

#endif
