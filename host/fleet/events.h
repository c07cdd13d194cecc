/* What a webhook is to be told. An event is stored by the transaction that causes it, so none is
 * lost or made up, and it stays until one server has delivered it. */
#ifndef PQB_HOST_FLEET_EVENTS_H
#define PQB_HOST_FLEET_EVENTS_H

#include <jansson.h>

#include "host/fleet/fleet.h"

enum {
    EVENT_ID_SIZE = 16,
    EVENT_LIFETIME = 86400,
};

/* The numbers are stored, and a lower one is delivered first. */
typedef enum {
    EVENT_RELEASE_HALTED,
    EVENT_DEVICE_ALARM,
} event_kind;

/* Call it in a transaction. It takes the reference to `details`, an object. */
bool event_post(fleet *self, event_kind kind, json_t *details, int64_t now);

typedef struct {
    uint8_t id[EVENT_ID_SIZE];
    int64_t attempts; /* this one included; 0 if there is no event */
    buffer body;      /* JSON, which the caller frees */
} claimed_event;

/* Takes an event that is due, and keeps other servers from it for `seconds`. */
bool event_claim(fleet *self, int64_t now, int64_t seconds, claimed_event *event);
bool event_put_off(fleet *self, const claimed_event *event, int64_t until);
bool event_forget(fleet *self, const claimed_event *event);

bool events_count(fleet *self, int64_t *count);
bool events_forget_expired(fleet *self, int64_t now);

#endif
