/* From a board's description to QEMU's options. Every option's text is here, and a description only
 * adds checked words and numbers. QEMU gets the device's folder as a descriptor, so no path is an
 * option. If it ran there, a relative PATH or LD_LIBRARY_PATH would find a stranger's code. */
#ifndef PQB_HOST_EMULATOR_MACHINE_H
#define PQB_HOST_EMULATOR_MACHINE_H

#include "host/base/buffer.h"
#include "host/image/board/board.h"

/* Appends the program's name and the machine's options, each followed by a zero byte. Its RAM is
 * the file DEVICE_RAM in `folder`, a descriptor that it must inherit. */
void machine_options(const board *target, int folder, buffer *words);

/* The same for the options that give it a link, on the character device "link". */
void machine_link_options(const board *target, buffer *words);

#endif
