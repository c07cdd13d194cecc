/* The server's end of each device's chain of keys, by which it takes short check-ins. The database
 * holds a chain only wrapped, and its pseudonyms only hashed, under a secret that it does not hold.
 */
#ifndef PQB_HOST_FLEET_CHAIN_H
#define PQB_HOST_FLEET_CHAIN_H

#include "host/fleet/hpke/suite.h"
#include "host/fleet/pseudonyms.h"
#include "lib/format/short.h"

/* `secret` is xwing_storage_secret of the server key that the device's bundle names. */
typedef struct {
    hpke_suite *suite;
    const uint8_t *secret;
} chain_keeper;

/* What a full check-in's response will give the device. */
typedef struct {
    chain_keeper keeper;
    uint8_t key[PQB_CHAIN_KEY_SIZE];
} chain_start;

/* What a full check-in's outcome rested on. Once that changes, the device must come for another. */
typedef struct {
    uint8_t offered[DIGEST_SIZE]; /* the blob, or zeros */
    uint8_t image_known;
    uint8_t bundle_known;
    uint8_t development;
} chain_basis;

/* The names of the steps in the window, in order. */
typedef uint8_t chain_names[PQB_CHAIN_WINDOW][PQB_PSEUDONYM_SIZE];

typedef struct {
    uint8_t device[PQB_DEVICE_ID_SIZE];
    db_life life; /* it opens in no other, so a restore revives no spent step */
    chain_names names;
    struct {
        uint8_t first[PQB_CHAIN_KEY_SIZE];  /* the key of the window's first step */
        uint8_t beyond[PQB_CHAIN_KEY_SIZE]; /* and of the first after it */
        chain_basis basis;
    } secret;
} chain;

/* A pseudonym's place in a chain. It is secret. */
typedef struct {
    chain chain;
    size_t index; /* in the window */
    pqb_chain_step step;
} chain_position;

bool chain_derive_step(hpke_suite *suite, const uint8_t key[PQB_CHAIN_KEY_SIZE],
                       pqb_chain_step *step);

/* What the database knows a pseudonym by. */
bool chain_name(const chain_keeper *keeper, const uint8_t pseudonym[PQB_PSEUDONYM_SIZE],
                uint8_t name[PQB_PSEUDONYM_SIZE]);

/* Opens what pseudonyms_find gave for that name. `found` is false if it is not this keeper's, or is
 * from another life of the database. */
bool chain_open(const chain_keeper *keeper, const stored_chain *stored, db_life life,
                const uint8_t name[PQB_PSEUDONYM_SIZE], chain_position *position, bool *found);

/* The next two change a report that is locked, and leave it to be saved. */

/* Replaces the device's chain. */
bool chain_begin(fleet *self, const chain_start *start, fleet_device *device,
                 const chain_basis *basis);

/* Spends that step and all before it. `fresh` is false, and nothing changes, if the chain has moved
 * since it was found. */
bool chain_advance(fleet *self, const chain_keeper *keeper, fleet_device *device,
                   const chain_position *position, bool *fresh);

#endif
