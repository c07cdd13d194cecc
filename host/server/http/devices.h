/* The listener for devices whose link passes no UDP. It has the resources that CoAP has, and
 * nothing else. It runs in the server's loop, and never uses the database. */
#ifndef PQB_HOST_SERVER_HTTP_DEVICES_H
#define PQB_HOST_SERVER_HTTP_DEVICES_H

#include "host/server/http/listener.h"
#include "host/server/service/checkin_queue.h"
#include "host/server/service/rate_limit.h"
#include "host/server/service/upkeep.h"

enum {
    DEVICE_MAX_CONNECTIONS = 512,
    DEVICE_MAX_FROM_ONE_ADDRESS = 256,
};

/* Start with {0}. It must not move once it is bound. */
typedef struct {
    http_listener listener;
    challenger challenges;
    checkin_queue *checkins;
    upkeep *upkeep;
    rate_limit *limit;
    LIST_HEAD(, device_request) waiting;
} device_listener;

bool device_listener_bind(device_listener *self, const char *address);

/* Gives it what it answers from, which must outlive it. */
bool device_listener_start(device_listener *self, const uint8_t secret[FLEET_SECRET_SIZE],
                           checkin_queue *checkins, upkeep *blobs, rate_limit *limit);

/* Takes what has come, and sends each answer that is ready. It need not have been started. */
void device_listener_turn(device_listener *self);

void device_listener_close(device_listener *self);

#endif
