/* The parts of a description's reader. */
#ifndef PQB_HOST_IMAGE_BOARD_KEYS_H
#define PQB_HOST_IMAGE_BOARD_KEYS_H

#include "host/base/buffer.h"
#include "host/base/ini_file.h"
#include "host/image/board/board.h"

/* Copies a name in lower case, if it is 1 to 31 letters, digits, '-' and '_' and starts with no
 * '-'. Such a word is safe in a path, in a shell command and among QEMU's options. */
bool board_word_copy(const char *text, char word[BOARD_NAME_SIZE]);

/* Reads all of a description but its areas, and gives each key that is left out its default. */
bool board_keys_read(const char *origin, const ini_file *file, board *out);
void board_keys_write(const board *target, buffer *text);

/* Which of the words, in any letter case and with '-' for '_'. The list ends with NULL. */
bool board_choice_read(const ini_entry *entry, const char *text, const char *const *words,
                       uint32_t *index);

/* Adds an entry of [areas]. */
bool board_area_read(const ini_entry *entry, board *out);
void board_areas_write(const board *target, buffer *text);

/* Refuses numbers that do not fit together. After it, every range lies in the memory that it
 * names, so code may index a device's files with them. */
bool board_check(const char *origin, const ini_file *file, const board *target);

#endif
