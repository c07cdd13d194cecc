/* The devices of qemu-virt, for the bootloader and for applications. */
#ifndef PQB_VIRT_DRIVERS_H
#define PQB_VIRT_DRIVERS_H

#include "arch/riscv/board.h"
#include "ports/qemu-virt/layout.h"

/* Offsets count from VIRT_FLASH, and reach both banks. `data` is in RAM, aligned to 4 bytes. */
bool virt_flash_write(void *context, uint32_t offset, const void *data, uint32_t size);
bool virt_flash_erase(void *context, uint32_t offset);

void virt_stop_bus_masters(void);
/* Puts the link's registers at VIRT_LINK, if the board has one. */
void virt_link_assign(void);

void virt_watchdog_start(uint32_t seconds);
void virt_watchdog_feed(void);
void virt_watchdog_stop(void);

void virt_uart_write(const void *data, uint32_t size);
/* Waits for a byte. */
uint8_t virt_uart_read(void);

_Noreturn void virt_sleep(void);
_Noreturn void virt_reset(void);
_Noreturn void virt_refuse(void);
_Noreturn void virt_lose_power(void);

#endif
