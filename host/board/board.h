/* The boards that the command can sign for and provision. */
#ifndef PQB_HOST_BOARD_H
#define PQB_HOST_BOARD_H

#include "pqboot/port.h"

typedef struct {
    const char *name;
    uint32_t flash_address; /* where the processor sees the flash */
    uint32_t header_size;   /* the image header that applications are linked to follow */
    pqb_layout layout;
} board;

/* The board of this name, or the default one for NULL. Fails with NULL for an unknown name. */
const board *board_find(const char *name);

#endif
