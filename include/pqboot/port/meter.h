/* The bootloader's account of its own work, from which the host estimates time and energy. */
#ifndef PQBOOT_PORT_METER_H
#define PQBOOT_PORT_METER_H

#include <stdint.h>

#include "pqboot/language.h"

/* The numbers are stable. */
typedef enum {
    PQB_WORK_OTHER,   /* start-up, policy, retention RAM */
    PQB_WORK_JOURNAL, /* reading, authenticating and appending */
    PQB_WORK_BUNDLE,  /* storing a bundle and checking it against the root key */
    PQB_WORK_IMAGE,   /* reading the image through the hashes or Poly1305 */
    PQB_WORK_ED25519,
    PQB_WORK_MLDSA,
    PQB_WORK_PREPARE, /* expanding the keys into flash */
    PQB_WORK_MOVE,    /* swapping or restoring images */
    PQB_WORK_COUNT,
} pqb_work;

typedef struct {
    uint64_t tokens;    /* nanojoules left in the bucket */
    uint64_t overdraft; /* nanojoules spent beyond the budget since the last cold boot */
    uint32_t instructions[PQB_WORK_COUNT];
    uint32_t predicted;  /* the instructions that it expected of a boot in the chosen mode */
    uint32_t flash_read; /* bytes of images, keys, tables and journal; not its own code */
    uint32_t flash_programmed;
    uint32_t sectors_erased; /* one by one */
    uint32_t sha256_bytes;   /* of images, which a SHA-256 engine could take over */
    uint16_t blocks_erased;
    uint16_t block_kib; /* the size of each */
} pqb_meter;
PQB_STATIC_ASSERT(sizeof(pqb_meter) == 72, "the host reads this layout");

#endif
