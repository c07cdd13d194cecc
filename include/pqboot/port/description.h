/* What the bootloader takes from a port's board.ini. The build also turns each number in that file
 * into a macro of "board_description.h", such as PQB_BOARD_FLASH_ADDRESS. */
#ifndef PQBOOT_PORT_DESCRIPTION_H
#define PQBOOT_PORT_DESCRIPTION_H

#include "pqboot/port/memory_map.h"

PQB_BEGIN_DECLS

/* The board's default layout, or the one that `pqboot provision` put in its place. */
extern const pqb_layout_record pqb_this_layout;

/* The board's areas, for that layout. */
void pqb_this_memory_map(pqb_memory_map *map);

/* The members of pqb_port that the description gives, and those that follow from where the shared
 * pages are. */
#define PQB_PORT_DEFAULTS(shared_pages)                                                            \
    .flash.layout = &pqb_this_layout.layout, .load = (uint8_t *)PQB_BOARD_LOAD_ADDRESS,            \
    .revision = PQB_BOARD_REVISION, .shared = (pqb_shared *)(shared_pages),                        \
    .mailbox = &((pqb_shared *)(shared_pages))->mailbox

PQB_END_DECLS

#endif
