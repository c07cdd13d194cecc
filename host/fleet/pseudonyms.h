/* Finds a device's chain by the hash of a pseudonym, which is called its name. */
#ifndef PQB_HOST_FLEET_PSEUDONYMS_H
#define PQB_HOST_FLEET_PSEUDONYMS_H

#include "host/fleet/fleet.h"

enum {
    CHAIN_MOVES_KEPT = 1 << 16
};

typedef struct {
    int64_t found; /* 1 or 0 */
    uint8_t device[PQB_DEVICE_ID_SIZE];
    uint8_t bytes[STORED_CHAIN_SIZE];
} stored_chain;

/* Learns the database's life, and what has changed. Call it outside a transaction, first in a group
 * of statements. */
bool pseudonyms_refresh(fleet *self);

/* Call it in that group. */
bool pseudonyms_find(fleet *self, const uint8_t name[PQB_PSEUDONYM_SIZE], stored_chain *chain);

/* The chain in a locked report has just changed: its first `spent` names went, and as many came at
 * its end. */
bool pseudonyms_move(fleet *self, const fleet_device *device, size_t spent);

/* Call it now and then. */
bool pseudonyms_tidy(fleet *self);

#endif
