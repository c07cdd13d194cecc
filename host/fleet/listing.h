/* A fleet's lists, a page at a time, and its overview, as JSON. The commands and the API both show
 * these. A page is {"items": [...], "next": CURSOR or null}. Each call fails with NULL. */
#ifndef PQB_HOST_FLEET_LISTING_H
#define PQB_HOST_FLEET_LISTING_H

#include <jansson.h>

#include "host/fleet/fleet.h"

enum {
    PAGE_USUAL = 50,
    PAGE_MOST = 1000,
};

typedef struct {
    const char *after; /* the `next` of the page before; NULL for the first page */
    size_t limit;      /* up to PAGE_MOST; 0 for PAGE_USUAL */
} page_request;

bool page_limit(page_request request, int64_t *limit);

/* For a list that goes by falling numbers: gives the limit, and what its items must be under. */
bool page_bounds(page_request request, int64_t *limit, int64_t *below);

/* Takes the reference to `items`, which may hold one more than the limit to show that more follow.
 * The cursor is the last item's `key`. */
json_t *page_of(json_t *items, int64_t limit, const char *key);

/* Ends a snapshot, and gives the result that was read in it, which may be NULL. */
json_t *end_reading(fleet *self, json_t *result);

#endif
