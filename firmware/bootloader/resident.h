/* The bootloader's memory, which the monitor inherits. */
#ifndef PQB_FIRMWARE_BOOTLOADER_RESIDENT_H
#define PQB_FIRMWARE_BOOTLOADER_RESIDENT_H

#include "arch/riscv/board.h"
#include "firmware/bootloader/boot.h"

/* Used one at a time. Only `scratch` counts towards the boot stage's RAM. */
typedef union {
    pqb_scratch scratch;
    pqb_service_work service;
    _Alignas(4) uint8_t flash_data[PQB_MAX_WRITE_UNIT];
} pqb_work_area;

extern pqb_boot pqb_this_boot;
extern pqb_work_area pqb_this_work;

/* The services, as they run on this board behind these PMP registers. */
pqb_service pqb_services_behind(const pqb_pmp_registers *pmp);

#endif
