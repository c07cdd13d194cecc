/* A device's public identity: all that a verifier needs of it, and nothing secret. */
#ifndef PQB_HOST_PROVISION_IDENTITY_H
#define PQB_HOST_PROVISION_IDENTITY_H

#include <jansson.h>

#include "host/image/board/board.h"
#include "host/image/container.h"
#include "host/provision/serials.h"
#include "lib/format/claims.h"

#define IDENTITY_FILE "identity.json"

enum {
    IDENTITY_KEY_SIZE = 1312
};

typedef struct {
    uint8_t id[PQB_DEVICE_ID_SIZE];        /* derived from the key */
    uint8_t public_key[IDENTITY_KEY_SIZE]; /* ML-DSA-44, raw */
    uint8_t product_class[PQB_CLASS_SIZE]; /* all zeros for none */
    board board;
    pqb_handoff handoff;
    bool development;
    char serial[SERIAL_MAX_SIZE + 1]; /* or empty */
} device_identity;

/* Sets the key and the id to those of the device with this secret, using OpenSSL. */
bool identity_derive(device_identity *identity, const uint8_t secret[PQB_SECRET_SIZE]);

/* Creates the file in a device's folder. */
bool identity_write(const char *folder, const device_identity *identity);

/* `path` is a device's folder, or the file itself. */
bool identity_read(const char *path, device_identity *identity);

/* The same, and quicker if the device's board is `likely`, which may be NULL. */
bool identity_read_like(const char *path, const board *likely, device_identity *identity);

/* The same for a file's contents. `file` is only for messages. */
bool identity_from_json(const char *file, json_t *object, const board *likely,
                        device_identity *identity);

#endif
