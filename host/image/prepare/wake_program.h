/* Whether a file can be a board's wake program. A device that cannot run one says nothing, and
 * starts the application at every wake, so `sign` is where a mistake must show. */
#ifndef PQB_HOST_IMAGE_PREPARE_WAKE_PROGRAM_H
#define PQB_HOST_IMAGE_PREPARE_WAKE_PROGRAM_H

#include "host/image/board/board.h"
#include "host/image/container.h"
#include "host/image/input/firmware.h"

bool wake_program_check(const char *name, span program, const board *target);

/* The same, and that an ELF or HEX file agrees with the program's header. */
bool wake_file_check(const char *name, const firmware *file, const board *target);

#endif
