/* Where MCUboot's trailer marks lie, and what they look like. Marks are requests, never trusted. */
#ifndef PQB_LIB_FORMAT_TRAILER_H
#define PQB_LIB_FORMAT_TRAILER_H

#include <stdint.h>

enum {
    PQB_TRAILER_MAGIC_SIZE = 16,
    PQB_TRAILER_FLAG_SET = 0x01,
};

typedef enum {
    PQB_MARK_MAGIC,     /* in the secondary slot: install this */
    PQB_MARK_IMAGE_OK,  /* in the primary slot: keep this */
    PQB_MARK_COPY_DONE, /* in the primary slot: this was swapped in */
    /* In the primary slot, and only for the application: see client/flash.c. To MCUboot it is a
     * swap_info that says "no swap". */
    PQB_MARK_ERASE_OWED,
} pqb_mark;

/* A mark's bytes, and how far before the slot's end they start. */
typedef struct {
    uint32_t from_end;
    uint32_t size;
    uint8_t bytes[PQB_TRAILER_MAGIC_SIZE];
} pqb_mark_image;

/* The mark on a flash with this write unit. Each mark has write units to itself. */
pqb_mark_image pqb_trailer_mark(pqb_mark mark, uint32_t write_unit);

#endif
