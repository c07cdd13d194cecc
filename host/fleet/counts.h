/* Running totals, so that nothing needs to read every device. A change appends a row, and so takes
 * no lock that another check-in could want. A total is the sum of its rows. */
#ifndef PQB_HOST_FLEET_COUNTS_H
#define PQB_HOST_FLEET_COUNTS_H

#include "host/fleet/fleet.h"

/* The numbers are stored, and some are spelt out in statements. */
typedef enum {
    COUNT_SITUATION,
    COUNT_BATTERY,
    /* The subject of each of the rest is a release. */
    COUNT_REJECTIONS,
    COUNT_SUCCEEDED,
    COUNT_REVERTED,
    COUNT_DROPPED,
    COUNT_CRASHING,
    COUNT_SILENT,
} count_kind;

typedef struct {
    int64_t kind;
    int64_t subject;
    int64_t reason;
    int64_t resumes; /* the release's, when a failure was counted */
} count_key;

typedef struct {
    count_key key;
    int64_t amount;
} count_total;

bool count_add(fleet *self, count_key key, int64_t amount);

/* Each appends the totals that are not zero. */
bool counts_of_batteries(fleet *self, buffer *totals);
bool counts_of_release(fleet *self, int64_t release, buffer *totals);

/* Whether some total has several rows. */
bool counts_are_scattered(fleet *self, bool *scattered);
/* In an exclusive transaction: gives some hundreds of those one row each. */
bool counts_gather(fleet *self);

#endif
