/* Finding devices, in the order of their ids, in memory that does not grow with the fleet. */
#ifndef PQB_HOST_FLEET_DEVICE_SEARCH_H
#define PQB_HOST_FLEET_DEVICE_SEARCH_H

#include "host/fleet/device_filter.h"
#include "host/fleet/listing.h"

/* Start with {0}. */
typedef struct {
    fleet *fleet;
    device_filter filter;
    char *folded;     /* what is searched for */
    buffer matches;   /* the situations in which a device may pass */
    buffer condition; /* SQL */
    device_id after;  /* the last that was looked at */
    bool ended;
} device_search;

bool device_search_begin(device_search *self, fleet *in, const device_filter *filter);
/* Appends up to `limit` of device_json's objects to an array. */
bool device_search_next(device_search *self, size_t limit, json_t *items);
void device_search_free(device_search *self);
#define AUTO_DEVICE_SEARCH __attribute__((cleanup(device_search_free))) device_search

json_t *fleet_device_page(fleet *self, const device_filter *filter, page_request page);

/* One device's object, with "checks" too: [{"check", "explanation"}] for each that it fails. */
json_t *fleet_device_details(fleet *self, const device_ref *which);

#endif
