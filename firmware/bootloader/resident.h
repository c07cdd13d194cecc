/* The bootloader's memory, which the monitor inherits. */
#ifndef PQB_FIRMWARE_BOOTLOADER_RESIDENT_H
#define PQB_FIRMWARE_BOOTLOADER_RESIDENT_H

#include "firmware/bootloader/boot.h"

extern pqb_boot pqb_this_boot;

/* The boot's large buffers, whose memory the services take over. */
pqb_scratch *pqb_this_scratch(void);

#endif
