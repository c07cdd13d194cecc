/* A wake program: its header, where it runs, and the PMP registers that it runs behind. See
 * docs/guides/wake-programs.md. */
#ifndef PQB_LIB_FORMAT_WAKE_PROGRAM_H
#define PQB_LIB_FORMAT_WAKE_PROGRAM_H

#include "lib/crypto/bytes.h"
#include "lib/format/pmp.h"

#define PQB_WAKE_MAGIC 0x31575150U /* "PQW1" */

enum {
    PQB_WAKE_HEADER_SIZE = 16, /* the first instruction follows it */
    PQB_WAKE_MAX_SIZE = 32 * 1024,
};

typedef struct {
    uint32_t address;  /* of the header, as the program is linked */
    uint32_t capacity; /* the most bytes that it may have; its variables follow them */
    uint32_t xlen;
} pqb_wake_header;

/* False if the bytes start no wake program. */
static inline bool pqb_wake_header_read(const uint8_t bytes[PQB_WAKE_HEADER_SIZE],
                                        pqb_wake_header *header) {
    *header = (pqb_wake_header){pqb_load_le32(bytes + 4), pqb_load_le32(bytes + 8),
                                pqb_load_le32(bytes + 12)};
    return pqb_load_le32(bytes) == PQB_WAKE_MAGIC;
}

/* Where a board runs wake programs. It is part of the application's RAM. */
typedef struct {
    uint8_t *bytes;
    uint32_t address; /* of the same bytes, for fetches */
    uint32_t capacity;
    uint32_t xlen;
    bool map_is_closed; /* the board's map hides all flash already, so its areas keep their kinds */
} pqb_wake_ram;

/* The application's plan, but with all flash closed. Under `monitor`, a program of `size` bytes
 * takes the image's role. False as for pqb_pmp_plan. */
bool pqb_wake_plan(pqb_pmp *pmp, const pqb_memory_map *map, pqb_handoff handoff,
                   const pqb_wake_ram *ram, uint32_t size);

#endif
