/* A release that the server offers in answer to a check-in. */
#ifndef PQBOOT_OFFER_H
#define PQBOOT_OFFER_H

#include "pqboot/language.h"
#include "pqboot/types.h"

typedef struct {
    uint32_t size;       /* of the file to stage; 0 if nothing is offered */
    pqb_version version; /* of its image; zeros for a bundle alone */
    uint8_t blob[32];    /* the digest by which it is fetched */
    uint8_t key[32];     /* the content key */
} pqb_offer;
PQB_STATIC_ASSERT(sizeof(pqb_offer) == 76, "the offer is part of the protocol");

#endif
