/* From a board's description to QEMU's options. Every option's text is here, and a description only
 * adds checked words and numbers. QEMU runs inside the device's folder, so no path is an option. */
#ifndef PQB_HOST_EMULATOR_MACHINE_H
#define PQB_HOST_EMULATOR_MACHINE_H

#include "host/base/buffer.h"
#include "host/image/board/board.h"

/* Appends the program's name and the machine's options, each followed by a zero byte. Its RAM is
 * the file DEVICE_RAM. */
void machine_options(const board *target, buffer *words);

/* The same for the options that give it a link, on the character device "link". */
void machine_link_options(const board *target, buffer *words);

#endif
