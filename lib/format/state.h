/* Everything that a device remembers, as it is in RAM. Each journal record holds all of it, so each
 * field needs a row in lib/format/journal_record.c. States are compared as bytes: leave no padding.
 */
#ifndef PQB_LIB_FORMAT_STATE_H
#define PQB_LIB_FORMAT_STATE_H

#include <stddef.h>
#include <stdint.h>

/* All the numbers here are stored. */
typedef enum {
    PQB_PHASE_IDLE,
    PQB_PHASE_INSTALLING, /* an admitted update is moving in, or has not yet been started */
    PQB_PHASE_TRIAL,
    PQB_PHASE_RESTORING, /* an earlier image is moving back */
} pqb_phase;

/* Where the image that a trial would revert to is. */
typedef enum {
    PQB_BACKUP_NONE,
    PQB_BACKUP_MOVED,    /* below the secondary slot's start by the layout's spare size */
    PQB_BACKUP_IN_PLACE, /* only the bundle is on trial */
} pqb_backup;

typedef struct {
    uint8_t digest[32];
    uint8_t head_digest[16]; /* lets every boot check the policy without hashing the keys */
    uint32_t rank;
    uint8_t present;
    uint8_t slot;
    uint8_t reserved[2];
} pqb_bundle_record;

/* What admission found, and every later boot must find again. */
typedef struct {
    uint8_t sha256[32];
    uint8_t prefix_sha512[64];
    uint8_t seal[32];
    uint32_t prefix_size;
    uint32_t size; /* 0 if no image is admitted */
    uint32_t counter;
} pqb_image_record;

typedef struct {
    uint32_t from; /* where the incoming image lies */
    uint32_t take; /* its size */
    uint32_t keep; /* the outgoing image's size, or 0 if unknown; an install backs it up */
    uint32_t step; /* the first that may not be done */
} pqb_move;

/* All zeros until a service first signs. */
typedef struct {
    uint8_t cache_seal[32]; /* zeros while the signing cache is not valid */
    uint8_t id[16];         /* the device's */
    uint32_t era;           /* of the counter behind all randomness */
    uint32_t batch;         /* the last that was reserved */
} pqb_service_record;

enum {
    PQB_LABEL_SIZE = 8
};

/* The last update that was dropped or reverted. */
typedef struct {
    /* The start of its true SHA-256 or, if only a bundle was reverted, of that bundle's digest. */
    uint8_t label[PQB_LABEL_SIZE];
    uint16_t reason;
    uint8_t reverted; /* 0 if it was dropped */
    uint8_t count;    /* of all such updates, modulo 256 */
} pqb_rejection;

typedef struct {
    uint8_t phase;
    uint8_t backup;
    uint8_t threat;
    uint8_t tables; /* the format version of the prepared keys; 0 if they are not valid */
    uint16_t last_failure;
    uint8_t trial_threat; /* the level raised since the install began, which no bundle lowers */
    uint8_t raised;       /* 1 from any raise of the level until a check-in is answered */
    uint32_t counter;
    pqb_bundle_record bundle;
    pqb_bundle_record previous_bundle; /* the one to revert to */
    pqb_image_record image;
    pqb_move move;
    uint8_t reverted[32]; /* the SHA-256 of the last image that was reverted */
    pqb_service_record services;
    pqb_rejection rejection;
    uint8_t product_class[16]; /* of the first bundle, which every later one must name too */
} pqb_state;

#endif
