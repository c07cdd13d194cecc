/* What a mock device does with bundles, images and blobs. */
#ifndef PQB_TESTS_FLEET_MOCK_SOFTWARE_H
#define PQB_TESTS_FLEET_MOCK_SOFTWARE_H

#include "host/image/verify.h"
#include "tests/fleet/mock_device.h"

/* The last two point into `file`. */
bool mock_read_bundle(const char *path, buffer *file, span *bytes, pqb_bundle *bundle);

/* Each fills in the claims of a device that runs those. */
bool mock_claim_image(const char *name, span file, pqb_claims *claims);
bool mock_claim_files(const char *bundle_path, const char *image_path, pqb_claims *claims);

/* By the words of lib/format/protocol.h, and not by the server's code. It records no failure. */
bool mock_blob_decrypt(hpke_suite *suite, const pqb_offer *offer, span blob, buffer *plain);

#endif
