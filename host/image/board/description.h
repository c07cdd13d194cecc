/* Finding, reading and writing the descriptions of boards. */
#ifndef PQB_HOST_IMAGE_BOARD_DESCRIPTION_H
#define PQB_HOST_IMAGE_BOARD_DESCRIPTION_H

#include "host/image/board/board.h"

#define BOARD_DEFAULT "qemu-virt"
#define BOARD_FILE "board.ini"

/* Reads what a user names: an installed board, a board's folder, or a description. NULL is the
 * default board. */
bool board_load(const char *name_or_path, board *out);

/* The same for a name that comes from a file or a database, and so is never taken for a path. */
bool board_load_named(const char *name, board *out);

/* The folder with the bootloader of what board_load has read. The caller frees it. */
char *board_folder(const char *name_or_path);

/* `origin` is what messages call the text. */
bool board_parse(const char *origin, const char *text, board *out);

/* A description that board_parse reads, for a device to carry. The caller frees it. It leaves out
 * the risks, any layout file, and each key that has its default. So it is the same for the same
 * board, however that was typed and whichever keys a later pqboot adds. */
char *board_text(const board *target);

#endif
