/* The thread that posts the fleet's events to a URL, over a connection of its own to the database.
 * Nothing else waits for it. */
#ifndef PQB_HOST_SERVER_SERVICE_WEBHOOK_H
#define PQB_HOST_SERVER_SERVICE_WEBHOOK_H

#include <curl/curl.h>

#include "host/fleet/fleet.h"
#include "host/server/service/log.h"
#include "host/server/service/worker.h"

/* Start with {0}. It must not move once it is open. */
typedef struct {
    CURLU *url; /* it may hold a secret, so no message quotes it */
    char *secret;
    CURLM *connections;
    fleet fleet;
    worker thread;
    failure_log failures;
    _Atomic uint64_t delivered;
    _Atomic uint64_t failed;
} webhook;

/* Checks the URL and reads the secret that signs each post. Call it before any thread starts. */
bool webhook_configure(webhook *self, const char *url, const char *secret_file);
bool webhook_open(webhook *self, const char *location, server_log log);
/* Call it once the thread has stopped. */
void webhook_close(webhook *self);

#endif
