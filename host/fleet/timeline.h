/* A device's history. Only a change is written, so an uneventful check-in adds nothing. */
#ifndef PQB_HOST_FLEET_TIMELINE_H
#define PQB_HOST_FLEET_TIMELINE_H

#include "host/fleet/listing.h"

/* Records how the device's report differs from `stored`, and an event for an alarm. It may change
 * the report's `noted_battery`. */
bool timeline_record(fleet *self, fleet_device *device);
bool timeline_record_rejection(fleet *self, const fleet_device *device, const rejection *item);

/* Items are {"number", "time", "event", "version", "release", "value", "text"}, the newest first.
 * The events are version, bundle, trust, offer, reverted, dropped, failure, faults, alarm, threat,
 * battery, silent and back. `value` is a word or a number, and `text` a sentence. */
json_t *fleet_timeline_page(fleet *self, const device_ref *which, page_request page);

/* Takes out a few of the entries that are older, so call it often. */
bool timeline_forget_before(fleet *self, int64_t time);

#endif
