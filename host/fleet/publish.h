/* Adding releases to a fleet, changing how they are offered, and withdrawing them. */
#ifndef PQB_HOST_FLEET_PUBLISH_H
#define PQB_HOST_FLEET_PUBLISH_H

#include "host/fleet/patch_plan.h"

enum {
    PUBLISH_MAX_SUBJECTS = 2, /* an image and a bundle */
    PUBLISH_KEEP_PERCENT = -1,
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
    release_state state;
    bool keeps_state; /* a release that exists stays in the state that it has */
    bool retry;       /* devices that rejected it are offered it again */
    int64_t percent;  /* 0 to 100, or PUBLISH_KEEP_PERCENT, which is 100 for a new release */
    uint8_t product_class[PQB_CLASS_SIZE]; /* zeros to keep it */
} release_terms;

typedef struct {
    const release_subject *subjects;
    size_t count;
    release_terms terms;
    patch_progress *progress; /* optional */
} publish_request;

/* For each subject. */
typedef struct {
    int64_t number[PUBLISH_MAX_SUBJECTS];
    bool mended[PUBLISH_MAX_SUBJECTS]; /* it was damaged in the database, and is stored anew */
} publish_result;

/* Puts all the subjects on these terms, or none of them. An image that is offered gets its patches.
 */
bool fleet_publish(fleet *self, const publish_request *request, publish_result *result);

#endif
