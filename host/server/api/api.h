/* The operators' listener: the API, the metrics, the health check and the console's files. Each
 * connection has a thread, so nothing here holds up a check-in. */
#ifndef PQB_HOST_SERVER_API_API_H
#define PQB_HOST_SERVER_API_API_H

#include "host/provision/energy/profile.h"
#include "host/server/api/pool.h"
#include "host/server/http/listener.h"
#include "host/server/service/judge.h"
#include "host/server/service/rate_limit.h"
#include "host/server/service/upkeep.h"
#include "host/server/service/webhook.h"

enum {
    API_MAX_CONNECTIONS = 128,
    API_MAX_FROM_ONE_ADDRESS = 32,
    API_MAX_JSON = 1 << 20,
    API_MAX_FILE = 32 << 20,
};

/* The texts must outlive the listener. */
typedef struct {
    const char *address;          /* as for address_resolve; or a port alone, on loopback */
    const char *certificate_file; /* with `key_file`, for TLS; or NULL */
    const char *key_file;
    bool is_behind_proxy;    /* which provides TLS, and from which every connection comes */
    const char *public_keys; /* the folder whose keys verify an uploaded release */
    const char *profile; /* for estimates of energy: as for profile_load; NULL for PROFILE_PORT */
} api_config;

/* The rest of the server, of which the API reads only counters. */
typedef struct {
    const checkin_judge *judge;
    const rate_limit *limit;
    const upkeep *upkeep;
    const webhook *webhook;
} api_surroundings;

/* Start with {0}. It must not move once it is bound. */
typedef struct {
    api_config config;
    socket_address address;
    energy_profile profile;
    api_surroundings server;
    http_listener listener;
    fleet_pool pool;
    pthread_mutex_t log_mutex;
    failure_log failures;
} api;

/* Refuses an address beyond loopback, unless it has TLS or a proxy. */
bool api_configure(api *self, const api_config *config);
bool api_bind(api *self);

/* Connects to the database, and starts to answer. */
bool api_start(api *self, const char *location, api_surroundings server, server_log log);

/* False if a request is stuck in the database. It must then not be closed. */
bool api_stop(api *self);
void api_close(api *self);

#endif
