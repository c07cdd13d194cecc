/* The devices of QEMU's `virt` machine. */
#ifndef MY_BOARD_DRIVERS_H
#define MY_BOARD_DRIVERS_H

#include <stdbool.h>
#include <stdint.h>

bool my_flash_write(void *context, uint32_t offset, const void *data, uint32_t size);
bool my_flash_erase(void *context, uint32_t offset);
void my_watchdog_start(uint32_t seconds);
void my_watchdog_feed(void);
void my_watchdog_stop(void);
void my_console(const void *text, uint32_t size);
void my_stop_bus_masters(void);
_Noreturn void my_end_emulator(uint32_t status);

#endif
