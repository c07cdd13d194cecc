/* A fleet at a glance, and the progress of its releases. Each call that gives JSON fails with NULL.
 */
#ifndef PQB_HOST_FLEET_OVERVIEW_H
#define PQB_HOST_FLEET_OVERVIEW_H

#include "host/fleet/listing.h"
#include "host/fleet/progress.h"

enum {
    OVERVIEW_RELEASES = 20
};

typedef struct {
    int64_t devices;
    int64_t trust[TRUST_COUNT];
    /* The rest leave out revoked devices. */
    int64_t troubles[TROUBLE_COUNT];
    int64_t development;
    int64_t kept_ratchets;
    int64_t lost_ratchets;
    int64_t threat[PQB_THREAT_COUNT];
} device_totals;

bool fleet_totals(fleet *self, device_totals *totals);

/* {"devices", "development",
 *  "trust": {"trusted", "untrusted", "unseen", "revoked"},
 *  "threat": {"low", "elevated", "high"},
 *  "ratchet": {"kept", "lost"},
 *  "versions": [{"version", "devices"}], the latest first,
 *  "battery": [{"battery", "devices"}], for each band from 0 to 100,
 *  "attention": {"alarm", "untrusted", "crashing", "silent", "low_battery",
 *                "halted": [NUMBER], "damaged": [NUMBER]},
 *  "releases": [...], up to OVERVIEW_RELEASES: the halted ones, then the newest on offer} */
json_t *fleet_overview(fleet *self);

/* release_json's objects, the newest first. */
json_t *fleet_release_page(fleet *self, page_request page, count_effort effort);
json_t *fleet_release_details(fleet *self, int64_t number, count_effort effort);

/* An array of them all, counted exactly, in the order of preference and as they are in memory. */
json_t *fleet_all_releases(fleet *self);

#endif
