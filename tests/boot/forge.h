/* Images that the signing library would never make. */
#ifndef PQB_TESTS_BOOT_FORGE_H
#define PQB_TESTS_BOOT_FORGE_H

#include "tests/sim/steps.h"

/* What someone who can forge Ed25519 does: makes the SHA-256 and Ed25519 TLVs fit the rest. */
void forge_classical(buffer *image);

/* An image with V1's header and payload, and a protected area made from letters: the (n)umber of
 * the counter, a (c)lass, a (b)undle, an e(x)tra TLV, and the (h)ybrid and (p)qc signatures. Each
 * signature is valid for the bytes before the first one, and so is the unprotected area. */
buffer forge_arranged(const char *letters);

#endif
