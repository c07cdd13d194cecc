/* A release on offer, with its index and patches, served from memory. The linker puts this in
 * CoAP's place, with --wrap=pqb_coap_begin,--wrap=pqb_coap_fetch. */
#ifndef PQB_TESTS_PATCHES_MOCK_RELEASE_H
#define PQB_TESTS_PATCHES_MOCK_RELEASE_H

#include "host/fleet/patch_cipher.h"
#include "pqboot/ota.h"

enum {
    MOCK_BLOB,
    MOCK_INDEX,
    MOCK_PATCHES, /* and onwards, in the order in which they were added */
    MOCK_RESOURCES = MOCK_PATCHES + 3,
};

typedef struct {
    uint8_t name[PQB_PATCH_NAME_SIZE];
    buffer bytes;     /* empty if it is refused */
    uint32_t fetched; /* bytes so far */
} mock_resource;

typedef struct {
    span file;
    pqb_offer offer;
    mock_resource resources[MOCK_RESOURCES];
    patch_entry entries[MOCK_RESOURCES - MOCK_PATCHES];
    size_t patch_count;
    uint32_t fetches;   /* each takes a millisecond, as does each operation of the flash */
    uint32_t times_out; /* the number of the fetch that does; or 0 */
} mock_release;

extern mock_release mock;

/* Starts afresh, with the blob alone. */
void mock_offer(span file);

/* Adds a patch, and lists it last in the index. */
void mock_add_patch(span base, span patch);

/* All bytes so far, which it then forgets. */
uint32_t mock_take_fetched(void);

/* Runs pqb_ota_download on the simulated device, as after a power-on or, if it paused, a sleep. */
pqb_err mock_download(uint32_t awake_ms);

/* Whether the secondary slot holds the file, and its install is requested. */
bool mock_is_staged(void);

#endif
