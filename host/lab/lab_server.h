/* A real server on the loopback address, for one of a lab's devices. */
#ifndef PQB_HOST_LAB_LAB_SERVER_H
#define PQB_HOST_LAB_LAB_SERVER_H

#include <pthread.h>

#include "host/server/server.h"

/* Start with {0}. It must not move once it is open. */
typedef struct {
    char *keys;
    char *database;
    server server;
    bool is_started;
    bool has_thread;
    pthread_t thread;
    volatile sig_atomic_t stopping;
} lab_server;

/* Puts the keys and a database in `folder`, enrols the device, and serves from another thread. */
bool lab_server_open(lab_server *self, const char *folder, const key_set *keys, const char *device);

/* Offers a signed image. */
bool lab_server_release(const lab_server *self, const buffer *image);

void lab_server_close(lab_server *self);
#define AUTO_LAB_SERVER __attribute__((cleanup(lab_server_close))) lab_server

#endif
