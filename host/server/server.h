/* A fleet's server, as a library: a loop in the caller's thread, and threads that use the database
 * for it. service/ holds what any transport needs, coap/ and http/ are the transports, and api/ is
 * for operators. It prints nothing and catches no signal. */
#ifndef PQB_HOST_SERVER_SERVER_H
#define PQB_HOST_SERVER_SERVER_H

#include <signal.h>

#include "host/server/api/api.h"
#include "host/server/coap/listener.h"
#include "host/server/http/devices.h"

/* `key_folder` and the passphrase's and the log's contexts must outlive the server. */
typedef struct {
    const char *database;   /* a SQLite file or a postgresql:// URL */
    const char *address;    /* "ADDR:PORT" or "[ADDR]:PORT" */
    const char *key_folder; /* each folder in it is watched too */
    const char *const *old_key_folders;
    size_t old_key_count;
    passphrase_source passphrase;
    server_log log;
    size_t threads;                /* that judge check-ins; 0 for as many as keep every core busy */
    uint32_t checkins_per_address; /* each second; 0 for no limit */
    const char *device_address;    /* for devices that use HTTP; or NULL */
    const char *webhook_url;       /* or NULL */
    const char *webhook_secret_file;
    api_config api; /* with no address, there is no API */
} server_config;

/* Start with {0}. It must not move once it is open. */
typedef struct {
    checkin_judge judge;
    key_watch keys;
    checkin_queue checkins;
    upkeep upkeep;
    rate_limit limit;
    listener coap;
    device_listener devices;
    api api;
    webhook webhook;
    int wakeup; /* by which the threads wake the loop */
} server;

/* Loads the keys, binds the addresses and opens the database, for which it may have to wait. */
bool server_open(server *self, const server_config *config);

/* Starts the threads. Call server_stop even if it fails. */
bool server_start(server *self);

/* Waits for a request or for the threads, and sends every answer that is ready. */
bool server_turn(server *self, int milliseconds);

/* Takes turns until `stopping` is set, as by a signal's handler. */
bool server_run(server *self, const volatile sig_atomic_t *stopping);

/* False if a thread is stuck in the database. The server must then not be closed or go out of
 * scope. */
bool server_stop(server *self);

void server_close(server *self);
#define AUTO_SERVER __attribute__((cleanup(server_close))) server

#endif
