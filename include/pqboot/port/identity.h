/* What `pqboot provision` gives each device, to be kept where no application can change it. */
#ifndef PQBOOT_PORT_IDENTITY_H
#define PQBOOT_PORT_IDENTITY_H

#include <stdint.h>

#include "pqboot/language.h"

enum {
    PQB_SECRET_SIZE = 32,
    PQB_ROOT_COUNT = 2, /* the root key, and a spare */
    PQB_IDENTITY_DEVELOPMENT = 1,
};

typedef struct {
    uint8_t set; /* 1 for SLH-DSA-SHA2-128s, 2 for -256s; anything else means no key */
    uint8_t reserved[3];
    uint8_t key[64];
} pqb_root_key;

/* The start of fuses.img. Its numbers are little-endian, as the core is. */
typedef struct {
    uint8_t secret[PQB_SECRET_SIZE];
    pqb_root_key roots[PQB_ROOT_COUNT];
    uint32_t handoff;     /* a pqb_handoff; with any other value nothing is started */
    uint32_t development; /* PQB_IDENTITY_DEVELOPMENT, or unused */
} pqb_identity;
PQB_STATIC_ASSERT(sizeof(pqb_identity) == 176, "fuses cannot be rewritten");

/* The members of pqb_port that an identity at this address gives. */
#define PQB_PORT_IDENTITY(address)                                                                 \
    .secret = ((const pqb_identity *)(address))->secret,                                           \
    .roots = ((const pqb_identity *)(address))->roots,                                             \
    .handoff = &((const pqb_identity *)(address))->handoff

#endif
