/* Images that a careless or hostile holder of the keys could sign. */
#ifndef PQB_TESTS_FUZZ_CRAFT_H
#define PQB_TESTS_FUZZ_CRAFT_H

#include "tests/fuzz/support/fuzz.h"

/* Builds a sound image with the input's version, payload and TLVs, edits it, signs it through the
 * notary, and edits it again, perhaps as someone who can forge Ed25519. `signed_part` gets the
 * prefix that the post-quantum signatures vouch for. Zeros, or no input, give a valid image for
 * FIRST_BUNDLE. */
void take_image(span *input, buffer *file, buffer *signed_part);

#endif
